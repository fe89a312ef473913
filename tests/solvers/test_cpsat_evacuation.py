"""CP-SAT's methods for an evacuation, against the reference answers and a brute force."""

import json

import pytest
from evacuation_truth import best_score, load_cases, random_town
from ortools.sat.python import cp_model
from sweeps import slow

import emberplan
from emberplan.core.budget import Budget
from emberplan.core.claims import Options, Outcome
from emberplan.domains.evacuation import referee
from emberplan.domains.evacuation.compiler import compile_evacuation
from emberplan.solvers.cpsat.evacuation import staged, whole_model
from emberplan.solvers.cpsat.evacuation.export import plain_model
from emberplan.solvers.routing.suggestions import Suggestions

CASES = list(load_cases().values())


@pytest.fixture
def loaded(tmp_path):
    def load(town):
        path = tmp_path / "town.yaml"
        path.write_text(json.dumps(town), encoding="utf-8")
        return emberplan.load(path)

    return load


@pytest.fixture
def no_annealing(monkeypatch):
    """It finds most small optima by itself, which would hide a proof that prunes too much."""
    monkeypatch.setattr(Suggestions, "good_routes", lambda *_: [])


def proved(scenario, method):
    result = emberplan.solve(scenario, method=method)
    assert result.status.startswith(("optimal", "infeasible")), result.reason
    return None if result.plan is None else (result.lost, result.cost, result.length)


@pytest.mark.parametrize(
    ("method", "stride"), [("whole-model", 12), ("staged", 4), slow("whole-model", 4), slow("staged", 1)]
)
def test_reference_answers(loaded, method, stride):
    for town, best in CASES[::stride]:
        assert proved(loaded(town), method) == best, town


@pytest.mark.parametrize("method", ["whole-model", "staged"])
def test_seeded_towns_match_the_brute_force(loaded, method):
    for town in map(random_town, range(30)):
        assert proved(loaded(town), method) == best_score(town), town


def test_whole_model_outgrows_a_first_horizon_that_is_too_short(loaded, monkeypatch):
    monkeypatch.setattr(whole_model, "_first_horizon", lambda _: 0)
    for town in map(random_town, range(30, 45)):
        assert proved(loaded(town), "whole-model") == best_score(town), town


class StopsAfter(Budget):
    def __init__(self, checks):
        super().__init__()
        self._checks = checks

    @property
    def stop_reason(self):
        self._checks -= 1
        return "interrupted" if self._checks < 0 else None


@pytest.mark.parametrize("method", [whole_model, staged])
def test_a_stopped_run_has_a_legal_plan_and_true_bounds(loaded, method, no_annealing):
    stopped = 0
    for town, best in [case for case in CASES if case[1] and case[0].get("leave_behind", True)][:4]:
        problem = loaded(town).problem
        compiled = compile_evacuation(problem)
        compiled.task.legs(Budget())
        for checks in (0, 15, 40, 90):
            claim = method.solve(compiled.task, Options(), StopsAfter(checks))
            assert referee.score(problem, compiled.plan_of(claim.plan), None) == claim.score
            assert claim.lost_bound <= best[0]
            assert claim.lower_bound <= best[1]
            stopped += claim.outcome is Outcome.FEASIBLE
    assert stopped >= 8


def test_the_exported_model_is_linear_and_has_the_optimum(loaded):
    town, (lost, distress, length) = next(case for case in CASES if case[1] and case[1][0])
    model = plain_model(compile_evacuation(loaded(town).problem), length)
    assert all(one.has_linear() and not list(one.enforcement_literal) for one in model.proto.constraints)
    solver = cp_model.CpSolver()
    assert solver.solve(model) == cp_model.OPTIMAL
    per_lost, per_distress = (int(word) for word in model.name.split() if word.isdigit())
    assert solver.objective_value == per_lost * lost + per_distress * distress + length


def test_check_compares_all_four_methods():
    checked = emberplan.check("ridge", method="all")
    assert checked.verdict == "agree"
    assert {"whole-model", "staged"} < {result.method for result in checked.results}
