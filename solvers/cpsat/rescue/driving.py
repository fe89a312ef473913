"""Turns schedules into plans. No proof rests on it."""

from collections.abc import Callable
from contextlib import suppress

from ....core.budget import Budget, TooLargeError
from ....domains.rescue.task import Paths
from ..engine import Minimum
from .bounds import Bounds
from .corridors import nodes_behind, nodes_on, trips_of_schedule
from .distances import DistanceTable
from .queueing import queued_paths, unhindered_paths
from .restricted_models import RestrictedModels
from .schedules import Schedule, schedule_value

_DELAY = 3  # the turns that a truck may lose, when CP-SAT chooses who gives way


class Driver:
    def __init__(
        self, table: DistanceTable, bounds: Bounds, models: RestrictedModels, budget: Budget
    ) -> None:
        self._table, self._bounds, self._models, self._budget = table, bounds, models, budget

    def along_one_way(self, schedule: Schedule, *, only_queueing: bool = False) -> None:
        """First by queueing, then with a freer choice of waits."""
        table, models = self._table, self._models
        if not self._is_worth_driving(schedule):
            return
        if (ways := unhindered_paths(table, schedule, self._budget)) is None:
            return
        self._attempt(lambda: models.follow(queued_paths(ways, table.task.may_follow, self._budget)))
        if not only_queueing and self._is_worth_driving(schedule):
            self._attempt(lambda: models.drive(schedule, nodes_behind(table, ways, _DELAY), _DELAY))

    def along_any_way(self, schedule: Schedule) -> None:
        if self._is_worth_driving(schedule):
            trips = trips_of_schedule(self._table, schedule, 1)
            self._attempt(lambda: self._models.drive(schedule, nodes_on(self._table, trips, self._budget), 1))

    def _is_worth_driving(self, schedule: Schedule) -> bool:
        is_in_time = all(leg.arrival <= self._table.last_pickup[leg.person] for leg in schedule)
        value = schedule_value(self._table, schedule)
        return is_in_time and value.length <= self._table.most_turns and not self._bounds.matches(value)

    def _attempt(self, solve: Callable[[], Minimum[Paths]]) -> None:
        with suppress(TooLargeError):  # the next model may fit
            self._bounds.offer(solve().solution)
        self._budget.check()
