"""Every bound, window and cut of branch-and-price, held against an enumeration of all plans' pickups."""

import random
from dataclasses import replace
from functools import cache
from itertools import count, permutations, product

import numpy as np
import pytest
from task_truth import assert_legal, problem_of, random_task, routes_of

from emberplan.core.budget import Budget
from emberplan.core.claims import Options
from emberplan.domains.pickups import NEVER
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.domains.rescue.distance_table import FAR, DistanceTable
from emberplan.domains.rescue.generator import generate
from emberplan.domains.rescue.task import NO_PLACE
from emberplan.solvers.branch_and_price.rescue.problem import Rescue
from emberplan.solvers.routing import labelling, ng_sets
from emberplan.solvers.routing import pricing as pricing_module
from emberplan.solvers.routing.bounds import DualPrices, LagrangianBound
from emberplan.solvers.routing.columns import (
    LEFT_BEHIND,
    NO_TRUCK,
    Column,
    MasterSolution,
    stops_of,
    timetable_of,
)
from emberplan.solvers.routing.cuts import Counted, Cut
from emberplan.solvers.routing.objective import UNITS, Objective
from emberplan.solvers.routing.reduced_costs import ReducedCosts
from emberplan.solvers.routing.rescue import travel as travel_module
from emberplan.solvers.routing.rescue.model import RescueModel
from emberplan.solvers.routing.simplex import LinearProgram
from emberplan.solvers.routing.subset_rows import SubsetRow, violated_subset_rows
from emberplan.solvers.routing.windows import Windows


def task_of(*rows, **keys):
    return compile_rescue(problem_of({"map": rows, **keys})).task


def moves_from(task, place, turn):
    ends = (place, *task.successors[place].tolist())
    return [end for end in ends if end != NO_PLACE and task.closes[end] > turn]


@cache
def all_plans(task, horizon):
    """The least length for each way in which named trucks can share the pickups, move by move."""
    layer, lengths = {(task.starts, ((),) * len(task.starts))}, {}
    to_exit = DistanceTable(task, Budget()).to_exit.tolist()
    for turn in range(1, horizon + 1):
        following = set()
        for places, stops in layer:
            waiting = set(range(len(task.people))) - {person for made in stops for person, _ in made}
            at = {task.people[p].place: p for p in waiting if turn <= task.people[p].last_turn}
            choices = (
                [
                    end
                    for end in _choices(task, place, places, turn)
                    if end is None or turn + to_exit[end] <= horizon
                ]
                for place in places
            )
            for ends in product(*choices):
                standing = [end for end in ends if end is not None]
                if len(set(standing)) < len(standing):
                    continue
                made = tuple(
                    (*before, (at[end], turn)) if end in at else before
                    for before, end in zip(stops, ends, strict=True)
                )
                if standing:
                    following.add((ends, made))
                elif task.may_leave_behind or not waiting:
                    columns = (
                        *map(Column, range(len(made)), made),
                        *(Column(NO_TRUCK, ((person, LEFT_BEHIND),)) for person in sorted(waiting)),
                    )
                    lengths.setdefault(columns, turn)
        layer = following
    return lengths


def _choices(task, place, places, turn):
    if place is None:
        return [None]
    ends = [
        end for end in moves_from(task, place, turn) if task.may_follow or end == place or end not in places
    ]
    return ends + [None] * bool(task.exits[place])


# Each has a horizon a little above its shortest plan, which keeps the enumeration small.
CASES = [
    (task_of("TFP.", "..P.", "TFP."), 10),
    (task_of("FPF", "PTP", "FFT"), 8),
    (task_of(".PTPP"), 10),
    (task_of("TPFP", "T..P"), 10),
    (task_of("TFP", "T.P", "TFP"), 8),
    (task_of("FTT", "FP.", ".PT"), 7),
    (task_of("#TP", "..P", "#TP", following=False, leave_behind=True), 8),
    (task_of("T#P", "..P", "T#P", following=False), 12),
    (task_of("#TP.F", "..P.#", "#TP.#", fire={"spreads_every": 2}, leave_behind=True), 7),
    *((task, 5) for task in map(random_task, range(24)) if len(task.starts) < 3 and all_plans(task, 5)),
]
every_case = pytest.mark.parametrize(("task", "horizon"), CASES)


@cache
def problem_for(task):
    return Rescue(DistanceTable(task, Budget()), Options(), Budget())


@cache
def learned_cuts(task, horizon):
    """From random pickup orders, timed as if trucks never met."""
    problem, dice, people, cuts = problem_for(task), random.Random(0), len(task.people), []
    travel = RescueModel(DistanceTable(task, Budget()), Budget())
    for _ in range(30):
        tours = [[] for _ in task.starts]
        for person in dice.sample(range(people), dice.choice([people, dice.randint(0, people)])):
            dice.choice(tours).append(person)
        routes = routes_of(travel, tours)
        stops = stops_of(timetable_of(routes, people))
        if problem.least_length(stops) <= horizon and isinstance(cut := problem.settle(stops, horizon), Cut):
            cuts += [
                cut,
                *problem.separate(MasterSolution(people, dict.fromkeys(routes, 1)), horizon, cut.stops),
            ]
    return cuts


def tight_cuts(task, horizon):
    """The cuts with the plans that they must not cut off, down to the shortest possible horizon."""
    plans = all_plans(task, horizon)
    for shorter in range(min(plans.values()), horizon + 1):
        yield shorter, learned_cuts(task, shorter), [plan for plan in plans if plans[plan] <= shorter]


def random_cut(people, plans, horizon, dice):
    """A cut on arbitrary stops, as tight as the plans allow."""
    stops = frozenset(stop for stop in product(range(people), range(1, horizon)) if dice.random() < 0.5)
    cut = Cut(dice.choice([Counted.STOPS, Counted.ENTRIES, Counted.DEPARTURES]), stops, 0)
    if dice.random() < 0.25:
        cut = Cut.losing_at_most(0, [dice.randint(1, 3) for _ in range(people)])
    return replace(cut, most=max(sum(map(cut.coefficient, plan)) for plan in plans))


def random_subset_rows(people, dice):
    trios = [tuple(dice.sample(range(people), 3)) for _ in range(3 * (people >= 3))]
    return [SubsetRow(trio=trio, memory=frozenset([*trio, *dice.sample(range(people), 2)])) for trio in trios]


def objective_for(task, turns, charges):
    """With the value of each timetable, in grains."""

    def value(timetable):
        choices = zip(task.people, charges, timetable, strict=True)
        return sum(charge if turn == LEFT_BEHIND else person.cost(turn) for person, charge, turn in choices)

    root = Windows(np.ones((len(task.people), turns), bool))
    return Objective([person.cost for person in task.people], charges, root), value


@every_case
def test_no_learned_cut_cuts_off_a_plan(task, horizon):
    for _, cuts, plans in tight_cuts(task, horizon):
        for cut, plan in product(cuts, plans):
            assert sum(map(cut.coefficient, plan)) <= cut.most


def test_those_cases_teach_every_sort_of_cut():
    assert {cut.counted for case in CASES for _, cuts, _ in tight_cuts(*case) for cut in cuts} == set(
        Counted
    ) - {Counted.PAIRS, Counted.HEADS}


@every_case
def test_any_prices_bound_every_plan_and_narrowing_keeps_the_cheap_ones(task, horizon):
    problem, dice, people = problem_for(task), random.Random(1), len(task.people)
    objective, value = objective_for(task, horizon, [dice.randrange(20) * task.scale for _ in task.people])
    lagrangian = LagrangianBound(problem.pricing, problem.fleet, objective, problem.rooms)
    checked = removed = 0
    for shorter, cuts, plans in tight_cuts(task, horizon):
        timetables = sorted({timetable_of(plan, people) for plan in plans})
        made_up = [random_cut(people, plans, shorter, dice) for _ in range(3)]
        for _ in range(15):
            windows = Windows(
                np.array([[dice.random() < 0.8 for _ in range(shorter)] for _ in range(people)])
            )
            inside = [turns for turns in timetables if windows.admit(Column(0, tuple(enumerate(turns))))]
            if not inside:
                continue
            prices = np.array([dice.uniform(-2, 16) for _ in range(people)])
            chosen = dice.sample(cuts + made_up, 3) + random_subset_rows(people, dice)[:1]
            duals = DualPrices(prices, {cut: dice.uniform(0, 3) for cut in chosen})
            least = min(map(value, inside))
            assert lagrangian.at(windows, duals).value <= objective.in_units(least)

            ceiling = least + dice.randrange(3) * task.scale
            narrowed, _ = lagrangian.narrowed(windows, duals, objective.in_units(ceiling))
            floor, step = objective.least(windows), objective.step(windows)
            for turns in inside:
                assert value(turns) > ceiling or narrowed.admit(Column(0, tuple(enumerate(turns))))
                assert objective.round_up(objective.in_units(value(turns)) - 1, floor, step) == value(turns)
            checked += 1
            removed += windows.allowed.sum() - narrowed.allowed.sum()
    assert checked
    assert removed


@pytest.mark.parametrize("seed", range(10))
def test_the_cheapest_route_is_exact_when_everybody_is_remembered(seed):
    task, dice, turns = task_of("P.T.P", ".P..."), random.Random(seed), 9
    problem, travel = problem_for(task), RescueModel(DistanceTable(task, Budget()), Budget())
    routes = [Column(0, ())]
    for route in routes:
        origin, turn = route.stops[-1] if route.stops else (3, 0)
        for person in {0, 1, 2} - {visited for visited, _ in route.stops}:
            arrivals = range(travel.legs.arrival(origin, turn, person), turns)
            routes += [Column(0, (*route.stops, (person, arrival))) for arrival in arrivals]
    prices = np.array([dice.randrange(10) for _ in range(3)], float)
    penalties = {random_cut(3, [routes[:1]], turns, dice): dice.randrange(4) for _ in range(3)}
    penalties |= {row: dice.randrange(4) for row in random_subset_rows(3, dice)}

    def cost(route):
        gains = sum(prices[person] - (turn - 1) for person, turn in route.stops)
        return sum(penalty * cut.coefficient(route) for cut, penalty in penalties.items()) - gains

    windows = Windows.between(np.ones(3, int), np.full(3, turns - 1), np.zeros(3, bool))
    lagrangian = LagrangianBound(
        problem.pricing, problem.fleet, objective_for(task, turns, [0] * 3)[0], problem.rooms
    )
    bound = lagrangian.at(windows, DualPrices(prices, penalties))
    assert bound.routes.least[0] == min(map(cost, routes)) * UNITS


@every_case
def test_every_real_timetable_is_in_the_windows_and_is_settled_at_its_least_length(task, horizon):
    problem, least = problem_for(task), {}
    for columns, length in all_plans(task, horizon).items():
        timetable = timetable_of(columns, len(task.people))
        least[timetable] = min(length, least.get(timetable, length))
    for timetable in random.Random(2).sample(sorted(least), min(len(least), 25)):
        stops, length = stops_of(timetable), least[timetable]
        assert all(problem.earliest[p] <= turn <= problem.latest(length)[p] for p, turn in stops)
        paths = problem.settle(stops, horizon)
        assert_legal(task, paths, length)  # passing a person early is allowed here, and may be shorter
        assert all(task.pickup_turns(paths)[person] <= turn for person, turn in stops)
        assert problem.least_length(stops) <= length


@pytest.mark.parametrize("is_short_of_room", [False, True])
def test_travel_times_are_a_lone_trucks_earliest_arrivals_or_else_less(is_short_of_room, monkeypatch):
    if is_short_of_room:
        monkeypatch.setattr(travel_module, "_MOST_PIECES", 1)
        monkeypatch.setattr(travel_module, "_MOST_LABELS", 1)
    detours = 0
    for task in map(random_task, range(300)):
        distances = DistanceTable(task, Budget())
        travel, safe = RescueModel(distances, Budget()), distances.last_safe_turn
        for (origin, person), turn in product(enumerate(task.people), range(1, 8)):
            if not distances.from_starts[person.place] <= turn <= min(person.last_turn, safe[person.place]):
                continue
            arrivals, places = {}, {person.place}
            for later in range(turn, turn + task.places):
                arrivals = dict.fromkeys(places, later) | arrivals
                places = {end for p in places for end in moves_from(task, p, later + 1) if later < safe[end]}
            for goal, other in enumerate(task.people):
                found, true = (
                    min(travel.legs.arrival(origin, turn, goal), FAR),
                    arrivals.get(other.place, FAR),
                )
                assert found <= true if is_short_of_room or (task.closes == NEVER).all() else found == true
                detours += turn + travel.legs.shortest[origin, goal] < true < FAR
    assert detours


@pytest.mark.parametrize("is_cramped", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_pricing_is_below_real_routes_as_prices_drift_and_ng_sets_grow(seed, is_cramped, monkeypatch):
    monkeypatch.setattr(pricing_module, "_CROWDED", -1)  # so completion bounds are always in use
    monkeypatch.setattr(pricing_module, "_BEAM", 1)
    monkeypatch.setattr(pricing_module, "_COMPLETION_WIDTH", 3)
    monkeypatch.setattr(labelling, "_WIDEST", 3 if is_cramped else 256)
    monkeypatch.setattr(ng_sets, "_FIRST_SIZE", 2)
    task = task_of(*generate("open", seed=seed, height=4, width=5, trucks=2, people=6).rows)
    travel, dice = RescueModel(DistanceTable(task, Budget()), Budget()), np.random.default_rng(seed)
    tours = [tour for size in range(1, 7) for tour in permutations(range(6), size)]
    real = [route for tour in tours for route in routes_of(travel, [tour, tour]) if route.stops[-1][1] < 14]
    pricing, prices = (
        pricing_module.NgRoutePricing(travel, 1, Budget()),
        dice.integers(5, 18, 6),
    )
    nothing, idle = np.zeros((6, 14), np.int64), np.zeros(2, np.int64)
    rows = random_subset_rows(6, random.Random(seed))
    whole_rows = {row: replace(row, memory=frozenset(range(6))) for row in rows}

    def cost(route, as_counted):
        paid = sum(penalty * as_counted(row).coefficient(route) for row, penalty in penalties.items())
        return paid + sum(map(stops.item, route.stops))

    for _ in range(12):
        prices += dice.integers(-1, 2, 6)
        stops = (np.arange(14) - prices[:, np.newaxis]) * UNITS
        penalties = {row: int(dice.integers(4)) * UNITS for row in rows}
        costs = ReducedCosts(stops, nothing, nothing, nothing, idle[:0], idle, penalties)
        routes = pricing.cheapest(costs)
        columns = list(routes.columns(1))
        excess = pricing.excess(costs, routes.least)
        for route in real:
            above_least = cost(route, whole_rows.get) - routes.least[route.truck]
            assert above_least >= max(0, *map(excess.item, route.stops))
        for column in () if is_cramped else columns:
            assert pricing.ng_sets.allow(column)
            assert cost(column, lambda row: row) >= routes.least[column.truck]
        pricing.ng_sets.forbid_cycles(columns)


def test_half_of_each_of_three_routes_is_cut_off_by_a_row_that_remembers_what_lies_between():
    tours = [(0, 1), (1, 3, 2), (2, 0)]
    halves = {Column(truck, tuple(zip(tour, count(1)))): 0.5 for truck, tour in enumerate(tours)}
    solution = MasterSolution(4, halves)
    rows = {row.trio: row for row in violated_subset_rows(solution)}
    assert rows[0, 1, 2].memory == {0, 1, 2, 3}
    assert all(row.is_violated_by(solution) for row in rows.values())


@pytest.mark.parametrize("seed", range(5))
def test_the_simplex_method_ends_with_a_certificate_of_optimality(seed):
    dice, rows = np.random.default_rng(seed), 8
    sides, matrix = dice.integers(-1, 4, rows).astype(float), np.hstack((np.eye(rows), -np.eye(rows)))
    program = LinearProgram(sides, Budget())
    program.costs[:] = 50
    for _ in range(4):
        new = dice.integers(0, 3, (rows, 10))
        program.add(dice.integers(1, 30, 10), [rows] * 10, [*range(rows)] * 10, new.T.ravel())
        assert program.solve()
        lasting = [False] * (len(program.costs) - 2 * program.rows - 1) + [True]
        matrix = np.hstack((matrix, new))[:, program.keep_cheapest(12, lasting)]
        assert (matrix[:, -1] == new[:, -1]).all()
        shares = program.solution()
        assert shares.min() > -1e-5
        assert matrix @ shares == pytest.approx(sides, abs=1e-6)
        assert (program.costs - program.duals @ matrix).min() > -1e-5
        assert program.costs @ shares == pytest.approx(program.value)
