"""`a-star`, `whole-model` and the greedy plan on real fleets."""

import pytest
from evacuation_scenarios import scenario_of
from evacuation_truth import best_score, load_cases, random_fleet_town

import emberplan
from emberplan.core.budget import Budget
from emberplan.domains.evacuation import referee
from emberplan.domains.evacuation.compiler import compile_evacuation
from emberplan.solvers.cpsat.evacuation.greedy import greedy_tours
from emberplan.solvers.cpsat.evacuation.reach import Reach

CASES = list(load_cases("fleets").values())
ONE_HALL = {
    "kind": "evacuation",
    "roads": [{"from": "hall", "to": "farm", "seconds": 60}, {"from": "farm", "to": "peak", "seconds": 6000}],
    "people": [{"at": "farm", "count": 2}, {"at": "peak", "count": 2}],
    "trucks": [{"at": "hall", "seats": 2}],
    "shelters": [{"at": "hall", "capacity": 3}],
}


def proved(town, method, **options):
    result = emberplan.solve(scenario_of(town), method=method, **options)
    assert result.status not in ("feasible", "unknown"), result.reason
    return None if result.plan is None else (result.lost, result.cost, result.length)


@pytest.mark.parametrize(("method", "stride"), [("a-star", 1), ("whole-model", 9)])
def test_reference_answers(method, stride):
    for town, best in CASES[::stride]:
        assert proved(town, method) == best, town


def test_seeded_towns_match_the_brute_force():
    for town in (random_fleet_town(seed, most_groups=4) for seed in range(25)):
        assert proved(town, "a-star") == proved(town, "whole-model", first_horizon=1) == best_score(town), (
            town
        )


def test_the_horizon_does_not_grow_for_a_group_that_has_no_room():
    result = emberplan.solve(ONE_HALL, method="whole-model", first_horizon=5)
    assert (result.status, result.lost, result.cost, result.length) == ("optimal", 2, 4, 4)
    assert result.proof_horizon == 5


def test_a_star_sees_from_the_start_that_the_shelters_are_too_small():
    result = emberplan.solve(ONE_HALL | {"leave_behind": False}, method="a-star")
    assert (result.status, result.expanded) == ("infeasible", 0)


def test_the_greedy_plan_is_legal():
    for town, best in CASES:
        if best:
            scenario = scenario_of(town | {"leave_behind": True})
            compiled = compile_evacuation(scenario.problem)
            tours = greedy_tours(Reach(compiled.task, scenario.horizon, Budget()))
            score = referee.score(scenario.problem, compiled.plan_of(tours), scenario.horizon)
            assert score == compiled.task.score(tours)
