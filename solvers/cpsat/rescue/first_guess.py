"""Good schedules, found quickly, so that there is a plan to return if the proof is cut short."""

import numpy as np

from ....adapters.kernel import Floats
from ....core.budget import Budget
from ....models.rescue.routes import Leg
from .annealing import anneal
from .distances import FAR, DistanceTable
from .schedules import Schedule, routes_of

_MAX_STOPS_WEIGHED = 40_000_000  # a fraction of a second
_MAX_COST_ROWS = 4000
_CHANGES_AT_ONCE = 50_000
_HASTES = (0.5, 0.0, 0.5, 0.0)  # of each cooling: what a turn of an exit weighs, beside a turn of waiting
_COLDEST = 0.2


def greedy_schedule(table: DistanceTable) -> Schedule:
    """Always make the pickup that can come soonest."""
    routes = [[truck] for truck in table.trucks]
    clocks = np.zeros(len(routes), dtype=np.int64)
    waiting = list(table.reachable)
    while waiting:
        arrivals = clocks[:, None] + table.between(0)[[route[-1] for route in routes]][:, waiting]
        truck, choice = divmod(int(arrivals.argmin()), len(waiting))
        routes[truck].append(waiting.pop(choice))
        clocks[truck] = arrivals[truck, choice]
    return _schedule(table, routes)


def annealed_schedule(table: DistanceTable, start: Schedule, budget: Budget) -> Schedule:
    """It seeks the fewest turns overdue, or else the least lost, and then the least cost and length."""
    people, trucks = len(table.reachable), len(table.trucks)
    if not people:
        return start
    first = [route[1:] for route in routes_of(table, start)]
    first[0] += sorted(set(table.reachable) - {leg.person for leg in start})
    routes = np.zeros((3, trucks, people + 1), np.int64)
    for truck, route in enumerate(first):
        routes[:, truck, : len(route) + 1] = len(route), *route

    turns = [*(leg.arrival for leg in start if leg.arrival < FAR), *(table.first_pickup[p] for p in first[0])]
    last_turn = 4 * max(turns) + 8
    stride = last_turn // _MAX_COST_ROWS + 1
    costs = _costs_in_steps(table, range(0, last_turn, stride))
    may_skip = table.task.may_leave_behind
    penalties = np.array([costs[-1].sum() * (p.weight if may_skip else 1) for p in table.task.people])
    last_pickup = np.array(table.last_pickup, np.int64)
    rules = (costs, stride, penalties, last_pickup, may_skip, table.travel)
    scores = np.zeros((3, trucks, 2))
    scores[1] = np.inf

    stops_per_change = 2 * people // trucks + 8
    changes = min(people**4 // 4 + 1, _MAX_STOPS_WEIGHED // stops_per_change // len(_HASTES))
    hottest = max(1.0, float(costs[max(turns) // stride].sum()) / people / 6)
    random = np.random.default_rng(0)
    for haste in _HASTES:
        for done in range(0, changes, _CHANGES_AT_ONCE):
            budget.check()
            progress = np.arange(done, min(done + _CHANGES_AT_ONCE, changes)) / changes
            tolerances = hottest * (_COLDEST / hottest) ** progress * random.exponential(size=len(progress))
            dice = random.integers(1 << 30, size=(len(progress), 6))
            run = anneal.sized(8 * changes * stops_per_change, budget)
            run(routes, scores, *rules, dice, tolerances, haste)
    found = zip(table.trucks, routes[1].tolist(), strict=True)
    return _schedule(table, [[truck, *row[1 : row[0] + 1]] for truck, row in found])


def _costs_in_steps(table: DistanceTable, turns: range) -> Floats:
    """[turn, person], where the cheapest turn of waiting costs 1."""
    curves = [person.cost for person in table.task.people]
    step = min(min(curve.slopes) for curve in curves)
    columns = []
    for curve in curves:
        bends = sorted({0, *curve.turns, turns.stop})
        columns.append(np.interp(turns, bends, [curve(turn) / step for turn in bends]))
    return np.stack(columns, axis=1)


def _schedule(table: DistanceTable, routes: list[list[int]]) -> Schedule:
    """Unless people may be left behind, it may fetch some too late, or end past the horizon."""
    schedule = []
    for origin, *people in routes:
        turn = 0
        for person in people:
            arrival = table.arrival(origin, turn, person)
            if arrival <= table.last_pickup[person] or not table.task.may_leave_behind:
                schedule.append(Leg(origin, turn, person, arrival))
                origin, turn = person, arrival
    return schedule
