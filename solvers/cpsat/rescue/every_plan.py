"""The model with one solution for each plan within a horizon, whatever is then asked of it."""

from ....core.budget import Budget
from ....domains.rescue.task import RescueTask
from ....models.rescue.names import Names
from .distances import DistanceTable
from .time_expanded import TimeExpandedModel, require_room_for_traffic


class EveryPlan(TimeExpandedModel):
    """No rule leans on an objective. A person who is left behind has the pickup turn horizon + 1."""

    def __init__(self, task: RescueTask, horizon: int, names: Names) -> None:
        budget = Budget()
        table = DistanceTable(task, horizon, budget)
        require_room_for_traffic(table, horizon)
        super().__init__(table, horizon, budget, names=names, never=horizon + 1)
        self.task, self.fleet = task, self.add_traffic()
        if task.constraints:
            self.add_constraints()
        else:
            self.make_exact(self.fleet)
