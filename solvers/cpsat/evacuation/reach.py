"""What a lone truck could do: whom it can fetch, until when, and still reach a shelter in time."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Ints
from ....core.budget import Budget
from ....domains.evacuation.task import EvacuationTask, Vehicle, Visit


class Call(NamedTuple):
    group: int
    unloads_first: bool


class Reach:
    def __init__(self, task: EvacuationTask, horizon: int | None, budget: Budget) -> None:
        self.task, self.legs = task, task.legs(budget)
        self.groups = range(len(task.people))
        self.weights = [person.weight for person in task.people]
        useful = self.legs.last_useful_turn
        self.last_turn = useful if horizon is None else min(horizon, useful)
        self.last_pickup = [self._last_pickup(group) for group in self.groups]
        self.first_pickup: dict[int, int] = {}  # of the groups that can be saved
        for truck in task.fleet:
            for group, turn in self.pickups_after(truck.start, 0, truck.seats):
                self.first_pickup[group] = min(turn, self.first_pickup.get(group, turn))
        self.out_of_reach = sum(self.weights) - sum(self.weights[group] for group in self.first_pickup)

    @property
    def first_legs(self) -> Ints:
        """[group, group]: there and back, before any road has closed."""
        groups = len(self.groups)
        legs = self.legs.rows[self.legs.row_of[:groups, 0], :groups].astype(np.int64)
        return legs + legs.T

    def _last_pickup(self, group: int) -> int:
        turns = range(1, min(self.task.people[group].last_turn, self.last_turn) + 1)
        return bisect_left(turns, True, key=partial(self._is_stranded, group))

    def _is_stranded(self, stop: int, turn: int) -> bool:
        return self.nearest_shelter(stop, turn)[1] > self.last_turn

    @property
    def rules_out_every_plan(self) -> bool:
        if self.out_of_reach and not self.task.may_leave_behind:
            return True
        return any(self._is_stranded(truck.start, 0) for truck in self.task.fleet)

    def nearest_shelter(self, stop: int, turn: int) -> Visit:
        """At a shelter, that is to stay."""
        if stop in self.task.shelters:
            return stop, turn
        first = self.task.shelters.start
        legs = self.legs.leaving(stop, turn)[first:]
        return first + int(legs.argmin()), turn + int(legs.min())

    def unloadings_after(self, stop: int, turn: int) -> list[Visit]:
        row = self.legs.leaving(stop, turn)
        return [(shelter, turn + row.item(shelter)) for shelter in self.task.shelters]

    def pickups_after(self, stop: int, turn: int, free_seats: int) -> list[Visit]:
        row, sizes = self.legs.leaving(stop, turn).tolist(), self.task.sizes
        return [
            (group, turn + row[group])
            for group, last in enumerate(self.last_pickup)
            if turn + row[group] <= last and sizes[group] <= free_seats
        ]

    def has_room_for_all(self, truck: Vehicle) -> bool:
        return truck.seats >= sum(self.task.sizes)

    def drive(self, truck: Vehicle, calls: Iterable[Call]) -> tuple[Visit, ...]:
        """It also unloads when the next group would not fit, and passes over those that it cannot save."""
        visits, load = [(truck.start, 0)], 0
        for group, unloads_first in calls:
            size = self.task.sizes[group]
            unloads = load > 0 and (unloads_first or load + size > truck.seats)
            origins = self.unloadings_after(*visits[-1]) if unloads else visits[-1:]
            turn, origin = min((one[1] + self.legs.leaving(*one).item(group), one) for one in origins)
            if turn <= self.last_pickup[group] and size <= truck.seats:
                visits += [origin, (group, turn)] if unloads else [(group, turn)]
                load = size if unloads else load + size
        if visits[-1][0] not in self.task.shelters:
            visits.append(self.nearest_shelter(*visits[-1]))
        return tuple(visits[1:])

    def calls_of(self, tour: Sequence[Visit]) -> list[Call]:
        return [
            Call(stop, place > 0 and tour[place - 1][0] in self.task.shelters)
            for place, (stop, _) in enumerate(tour)
            if stop in self.groups
        ]
