"""The Lagrangian bound from chains by weight, for any prices. All its sums are integers."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Floats, Ints
from ....core.budget import Budget
from ....domains.legs import FAR
from ..columns import Column
from ..model import RoutingModel
from ..ng_sets import NgSets
from ..reduced_costs import FORBIDDEN
from .chains import Chains, Town, WeightLabelling
from .clusters import Clusters, Tariff

_MOST_STEPS = 30_000_000  # levels x people x people: beyond it the weights are rounded down
_MOST_LEVELS = 4000
_ROUGH_WIDTH, _WIDTH = 24, 1500  # labels for a level and a person
_MOST_LABELS = 6_000_000
_WIDER = 1.15  # the rough width, each time that the ng-sets grow


class Priced(NamedTuple):
    value: int  # in grains
    prices: Ints
    tariff: Tariff
    chains: Chains
    route: list[int]  # the cheapest


class TourBound:
    """For the plans in which one truck fetches all of `people`, whom it numbers afresh."""

    def __init__(self, model: RoutingModel, people: Ints, budget: Budget) -> None:
        self.people, count = people, len(people)
        rates = [model.people[person].cost.slopes[0] for person in people.tolist()]
        self.unit, weights = _rounded_down(rates, max(min(_MOST_STEPS // count**2, _MOST_LEVELS), count))
        self._levels = sum(weights) + 1
        self.rates = np.array(rates, np.int64)
        shortest, capacity = np.minimum(model.legs.shortest, FAR), model.capacities[0]
        drives, scarce = shortest[np.ix_(people, people)], model.packing.scarce(capacity)
        shelters = np.array(model.shelters if scarce else [], np.int64)
        self._firsts = model.first_pickups[0, people]
        self.ng_sets = NgSets(drives)
        self.clusters = Clusters(drives, np.array(weights, np.int64))
        np.fill_diagonal(drives, FAR)
        self.town = Town(
            np.array(weights, np.int64),
            np.array(model.demands, np.int64)[people] & scarce,
            capacity & scarce,
            model.packing.guards,
            np.stack((drives.argsort(kind="stable"), np.sort(drives)), axis=2),
            shortest[np.ix_(people, shelters)],
            shortest[np.ix_(shelters, people)],
            min(FORBIDDEN // (16 * FAR * self._levels**2), 1 << 12),
            self.clusters.shared,
        )
        self._labelling = WeightLabelling(self.town, self.ng_sets, budget)
        self._rough_width = float(_ROUGH_WIDTH)

    def first_prices(self, routes: Sequence[Column]) -> Floats:
        """What each adds to a real route: their own wait, and a leg for all who come later.

        The clusters' penalties follow the people's prices.
        """
        known = dict(stop for route in routes for stop in route.stops)
        turns = np.array(list(map(known.get, self.people.tolist(), self._firsts.tolist())))
        order, weights = turns.argsort(), self.town.weights
        prices = np.array(weights * turns, np.float64)
        legs = self.town.arcs[:, :2, 1].clip(max=turns.max()).mean(axis=1)
        prices[order] += weights[order][::-1].cumsum()[::-1] * legs[order]
        return np.append(prices, self.clusters.first_penalties)

    def slope(self, route: Sequence[int], wanted: Floats) -> Floats:
        """At the prices that made this route the cheapest."""
        count = len(self.people)
        return np.append(1 - np.bincount(route, minlength=count), self.clusters.slope(route, wanted[count:]))

    def forbid_cycles(self, routes: Iterable[Sequence[int]]) -> bool:
        """False if the ng-sets could not grow."""
        self._rough_width *= _WIDER
        return self.ng_sets.forbid_circling(routes, len(self.people) * 2 // 3 + 1)

    def at(self, wanted: Floats, *, roughly: bool = False) -> Priced:
        """`roughly`, the value is only an estimate, which may be too high."""
        scale, most = self.town.scale, FORBIDDEN // (16 * self._levels)
        prices = np.clip(wanted[: len(self.people)] * scale, -most, most).astype(np.int64)
        tariff = self.clusters.tariff(prices, wanted[len(prices) :] * scale, most)
        width = int(
            min(self._rough_width if roughly else _WIDTH, _WIDTH, _MOST_LABELS / (self._levels * len(prices)))
        )
        chains = self._labelling.cheapest(tariff, width, roughly=roughly)
        routes = chains.least[-1] + self._firsts * (scale * (self._levels - 1))
        first = int(routes.argmin())
        value = -(-self.unit * (routes.item(first) + sum(prices.tolist())) // scale)
        return Priced(value, prices, tariff, chains, chains.people_along(self._levels - 1, first))


def _rounded_down(rates: Sequence[int], most: int) -> tuple[int, list[int]]:
    """A unit, and each rate in those: at least 1, and no more than `most` in all."""
    unit = math.gcd(*rates)
    if sum(rates) > most * unit:
        unit = min(-(-sum(rates) // most), *rates)
    cap = max(rates) // unit
    while sum(weights := [min(rate // unit, cap) for rate in rates]) > most:
        cap //= 2
    return unit, weights
