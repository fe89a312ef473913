"""Every bound and every pruning, held against enumeration on small tasks."""

import random
from dataclasses import replace
from itertools import combinations, combinations_with_replacement, pairwise, permutations, product

import numpy as np
import pytest
from rescue_truth import optimum
from task_truth import assert_legal, random_task

from emberplan.core.budget import Budget
from emberplan.core.claims import Options
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.domains.rescue.generator import FAMILIES, generate
from emberplan.domains.rescue.rules import RescueProblem
from emberplan.models.rescue.routes import Leg
from emberplan.solvers.cpsat.engine import Engine
from emberplan.solvers.cpsat.rescue.bounds import Bounds, most_spared
from emberplan.solvers.cpsat.rescue.column_generation import rising_bounds
from emberplan.solvers.cpsat.rescue.corridors import nodes_on, trips_along
from emberplan.solvers.cpsat.rescue.distances import FAR, DistanceTable
from emberplan.solvers.cpsat.rescue.dual_prices import UNITS_PER_STEP, PriceBound, RoundedCosts
from emberplan.solvers.cpsat.rescue.first_guess import annealed_schedule, greedy_schedule
from emberplan.solvers.cpsat.rescue.ng_sets import NgSets
from emberplan.solvers.cpsat.rescue.queueing import queued_paths, unhindered_paths
from emberplan.solvers.cpsat.rescue.restricted_models import RestrictedModels
from emberplan.solvers.cpsat.rescue.schedules import schedule_of, schedule_value

MAPS = [generate(kind, seed=0, height=4, width=5, trucks=2, people=4) for kind in FAMILIES]
MAPS.append(RescueProblem(("T.PP", "FFFF", "P.TP")))  # two regions


def table_of(problem):
    return DistanceTable(compile_rescue(problem).task, None, Budget())


def every_schedule(table, waits=(0,)):
    """Every choice, split and order of the people, and of waits: its value, and its legs' pickup turns."""
    sizes = range(0 if table.task.may_leave_behind else len(table.people), len(table.people) + 1)
    for order in (order for size in sizes for order in permutations(table.people, size)):
        for cuts, delays in product(
            combinations_with_replacement(range(len(order) + 1), len(table.trucks) - 1),
            product(waits, repeat=len(order)),
        ):
            legs = {}
            for truck, (start, end) in zip(table.trucks, pairwise((0, *cuts, len(order))), strict=True):
                turn = 0
                for origin, person in pairwise((truck, *order[start:end])):
                    leg = Leg(origin, turn, person, table.arrival(origin, turn, person))
                    turn = legs[leg] = leg.arrival + delays[order.index(person)]
            if all(turn <= table.last_pickup[leg.person] for leg, turn in legs.items()):
                yield schedule_value(table, [leg._replace(arrival=turn) for leg, turn in legs.items()]), legs


def price_bounds(table, lost):
    """Under the best prices, and some random ones."""
    costs, dice = RoundedCosts(table, lost - Bounds(table, Budget()).out_of_reach), random.Random(0)
    *_, best = rising_bounds(costs, 12, Budget())
    drawn = np.array([float(dice.randrange(20 * UNITS_PER_STEP)) for _ in table.people])
    return [best, PriceBound(costs, NgSets.of_nearest(table), drawn, Budget())]


RANDOM = (DistanceTable(random_task(seed), None, Budget()) for seed in range(20))
TABLES = [*map(table_of, MAPS), *(t for t in RANDOM if t.reachable and not t.rules_out_every_plan)]


@pytest.mark.parametrize("seed", range(40))
def test_the_distance_table_is_that_of_a_lone_truck(seed):
    task = random_task(seed)
    table = DistanceTable(task, None, Budget())

    def first_turn(place, departure, targets):
        places = {place}
        for turn in range(departure, departure + 2 * task.places):
            if places & targets:
                return turn
            ends = {end for here in places for end in task.successors[here].tolist()} - {-1}
            places = {end for end in ends if task.closes[end] > turn + 1}
        return FAR

    for (stop, place), turn in product(enumerate(table.stops), range(12)):
        out = first_turn(place, turn, set(table.exits))
        assert min(table.out_by(stop, turn) - 1, FAR) == out
        assert (turn <= table.latest[place]) == (out < FAR and turn < task.closes[place])
        for person in set(table.people) - {stop}:
            assert min(table.arrival(stop, turn, person), FAR) == first_turn(
                place, turn, {table.stops[person]}
            )


@pytest.mark.parametrize("seed", range(20))
def test_no_choice_spares_more_than_the_knapsack_bound(seed):
    dice = random.Random(seed)
    items, room = [(dice.randrange(20), dice.randint(1, 4)) for _ in range(5)], dice.randrange(8)
    choices = (choice for size in range(6) for choice in combinations(items, size))
    best = max(sum(a for a, _ in choice) for choice in choices if sum(w for _, w in choice) <= room)
    assert best <= most_spared(items, room) <= 2 * best


@pytest.mark.parametrize("problem", MAPS)
def test_the_best_schedule_is_the_optimum_without_collisions(problem):
    table, truth = table_of(problem), optimum(problem, collisions=False)
    best = min(value for value, _ in every_schedule(table))
    assert best == (0, truth.cost * table.task.scale, truth.length)
    assert Bounds(table, Budget()).lower <= best


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("may_wait", [False, True])
def test_no_prices_overstate_the_cost_or_prune_a_leg_of_a_cheap_schedule(table, may_wait):
    schedules = list(every_schedule(table, (0, 2) if may_wait else (0,)))
    for lost in sorted({value.lost for value, _ in schedules})[:2]:
        allowed = [(value, legs) for value, legs in schedules if value.lost <= lost]
        tight = min(value.length for value, _ in allowed) + 1
        costs = sorted({value.cost for value, _ in allowed})
        for bound, horizon, limit in product(
            price_bounds(table, lost), (FAR, tight), (*costs[:2], costs[-1])
        ):
            assert bound.grains <= costs[0]
            kept = bound.legs_within(limit, horizon, may_wait=may_wait)
            for value, legs in allowed:
                if value.cost <= limit and value.length <= horizon:
                    assert all(turn <= kept[leg] for leg, turn in legs.items())


def test_the_best_prices_leave_only_the_best_route_along_a_line():
    table = table_of(RescueProblem(("P.P.P..T.P.PP",)))
    cost, bound = min(value.cost for value, _ in every_schedule(table)), price_bounds(table, 0)[0]
    assert bound.grains == cost
    assert len(bound.legs_within(cost, None, may_wait=False)) <= 4 * len(table.people)


def test_larger_ng_sets_forbid_the_loop_but_no_real_route():
    table = table_of(RescueProblem(("PPP.T.PPP",)))
    small, loop = NgSets.of_nearest(table), (0, 5, 0)
    larger = small.against([loop])
    assert small.allows(loop)
    assert not larger.allows(loop)
    assert all(map(larger.allows, permutations(table.people)))
    assert larger.against([loop]) is None


@pytest.mark.parametrize("problem", MAPS)
@pytest.mark.parametrize("seed", range(3))
def test_corridors_hold_any_wandering_that_keeps_to_the_legs(problem, seed):
    table, dice = table_of(problem), random.Random(seed)
    task = table.task

    def wander(path):
        path.append(dice.choice([path[-1], *(end for end in task.successors[path[-1]].tolist() if end >= 0)]))

    paths = [[place] for place in task.starts]
    while None in task.pickup_turns(paths):
        for path in paths:
            wander(path)
    for path in paths:
        while not task.exits[path[-1]]:
            wander(path)
    turns = task.pickup_turns(paths) + [0] * len(paths)
    legs = {
        Leg(origin, turns[origin], person, table.arrival(origin, turns[origin], person)): turns[person]
        for origin, _, person, _ in schedule_of(table, paths)
    }
    nodes = nodes_on(table, trips_along(table, legs, max(map(len, paths))), Budget())
    assert {(place, turn) for path in paths for turn, place in enumerate(path)} <= set(nodes)


@pytest.mark.parametrize("table", [t for t in TABLES if t.task.may_leave_behind or not t.task.last_change])
def test_the_first_guess_is_a_real_schedule(table):
    guess = set(annealed_schedule(table, greedy_schedule(table), Budget()))
    schedules = [set(legs) for _, legs in every_schedule(table)]
    assert guess in schedules or not schedules


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("may_follow", [True, False])
@pytest.mark.parametrize("seed", range(2))
def test_queueing_points_at_a_legal_plan_on_a_crowded_map(family, may_follow, seed):
    problem = generate(family, seed=seed, height=6, width=7, trucks=16, people=10)
    task, budget = replace(compile_rescue(problem).task, may_follow=may_follow), Budget()
    table = DistanceTable(task, None, budget)
    paths = queued_paths(unhindered_paths(table, greedy_schedule(table), budget), may_follow, budget)
    assert_legal(task, RestrictedModels(table, Engine(Options(), budget), budget).follow(paths).solution)
