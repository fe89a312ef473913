"""Every bound and every pruning, held against enumeration on small tasks."""

import random
from itertools import combinations, combinations_with_replacement, pairwise, permutations, product

import pytest
from rescue_truth import optimum
from sweeps import quick_slice
from task_truth import random_task

from emberplan.core.budget import Budget
from emberplan.core.claims import Options
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.domains.rescue.generator import FAMILIES, generate
from emberplan.domains.rescue.rules import RescueProblem
from emberplan.models.rescue.routes import Leg
from emberplan.solvers.cpsat.bounds import Bounds, value_of
from emberplan.solvers.cpsat.rescue import staged
from emberplan.solvers.cpsat.rescue.corridors import nodes_on, trips_along
from emberplan.solvers.cpsat.rescue.distances import FAR, DistanceTable, most_spared
from emberplan.solvers.cpsat.rescue.legs import legs_within
from emberplan.solvers.cpsat.rescue.schedules import routes_on
from emberplan.solvers.cpsat.staged import sifting
from emberplan.solvers.cpsat.staged.goal import Goal
from emberplan.solvers.cpsat.staged.prices import PriceBound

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
            legs, length = {}, 0
            for truck, (start, end) in zip(table.trucks, pairwise((0, *cuts, len(order))), strict=True):
                turn, person = 0, truck
                for origin, person in pairwise((truck, *order[start:end])):
                    leg = Leg(origin, turn, person, table.arrival(origin, turn, person))
                    turn = legs[leg] = leg.arrival + delays[order.index(person)]
                length = max(length, table.out_by(person, turn))
            turns = {leg.person: turn for leg, turn in legs.items()}
            if all(turn <= table.last_pickup[person] for person, turn in turns.items()):
                yield value_of(table.task.people, map(turns.get, table.people), length), legs


def price_bounds(table, lost, ceiling):
    """Under the best prices, and some random ones."""
    run, dice = staged._Rescue(table, Options(), Budget()), random.Random(0)
    *_, best = run._suggestions.prices_for_distress(lost, ceiling)
    drawn = best._replace(
        people=[dice.randrange(-3, 20) * table.scale for _ in table.people], loss=dice.randrange(9)
    )
    return [PriceBound(Goal(run._network, lost), prices, ceiling, Budget()) for prices in (best, drawn)]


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


@pytest.mark.parametrize("table", quick_slice(TABLES, 3))
@pytest.mark.parametrize("may_wait", [False, True])
def test_no_prices_overstate_the_cost_or_prune_a_leg_of_a_cheap_schedule(table, may_wait):
    schedules = list(every_schedule(table, (0, 2) if may_wait else (0,)))
    for lost in sorted({value.lost for value, _ in schedules})[:2]:
        allowed = [(value, legs) for value, legs in schedules if value.lost <= lost]
        tight = min(value.length for value, _ in allowed) + 1
        costs = sorted({value.cost for value, _ in allowed})
        for bound, horizon, limit in product(
            price_bounds(table, lost, costs[-1]), (None, tight), (*costs[:2], costs[-1])
        ):
            assert bound.value <= costs[0]
            kept = legs_within(bound, limit, horizon, 8 * may_wait, Budget())
            for value, legs in allowed:
                if value.cost <= limit and value.length <= (horizon or FAR):
                    assert all(turn <= kept[leg] for leg, turn in legs.items())


def test_the_best_prices_leave_only_the_best_route_along_a_line():
    table = table_of(RescueProblem(("P.P.P..T.P.PP",)))
    cost = min(value.cost for value, _ in every_schedule(table))
    bound = price_bounds(table, 0, 2 * cost)[0]
    assert bound.value == cost
    assert len(legs_within(bound, cost, None, 0, Budget())) <= 4 * len(table.people)


def partitions(routes, trucks, people, cost):
    """Every choice of a route for each truck that fetches each person once, within the cost."""
    if not trucks:
        yield from [()] * (not people)
        return
    for route in routes:
        if route.truck == trucks - 1 and people.issuperset(route.people) and route.cost <= cost:
            rests = partitions(routes, trucks - 1, people - set(route.people), cost - route.cost)
            yield from ((route, *rest) for rest in rests)


@pytest.mark.parametrize("seed", [0, 2, 3, 4, 5])
def test_sifting_drops_routes_but_none_of_a_cheap_schedule(seed, monkeypatch):
    table = table_of(generate("open", seed=seed, height=9, width=9, trucks=3, people=9))
    bound = price_bounds(table, 0, 200 * table.scale)[0]
    limit, lists = bound.value + 6 * table.scale, []
    for few in (10**6, 0):
        monkeypatch.setattr(sifting, "_FEW_ROUTES", few)
        lists.append(bound.routes_within(limit)[0])
    used = {route for choice in partitions(lists[0], 3, set(table.people), limit) for route in choice}
    assert set() < used <= {route._replace(cuts=()) for route in lists[1]} < set(lists[0])


def test_the_routes_of_a_cut_exclude_one_another(monkeypatch):
    monkeypatch.setattr(sifting, "_FEW_ROUTES", 0)
    pairs = []
    for seed in range(12):
        table = table_of(generate("open", seed=seed, height=9, width=9, trucks=4, people=12))
        bound = price_bounds(table, 0, 200 * table.scale)[0]
        routes = [route for route in bound.routes_within(bound.value + 3 * table.scale)[0] if route.cuts]
        pairs += [(one, other) for one, other in combinations(routes, 2) if {*one.cuts} & {*other.cuts}]
    assert all(one.truck == other.truck or {*one.people} & {*other.people} for one, other in pairs)
    assert pairs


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
        for route in routes_on(table, paths)
        for origin, person in pairwise((table.trucks[route.truck], *route.people))
    }
    nodes = nodes_on(table, trips_along(table, legs, max(map(len, paths))), Budget())
    assert {(place, turn) for path in paths for turn, place in enumerate(path)} <= set(nodes)
