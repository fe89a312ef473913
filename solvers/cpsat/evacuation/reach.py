"""What a lone truck could do: whom it can fetch, until when, and still reach a shelter in time."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

from ....core.budget import Budget
from ....domains.evacuation.task import EvacuationTask, Tours, Vehicle, Visit
from ....domains.pickups import Person
from ..bounds import Value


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
            for group, turn in self.pickups_after(truck.start, 0, truck.capacity[0]):
                self.first_pickup[group] = min(turn, self.first_pickup.get(group, turn))
        self.out_of_reach = sum(self.weights) - sum(self.weights[group] for group in self.first_pickup)
        self.everybody: Sequence[Person] = task.people
        self.most_lost, self.scale = sum(self.weights) * task.may_leave_behind, 1

    def floor(self, lost: int) -> Value:
        """Everybody is fetched as soon as can be, and the weight lost is that of the furthest."""
        saved, distress = sum(self.weights) - lost, 0
        for group in sorted(self.first_pickup, key=self.first_pickup.__getitem__):
            weight = min(saved, self.weights[group])
            distress, saved = distress + weight * self.first_pickup[group], saved - weight
        length = max((self.nearest_shelter(truck.start, 0)[1] for truck in self.task.fleet), default=0)
        return Value(lost, distress, length)

    def value_of(self, tours: Tours) -> Value:
        score = self.task.score(tours)
        return Value(score.lost, int(score.cost), score.length)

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
        row, sizes = self.legs.leaving(stop, turn).tolist(), self.task.heads
        return [
            (group, turn + row[group])
            for group, last in enumerate(self.last_pickup)
            if turn + row[group] <= last and sizes[group] <= free_seats
        ]

    def has_room_for_all(self, truck: Vehicle) -> bool:
        return truck.capacity[0] >= sum(self.task.heads)
