"""The greedy plan and its bound, for a run that cannot measure all the roads."""

import pytest
from evacuation_scenarios import scenario_of
from evacuation_truth import load_cases

import emberplan
from emberplan.core.budget import Budget
from emberplan.core.claims import Options, Outcome
from emberplan.domains.evacuation import leg_table
from emberplan.domains.evacuation.compiler import compile_evacuation
from emberplan.domains.evacuation.referee import score
from emberplan.solvers.routing.evacuation.hurried import hurried_claim
from emberplan.solvers.routing.evacuation.measuring import once_measured

CASES = [*load_cases().values(), *load_cases("fleets").values()][::3]


@pytest.mark.parametrize("seconds", [None, 1e-9])
def test_the_plan_is_legal_and_the_bounds_are_true(seconds):
    best_found = 0
    for town, best in CASES:
        scenario = scenario_of(town)
        compiled = compile_evacuation(scenario.problem)
        claim = hurried_claim(compiled.task, scenario.horizon, Budget(seconds))
        if claim is None:
            assert best is None or not scenario.problem.leave_behind
            continue
        assert score(scenario.problem, compiled.plan_of(claim.plan), scenario.horizon) == claim.score
        assert claim.lost_bound <= best[0]
        assert claim.lower_bound <= min(best[1], claim.score.cost)
        best_found += claim.score.lost == best[0]
    assert seconds or best_found > 0.6 * len(CASES)


def test_a_table_that_does_not_fit_still_leaves_a_plan(monkeypatch):
    monkeypatch.setattr(leg_table, "MAX_PIECES", 1)
    task = compile_evacuation(emberplan.load("ridge").problem).task
    claim = once_measured(lambda *_: pytest.fail("it has no legs"))(task, Options(), Budget())
    assert (claim.outcome, claim.score) == (Outcome.FEASIBLE, task.score(claim.plan))
    assert "would not fit" in claim.reason
    assert "greedy" in claim.reason
