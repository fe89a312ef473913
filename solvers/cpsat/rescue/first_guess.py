"""A good schedule, found quickly, so that there is a plan to return if the proof is cut short."""

from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np

from ....core.budget import Budget
from ....models.rescue.routes import Leg
from .atlas import FAR, Atlas
from .schedules import Schedule

Route = list[int]  # a truck's start, and then its people

_MAX_STOPS_WEIGHED = 3_000_000  # about a second of local search
_SHARE_OF_TIME = 0.25


def first_schedule(atlas: Atlas, most_turns: int, budget: Budget) -> Schedule:
    """It may be longer than `most_turns`."""
    between = atlas.between.tolist()
    schedule = []
    for route in _improved(atlas, _greedy_routes(atlas), most_turns, budget):
        turn = 0
        for origin, person in pairwise(route):
            schedule.append(Leg(origin, turn, person, turn + between[origin][person]))
            turn = schedule[-1].arrival
    return schedule


def _greedy_routes(atlas: Atlas) -> list[Route]:
    """Always make the pickup that can come soonest."""
    routes = [[truck] for truck in atlas.trucks]
    clocks = np.zeros(len(routes), dtype=np.int64)
    served = np.zeros(len(atlas.people), dtype=np.int64)
    for _ in atlas.people:
        arrivals = clocks[:, None] + atlas.between[[route[-1] for route in routes]] + served
        truck, person = divmod(int(arrivals.argmin()), len(atlas.people))
        routes[truck].append(person)
        clocks[truck], served[person] = arrivals[truck, person], 2 * FAR
    return routes


def _improved(atlas: Atlas, routes: list[Route], most_turns: int, budget: Budget) -> list[Route]:
    """Change one or two routes at a time, while that cuts the turns past the horizon, or else the cost."""
    between, effort = atlas.between.tolist(), 0
    per_late_turn = FAR * sum(atlas.weights)
    time_to_spare = budget.remaining * (1 - _SHARE_OF_TIME)

    def badness(route: Route) -> int:
        nonlocal effort
        effort += len(route)
        turn = cost = 0
        for origin, person in pairwise(route):
            turn += between[origin][person]
            cost += atlas.weights[person] * turn
        return cost + per_late_turn * max(0, turn + atlas.stop_to_exit[route[-1]] - most_turns)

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
