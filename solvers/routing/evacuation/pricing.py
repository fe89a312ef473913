"""Evacuation's pricing problem: each class of truck's cheapest ng-route, over any number of trips."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from operator import call
from typing import TypeVar

import numpy as np

from ....adapters.kernel import Ints
from ....core.budget import Budget
from ..columns import Column
from ..ng_sets import NgSets
from ..problem import FORBIDDEN, ReducedCosts
from .labelling import LOADS, Labelling, Labels
from .travel import Travel

_WORTH_THREADS = 24  # groups

Returned = TypeVar("Returned")


@dataclass(frozen=True)
class TripRoutes:
    least: Ints
    _by_first_group: Ints  # by class and group: the least cost, and the label that has it
    _first_labels: Ints
    _labels: list[Labels]  # by class
    waits: bool

    def columns(self, each: int) -> Iterator[Column]:
        """For every class, its cheapest routes that begin with different groups and beat staying idle."""
        for truck, groups in enumerate(np.argsort(self._by_first_group, axis=1)[:, :each].tolist()):
            for group in groups:
                if self._by_first_group[truck, group] < 0:
                    yield Column(truck, self._labels[truck].stops_from(self._first_labels.item(truck, group)))


class TripPricing:
    """One labelling serves all trucks with the same seats. No cut marks a route."""

    def __init__(self, travel: Travel, cores: int, budget: Budget) -> None:
        self._travel, groups, legs = travel, travel.groups, travel.legs
        self.ng_sets = NgSets(travel.shortest[:groups, :groups].astype(np.int64))
        self._threads = ThreadPoolExecutor(cores) if cores > 1 and groups >= _WORTH_THREADS else None
        # Back in time, each leg is taken at its shortest.
        stops = legs.rows.shape[1]
        reverse = np.arange(stops, dtype=np.int32)[:, np.newaxis].copy(), travel.shortest[:stops].T.copy()
        self._classes = {int(seats): travel.seats == seats for seats in travel.seats}
        self._onward, self._backward = (
            {seats: Labelling(*table, travel.sizes, seats, self.ng_sets, budget) for seats in self._classes}
            for table in ((legs.row_of, legs.rows), reverse)
        )

    def cheapest(self, costs: ReducedCosts, *, roughly: bool = False) -> TripRoutes:
        waits = self._may_as_well_wait(costs)
        searches: list[Callable[[], Labels]] = [
            partial(own.cheapest, costs, roughly, waits) for own in self._onward.values()
        ]
        labels = dict(zip(self._onward, self._side_by_side(searches), strict=True))
        by_class = [labels[seats] for seats in self._travel.seats.tolist()]
        firsts = [
            own.best_from(turns) for own, turns in zip(by_class, self._travel.first_pickups, strict=True)
        ]
        by_first_group, first_labels = np.array(firsts, np.int64).transpose(1, 0, 2)
        return TripRoutes(
            by_first_group.min(axis=1, initial=0), by_first_group, first_labels, by_class, waits
        )

    def excess(self, costs: ReducedCosts, least: Ints) -> Ints:
        stops, sizes = costs.stops, self._travel.sizes
        excess = np.full_like(stops, FORBIDDEN)
        searches: list[Callable[[], Ints]] = []
        for seats, is_its in self._classes.items():
            beginnings = self._beginnings(is_its, least, stops.shape[1])
            reverse = replace(costs, stops=stops[:, ::-1], lasts=beginnings[:, ::-1])
            searches.append(partial(self._backward[seats].by_load, reverse, waits=True))
            searches.append(partial(self._onward[seats].by_load, costs, self._may_as_well_wait(costs)))
        tables = self._side_by_side(searches)
        for seats, backward, after in zip(self._classes, tables[::2], tables[1::2], strict=True):
            before = backward[:, ::-1]
            for load in range(min(LOADS, seats + 1)):  # of the trip's other groups, before this stop
                room = np.clip(seats - sizes - load, 0, LOADS - 1)
                both = before[:, :, load] + after[np.arange(len(sizes)), :, room]
                np.minimum(excess, both - stops, out=excess)
        return excess

    def _may_as_well_wait(self, costs: ReducedCosts) -> bool:
        """No best plan waits, so both ways give a bound. Waiting is quicker to price, but it lets a route
        slip into a window that opens late.
        """
        is_allowed = costs.stops < FORBIDDEN
        opens = np.where(is_allowed.any(axis=1), is_allowed.argmax(axis=1), 0)
        return bool((opens <= self._travel.first_pickups.min(axis=0)).all())

    def _side_by_side(self, searches: list[Callable[[], Returned]]) -> list[Returned]:
        return list(self._threads.map(call, searches) if self._threads else map(call, searches))

    def _beginnings(self, is_its: Ints, least: Ints, turns: int) -> Ints:
        """By group and turn: minus the `least` of a class that can make this its first stop."""
        groups = self._travel.groups
        table = np.full((groups, turns + 1), FORBIDDEN)
        arrivals = np.minimum(self._travel.first_pickups[is_its], turns)
        np.minimum.at(table, (np.arange(groups), arrivals), -least[is_its, np.newaxis])
        return np.minimum.accumulate(table[:, :turns], axis=1)
