"""The compiler's reading of the roads: numbered places, and the arcs between them."""

import heapq
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Ints, Kernel
from ...core.budget import Budget
from ..pickups import NEVER
from .rules import MILLISECONDS, EvacuationProblem

OTHER, DRIVE, LAST_ENTRY = range(
    3
)  # of an arc: its other end, its milliseconds, and the last one to set out on


class Arcs(NamedTuple):
    """Those of a place are the rows from `first[place]` to `first[place + 1]`."""

    first: Ints
    rows: Ints


class Network:
    def __init__(self, problem: EvacuationProblem) -> None:
        self.problem, self.tick = problem, problem.turn_seconds * MILLISECONDS

    @cached_property
    def arcs_out(self) -> Arcs:
        return self._by_end(0)

    @cached_property
    def arcs_in(self) -> Arcs:
        return self._by_end(1)

    def trucks_that_get_out(self) -> list[int]:
        """Those that can reach a usable shelter when they are ready. One search backwards serves them all."""
        problem = self.problem
        ends = {shelter.at for shelter in problem.shelters if shelter.usable}
        latest = np.full(len(problem.places), -1, np.int64)
        latest[[problem.places[end] for end in ends]] = NEVER
        if ends and not ends.issuperset(truck.at for truck in problem.trucks):
            _latest_departures.sized(4 * len(self.arcs_in.rows), Budget())(self.arcs_in, latest)
        return [
            number
            for number, truck in enumerate(problem.trucks)
            if latest[problem.places[truck.at]] >= truck.ready * self.tick
        ]

    @cached_property
    def _arcs(self) -> Ints:
        """A row for each: its two ends, its milliseconds, and the last one to set out on."""
        ends, takes, closes, one_way = self.problem.road_columns
        arcs = np.column_stack([ends, takes, closes - takes])
        return np.concatenate([arcs, arcs[~one_way][:, [1, 0, 2, 3]]])

    def _by_end(self, end: int) -> Arcs:
        arcs = self._arcs[np.argsort(self._arcs[:, end], kind="stable")]
        first = np.searchsorted(arcs[:, end], np.arange(len(self.problem.places) + 1))
        return Arcs(first, np.ascontiguousarray(arcs[:, [1 - end, 2, 3]]))


@Kernel
def _latest_departures(arcs_in: Arcs, latest: Ints) -> None:
    """Dijkstra's algorithm backwards, from the places whose `latest` is not negative."""
    first, arcs = arcs_in
    heap = [(-latest[place], np.int64(place)) for place in np.flatnonzero(latest >= 0)]
    heapq.heapify(heap)
    while heap:
        negated, place = heapq.heappop(heap)
        if -negated == latest[place]:
            for arc in range(first[place], first[place + 1]):
                tail, leaves = arcs[arc, OTHER], min(latest[place] - arcs[arc, DRIVE], arcs[arc, LAST_ENTRY])
                if leaves > latest[tail]:
                    latest[tail] = leaves
                    heapq.heappush(heap, (-leaves, tail))
