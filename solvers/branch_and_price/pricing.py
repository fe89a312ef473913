"""Looks for the prices that make the heuristic greatest. Whatever it finds, the bound is true."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...adapters.kernel import Flags
from ...astar.rescue.roads import Roads
from ...core.budget import Budget
from .mixing import MixingProgram
from .price_bound import UNITS, PriceBound, Tariff
from .routes import Limit, Mix, Route

_ASCENT_ROUNDS_PER_PERSON = 3
_ROUTES_PER_TRUCK = 3
_ROUTES_KEPT_PER_PLACE = 4
_FIRST_REACH = 1.0
_CONVERGED = 1e-4

IsEnough = Callable[[int], bool]  # hears each better bound, and may call off the search for more


@dataclass
class Appraisal:
    """The best prices found for some windows."""

    tariff: Tariff
    routes: list[Route]  # worth trying again in narrower windows
    bound: int = 0  # in UNITS
    mix: Mix | None = None  # the cheapest, if the search got that far


class Pricing:
    def __init__(self, roads: Roads, budget: Budget) -> None:
        self._roads = roads
        self.heuristic = PriceBound(roads, budget)

    def ascend(self, windows: Flags, known: Mix, ceiling: int, is_enough: IsEnough) -> Appraisal:
        """Rough first prices: raise those of people whom no truck fetches, and lower the contested."""
        people, rounds = self._roads.people, _ASCENT_ROUNDS_PER_PERSON * self._roads.people
        prices = np.zeros(people)
        for route in known.shares:
            for person, turn in route.stops:
                prices[person] = self._roads.rates[person] * (turn + 2)
        best = Appraisal(Tariff(prices, {}), list(known.shares))
        direction, boldness, failures = np.zeros(people), 0.1, 0
        for done in range(rounds):
            tariff = Tariff(prices, {})
            estimate = self.heuristic.estimate(windows, tariff)
            chosen = list(estimate.cheap_routes(1))
            if done > 0.7 * rounds:
                best.routes += chosen
            if not done or estimate.bound > best.bound:
                best.tariff, best.bound, failures = tariff, estimate.bound, 0
                boldness *= 1.1
                if is_enough(best.bound):
                    break
            elif (failures := failures + 1) % 10 == 0:
                boldness *= 0.66
            visits = np.bincount([person for route in chosen for person, _ in route.stops], minlength=people)
            direction += (0.1 if done else 1.0) * (1 - visits - direction)
            gap = min(ceiling - best.bound, 0.2 * abs(best.bound) + UNITS) / UNITS
            prices = best.tariff.prices + boldness * gap * direction / max(float(direction @ direction), 0.1)
        return best

    def appraise(
        self, windows: Flags, limits: Sequence[Limit], start: Appraisal, ceiling: int, is_enough: IsEnough
    ) -> Appraisal:
        """The best prices, by column generation: mix the known routes, price the mix, add cheap routes."""
        roads = self._roads
        best = Appraisal(start.tariff, start.routes, self.heuristic.estimate(windows, start.tariff).bound)
        if is_enough(best.bound):
            return best
        greatest_price = 16 * (ceiling / UNITS + 1)
        program = MixingProgram(roads, [limit for limit in limits if limit.can_bind(windows)], greatest_price)
        turns = windows.shape[1]
        program.add(
            route for route in start.routes if all(t < turns and windows[p, t] for p, t in route.stops)
        )
        reach = _FIRST_REACH
        program.hold_prices(best.tariff.prices, reach)
        while duals := program.solve():
            estimate = self.heuristic.estimate(windows, duals.tariff)
            if has_moved := estimate.bound > best.bound:
                best.tariff, best.bound = duals.tariff, estimate.bound
                if is_enough(best.bound):
                    break
            is_tight = duals.value - estimate.bound / UNITS < _CONVERGED
            if is_tight or not program.add(estimate.cheap_routes(_ROUTES_PER_TRUCK)):
                if program.is_exact() or reach > greatest_price:
                    best.mix = program.mix()
                    best.routes = program.most_promising(_ROUTES_KEPT_PER_PLACE * len(roads.place_cells))
                    break
                reach, has_moved = 2 * reach, True
            if has_moved:
                program.hold_prices(best.tariff.prices, reach)
        return best
