"""What is particular to the CP-SAT solver. Its answers are tested with the other solver's."""

from dataclasses import replace

import pytest
from ortools.sat.python import cp_model
from rescue_truth import best_within, load_cases

from emberplan.core.budget import Budget, TooLargeError
from emberplan.core.claims import Options, Outcome, Score
from emberplan.domains.rescue.referee import score
from emberplan.domains.rescue.rules import RescueProblem
from emberplan.solvers.cpsat.rescue import plain_model, solve
from emberplan.solvers.cpsat.rescue.stages import _Proof

CASES = {case.name: case for case in load_cases()}
AWKWARD = ["assignment", "edge-no-people", "crossing-05", "crossing-09", "queue-03", "queue-08", "tie-05"]


def horizons_of(case):
    return [case.front[0].length - 1, *(point.length for point in case.front)]


@pytest.mark.parametrize("name", AWKWARD)
def test_the_proof_names_its_horizon_and_a_huge_one_builds_no_larger_model(name):
    free, bounded = (solve(CASES[name].problem, Options(horizon=h), Budget()) for h in (None, 100_000))
    assert free == replace(bounded, proof=bounded.proof.replace(" that fits the horizon", ""))
    assert free.score.length <= free.proof_horizon <= 3 * free.score.length
    assert f" {free.proof_horizon} turn" in free.proof
    assert free.model_size.variables > 0


@pytest.mark.parametrize("name", AWKWARD)
def test_no_presolve_and_any_seed_give_the_same_score(name):
    claim = solve(CASES[name].problem, Options(presolve=False, seed=-(2**40) - 1), Budget())
    assert (claim.outcome, claim.score) == (Outcome.OPTIMAL, CASES[name].best)


@pytest.mark.parametrize("name", [*AWKWARD, "edge-empty", "edge-two-regions", "horizon-02"])
def test_the_proof_stages_need_no_help_from_heuristic_plans(name, monkeypatch):
    monkeypatch.setattr(_Proof, "_attempt", lambda *_: None)
    case = CASES[name]
    for horizon in [None, *(turns for turns in horizons_of(case) if turns >= 0)]:
        claim, best = (
            solve(case.problem, Options(horizon=horizon), Budget()),
            best_within(case.front, horizon),
        )
        assert claim.outcome == (Outcome.OPTIMAL if best else Outcome.INFEASIBLE)
        assert claim.score == best
        assert best is None or score(case.problem, claim.plan, horizon) == best


def test_progress_closes_in_on_the_optimum():
    reports, case = [], CASES["crossing-09"]
    solve(case.problem, Options(), Budget(on_progress=reports.append))
    bounds = [report.lower_bound for report in reports]
    assert len({report.stage for report in reports}) >= 4
    assert bounds == sorted(bounds)
    assert bounds[-1] <= case.best.cost <= min(report.cost for report in reports if report.cost)


def test_the_largest_map_is_refused_in_plain_words():
    rows = ("T" * 64 + "." * 448, *["." * 512] * 510, ".P" * 256)
    claim = solve(RescueProblem(rows), Options(), Budget())
    assert (claim.outcome, claim.model_size) == (Outcome.UNKNOWN, None)
    assert "would not fit" in claim.reason
    assert claim.lower_bound >= 256 * 510


@pytest.mark.parametrize("name", AWKWARD)
def test_the_plain_model_has_the_best_score_at_each_horizon(name):
    case = CASES[name]
    for horizon in horizons_of(case):
        model, solver = plain_model(case.problem, horizon), cp_model.CpSolver()
        solver.parameters.num_workers = 1
        found = None
        if solver.solve(model) != cp_model.INFEASIBLE:
            names = (variable.name for variable in model.proto.variables)
            values = dict(zip(names, solver.response_proto.solution, strict=True))
            people = range(len(case.problem.people))
            distress = sum(case.problem.distress(one, values[f"pickup_turn_p{one}"]) for one in people)
            found = Score(distress, values["length"])
        assert found == best_within(case.front, horizon)


@pytest.mark.parametrize("name", ["edge-no-trucks", "edge-no-exit", "infeasible-03"])
def test_the_plain_model_of_an_unsolvable_map_is_infeasible(name):
    assert cp_model.CpSolver().solve(plain_model(CASES[name].problem, 12)) == cp_model.INFEASIBLE


def test_the_plain_model_says_when_it_is_rounded_or_too_large():
    assert "inexact" not in plain_model(CASES["assignment"].problem, 17).name
    rounded = plain_model(CASES["huge-denominator"].problem, 100)
    assert "inexact" in rounded.name
    assert not rounded.validate()
    with pytest.raises(TooLargeError):
        plain_model(CASES["assignment"].problem, 100_000)
