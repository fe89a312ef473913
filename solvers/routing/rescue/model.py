"""A rescue as a routing model: the way out is its one end, and each truck is a class of its own."""

from collections.abc import Sequence

import numpy as np

from ....adapters.kernel import Ints, SmallInts
from ....core.budget import Budget
from ....domains.rescue.distance_table import DistanceTable
from ..columns import Stop
from ..model import RoutingModel, TruckClass
from .travel import lone_legs


class RescueModel(RoutingModel):
    """The origins are the people and then the starts. The goals are the people and then the way out."""

    trucks_meet = True

    def __init__(self, distances: DistanceTable, budget: Budget, first_drives: SmallInts | int = 0) -> None:
        task = distances.task
        people, trucks, places = len(task.people), len(task.starts), task.places
        self.distances, self.task, self.trucks = distances, task, trucks
        self.origins: Ints = np.array([*(person.place for person in task.people), *task.starts], np.int64)
        classes = [TruckClass(people + truck, 1) for truck in range(trucks)]
        legs = lone_legs(distances, self.origins, budget, first_drives)
        super().__init__(task.people, [()] * people, classes, legs)
        self.scale, self.may_leave_behind = task.scale, task.may_leave_behind
        self._last_turns = np.array([person.last_turn for person in task.people], np.int64)
        self._leave_by: dict[int | None, Ints] = {None: distances.last_safe_turn}

        # After the last change, with n places, k trucks and p people: trucks that can each get out alone are
        # all out in n + 2k turns, if the nearest to an exit goes first and each sets out two turns later.
        # If every move has a way back, one truck in each part of the map lets the others leave, tours the
        # part in 2n turns, and leaves. Otherwise, as trucks have no names, they get from each pickup to the
        # next in kn single moves into empty places.
        fetching = 3 * places if task.is_symmetric else people * trucks * places
        self.last_useful_turn = task.last_change + fetching + places + 2 * trucks + 1

    def leave_by(self, horizon: int | None) -> Ints:
        """By place: the last turn on which a truck there can still exit within the horizon."""
        if horizon not in self._leave_by:
            if len(self._leave_by) > 8:
                self._leave_by = {None: self._leave_by[None]}
            exits = np.flatnonzero(self.task.exits)
            self._leave_by[horizon] = self.distances.last_turns_towards(exits, (horizon or 0) - 1)
        return self._leave_by[horizon]

    def latest(self, horizon: int | None) -> Ints:
        return np.minimum(self._last_turns, self.leave_by(horizon)[self.origins[: len(self.people)]])

    def least_length(self, stops: Sequence[Stop]) -> int:
        starts = [(one.start, 0) for one in self.classes]
        return max((self.nearest_end(*stop)[1] for stop in (*stops, *starts)), default=0)
