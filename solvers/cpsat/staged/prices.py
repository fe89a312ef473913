"""Turns suggested prices into an exact bound, and into the routes that a good plan could use.

Put any price on each person. A plan's cost is then the prices of those it fetches plus, for each truck, the
*reduced cost* of its route: cost less price, summed over its pickups. The checker's library finds the least
reduced cost, and its labels guide the list of the routes near it. A price on a shelter's room is paid for
each head that a route unloads there, and refunded for all that it holds. All amounts are rounded down to
whole *units*.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import product

import numpy as np

from ....adapters.checker_effort import BudgetedEffort
from ....certificate.effort import Effort, Exhausted
from ....certificate.labelling import BARRED, Tariff, cheapest, memory_of
from ....certificate.network import FAR
from ....core.budget import Budget, TooLargeError
from ....models.partition import NO_TRUCK, Route
from ...routing.suggestions import Prices
from ..engine import require_room
from .goal import Goal
from .listing import routes_within
from .sifting import sifted

_UNITS = 1 << 40  # in the greatest amount. With the limits below, no sum passes 64 bits
_MAX_SLACK = 1 << 48
_MAX_TURNS = 1 << 20
_MAX_ENTRIES = 20_000_000
_MAX_LISTED = 1_500_000  # routes and their beginnings
_MAX_ROUTES = 40_000  # after sifting; CP-SAT is slow to stop with more


@contextmanager
def effort_within(budget: Budget) -> Iterator[Effort]:
    try:
        yield BudgetedEffort(budget)
    except Exhausted as full:
        budget.check()
        raise TooLargeError(f"the CP-SAT model would not fit: {full}") from None


class PriceBound:
    """No plan's goal is less than `value`. No target will pass `ceiling`."""

    def __init__(self, goal: Goal, suggested: Prices, ceiling: int, budget: Budget) -> None:
        self.goal, self.hints, self._budget, network = goal, suggested.columns, budget, goal.network
        # `loss` is the price of a unit of weight. Nobody's own is higher, so to leave them never gains.
        unit = Fraction(suggested.loss if goal.most_lost is None else 1)
        loss = max(Fraction(0), suggested.loss / unit)
        self.prices = {p: suggested.people[p] / unit for p in goal.people}
        self.prices |= {p: min(self.prices[p], loss * weight) for p, weight in goal.spared.items()}
        fixed = loss * (goal.out_of_reach - (goal.most_lost or 0))
        scarce = {at: price for at, price in enumerate(suggested.room) if network.rooms[at] < FAR}
        self.room_prices = [max(Fraction(0), scarce.get(pool[0], 0) / unit) for pool in network.pools]
        heads = [person.heads for person in network.people]
        amounts = ceiling, abs(fixed), sum(map(abs, self.prices.values())), sum(self.room_prices) * sum(heads)
        self._greatest = math.ceil(max(1, *amounts))
        self._per_head = list(map(self._in_units, self.room_prices))
        self._earned = {person: self._in_units(price) for person, price in self.prices.items()}
        self._leaving = {p: self._in_units(loss * w) - self._earned[p] for p, w in goal.spared.items()}
        # Everybody who is fetched pays the least price of room, so a route pays only the rest as it unloads.
        self._least_per_head = cheapest_room = min(self._per_head, default=0)
        self._gains = {person: own - cheapest_room * heads[person] for person, own in self._earned.items()}
        self.memory = memory_of(network, suggested.memory)
        with effort_within(budget) as effort:
            self.least = cheapest(network, self.tariff(0, goal.latest(goal.horizon)), self.memory, effort)
        driven = sum(trucks.number * least for trucks, least in zip(network.fleet, self.least, strict=True))
        self._units = self._in_units(fixed) + sum(self._earned.values()) + driven
        self._units -= sum(price * room for price, room in zip(self._per_head, goal.rooms, strict=False))
        self._units += sum(
            min(self._in_units(loss * w), cheapest_room * heads[p]) for p, w in goal.waiting.items()
        )
        self.value = -(-self._units * self._greatest // _UNITS)

    def _in_units(self, amount: Fraction | int) -> int:
        return amount * _UNITS // self._greatest

    def slack(self, target: int) -> int:
        """In a plan within the target, the routes together exceed their classes' `least` by no more."""
        slack = self._in_units(target) - self._units
        require_room("the gap above its bound", slack, "units", _MAX_SLACK)
        return slack

    def tariff(self, slack: int, latest: Sequence[int]) -> Tariff:
        """It ends where a pickup costs more than the slack, as its route is no worse without it."""
        network, lasts = self.goal.network, {person: latest[person] for person in self._earned}
        for person, gain in self._gains.items() if self.goal.most_lost is not None else ():
            grains = ((gain + slack + 1) * self._greatest - 1) // _UNITS
            lasts[person] = min(lasts[person], network.people[person].curve.last_turn_within(grains))
        turns, people = max([0, *lasts.values()]) + 1, len(network.people)
        require_room("its table of routes", turns, "turns", min(_MAX_TURNS, _MAX_ENTRIES // people))
        stops = np.full((turns, people), BARRED)
        for person, last in lasts.items():
            self._budget.check()
            cost, window = network.people[person].curve.at, range(network.earliest[person], last + 1)
            charges = [0 if self.goal.most_lost is None else self._in_units(cost(turn)) for turn in window]
            stops[window, person] = np.array(charges, np.int64) - self._gains[person]
        per_head = [price - self._least_per_head for price in self._per_head]
        return Tariff(stops, per_head=per_head, horizon=self.goal.longest)

    def routes_within(self, target: int) -> tuple[list[Route], int]:
        """Those of which some best plan within the target is made, and how many there were before sifting."""
        goal, network, slack = self.goal, self.goal.network, self.slack(target)
        tariff, limits = self.tariff(slack, goal.latest(goal.horizon)), [one + slack for one in self.least]
        with effort_within(self._budget) as effort:
            listed = routes_within(network, tariff, self.memory, limits, effort, _MAX_LISTED)
        excess = listed.reduced - np.array(self.least)[listed.trucks]
        leaving = {person: over for person, over in self._leaving.items() if over <= slack}
        # Room that the routes leave is wasted at its price, unless those who wait may take it.
        waste = [0 if goal.waiting else price for price in self._per_head[: len(goal.rooms)]]
        numbers, cuts = sifted(goal, listed, excess, leaving, waste, slack, self._budget)
        kept = listed.only(numbers)
        require_room("its choice of routes", len(kept.trucks), limit=_MAX_ROUTES)
        routes = []
        for is_in, truck, turns, ways, unloaded, cost, _, length, *_ in zip(cuts, *kept, strict=True):
            people = tuple(sorted(turns.nonzero()[0].tolist(), key=turns.item))
            route = Route(int(truck), people, tuple(map(turns.item, people)), int(cost), int(length))
            if goal.rooms:
                route = route._replace(ways=tuple(map(ways.item, people)), unloaded=tuple(unloaded.tolist()))
            routes.append(route._replace(cuts=tuple(np.flatnonzero(is_in).tolist())))
        for person, pool in product(goal.waiting, pools := range(len(goal.rooms))):
            unloaded = tuple(network.people[person].heads * (one == pool) for one in pools)
            routes.append(Route(NO_TRUCK, (person,), (), 0, 0, unloaded=unloaded))
        return routes, len(excess)


def rising_bounds(
    goal: Goal, suggested: Iterable[Prices], ceiling: int, budget: Budget
) -> Iterator[PriceBound]:
    """Each is no lower than the one before. They end once one passes the ceiling."""
    best = None
    for prices in suggested:
        bound = PriceBound(goal, prices, ceiling, budget)
        if best is None or bound.value >= best.value:
            yield (best := bound)
        if bound.value > ceiling:
            return
