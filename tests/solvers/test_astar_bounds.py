"""Every bound, window and limit of the default A*, held against an enumeration of all plans' pickups."""

import random
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest

from emberplan.astar.rescue.joint_moves import NearestTruck
from emberplan.astar.rescue.roads import Roads
from emberplan.astar.search import AStar
from emberplan.core.budget import Budget
from emberplan.domains.rescue import referee
from emberplan.domains.rescue.rules import RescueProblem
from emberplan.solvers.branch_and_price.driver import Drive
from emberplan.solvers.branch_and_price.price_bound import UNITS, PriceBound, Tariff
from emberplan.solvers.branch_and_price.routes import Counted, Limit, Mix, Route
from emberplan.solvers.branch_and_price.traffic import Traffic
from emberplan.solvers.branch_and_price.windows import Windows

# Each has a horizon a little above its shortest plan, which keeps the enumeration small.
MAPS = [
    (("TFP.", "..P.", "TFP."), 10),
    (("P.FT", "....", "P.FT"), 8),
    (("FPF", "PTP", "FFT"), 8),
    ((".PTPP",), 10),
    (("TPFP", "T..P"), 10),
    (("TFP", "T.P", "TFP"), 8),
    (("FTT", "FP.", ".PT"), 7),
]
every_map = pytest.mark.parametrize(("rows", "horizon"), MAPS)


def measured(rows):
    roads = Roads(RescueProblem(rows), Budget())
    roads.measure_from_people(Budget())
    return roads


@cache
def all_plans(rows, horizon):
    """The least length for each way in which named trucks can share the pickups, move by move."""
    problem = RescueProblem(rows)
    layer, lengths = {(problem.trucks, ((),) * len(problem.trucks))}, {}
    for turn in range(1, horizon + 1):
        following = set()
        for cells, stops in layer:
            waiting = set(range(len(problem.people))) - {person for made in stops for person, _ in made}
            at = {problem.people[person]: person for person in waiting}
            for targets in product(*(_targets(problem, cell, horizon - turn) for cell in cells)):
                standing = [cell for cell in targets if cell]
                if len(set(standing)) < len(standing):
                    continue
                made = tuple(
                    (*before, (at[cell], turn)) if cell in at else before
                    for before, cell in zip(stops, targets, strict=True)
                )
                if standing:
                    following.add((targets, made))
                elif not waiting:
                    lengths.setdefault(tuple(Route(*pair) for pair in enumerate(made)), turn)
        layer = following
    assert lengths
    return lengths


def _targets(problem, cell, turns_left):
    if cell is None:
        return [None]
    return [c for c in (cell, *problem.neighbours(cell)) if c[1] < turns_left] + [None] * (cell[1] == 0)


def timetable_of(routes):
    return tuple(turn for _, turn in sorted(stop for route in routes for stop in route.stops))


def relaxed_mixes(roads, dice, count):
    """Random pickup orders, timed as if trucks never met."""
    for _ in range(count):
        tours = [[] for _ in range(roads.trucks)]
        for person in dice.sample(range(roads.people), roads.people):
            dice.choice(tours).append(person)
        yield Mix.of(roads, tours)


@cache
def learned_limits(rows, horizon):
    roads, limits = measured(rows), []
    traffic = Traffic(roads, Budget())
    for mix in relaxed_mixes(roads, random.Random(0), 40):
        if roads.least_length(mix.timetable()) <= horizon:
            found = traffic.shortest_drive(mix.timetable(), horizon)
            if isinstance(found, Limit):
                limits += [found, *traffic.bottlenecks(mix, horizon, found.stops)]
    return limits


def tight_limits(rows, horizon):
    """Each limit with the plans that it must not cut off, down to the shortest possible horizon."""
    plans = all_plans(rows, horizon)
    for shorter in range(min(plans.values()), horizon + 1):
        yield shorter, learned_limits(rows, shorter), [plan for plan in plans if plans[plan] <= shorter]


def random_limit(roads, plans, horizon, dice):
    """A limit on arbitrary stops, as tight as the plans allow."""
    stops = frozenset(stop for stop in product(range(roads.people), range(horizon)) if dice.random() < 0.5)
    limit = Limit(dice.choice(list(Counted)), stops, 0)
    return replace(limit, most=max(sum(map(limit.usage, plan)) for plan in plans))


@every_map
def test_no_learned_limit_cuts_off_a_plan(rows, horizon):
    for _, limits, plans in tight_limits(rows, horizon):
        for limit, plan in product(limits, plans):
            assert sum(map(limit.usage, plan)) <= limit.most


def test_those_maps_teach_every_sort_of_limit():
    sorts = {limit.counted for case in MAPS for _, limits, _ in tight_limits(*case) for limit in limits}
    assert sorts == set(Counted)


@every_map
def test_any_tariff_bounds_every_plan_and_narrowing_keeps_the_cheap_ones(rows, horizon):
    roads, dice = measured(rows), random.Random(1)
    heuristic = PriceBound(roads, Budget())
    checked = removed = 0
    for shorter, limits, plans in tight_limits(rows, horizon):
        timetables = sorted(set(map(timetable_of, plans)))
        made_up = [random_limit(roads, plans, shorter, dice) for _ in range(3)]
        for _ in range(25):
            allowed = np.array([[dice.random() < 0.8 for _ in range(shorter)] for _ in range(roads.people)])
            inside = [turns for turns in timetables if all(allowed[stop] for stop in enumerate(turns))]
            if not inside:
                continue
            prices = np.array([dice.uniform(-2, 16) for _ in range(roads.people)])
            tolls = {limit: dice.uniform(0, 3) for limit in dice.sample(limits + made_up, 3)}
            tariff = Tariff(prices, tolls)
            least = min(map(roads.distress, inside))
            assert Fraction(heuristic.estimate(allowed, tariff).bound, UNITS) <= least

            ceiling = least + dice.randrange(3)
            narrowed = heuristic.narrowed(allowed, tariff, int(ceiling * UNITS))
            for turns in inside:
                assert roads.distress(turns) > ceiling or all(narrowed[stop] for stop in enumerate(turns))
            checked += 1
            removed += allowed.sum() - narrowed.sum()
    assert checked
    assert removed


@pytest.mark.parametrize("seed", range(20))
def test_the_cheapest_route_is_exact_when_everybody_is_remembered(seed):
    roads, dice, turns = measured(("P.T.P", ".P...")), random.Random(seed), 9
    routes = [Route(0, ())]
    for route in routes:
        place, turn = route.stops[-1] if route.stops else (roads.people, 0)
        for person in set(range(roads.people)) - {visited for visited, _ in route.stops}:
            arrivals = range(turn + roads.travel[place, person], turns)
            routes += [Route(0, (*route.stops, (person, arrival))) for arrival in arrivals]
    prices = np.array([dice.randrange(10) for _ in range(roads.people)], float)
    tolls = {random_limit(roads, [[Route(0, ())]], turns, dice): dice.randrange(4) for _ in range(3)}

    def cost(route):
        gains = sum(prices[person] - (turn - 1) for person, turn in route.stops)
        return sum(toll * limit.usage(route) for limit, toll in tolls.items()) - gains

    everywhere = np.ones((roads.people, turns), bool)
    estimate = PriceBound(roads, Budget()).estimate(everywhere, Tariff(prices, tolls))
    assert estimate.truck_costs[0] == min(map(cost, routes)) * UNITS


@every_map
def test_the_lower_level_drives_every_real_timetable_at_its_least_length(rows, horizon):
    roads, least = measured(rows), {}
    for routes, length in all_plans(rows, horizon).items():
        least[timetable_of(routes)] = min(length, least.get(timetable_of(routes), length))
    for turns in sorted(least)[:40]:
        found = Traffic(roads, Budget()).shortest_drive(turns, horizon)
        assert isinstance(found, Drive)
        score = referee.score(roads.problem, roads.spell(found.paths))
        assert score.cost <= roads.distress(turns)
        # Passing a person early is allowed at this level, and may give a shorter plan.
        assert score.length <= least[turns]


@every_map
def test_rounding_up_skips_no_real_distress(rows, horizon):
    roads = measured(rows)
    windows = Windows.until(roads, np.full(roads.people, horizon))
    for routes in all_plans(rows, horizon):
        distress = roads.distress(timetable_of(routes))
        assert windows.round_up(distress - Fraction(1, 1000)) == distress


@pytest.mark.parametrize("rows", [("PFT.", "...F", "PFTF"), ("FPF", "PTP", "FFT"), (".PTPP",)])
def test_nearest_is_consistent_on_every_reachable_state(rows):
    space = NearestTruck(measured(rows), None, Budget())
    seen, queue = {space.start}, [space.start]
    for state in queue:
        assert not space.is_goal(state) or space.estimate(state) == 0
        for successor, step in space.successors(state):
            assert space.estimate(state) <= step + space.estimate(successor)
            if successor not in seen:
                seen.add(successor)
                queue.append(successor)
    assert AStar(space, Budget()).run()
