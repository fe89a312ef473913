"""A good schedule, found quickly, so that there is a plan to return if the proof is cut short."""

from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np

from ....core.budget import Budget
from ....models.rescue.routes import Leg
from .distances import FAR, DistanceTable
from .schedules import Schedule

Route = list[int]  # a truck's start, and then its people

_MAX_STOPS_WEIGHED = 3_000_000  # about a second of local search
_SHARE_OF_TIME = 0.25


def first_schedule(table: DistanceTable, budget: Budget) -> Schedule:
    """Unless people may be left behind, it may fetch some too late, or end past the horizon."""
    schedule = []
    for origin, *people in _improved(table, _greedy_routes(table), budget):
        turn = 0
        for person in people:
            arrival = table.arrival(origin, turn, person)
            if arrival <= table.last_pickup[person] or not table.task.may_leave_behind:
                schedule.append(Leg(origin, turn, person, arrival))
                origin, turn = person, arrival
    return schedule


def _greedy_routes(table: DistanceTable) -> list[Route]:
    """Always make the pickup that can come soonest."""
    routes = [[truck] for truck in table.trucks]
    clocks = np.zeros(len(routes), dtype=np.int64)
    waiting = list(table.reachable)
    while waiting:
        arrivals = clocks[:, None] + table.between(0)[[route[-1] for route in routes]][:, waiting]
        truck, choice = divmod(int(arrivals.argmin()), len(waiting))
        routes[truck].append(waiting.pop(choice))
        clocks[truck] = arrivals[truck, choice]
    return routes


def _improved(table: DistanceTable, routes: list[Route], budget: Budget) -> list[Route]:
    """Change one or two routes at a time, while that cuts the turns overdue, or else lost, or else cost."""
    people, last_pickup, effort = table.task.people, table.last_pickup, 0
    may_skip, travel, settled = table.task.may_leave_behind, table.travel.item, len(table.travel) - 1
    costs = [cache(person.cost.__call__) for person in people]
    penalty = sum(person.cost(FAR) for person in people)
    time_to_spare = budget.remaining * (1 - _SHARE_OF_TIME)

    def badness(route: Route) -> int:
        nonlocal effort
        effort += len(route)
        origin, turn, cost = route[0], 0, 0
        for person in route[1:]:
            arrival = turn + travel(turn if turn < settled else settled, origin, person)
            if arrival > last_pickup[person]:
                if may_skip:
                    cost += penalty * people[person].weight
                    continue
                cost += penalty * (arrival - last_pickup[person])
            origin, turn = person, arrival
            cost += costs[person](turn)
        return cost

    changed = True
    while changed:
        changed = False
        for one, other in product(range(len(routes)), repeat=2):
            budget.check()
            pair = [one] if one == other else [one, other]
            least = sum(badness(routes[truck]) for truck in pair)
            for change in _reorderings(routes[one]) if one == other else _trades(routes[one], routes[other]):
                if effort > _MAX_STOPS_WEIGHED or budget.remaining < time_to_spare:
                    return routes
                if (value := sum(map(badness, change))) < least:
                    least, changed = value, True
                    routes[one], routes[other] = change[0], change[-1]
    return routes


def _reorderings(route: Route) -> Iterator[tuple[Route, ...]]:
    """Move one person elsewhere, or reverse a stretch."""
    for start, end in product(range(1, len(route)), repeat=2):
        rest = route[:start] + route[start + 1 :]
        yield ([*rest[:end], route[start], *rest[end:]],)
        if start < end:
            yield (route[:start] + route[end : start - 1 : -1] + route[end + 1 :],)


def _trades(one: Route, other: Route) -> Iterator[tuple[Route, ...]]:
    """Swap the ends of two routes, or hand one person over."""
    for here, there in product(range(1, len(one) + 1), range(1, len(other) + 1)):
        yield one[:here] + other[there:], other[:there] + one[here:]
        if here < len(one):
            yield one[:here] + one[here + 1 :], [*other[:there], one[here], *other[there:]]
