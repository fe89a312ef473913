"""A rescue as a routing model: the way out is its one end, and each truck is a class of its own."""

from collections.abc import Sequence

from ....adapters.kernel import Ints, SmallInts
from ....core.budget import Budget
from ....core.claims import Score
from ....domains.rescue.distance_table import DistanceTable
from ....domains.rescue.task import Paths
from ..columns import Column, Stop
from ..model import RoutingModel, TruckClass
from .driver import drive
from .travel import TravelTimes


class RescueModel(RoutingModel[Paths]):
    trucks_meet = True

    def __init__(self, distances: DistanceTable, budget: Budget, first_drives: SmallInts | int = 0) -> None:
        self.travel, self._budget, task = TravelTimes(distances, budget, first_drives), budget, distances.task
        people, trucks, places = len(task.people), len(task.starts), task.places
        classes = [TruckClass(people + truck, 1) for truck in range(trucks)]
        super().__init__(task.people, [()] * people, classes, self.travel.legs)
        self.scale, self.may_leave_behind = task.scale, task.may_leave_behind

        # Once nothing changes, one truck can tour its part of a two-way map after the others have left.
        # With one-way moves, the trucks get from each pickup to the next by moving one at a time.
        fetching = 3 * places if task.is_symmetric else people * trucks * places
        self.last_useful_turn = task.last_change + fetching + places + 2 * trucks + 1

    def latest(self, horizon: int | None) -> Ints:
        return self.travel.latest(horizon)

    def least_length(self, stops: Sequence[Stop]) -> int:
        return self.travel.least_length(stops)

    def quick_plan(self, routes: Sequence[Column]) -> Paths | None:
        return drive(self.travel, routes, self._budget)

    def score(self, plan: Paths) -> Score:
        return self.travel.task.score(plan)
