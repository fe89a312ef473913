"""What a lone truck could do: whom it can fetch, until when, and still reach a shelter in time."""

from collections.abc import Sequence
from functools import cache, lru_cache
from operator import le

import numpy as np

from ....core.budget import Budget
from ....domains.evacuation.task import EvacuationTask, Load, Tours, Visit
from ....domains.legs import FAR
from ....domains.pickups import Person
from ..bounds import Value

_ROWS_KEPT = 2_000


class Reach:
    def __init__(self, task: EvacuationTask, horizon: int | None, budget: Budget) -> None:
        self.task, self.legs = task, task.legs(budget)
        self.groups = range(len(task.people))
        self.weights = [person.weight for person in task.people]
        self.rooms = {
            shelter: FAR if room is None else room
            for shelter, room in zip(task.shelters, task.rooms, strict=True)
        }
        self._leaving = lru_cache(_ROWS_KEPT)(lambda stop, turn: self.legs.leaving(stop, turn).tolist())
        self._fitting = cache(self._groups_that_fit)
        useful = self.legs.last_useful_turn
        self.last_turn = useful if horizon is None else min(horizon, useful)
        self.last_pickup = self._last_pickups()
        self.first_pickup: dict[int, int] = {}  # of the groups that can be saved
        for truck in task.fleet:
            for group, turn in self.pickups_after(truck.start, truck.ready, truck.capacity):
                self.first_pickup[group] = min(turn, self.first_pickup.get(group, turn))
        self.out_of_reach = sum(self.weights) - sum(self.weights[group] for group in self.first_pickup)
        self.everybody: Sequence[Person] = task.people
        self.most_lost, self.scale = sum(self.weights) * task.may_leave_behind, 1
        away = [truck for truck in task.fleet if truck.start not in task.shelters]
        self._least_length = max((self.nearest_shelter(one.start, one.ready)[1] for one in away), default=0)

    def floor(self, lost: int) -> Value:
        """Everybody is fetched as soon as can be, and the weight lost is that of the furthest."""
        saved, distress = sum(self.weights) - lost, 0
        for group in sorted(self.first_pickup, key=self.first_pickup.__getitem__):
            weight = min(saved, self.weights[group])
            distress, saved = distress + weight * self.first_pickup[group], saved - weight
        return Value(lost, distress, self._least_length)

    def value_of(self, tours: Tours) -> Value:
        score = self.task.score(tours)
        return Value(score.lost, int(score.cost), score.length)

    def _last_pickups(self) -> list[int]:
        task, lasts = self.task, self.legs.last_departures(self.groups, self.task.shelters, self.last_turn)
        has_room = np.less_equal.outer(task.heads, [*self.rooms.values()])
        gets_out_until = lasts.max(axis=1, initial=0, where=has_room).tolist()
        return [min(one.last_turn, last) for one, last in zip(task.people, gets_out_until, strict=True)]

    @property
    def rules_out_every_plan(self) -> bool:
        return self.out_of_reach > self.most_lost or self._least_length > self.last_turn

    def nearest_shelter(self, stop: int, turn: int) -> Visit:
        """Whatever its room. At a shelter, that is to stay."""
        if stop in self.task.shelters:
            return stop, turn
        shelter = min(self.task.shelters, key=self._leaving(stop, turn).__getitem__)
        return shelter, turn + self._leaving(stop, turn)[shelter]

    def unloadings_after(self, stop: int, turn: int, heads: int) -> list[Visit]:
        """Those that end in time, at the shelters that could hold so many."""
        legs = self._leaving(stop, turn)[self.task.shelters.start :]
        return [
            (shelter, turn + leg)
            for (shelter, room), leg in zip(self.rooms.items(), legs, strict=True)
            if turn + leg <= self.last_turn and heads <= room
        ]

    def pickups_after(self, stop: int, turn: int, free: Load) -> list[Visit]:
        row = self._leaving(stop, turn)
        ends = ((group, turn + row[group]) for group in self._fitting(free))
        return [(group, end) for group, end in ends if end <= self.last_pickup[group]]

    def _groups_that_fit(self, free: Load) -> list[int]:
        return [group for group, demand in enumerate(self.task.demands) if all(map(le, demand, free))]
