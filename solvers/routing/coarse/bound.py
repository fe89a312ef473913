"""Lagrangian bounds from a coarse town's routes, for any prices. All their sums are integers."""

from fractions import Fraction
from operator import mul
from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Floats, Ints
from ....core.budget import Budget
from ....domains.loads import first_count
from ..model import RoutingModel, most_saved
from .demand import pickups
from .routes import Fares, Rests
from .town import CoarseTown

_FINEST = 1 << 30  # what the greatest rate or weight is scaled to
_MOST_LOADS = 16
_URGENCY = 64  # times the longest wait: the price of somebody with a deadline may reach so much


class Priced(NamedTuple):
    whole: int  # the sum of the prices and of each truck's cheapest route
    prices: list[int]
    losses: list[int]
    unit: Fraction

    def value(self, spare: int) -> Fraction:
        """If so much weight may be left behind."""
        return (self.whole - most_saved(self.prices, self.losses, spare)) * self.unit


class CoarseBound:
    """On the cost or, if it `counts_loss`, on the weight lost.

    No price is above `dearest`, so that a pickup after `until` gains nothing. Where weight is counted,
    pickups are free, and nobody is priced above their weight.
    """

    def __init__(
        self, model: RoutingModel, horizon: int | None, until: int, budget: Budget, *, counts_loss: bool
    ) -> None:
        self._model, self._budget = model, budget
        self._town = town = CoarseTown.of(model, horizon, until)
        self._ticks = model.first_pickups[:, town.people] // town.tick
        people = [model.people[person] for person in town.people.tolist()]
        self.losses = [person.weight for person in people]
        amounts = self.losses if counts_loss else [person.cost.slopes[0] * town.tick for person in people]
        self.unit = Fraction(max(amounts, default=1), _FINEST)  # in grains, or in weight
        scaled = np.array([amount // self.unit for amount in amounts], np.int64)
        self._rates = scaled * (not counts_loss)
        may_wait = model.latest(horizon)[town.people] > until
        ticks = np.where(may_wait, town.last_ticks, _URGENCY * (town.last_ticks.max(initial=0) + 1))
        self.dearest = scaled * (~may_wait if counts_loss else ticks)

    def at(self, wanted: Floats, softness: float) -> tuple[Priced, Floats]:
        """With how often each would be fetched at these prices."""
        prices, fleet = wanted.clip(0, self.dearest).astype(np.int64), np.array(self._model.fleet, np.int64)
        value, counts = sum(prices.tolist()), np.zeros(len(prices))
        for capacity in dict.fromkeys(self._model.capacities):
            rests = Rests.of(self._town, self._fares(prices, capacity), self._budget)
            classes = np.array(self._model.capacities) == capacity
            leasts = rests.after_first(self._ticks[classes]).min(axis=1, initial=0)
            value += sum(map(mul, fleet[classes].tolist(), leasts.tolist()))
            counts += pickups(rests, self._ticks[classes], fleet[classes], softness, self._budget)
        return Priced(value, prices.tolist(), self.losses, self.unit), counts

    def _fares(self, prices: Ints, capacity: int) -> Fares:
        """Only the first resource is counted, in units that keep the loads few."""
        packing = self._model.packing
        demands = [self._model.demands[person] for person in self._town.people.tolist()]
        seats = first_count(capacity & packing.scarce(capacity), packing.guards)
        unit = seats // (_MOST_LOADS + 1) + 1
        counts = [first_count(demand, packing.guards) // unit * bool(seats) for demand in demands]
        fits = [packing.fits(demand, capacity) for demand in demands]
        return Fares(self._rates, np.where(fits, prices, 0), np.array(counts, np.int64), seats // unit)
