"""Finds the best schedule within a limit, with the smallest model that holds them all."""

from contextlib import suppress

from ....core.budget import Budget, TooLargeError
from ..engine import Minimum, require_room
from .bounds import Value
from .dual_prices import PriceBound
from .enumeration import routes_within
from .restricted_models import RestrictedModels
from .schedules import Schedule
from .sifting import sifted

_MAX_PARTITION = 30_000  # routes


class Scheduler:
    """It uses whole routes, whose linear relaxation is far tighter. Once they are too many, it uses legs."""

    def __init__(self, prices: PriceBound, models: RestrictedModels, budget: Budget) -> None:
        self._prices, self._models, self._budget = prices, models, budget
        self._routes_are_few = True
        self.choices = 0  # the routes or legs that the last limit left to choose from

    def best(self, limit: Value, horizon: int | None = None) -> Minimum[Schedule]:
        """The cheapest or, given a horizon, the shortest."""
        prices = self._prices
        if self._routes_are_few:
            with suppress(TooLargeError):
                routes = routes_within(prices, limit.cost, horizon, self._budget)
                self.choices = len(routes)
                routes = sifted(routes, prices, limit.cost, self._budget)
                require_room("its routes", len(routes), limit=_MAX_PARTITION)
                return self._models.best_partition(routes, prices.prices_in_grains, limit, horizon)
            self._routes_are_few = False
        legs = prices.legs_within(limit.cost, horizon, may_wait=False)
        self.choices = len(legs)
        return self._models.best_schedule(legs, limit, horizon)
