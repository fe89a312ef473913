"""Drops from a list of routes those that no good plan uses, by reduced costs under subset-row cuts.

Of any three groups, at most one route of a plan fetches two or more. Such routes pay the cut's toll, which
the bound gives back once. The LP only suggests prices and tolls: the sums that decide are of whole numbers.
"""

from itertools import chain

import numpy as np

from ....adapters.kernel import Floats
from ....core.budget import Budget
from ....models.evacuation.partition import Route
from .master import Master
from .prices import UNITS, Goal

_FEW_ROUTES = 300  # CP-SAT needs no help with these
_ROUTES_PER_ROUND = 150
_CUTS_PER_ROUND = 30
_MAX_CUTS = 1200
_LEAST_VIOLATION = 0.02


def sifted(routes: list[Route], goal: Goal, caps: Floats, target: int, budget: Budget) -> list[Route]:
    """Those that a plan made of these routes might use, if its value is at most `target`."""
    classes = {truck: number for number, truck in enumerate(goal.reach.task.fleet)}
    numbers, trucks = np.arange(len(routes)), np.array([classes[route.truck] for route in routes], np.int64)
    costs = np.array(
        [0 if goal.most_lost is None else route.distress * UNITS for route in routes], np.float64
    )
    visits = np.zeros((len(caps), len(routes)), np.bool_)
    fetched = np.fromiter(chain.from_iterable(route.groups for route in routes), np.int64)
    visits[fetched, np.repeat(numbers, [len(route.groups) for route in routes])] = True
    master, cuts = Master(goal, caps, covers=False), list[list[int]]()

    while len(numbers) > _FEW_ROUTES and master.solve(budget.remaining):
        budget.check()
        prices, tolls = master.prices(), master.tolls()
        reduced = costs.copy()
        for price, row in zip(prices.groups, visits, strict=True):
            reduced -= price * row
        for cut in np.flatnonzero(tolls):
            one, two, three = visits[cuts[cut]]
            reduced += tolls[cut] * (one & (two | three) | two & three)
        least = np.zeros(len(classes))
        np.minimum.at(least, trucks, reduced)
        slack = target * UNITS - goal.bound(prices, least) + int(tolls.sum())
        is_kept = reduced - least[trucks] <= slack

        gains = reduced - master.truck_prices()[trucks]
        promising = np.flatnonzero(is_kept & (gains < -UNITS / 20))
        promising = numbers[promising[np.argsort(gains[promising], kind="stable")[:_ROUTES_PER_ROUND]]]
        in_use = master.routes_in_use()
        if not is_kept.all():
            numbers, trucks, costs = numbers[is_kept], trucks[is_kept], costs[is_kept]
            visits = visits.compress(is_kept, axis=1)
        if not sum(master.add(routes[number]) for number in promising.tolist()):
            violated = _violated_cuts(in_use, len(caps)) if len(cuts) < _MAX_CUTS else []
            if not violated:
                break
            cuts += violated
            for groups in violated:
                master.add_cut(groups)
    return [routes[number] for number in numbers.tolist()]


def _violated_cuts(in_use: dict[Route, float], groups: int) -> list[list[int]]:
    shares, visits = np.array(list(in_use.values())), np.zeros((groups, len(in_use)))
    for number, route in enumerate(in_use):
        visits[list(route.groups), number] = 1
    pairs = (visits * shares) @ visits.T
    found: list[tuple[float, list[int]]] = []
    for first in range(groups - 2):
        rest = slice(first + 1, None)
        all_three = (visits[rest] * shares * visits[first]) @ visits[rest].T
        used = np.triu(pairs[first, rest, None] + pairs[first, rest] + pairs[rest, rest] - 2 * all_three, 1)
        for second, third in np.argwhere(used > 1 + _LEAST_VIOLATION).tolist():
            found.append((-used[second, third], [first, first + 1 + second, first + 1 + third]))
    chosen: list[list[int]] = []
    for _, three in sorted(found):
        if len(chosen) < _CUTS_PER_ROUND and all(len({*three, *other}) > 4 for other in chosen):
            chosen.append(three)
    return chosen
