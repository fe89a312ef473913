"""The method a-star for rescue, held against searches over all joint moves."""

import math
import random
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from sweeps import quick_slice
from task_truth import assert_proves, best_score, declared_cases, problem_of, random_task

from emberplan.adapters.plugins.user_code import UserHeuristic
from emberplan.astar.rescue import fits, guided, solve, tour_table, tours, travel_times
from emberplan.astar.rescue.audited import AuditedRescue, auditor
from emberplan.astar.rescue.moves import Moves
from emberplan.core.budget import Budget
from emberplan.core.claims import Options, Outcome
from emberplan.core.errors import ScenarioError
from emberplan.domains.pickups import CostCurve
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.domains.rescue.state_view import viewer

SMALL = {"map": ["P.FT", ".T.P", "P..."]}
RULES = [
    {},
    {"charge_pickup_turn": True, "fire": {"spreads_every": 4}, "following": False},
    {"fire": {"spreads_every": 3}, "leave_behind": True, "exits": ["left", "bottom"]},
    {"people": [{"row": 2, "col": 3, "priority": 2, "deadline": 2}], "leave_behind": True},
]


def compiled_from(keys):
    return compile_rescue(problem_of(keys))


def search_with(function, compiled):
    view, heuristic = viewer(compiled), UserHeuristic.from_function(function)
    return solve(compiled.task, Options(user_heuristic=lambda state: heuristic(view(state))), Budget())


def documented(name):
    page = (Path(__file__).parents[2] / "docs" / "heuristics.md").read_text(encoding="utf-8")
    functions = {}
    for source in re.findall(r'```python title="\w+.py"\n(.*?)```', page, re.S):
        exec(source, functions)
    return functions[name]


@pytest.mark.parametrize("seed", quick_slice(range(60), 3))
def test_any_task_gets_the_brute_forces_answer(seed):
    task = random_task(seed)
    for horizon in (None, 3 + seed % 7):
        for heuristic in ("tours", "nearest", "zero")[: 3 if seed % 4 == 0 else 1]:
            assert_proves(solve, task, best_score(task, horizon), horizon, heuristic=heuristic)


@pytest.mark.parametrize("seed", range(30))
def test_costs_past_64_bits_and_tables_cut_short_stay_exact(seed, monkeypatch):
    task, factor = random_task(seed), 3**50

    def scaled(cost):
        return CostCurve(cost.turns, *(tuple(factor * x for x in xs) for xs in (cost.costs, cost.slopes)))

    people = tuple(replace(person, cost=scaled(person.cost)) for person in task.people)
    monkeypatch.setattr(tour_table, "_BYTES", 60 * (len(people) << len(people)) * (1 + seed % 3))
    monkeypatch.setattr(travel_times, "_MOST_TURNS", seed % 4)
    monkeypatch.setattr(tours, "_BITS_AT_ONCE", 1)
    assert_proves(solve, replace(task, people=people, scale=task.scale * factor), best_score(task))


@pytest.mark.parametrize("name", declared_cases())
def test_declared_rules_get_the_reference_answers(name):
    keys, best = declared_cases()[name]
    assert_proves(solve, compiled_from(keys).task, best, keys.get("horizon"))


@pytest.mark.parametrize("seed", range(60))
def test_tours_is_exact_for_a_lone_truck(seed):
    task = random_task(seed)
    task = replace(task, starts=task.starts[:1])
    best, moves = best_score(task), Moves(task, None, Budget())
    expected = (math.inf,) * 3 if best is None else (best.lost, best.cost, best.length)
    assert tours.Tours(moves)(moves.start) == expected


@pytest.mark.parametrize("rules", RULES)
def test_a_built_in_heuristic_expands_what_the_users_does(rules):
    compiled = compiled_from(SMALL | rules)
    task = compiled.task
    place_at = {compiled.cell(place): place for place in range(task.places)}
    moves = Moves(task, None, Budget())
    built_in = tours.Tours(moves)

    def own_tours(state):
        return built_in(
            moves.start._replace(
                turn=state.turn,
                waiting=sum(1 << compiled.problem.people.index(cell) for cell in state.people),
                to_move=tuple(place_at[cell] for cell in state.to_move),
                moved=tuple(place_at[cell] for cell in state.moved),
            )
        )

    for name, function in (("zero", lambda _: 0), ("nearest", documented("nearest")), ("tours", own_tours)):
        ours, theirs = solve(task, Options(heuristic=name), Budget()), search_with(function, compiled)
        assert (theirs.expanded, theirs.plan) == (ours.expanded, ours.plan)
        assert (ours.outcome, theirs.outcome, theirs.best_on_trust) == (
            Outcome.OPTIMAL,
            Outcome.FEASIBLE,
            True,
        )


@pytest.mark.parametrize("rules", RULES)
def test_the_documented_three_numbers_find_the_best_plan(rules):
    compiled = compiled_from(SMALL | rules)
    assert compiled.task.score(search_with(documented("with_turns"), compiled).plan) == best_score(
        compiled.task
    )


def test_a_users_pruning_proves_nothing():
    assert search_with(lambda state: (0, math.inf, 0), compiled_from(SMALL)).outcome is Outcome.UNKNOWN


@pytest.mark.parametrize(("first", "later"), [(0, (0, 0, 0)), ((0, 0, 0), 0), ((0, "1", 0), 0), ((0, 0), 0)])
def test_an_estimate_keeps_one_form(first, later):
    with pytest.raises(ScenarioError):
        search_with(lambda state: first if len(state.people) == 3 else later, compiled_from(SMALL))


@pytest.mark.parametrize("horizon", [None, 7])
@pytest.mark.parametrize("rules", RULES)
def test_an_audits_two_ways_to_true_costs_agree(rules, horizon):
    compiled = compiled_from(SMALL | rules)
    listed = auditor(compiled, horizon, Budget(), solve)
    found = listed.audit("small", "nearest", documented("nearest"), 0, 1e-9)
    assert (found.sampled, found.overestimates, found.inconsistencies) == (False, 0, 0)
    assert (
        found.expanded
        == solve(compiled.task, Options(horizon=horizon, heuristic="nearest"), Budget()).expanded
    )
    space = AuditedRescue(compiled, Moves(compiled.task, horizon, Budget()), solve)
    costs = listed._true_costs(0)
    assert set(space.wander(random.Random(0))) <= set(costs)
    for state in random.Random(0).sample(list(costs), min(len(costs), 25)):
        assert space.true_cost(state) == costs[state]


@pytest.mark.parametrize("rules", RULES)
def test_a_stopped_search_gives_true_bounds(rules, monkeypatch):
    task = compiled_from(SMALL | rules).task
    monkeypatch.setattr(guided, "_MEMORY", 5_000)
    claim, best = solve(task, Options(), Budget()), best_score(task)
    assert (claim.outcome, claim.lost_bound) == (Outcome.UNKNOWN, best.lost)
    assert (
        claim.lower_bound is None if task.may_leave_behind else Fraction(0) < claim.lower_bound <= best.cost
    )


def test_a_truck_that_is_done_leaves():
    compiled = compiled_from({"map": [".T....", "T....P"]})
    assert min(compiled.plan_of(solve(compiled.task, Options(), Budget()).plan), key=len) in ("L", "LL")


def test_a_crowd_is_left_to_other_methods():
    crowd = compiled_from({"map": ["TTT" + "P" * 41]}).task
    assert fits(compiled_from(SMALL).task, None)
    assert not fits(crowd, None)
    assert "too many subsets" in solve(crowd, Options(), Budget()).reason
