"""Diving: give one truck the route that the master problem likes best, solve again for the rest, and repeat.

Later dives free a few trucks of the last answer, and keep the others' routes. Nothing here is a proof.
"""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Ints
from ...core.budget import Budget
from .bounds import DualPrices
from .column_generation import ColumnGeneration, Effort, Relaxation, first_penalties
from .columns import LEFT_BEHIND, NO_TRUCK, Column
from .cuts import Cut
from .ends import with_ends
from .model import RoutingModel
from .objective import UNITS, Objective
from .pricing import NgRoutePricing
from .rooms import Rooms
from .windows import Windows

_CHARGE = 10  # leaving somebody behind costs so many times what fetching them last would
_FEWEST_FREED, _MOST_FREED = 3, 9
_CANDIDATES = 4
_SMALL_RISE = 0.03  # of a route's mean cost
_NOISE = 0.012  # of the value of many trucks, which rough pricing knows no better


class _Step(NamedTuple):
    value: float
    routes: list[Column]  # that are given
    rest: Relaxation


class Diver:
    """It takes no notice of trucks that meet, so in a crowded rescue its routes promise too much."""

    def __init__(
        self,
        model: RoutingModel,
        pricing: NgRoutePricing,
        rooms: Rooms,
        latest: Ints,
        known: Sequence[Column],
        effort: Effort,
        budget: Budget,
    ) -> None:
        self._model, self._pricing, self._effort, self._budget = model, pricing, effort, budget
        self._rooms = rooms
        curves = [one.cost for one in model.people]
        self._windows = windows = Windows.between(model.earliest, latest, np.ones(len(curves), np.bool_))
        self._objective = Objective(curves, [_CHARGE * curve(windows.turns) for curve in curves], windows)
        self._charges = self._plain_charges = self._objective.table[:, LEFT_BEHIND] * (windows.sizes > 1)
        self._ceiling = 2 * sum(self._charges.tolist())
        self._random = random.Random(0)
        self._tried: set[frozenset[Column]] = set()
        self._routes: list[Column] = []
        self._considered: Sequence[Column] = ()
        generation = self._generation(model.fleet, rooms, [])
        start = generation.ascend(windows, (), known, self._ceiling)
        self._root = generation.estimate(windows, (), start, self._ceiling)

    def start_for(self, objective: Objective, cuts: Sequence[Cut]) -> Relaxation:
        """The first dive's prices and columns, from which a tree's root has little left to do."""
        duals, scale = self._root.duals, self._objective.grains / objective.grains
        prices, penalties = duals.people * scale, {row: amount * scale for row, amount in duals.cuts.items()}
        return Relaxation(DualPrices(prices, penalties | first_penalties(prices, cuts)), self._root.columns)

    def consider(self, routes: Sequence[Column]) -> None:
        """Go on from these routes, if they are new and better."""
        if self._routes and routes != self._considered and self._value(routes) < self._value(self._routes):
            self._routes = list(self._rooms.ended(routes))
        self._considered = routes

    def dive(self) -> list[Column]:
        """New routes for the whole fleet, or none if this dive failed."""
        freed = self._random.randint(_FEWEST_FREED, _MOST_FREED)
        kept = self._random.sample(self._routes, max(len(self._routes) - freed, 0))
        if frozenset(kept) in self._tried:
            return []
        self._tried.add(frozenset(kept))
        surcharges = self._plain_charges // 4 * bool(self._routes)  # to leave another behind is a way forward
        surcharges[_people_of(self._routes)] = 0
        self._charges = self._plain_charges + surcharges
        routes = self._completed(kept, self._value(self._routes) - 1e-3)
        self._routes = routes or self._routes
        return routes

    def _completed(self, routes: list[Column], to_beat: float) -> list[Column]:
        """Where the likeliest route raises the value much, the next ones are tried too."""
        step = self._after(routes, self._root)
        small_rise = _SMALL_RISE * self._root.bound / UNITS / max(sum(self._model.fleet), 1)
        while step.value < to_beat and (candidates := self._candidates(step)):
            is_early, tries = sum(self._idle(step.routes)) > _MOST_FREED, []
            enough = max(small_rise, is_early * _NOISE * step.rest.bound / UNITS)
            for route in candidates:
                tries.append(self._after([*step.routes, route], step.rest))
                if tries[-1].value - step.value < enough:
                    break
            step = min(tries, key=lambda one: one.value)
        return step.routes if self._value(step.routes) < to_beat else []

    def _candidates(self, step: _Step) -> list[Column]:
        """The likeliest routes that the shelters still have room for."""
        routes: Iterable[Column] = _likeliest_routes(step.rest)
        if self._rooms.rows:
            routes = (one for one in routes if with_ends(self._rooms, [*step.routes, one]) is not None)
        return list(islice(routes, _CANDIDATES))

    def _after(self, routes: list[Column], start: Relaxation) -> _Step:
        if not any(fleet := self._idle(routes)):
            return _Step(self._value(routes), routes, Relaxation(start.duals, []))
        rest = self._for_the_rest(fleet, routes, start)
        return _Step(rest.bound / UNITS + sum(map(self._objective.of_column, routes)), routes, rest)

    def _for_the_rest(self, fleet: Sequence[int], routes: list[Column], start: Relaxation) -> Relaxation:
        """Those who are served count as left behind, free of charge."""
        served = _people_of(routes)
        allowed, prices, gone = self._windows.allowed.copy(), start.duals.people.copy(), set(served)
        allowed[served, LEFT_BEHIND + 1 :], prices[served] = False, 0
        columns = [
            column.without(gone)
            for column in start.columns
            if column.truck != NO_TRUCK and fleet[column.truck]
        ]
        start = Relaxation(DualPrices(prices, {}), columns)
        generation = self._generation(fleet, self._rooms.after(routes), served)
        return generation.estimate(Windows(allowed), (), start, self._ceiling)

    def _generation(self, fleet: Sequence[int], rooms: Rooms, served: list[int]) -> ColumnGeneration:
        self._objective.table[:, LEFT_BEHIND] = self._charges
        self._objective.table[served, LEFT_BEHIND] = 0
        return ColumnGeneration(self._pricing, fleet, rooms, self._objective, self._effort, self._budget)

    def _idle(self, routes: Sequence[Column]) -> list[int]:
        busy = Counter(route.truck for route in routes)
        return [count - busy[truck] for truck, count in enumerate(self._model.fleet)]

    def _value(self, routes: Sequence[Column]) -> float:
        people = self._model.people
        cost = self._objective.in_units(sum(people[p].cost(turn) for one in routes for p, turn in one.stops))
        return (cost + sum(self._charges.tolist()) - sum(self._charges[_people_of(routes)].tolist())) / UNITS


def _people_of(routes: Sequence[Column]) -> list[int]:
    return [person for route in routes for person, _ in route.stops]


def _likeliest_routes(relaxation: Relaxation) -> list[Column]:
    shares = relaxation.solution.shares if relaxation.solution else {}
    real = (one for one in shares if one.truck != NO_TRUCK and 0 < len(dict(one.stops)) == len(one.stops))
    return sorted(real, key=lambda route: -shares[route])
