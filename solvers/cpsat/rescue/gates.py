"""Adds to the distances the time that trucks must lose in a queue, on their way to the people."""

import heapq
from collections import defaultdict
from functools import cached_property, reduce

import numpy as np

from .distances import FAR, Distances, DistanceTable

_MAX_PLACES_SEEN = 2000  # to learn whether the nearest person's own place is a gate


class GatedTable(DistanceTable):
    """A *gate* is a place that a truck has to pass before any pickup. Trucks pass it one at a time.

    Among the trucks of one gate, a stop stands for a rank in the queue, whichever truck takes that rank.
    """

    @cached_property
    def queues(self) -> list[list[int]]:
        """The trucks that share their last gate."""
        behind = defaultdict(list)
        to_anybody = reduce(np.minimum, self.to_person, np.full(self.task.places, FAR, np.int32))
        for truck in self.trucks:
            self._budget.check()
            if to_anybody[self.stops[truck]] < FAR:
                behind[self._last_gate(self.stops[truck], to_anybody)].append(truck)
        return [trucks for trucks in behind.values() if len(trucks) > 1]

    def starts_for(self, stop: int) -> list[int]:
        return next((trucks for trucks in self.queues if stop in trucks), [stop])

    @cached_property
    def travel(self) -> Distances:
        """The k-th through a gate is no sooner than the k-th nearest, and is behind the one before."""
        table, headway = self._lone_travel(), 1 if self.task.may_follow else 2
        for trucks in self.queues:
            turns = table[0, trucks, :-1]
            nearest_first = np.array(trucks)[np.argsort(turns.min(axis=1), kind="stable")]
            lag = headway * np.arange(len(trucks))[:, None]
            queued = np.maximum.accumulate(np.sort(turns, axis=0) - lag) + lag
            table[0, nearest_first, :-1] = np.minimum(queued, FAR)
        return table

    def _last_gate(self, start: int, to_anybody: Distances) -> int:
        """Every gate is on any one way to a person: it is a place of that way which no detour skips."""
        way = self.shortest_way(start, to_anybody)
        position = {place: index for index, place in enumerate(way)}
        seen, furthest, gate = set(way), 0, way[0]
        for index, place in enumerate(way):
            if furthest == index:
                gate = place
            detours = [(to_anybody.item(place), place)]  # the nearest to a person first, to end soon
            while detours:
                left, here = heapq.heappop(detours)
                if not left or (furthest == len(way) - 1 and len(seen) > _MAX_PLACES_SEEN):
                    return gate
                for end in self.successors[here]:
                    furthest = max(furthest, position.get(end, 0))
                    if end not in seen:
                        seen.add(end)
                        heapq.heappush(detours, (to_anybody.item(end), end))
        return gate
