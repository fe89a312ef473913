"""Branch-and-price as a whole: its answers under every rule, its effort and its limits."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest
from countdown import Countdown
from sweeps import quick_slice
from task_truth import (
    assert_legal,
    assert_proves,
    best_score,
    declared_cases,
    problem_of,
    random_task,
    routes_of,
)

from emberplan.adapters.kernel import Kernel
from emberplan.astar.rescue import fits
from emberplan.core.budget import Budget
from emberplan.core.claims import Options, Outcome, Score
from emberplan.domains.pickups import CostCurve
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.domains.rescue.distance_table import DistanceTable
from emberplan.domains.rescue.generator import FAMILIES, generate
from emberplan.solvers.branch_and_price import search
from emberplan.solvers.branch_and_price.rescue import matching, solve
from emberplan.solvers.branch_and_price.rescue.problem import Rescue
from emberplan.solvers.routing import windows
from emberplan.solvers.routing.annealing import Annealer
from emberplan.solvers.routing.rescue.driver import drive
from emberplan.solvers.routing.rescue.model import RescueModel


def task_of(rows, **keys):
    return compile_rescue(problem_of({"map": rows, **keys})).task


ASSIGNMENT = task_of((".F..P.....", ".F....T...", "..........", "T.......P.", "..FFF....."))
CROSSING = task_of(("TFP.", "..P.", "TFPP"))  # its least distress is 23
UNDER_FIRE = {"exits": ["left", "right"], "fire": {"spreads_every": 6}, "leave_behind": True}


def test_the_assignment_is_proved_with_its_effort_under_true_names():
    claim = solve(ASSIGNMENT, Options(), Budget())
    assert claim.score == Score(Fraction(166, 15), 17)
    assert 1 <= claim.nodes <= 4
    assert claim.columns > 0
    assert claim.expanded is None


@pytest.mark.parametrize("name", declared_cases())
def test_declared_rules(name):
    keys, best = declared_cases()[name]
    assert_proves(solve, compile_rescue(problem_of(keys)).task, best, keys.get("horizon"))


@pytest.mark.parametrize("seed", [*quick_slice(range(40), 3), 189, 399])
def test_graphs_that_are_no_grids(seed):
    task = random_task(seed)
    for horizon in (None, 3 + seed % 7):
        assert_proves(solve, task, best_score(task, horizon), horizon)


@pytest.mark.parametrize("seed", quick_slice(range(30), 3))
def test_no_proof_needs_the_heuristic_or_long_first_tables(seed, monkeypatch):
    monkeypatch.setattr(Annealer, "good_routes", lambda *_: [])
    monkeypatch.setattr(Rescue, "quick_plan", lambda *_: None)
    monkeypatch.setattr(search, "first_put_off", lambda *_: 2)
    task = random_task(seed)
    assert_proves(solve, task, best_score(task))


@pytest.mark.parametrize("seed", range(15))
def test_costs_and_weights_past_machine_integers(seed):
    task, factor = random_task(seed), 10**30

    def enlarged(person, extra):
        turns, costs, slopes = person.cost.turns, person.cost.costs, person.cost.slopes
        costs = tuple(cost * factor + extra * turn for cost, turn in zip(costs, turns, strict=True))
        cost = CostCurve(turns, costs, tuple(slope * factor + extra for slope in slopes))
        return replace(person, cost=cost, weight=person.weight * 10**6 + extra)

    task = replace(task, people=tuple(map(enlarged, task.people, range(9))), scale=factor + 1)
    assert_proves(solve, task, best_score(task))


def test_a_queue_without_following_leaves_every_other_turn():
    task = task_of(("FTTT", ".TTT", "FTTT"), following=False)
    assert_proves(solve, task, Score(Fraction(0), 18))


@pytest.mark.parametrize("rules", [{}, UNDER_FIRE | {"following": False}])
@pytest.mark.parametrize("family", FAMILIES)
def test_compiled_and_interpreted_kernels_give_the_same_claim(family, rules, monkeypatch):
    task = task_of(generate(family, seed=3, height=6, width=8, trucks=3, people=5).rows, **rules)
    claims = []
    for seconds in (float("inf"), 0.0):
        monkeypatch.setattr(Kernel, "interpreted_seconds_left", seconds)
        claims.append(solve(task, Options(), Budget()))
    assert claims[0].reason is None
    assert claims[0] == claims[1]


@pytest.mark.parametrize("following", [True, False])
@pytest.mark.parametrize("family", FAMILIES)
def test_any_pickup_orders_are_driven_legally_even_in_a_crowd(family, following):
    for seed in range(15):
        dice = random.Random(seed)
        problem = generate(family, seed=seed, height=6, width=8, trucks=dice.randint(2, 12), people=8)
        task = task_of(problem.rows, following=following)
        travel = RescueModel(DistanceTable(task, Budget()), Budget())
        tours = [[] for _ in task.starts]
        for person in dice.sample(range(8), 8):
            dice.choice(tours).append(person)
        assert_legal(task, drive(travel, routes_of(travel, tours), Budget()))


@pytest.mark.parametrize("rules", [{}, UNDER_FIRE])
def test_a_run_stopped_at_any_point_has_a_legal_plan_and_true_bounds(rules):
    task = task_of(generate("open", seed=5, height=16, width=16, trucks=2, people=12).rows, **rules)
    best, outcomes = solve(task, Options(), Budget()).score, set()
    for checks in range(0, 120, 9):
        claim = solve(task, Options(), Countdown(checks))
        outcomes.add((claim.outcome, claim.reason))
        assert claim.lost_bound <= best.lost
        assert (claim.lower_bound or 0) <= best.cost
        if claim.plan:
            assert_legal(task, claim.plan)
            assert task.score(claim.plan) == claim.score >= best
    assert (Outcome.FEASIBLE, "interrupted") in outcomes


@pytest.mark.parametrize(("module", "limit"), [(windows, "MAX_ENTRIES"), (matching, "MAX_NODES")])
def test_a_table_that_would_not_fit_ends_the_proof_but_keeps_the_plan(module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, 1)
    claim = solve(CROSSING, Options(), Budget())
    assert claim.outcome is Outcome.FEASIBLE
    assert "too" in claim.reason
    assert 0 < claim.lower_bound <= 23 <= CROSSING.score(claim.plan).cost


def test_the_seed_changes_no_proved_score():
    task = task_of(generate("depot", seed=1, height=9, width=12, trucks=5, people=8).rows)
    assert len({solve(task, Options(seed=seed), Budget()).score for seed in range(4)}) == 1


def test_a_long_winding_corridor_is_left_to_this_method():
    rows = ["T" + "." * 99, *["#" * 99 + ".", "." * 100, "." + "#" * 99, "." * 100] * 26, "P" + "#" * 99]
    task = task_of(rows, exits=[{"side": "left", "row": 0}])
    assert not fits(task, None)
    drive_there = 52 * 101 + 1
    assert solve(task, Options(), Budget()).score.length == 2 * drive_there + 1
