"""Finds prices that give a high bound. Any prices are sound, so this need not converge."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Floats, Ints
from ....core.budget import Budget, TooLargeError
from ....domains.evacuation.task import Tours
from ....models.evacuation.partition import Route
from .completion import Completion
from .master import Master
from .prices import UNITS, Goal, Prices
from .routes import RouteSearch

_ROUTES_PER_ROUND = 60
_WIDTHS = (100, 1_000, 10_000, 50_000)  # of the beam, which widens when it finds nothing new
_PULL_OF_BEST_PRICES = 0.7  # damps the swings of the LP's duals


class PriceBound(NamedTuple):
    units: int
    prices: Prices
    least: Floats  # by class of truck: no route has a lower reduced cost

    @property
    def value(self) -> int:
        return -(-self.units // UNITS)


def price_caps(goal: Goal, plan: Tours) -> Floats:
    """A cap on a price keeps the tables short. A last turn does that too, and may call for more."""
    reach = goal.reach
    long_after = 2 * max(reach.task.score(plan).length, *reach.first_pickup.values())
    turns = np.where(np.array(reach.last_pickup) <= long_after, len(reach.groups), 1) * float(long_after)
    caps: Floats = np.array(reach.weights) * (2.0 if goal.most_lost is None else turns)
    if 8 * caps.max() * UNITS * max(len(caps), min(max(reach.last_pickup), long_after * len(caps))) >= 2**53:
        raise TooLargeError("the weights are too large for exact prices")
    return caps


def rising_bounds(goal: Goal, plan: Tours, neighbours: Ints, budget: Budget) -> Iterator[PriceBound]:
    """Yield the best bound after each round, and at least one."""
    reach, fleet = goal.reach, goal.reach.task.fleet
    master = Master(goal, price_caps(goal, plan), covers=True)
    first_prices = np.zeros(len(reach.groups))
    for truck, tour in zip(reach.task.trucks, plan, strict=True):
        pickups = [(stop, turn) for stop, turn in tour if stop in reach.groups]
        distress = sum(reach.weights[group] * turn for group, turn in pickups)
        master.add(Route(truck, tuple(group for group, _ in pickups), distress, tour[-1][1] if tour else 0))
    for group, turn in reach.first_pickup.items():
        first_prices[group] = goal.turn_costs[group] * turn
    prices = goal.sound_prices(first_prices, 0)
    best = PriceBound(goal.bound(prices, np.zeros(len(fleet))), prices, np.zeros(len(fleet)))
    yield best

    widths = list(_WIDTHS)
    while widths and master.solve(budget.remaining) and master.value() - best.units > UNITS / 4:
        duals, truck_prices = master.prices(), master.truck_prices()
        for pull in (_PULL_OF_BEST_PRICES, 0):
            prices = goal.sound_prices(
                pull * best.prices.groups + (1 - pull) * duals.groups,
                pull * best.prices.loss + (1 - pull) * duals.loss,
            )
            completion = Completion(goal, prices, 0, neighbours, budget)
            limits = np.minimum(np.floor(pull * best.least + (1 - pull) * truck_prices) - 1, -1)
            searches = [
                RouteSearch(completion, truck, limit, budget, widths[0])
                for truck, limit in zip(fleet, limits.tolist(), strict=True)
            ]
            least = np.array([search.least for search in searches])
            if (units := goal.bound(prices, least)) > best.units:
                best = PriceBound(units, prices, least)
            yield best
            most = max(10, _ROUTES_PER_ROUND // len(fleet))
            if sum(master.add(route) for search in searches for route in search.routes(most)):
                break
        else:
            widths = [] if all(search.is_complete for search in searches) else widths[1:]
