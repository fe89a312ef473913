"""Adds to the distances the time that trucks must lose in a queue, on their way to the people."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from .distances import FAR, Distances, DistanceTable


class GatedTable(DistanceTable):
    """A *gate* is a place that a truck has to pass before any pickup. Trucks pass it one at a time.

    Among the trucks of one gate, a stop stands for a rank in the queue, whichever truck takes that rank.
    """

    @cached_property
    def queues(self) -> list[list[int]]:
        """The trucks that share their last gate."""
        behind = defaultdict(list)
        people = {person.place for person in self.task.people}
        for truck in self.trucks:
            if way := self.quickest_way(self.stops[truck], 0, people):
                behind[self._last_gate(way, people)].append(truck)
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

    def _last_gate(self, way: list[int], people: set[int]) -> int:
        """Every gate is on any one way to a person: it is a place of that way which no detour skips."""
        position = {place: index for index, place in enumerate(way)}
        seen, furthest, gate = set(way), 0, way[0]
        for index, place in enumerate(way):
            if furthest == index:
                gate = place
            detours = [place]
            for here in detours:
                if here in people:
                    return gate
                for end in self._successors[here]:
                    furthest = max(furthest, position.get(end, 0))
                    if end not in seen:
                        seen.add(end)
                        detours.append(end)
        return gate
