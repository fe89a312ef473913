"""Every method, export and certificate honours a constraint or refuses it by name."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
import yaml
from ortools.sat.python import cp_model

import emberplan
from emberplan.checking.loading import as_scenario
from emberplan.checking.refereeing import attempt
from emberplan.checking.settings import Settings, Watcher
from emberplan.core.budget import Budget
from emberplan.domains.rescue import referee
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.domains.rescue.distance_table import DistanceTable
from emberplan.kinds import KINDS
from emberplan.solvers.routing.rescue.constrained.router import Router
from emberplan.solvers.routing.rescue.constrained.search import LegalPlanSearch

TESTS = Path(__file__).parents[1]
CASES = [json.loads(line) for line in (TESTS / "data/rescue_constraints.jsonl").read_text().splitlines()]
ONE_OF_EACH = [
    next(one for one in CASES if key in one["scenario"]["constraints"][0] and one["length"])
    for key in ("first", "closed", "at_most", "seats")
]
CORRIDOR = {"kind": "rescue", "map": ["T.PP"]}
ONE_SEAT = CORRIDOR | {"constraints": [{"seats": 1}]}
GATED = CORRIDOR | {"constraints": [{"closed": [[0, 1]], "from": 1, "to": 3}]}


@pytest.fixture(autouse=True)
def _brief_search(monkeypatch):
    for name in ("_IDLE_DESCENTS", "_IDLE_DESCENTS_WITH_LOSSES"):
        monkeypatch.setattr(f"emberplan.solvers.routing.rescue.constrained.search.{name}", 1)


@pytest.mark.parametrize("case", ONE_OF_EACH, ids=lambda case: case["name"])
def test_the_search_finds_the_known_optimum_and_claims_no_more_than_its_bound(case):
    result = emberplan.solve(case["scenario"], method="branch-and-price")
    relaxed = emberplan.solve(case["scenario"] | {"constraints": []})
    assert (result.lost, result.cost) == (case["lost"], Fraction(case["distress"]))
    assert result.lower_bound == (relaxed.cost if relaxed.lost == result.lost else None)
    meets_bound = (result.lost, result.cost, result.length) == (relaxed.lost, relaxed.cost, relaxed.length)
    assert (result.status == "optimal") == meets_bound


@pytest.mark.parametrize("method", ["branch-and-price", "staged"])
def test_what_the_solve_without_constraints_proves(method):
    def solved(keys, **options):
        return emberplan.solve(keys, method=method, **options)

    assert solved(CORRIDOR | {"constraints": [{"seats": 2}]}).status == "optimal"
    assert solved(ONE_SEAT, horizon=3).status == "infeasible_within_horizon"
    assert solved(ONE_SEAT).status == "unknown"
    gated = solved(GATED)
    assert (gated.status, gated.cost, gated.lower_bound) == ("feasible", 9, 3)
    losing = solved(ONE_SEAT | {"leave_behind": True})
    assert (losing.status, losing.lost, losing.lost_bound, losing.lower_bound) == ("feasible", 1, 0, None)
    assert "under no constraint" in losing.people[1]["reason"]


@pytest.mark.parametrize(
    "constraint",
    [
        {"seats": 2},
        {"first": [0, 14], "then": [9, 4]},
        {"closed": [[10, 3]], "from": 2, "to": 200},
        {"at_most": 1, "in": [[10, 3], [10, 4], [10, 5]]},
    ],
)
def test_a_jam_gets_a_legal_plan(constraint):
    keys = yaml.safe_load((TESTS.parent / "benchmarks/ladder/j04a-12x16-t6-p10.yaml").read_text())
    compiled, budget = compile_rescue(as_scenario(keys | {"constraints": [constraint]}).problem), Budget()
    search = LegalPlanSearch(Router(DistanceTable(compiled.task, budget), None, budget), None, 0, 0)
    paths, score = next(search.better_plans())
    assert referee.score(compiled.problem, compiled.plan_of(paths)) == score


def test_no_plan_is_blamed_on_the_constraints_only_when_they_are_the_cause():
    assert "none keeps the constraint {seats: 1}" in emberplan.solve(ONE_SEAT).reason
    assert emberplan.solve(ONE_SEAT, horizon=3).reason == emberplan.solve(CORRIDOR, horizon=3).reason


def test_a_method_that_does_not_say_that_it_honours_constraints_never_sees_them():
    planning = KINDS["rescue"].planning
    silent = replace(planning.methods[0], honours_constraints=False, solve=pytest.fail)
    with pytest.raises(emberplan.ScenarioError, match=r"a-star cannot honour the constraint {seats: 1}"):
        attempt(as_scenario(ONE_SEAT), planning, (silent,), Settings(), Watcher())


@pytest.mark.parametrize(
    "job",
    [
        lambda folder: emberplan.certify(ONE_SEAT),
        lambda folder: emberplan.check_certificate({}, ONE_SEAT),
        lambda folder: emberplan.export_model(ONE_SEAT, folder / "model.mzn", horizon=9),
        lambda folder: emberplan.export_model(ONE_SEAT, folder / "model.pddl"),
        lambda folder: emberplan.export_model(
            CORRIDOR
            | {"leave_behind": True, "constraints": [{"seats": 1}, {"first": [0, 2], "then": [0, 3]}]},
            folder / "model.mps",
            horizon=9,
        ),
    ],
)
def test_what_cannot_honour_a_constraint_names_it(job, tmp_path):
    with pytest.raises(emberplan.ScenarioError, match=r"cannot honour the constraints? {seats: 1}"):
        job(tmp_path)
    assert not list(tmp_path.iterdir())


def test_an_exported_model_has_no_solution_that_breaks_a_constraint(tmp_path):
    def is_solvable(keys):
        emberplan.export_model(keys, tmp_path / "model.pbtxt", horizon=8)
        model = cp_model.CpModel()
        model.proto.parse_text_format((tmp_path / "model.pbtxt").read_text())
        return cp_model.CpSolver().solve(model) == cp_model.OPTIMAL

    assert [is_solvable(keys) for keys in (CORRIDOR, ONE_SEAT, GATED)] == [True, False, False]
