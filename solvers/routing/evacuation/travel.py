"""Driving from one pickup to the next, straight or by way of a shelter.

Columns hold pickups alone. Unloading sooner never hurts, so their turns tell where the shelters come.
"""

from collections.abc import Sequence

import numpy as np

from ....adapters.kernel import Ints
from ....core.budget import Budget
from ....domains.evacuation.task import FAR, EvacuationTask, Vehicle, Visit
from ..columns import Stop


class Travel:
    def __init__(self, task: EvacuationTask, budget: Budget) -> None:
        self.task, self.legs = task, task.legs(budget)
        self.groups = groups = len(task.people)
        self.classes = list(task.fleet)
        self.sizes = np.array(task.sizes, np.int64)
        self.seats = np.array([truck.seats for truck in self.classes], np.int64)
        self.shortest = self.legs.rows[self.legs.row_of[:, 0]]  # by stop and next stop
        first = self.shortest[[truck.start for truck in self.classes], :groups].astype(np.int64)
        self.first_pickups = np.where(self.sizes <= self.seats[:, np.newaxis], first, FAR)  # by class, group
        self._to_shelter = self.legs.rows[:, groups:].min(axis=1).astype(np.int64)  # by row
        self._latest: dict[int | None, Ints] = {}
        starts = {truck.start for truck in self.classes if truck.start not in task.shelters}
        self._idle_length = max((self._nearest_shelter(start, 0)[1] for start in starts), default=0)

    def latest(self, horizon: int | None) -> Ints:
        """By group: the last pickup turn from which a shelter is reached in time."""
        if horizon not in self._latest:
            end = self.legs.last_useful_turn if horizon is None else min(horizon, self.legs.last_useful_turn)
            takes = self._to_shelter[self.legs.row_of[: self.groups]]
            tabled = np.arange(takes.shape[1])
            last = np.where(tabled + takes <= end, tabled, 0).max(axis=1, initial=0)
            last = np.where(last == tabled[-1], np.maximum(end - takes[:, -1], last), last)
            deadlines = np.array([person.last_turn for person in self.task.people], np.int64)
            self._latest[horizon] = np.minimum(last, deadlines)
        return self._latest[horizon]

    def least_length(self, stops: Sequence[Stop]) -> int:
        return max([self._idle_length, *(self._nearest_shelter(*stop)[1] for stop in stops)])

    def straight(self, at: Visit, stop: int) -> int:
        """The turn on which that stop would end."""
        row_of = self.legs.row_of
        return int(at[1] + self.legs.rows.item(row_of.item(at[0], min(at[1], row_of.shape[1] - 1)), stop))

    def unloading_first(self, at: Visit, group: int) -> tuple[int, Visit]:
        """The soonest pickup by way of a shelter, and the call at that shelter."""
        calls = [(shelter, self.straight(at, shelter)) for shelter in self.task.shelters]
        return min((self.straight(call, group), call) for call in calls)

    def tour(self, truck: Vehicle, stops: Sequence[Stop]) -> tuple[Visit, ...] | None:
        """These pickups with no waiting, and so perhaps sooner. None if the truck cannot make them."""
        visits: list[Visit] = []
        planned = at = truck.start, 0
        load = 0
        for stop in stops:
            group, turn = stop
            if load and self.unloading_first(planned, group)[0] <= turn:
                at, load = self.unloading_first(at, group)[1], 0
                visits.append(at)
            planned, at, load = stop, (group, self.straight(at, group)), load + self.task.sizes[group]
            if at[1] > turn or load > truck.seats:
                return None
            visits.append(at)
        return tuple(visits if at[0] in self.task.shelters else [*visits, self._nearest_shelter(*at)])

    def _nearest_shelter(self, stop: int, turn: int) -> Visit:
        takes = self.legs.leaving(stop, turn)[self.groups :]
        return self.groups + int(takes.argmin()), turn + int(takes.min())
