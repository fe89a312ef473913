"""Looks for the prices that make the heuristic greatest, by column generation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...problems.budget import Budget
from ..kernel import Flags
from .limits import Limit, Route
from .price_bound import UNITS, PriceBound, Tariff
from .roads import Roads
from .route_mix import RouteMix

_ROUTES_PER_TRUCK = 3
_ROUTES_KEPT_PER_PLACE = 4
_FIRST_REACH = 1.0
_CONVERGED = 1e-4


@dataclass
class Appraisal:
    """The best that is known about one set of windows."""

    tariff: Tariff
    routes: list[Route]  # worth trying again in narrower windows
    bound: int = 0  # in UNITS
    shares: dict[Route, float] = field(default_factory=dict)  # the best mix, if one was found


class Pricing:
    def __init__(self, roads: Roads, budget: Budget) -> None:
        self._roads = roads
        self._budget = budget
        self.heuristic = PriceBound(roads, budget)

    def ascend(self, windows: Flags, start: Appraisal, ceiling: int, on_bound: Callable[[int], object]) -> Appraisal:
        """Cheap first prices: raise those of people whom no truck fetches, and lower those of the contested."""
        people = self._roads.people
        best = Appraisal(start.tariff, start.routes, -1)
        direction, boldness, failures = np.zeros(people), 0.1, 0
        routes = dict.fromkeys(start.routes)
        prices = start.tariff.prices
        rounds = 6 * people
        for done in range(rounds):
            tariff = Tariff(prices, {})
            estimate = self.heuristic.estimate(windows, tariff)
            chosen = list(estimate.cheap_routes(1))
            if done > rounds * 0.7:
                routes.update(dict.fromkeys(chosen))
            if estimate.bound > best.bound:
                best.tariff, best.bound, failures = tariff, estimate.bound, 0
                boldness *= 1.1
                if on_bound(best.bound):
                    break
            elif (failures := failures + 1) % 10 == 0:
                boldness *= 0.66
            visits = np.bincount([person for route in chosen for person, _ in route.stops], minlength=people)
            direction += (0.1 if done else 1.0) * (1 - visits - direction)
            gap = min(ceiling - best.bound, 0.2 * abs(best.bound) + UNITS) / UNITS
            prices = best.tariff.prices + boldness * gap * direction / max(direction @ direction, 1e-3)
        best.routes = list(routes)
        return best

    def appraise(
        self, windows: Flags, limits: Sequence[Limit], start: Appraisal, ceiling: int, on_bound: Callable[[int], object]
    ) -> Appraisal:
        """Improve on the starting prices until they are the best, or `on_bound` says that it has heard enough."""
        roads = self._roads
        best = Appraisal(start.tariff, start.routes, self.heuristic.estimate(windows, start.tariff).bound)
        if on_bound(best.bound):
            return best
        greatest_price = 16 * (ceiling / UNITS + 1)
        mix = RouteMix(roads, limits, greatest_price)
        turns = windows.shape[1]
        mix.add(route for route in start.routes if all(t < turns and windows[p, t] for p, t in route.stops))
        reach = _FIRST_REACH
        mix.hold_prices(best.tariff.prices, reach)
        while duals := mix.solve():
            STATS[0] += 1
            estimate = self.heuristic.estimate(windows, duals.tariff)
            improved = estimate.bound > best.bound
            if improved:
                best.tariff, best.bound = duals.tariff, estimate.bound
                if on_bound(best.bound):
                    break
            if duals.value - estimate.bound / UNITS < _CONVERGED or not mix.add(estimate.cheap_routes(_ROUTES_PER_TRUCK)):
                if mix.is_exact() or reach > greatest_price:
                    best.shares = mix.shares()
                    best.routes = mix.most_promising(_ROUTES_KEPT_PER_PLACE * (roads.people + roads.trucks))
                    break
                reach *= 2
                improved = True
            if improved:
                mix.hold_prices(best.tariff.prices, reach)
        return best
STATS=[0]
