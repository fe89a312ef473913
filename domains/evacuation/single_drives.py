"""Drives worked out one departure at a time, for a plan that cannot wait for the whole table of legs."""

import heapq
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...adapters.kernel import Flags, Ints, Kernel
from ...core.budget import Budget
from ..pickups import NEVER
from .network import DRIVE, LAST_ENTRY, OTHER, Arcs, Network
from .task import Visit

_ESTIMATES_KEPT = 8


class SingleDrives:
    def __init__(self, network: Network, places: Sequence[str], stays: Sequence[int]) -> None:
        self._network, self._stays = network, np.array(stays, np.int64)
        self._places = np.array([network.problem.places[place] for place in places], np.int64)
        self._estimates = lru_cache(_ESTIMATES_KEPT)(self._time_to_nearest)

    def __call__(self, stop: int, turn: int, goals: Ints, most: int) -> list[Visit]:
        """Of these goals, those at the `most` places that are reached first."""
        network, places = self._network, self._places[goals]
        are_shelters = goals.min() >= len(network.problem.groups)
        estimates = self._estimates(tuple(places.tolist()) if are_shelters else ())
        origin = self._places[stop : stop + 1]
        arrivals = self._search(network.arcs_out, origin, turn * network.tick, estimates, places, most)[
            places
        ]
        found = np.flatnonzero(arrivals < NEVER)
        ends = -(-arrivals[found] // network.tick) + self._stays[goals[found]]
        return list(zip(goals[found].tolist(), ends.tolist(), strict=True))

    def _time_to_nearest(self, places: tuple[int, ...]) -> Ints:
        """By place: the milliseconds to one of these, if no road ever closed."""
        zeros, goals = np.zeros(len(self._network.problem.places), np.int64), np.array(places, np.int64)
        if not places:
            return zeros
        return self._search(self._network.arcs_in, goals, -NEVER // 2, zeros, goals[:0], 1) + NEVER // 2

    def _search(self, arcs: Arcs, origins: Ints, now: int, estimates: Ints, goals: Ints, most: int) -> Ints:
        is_goal, arrivals = np.zeros(len(estimates), np.bool_), np.full(len(estimates), NEVER)
        is_goal[goals] = True
        most = min(most, max(1, int(np.count_nonzero(is_goal))))
        _a_star.sized(4 * len(arcs.rows), Budget())(arcs, origins, now, estimates, is_goal, most, arrivals)
        return arrivals


@Kernel
def _a_star(
    arcs_out: Arcs, origins: Ints, now: int, estimates: Ints, is_goal: Flags, most: int, arrivals: Ints
) -> None:
    """Fills in the arrival at each place that it settles."""
    first, arcs = arcs_out
    heap = [(now + estimates[origin], origin) for origin in origins]
    heapq.heapify(heap)
    while heap and most:
        estimate, place = heapq.heappop(heap)
        if arrivals[place] == NEVER:
            time = arrivals[place] = estimate - estimates[place]
            most -= int(is_goal[place])
            for arc in range(first[place], first[place + 1]):
                head = arcs[arc, OTHER]
                if time <= arcs[arc, LAST_ENTRY] and arrivals[head] == NEVER and estimates[head] < NEVER:
                    heapq.heappush(heap, (time + arcs[arc, DRIVE] + estimates[head], head))
