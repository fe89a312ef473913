"""The staged method's models. Each is built from the layers, on only some legs or places, and solved."""

from ortools.sat.python.cp_model import CpModel

from ....core.budget import Budget
from ....domains.pickups import NEVER
from ....domains.rescue.task import Paths
from ....models.partition import Route
from ....models.rescue.length import Length
from ....models.rescue.pickups import Pickups
from ....models.rescue.routes import Routes
from ....models.rescue.traffic import Traffic
from ..bounds import Value
from ..engine import Engine, Minimum
from .corridors import Legs, nodes_on, trips_along, windows_of
from .distances import DistanceTable
from .schedules import routes_of
from .tuning import ROUTE_TUNING, traffic_tuning


class RestrictedModels:
    """A `limit` is the most that a solution may lose and cost, and a length that it cannot be under."""

    def __init__(self, table: DistanceTable, engine: Engine, budget: Budget) -> None:
        self._table, self._task, self._engine, self._budget = table, table.task, engine, budget
        self.longest_horizon = 0  # of the models that prove something

    def best_routes(self, legs: Legs, limit: Value, horizon: int | None) -> Minimum[list[Route]]:
        """The cheapest or, given a horizon, the shortest, with collisions ignored."""
        table, (model, pickups, routes) = self._table, self._routes(legs, limit, may_wait=False)
        objective = (
            pickups.cost if horizon is None else self._length(model, pickups, limit.length, horizon).objective
        )
        return self._engine.minimise(
            model, objective, lambda s: routes_of(table, routes.read(s)), ROUTE_TUNING
        )

    def cheapest_paths(self, legs: Legs, limit: Value, horizon: int | None) -> Minimum[Paths]:
        """Without a horizon the trucks need not exit, and the paths may be no plan."""
        model, pickups, traffic = self._both_layers(legs, limit, horizon)
        tuning = traffic_tuning(self._task, len(traffic.occupied))
        return self._engine.minimise(model, pickups.cost, traffic.read, tuning)

    def shortest_paths(self, legs: Legs, limit: Value, horizon: int) -> Minimum[Paths]:
        model, pickups, traffic = self._both_layers(legs, limit, horizon)
        length = self._length(model, pickups, limit.length, horizon)
        length.lasts_until_every_exit(traffic, self._table.to_exit.tolist())
        tuning = traffic_tuning(self._task, len(traffic.occupied))
        return self._engine.minimise(model, length.objective, traffic.read, tuning)

    def _routes(self, legs: Legs, limit: Value, *, may_wait: bool) -> tuple[CpModel, Pickups, Routes]:
        model = CpModel()
        pickups = Pickups(model, self._task, windows_of(self._table, legs))
        pickups.lost.keep_at_most(model, limit.lost)
        pickups.cost.keep_at_most(model, limit.cost)
        self.longest_horizon = max([self.longest_horizon, *legs.values()])
        return model, pickups, Routes(model, pickups, legs, may_wait=may_wait, checkpoint=self._budget.check)

    def _both_layers(self, legs: Legs, limit: Value, horizon: int | None) -> tuple[CpModel, Pickups, Traffic]:
        """The traffic alone would be right. The routes add a far better linear relaxation."""
        nodes = nodes_on(self._table, trips_along(self._table, legs, horizon), self._budget)
        model, pickups, _ = self._routes(legs, limit, may_wait=True)
        self.longest_horizon = max(self.longest_horizon, horizon or 0)
        until = 0 if horizon is None else NEVER
        traffic = Traffic(
            model, self._task, pickups, nodes, followed_until=until, checkpoint=self._budget.check
        )
        return model, pickups, traffic

    def _length(self, model: CpModel, pickups: Pickups, least: int, most: int) -> Length:
        length = Length(model, least, most)
        length.leaves_time_after_each_pickup(pickups, self._table.out_by)
        return length
