"""The search by prices, held against the table of subsets and against searches over all joint moves."""

import random
from dataclasses import replace

import pytest
from sweeps import quick_slice
from task_truth import assert_proves, best_score, problem_of, random_task

from emberplan.astar.rescue import choice_of_tours, priced_tours, solve
from emberplan.astar.rescue.moves import Moves
from emberplan.astar.rescue.priced_tours import PricedTours
from emberplan.astar.rescue.tours import Tours
from emberplan.core.budget import Budget
from emberplan.core.claims import Options, Outcome
from emberplan.domains.pickups import CostCurve
from emberplan.domains.rescue.compiler import compile_rescue


def open_map(seed, side, trucks, people, **rules):
    cells = list(("T" * trucks + "P" * people + "F" * (side // 2)).ljust(side * side, "."))
    random.Random(seed).shuffle(cells)
    rows = ["".join(cells[first : first + side]) for first in range(0, len(cells), side)]
    return compile_rescue(problem_of({"map": rows, **rules})).task


def with_costs_times(task, factor):
    """And a little more, so that no factor is common to them."""
    curves = (
        CostCurve(cost.turns, *(tuple(factor * x + x % 7 for x in xs) for xs in (cost.costs, cost.slopes)))
        for cost in (person.cost for person in task.people)
    )
    return replace(task, people=tuple(map(lambda one, cost: replace(one, cost=cost), task.people, curves)))


def estimates_along_a_walk(task, horizon, seed):
    moves, chooser = Moves(task, horizon, Budget()), random.Random(seed)
    priced, table, state = PricedTours(moves), Tours(moves), moves.start
    for _ in range(25):
        yield priced(state), table(state)
        steps = [step for step in moves.of_one_truck(state) if step[1].to_move]
        if not steps:
            return
        state = chooser.choice(steps)[1]


@pytest.mark.parametrize("seed", range(24))
def test_it_equals_the_table_of_subsets(seed):
    rules = {"fire": {"spreads_every": 9}} if seed % 4 == 1 else {}
    task = open_map(seed, 9, 1 + seed % 3, 8, **rules)
    task = with_costs_times(task, 3**35) if seed % 4 == 2 else task
    for priced, table in estimates_along_a_walk(task, 26 if seed % 4 == 3 else None, seed):
        assert priced in (table, (*table[:2], table[2] + 1))  # the table knows no funnels


@pytest.mark.parametrize(("limit", "value"), [("_MOST_NODES", 6), ("_MOST_TURNS", 4), ("_BITS", 54)])
def test_past_a_limit_it_is_a_lower_bound(limit, value, monkeypatch):
    monkeypatch.setattr(priced_tours, limit, value)
    monkeypatch.setattr(priced_tours, "_NODES_BEFORE_NEW_PRICES", 0)
    tasks = (with_costs_times(open_map(seed, 9, 2, 7), 3**50) for seed in range(3))
    pairs = [pair for task in tasks for pair in estimates_along_a_walk(task, None, 0)]
    assert all(priced[:2] <= table[:2] for priced, table in pairs)
    assert any(priced < table for priced, table in pairs)


@pytest.mark.parametrize("seed", quick_slice(range(40), 3))
def test_any_task_gets_the_brute_forces_answer(seed, monkeypatch):
    monkeypatch.setattr(choice_of_tours, "most_people", lambda trucks: 0)
    monkeypatch.setattr(choice_of_tours, "_ESTIMATES_WORTH_LOADING_NUMBA", seed % 5)
    task = replace(random_task(seed), may_leave_behind=False)
    for horizon in (None, 3 + seed % 7):
        assert_proves(solve, task, best_score(task, horizon), horizon)


@pytest.mark.parametrize(
    ("rows", "queued"),
    [
        (["FTP", "..F", "FTP"], 1),
        ([".TP", ".FF", ".TP"], 0),
        (["FTP.", "..FF", "FT.P"], 0),
        (["FTP", "..F", ".TP"], 0),
    ],
)
def test_trucks_that_must_meet_on_their_way_out_take_a_turn_more(rows, queued):
    task = compile_rescue(problem_of({"map": rows})).task
    moves, best = Moves(task, None, Budget()), best_score(task)
    assert PricedTours(moves)(moves.start) == (0, best.cost, best.length)
    assert Tours(moves)(moves.start) == (0, best.cost, best.length - queued)


def test_more_people_than_the_table_holds():
    """Each truck has a row of its own, and no detour could pay."""
    task = compile_rescue(problem_of({"map": ["T" + "P" * 8, "." * 9] * 3})).task
    least = sum(person.cost(1 + number % 8) for number, person in enumerate(task.people))
    claim = solve(task, Options(), Budget())
    assert (claim.outcome, claim.score.cost * task.scale) == (Outcome.OPTIMAL, least)
