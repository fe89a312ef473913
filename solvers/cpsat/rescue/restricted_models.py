"""The staged method's models. Each is built from the layers, on only some legs or places, and solved."""

from dataclasses import replace

from ortools.sat.python.cp_model import CpModel, CpSolver

from ....core.budget import Budget
from ....domains.pickups import NEVER
from ....domains.rescue.task import Paths
from ....models.rescue.length import Length
from ....models.rescue.partition import Partition, Route
from ....models.rescue.pickups import Pickups, Windows
from ....models.rescue.routes import Routes
from ....models.rescue.tours import tours_last_at_most
from ....models.rescue.traffic import Node, Traffic
from ..engine import Engine, Minimum
from .bounds import Value
from .corridors import Legs, nodes_behind, nodes_on, trips_along, windows_of
from .distances import DistanceTable
from .schedules import Schedule, pickup_turns, schedule_along, schedule_length
from .tuning import DRIVE_TUNING, PARTITION_TUNING, ROUTE_TUNING, TOUR_TUNING, traffic_tuning

_DRIVE_EFFORT = 0.1  # CP-SAT's deterministic seconds for each 1,000 nodes


class RestrictedModels:
    """A `limit` is the most that a solution may lose and cost, and a length that it cannot be under."""

    def __init__(self, table: DistanceTable, engine: Engine, budget: Budget) -> None:
        self._table, self._task, self._engine, self._budget = table, table.task, engine, budget
        self.longest_horizon = 0  # of the models that prove something

    def best_schedule(self, legs: Legs, limit: Value, horizon: int | None) -> Minimum[Schedule]:
        """The cheapest or, given a horizon, the shortest."""
        model, pickups, routes = self._routes(legs, limit, may_wait=False)
        goal = (
            pickups.cost if horizon is None else self._length(model, pickups, limit.length, horizon).objective
        )
        return self._engine.minimise(model, goal, routes.read, ROUTE_TUNING)

    def best_partition(
        self, routes: list[Route], prices: list[int], limit: Value, horizon: int | None
    ) -> Minimum[Schedule]:
        """The same, from whole routes."""
        model = CpModel()
        partition = Partition(model, self._task, routes, prices)
        partition.lost.keep_at_most(model, limit.lost)
        partition.extra_cost.keep_at_most(model, limit.cost - partition.base_cost)
        self.longest_horizon = max([self.longest_horizon, *(route.length for route in routes)])

        def read(solver: CpSolver) -> Schedule:
            return schedule_along(self._table, ((r.truck, *r.people) for r in partition.read(solver)))

        if horizon is not None:
            length = Length(model, limit.length, horizon)
            partition.lasts_until_every_exit(length.turns)
            return self._engine.minimise(model, length.objective, read, PARTITION_TUNING)
        result = self._engine.minimise(model, partition.extra_cost, read, PARTITION_TUNING)
        if result.value is None:
            return result
        base = partition.base_cost
        return replace(result, value=base + result.value, bound=base + result.bound)

    def tours_may_end_by(self, horizon: int) -> bool:
        """False only if no plan that fetches everybody is so short. It soon gives up."""
        model = CpModel()
        length = model.new_int_var(horizon, horizon, "length")
        tours_last_at_most(model, self._table.travel[0].tolist(), len(self._table.trucks), length)
        result = self._engine.satisfy(model, lambda _: True, TOUR_TUNING)
        return not result.finished or result.solution is not None

    def cheapest_paths(self, legs: Legs, limit: Value, horizon: int | None) -> Minimum[Paths]:
        """Without a horizon the trucks need not exit, and the paths may be no plan."""
        model, pickups, traffic = self._both_layers(legs, limit, horizon)
        tuning = traffic_tuning(self._task, len(traffic.occupied))
        return self._engine.minimise(model, pickups.cost, traffic.read, tuning)

    def shortest_paths(self, legs: Legs, limit: Value, horizon: int) -> Minimum[Paths]:
        model, pickups, traffic = self._both_layers(legs, limit, horizon)
        length = self._length(model, pickups, limit.length, horizon, traffic)
        tuning = traffic_tuning(self._task, len(traffic.occupied))
        return self._engine.minimise(model, length.objective, traffic.read, tuning)

    def drive(self, schedule: Schedule, nodes: list[Node], delay: int) -> Minimum[Paths]:
        """Seek a good plan on these nodes at most `delay` turns behind a schedule. This proves nothing."""
        model, pickups = self._near(pickup_turns(self._table, schedule), delay)
        traffic = Traffic(model, self._task, pickups, nodes, checkpoint=self._budget.check)
        shortest = schedule_length(self._table, schedule)
        length = self._length(model, pickups, shortest, shortest + delay, traffic)
        effort = f"max_deterministic_time: {_DRIVE_EFFORT * max(1, len(nodes) / 1000)}"
        objective = pickups.cost.then(length.objective)
        return self._engine.minimise(model, objective, traffic.read, f"{DRIVE_TUNING} {effort}")

    def follow(self, paths: Paths) -> Minimum[Paths]:
        """A plan on the nodes of these paths alone, if the rules allow one."""
        nodes = nodes_behind(self._table, paths, 0)
        model, pickups = self._near(self._task.pickup_turns(paths), 0)
        traffic = Traffic(model, self._task, pickups, nodes, checkpoint=self._budget.check)
        return self._engine.satisfy(model, traffic.read, DRIVE_TUNING)

    def _near(self, turns: list[int | None], delay: int) -> tuple[CpModel, Pickups]:
        """Pickups of those who have a turn, up to `delay` turns after it."""
        windows: Windows = [
            () if turn is None else range(turn, min(turn + delay, last) + 1)
            for turn, last in zip(turns, self._table.last_pickup, strict=True)
        ]
        model = CpModel()
        pickups = Pickups(model, self._task, windows)
        absent = (
            person.weight for person, turn in zip(self._task.people, turns, strict=True) if turn is None
        )
        pickups.lost.keep_at_most(model, sum(absent))
        return model, pickups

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

    def _length(
        self, model: CpModel, pickups: Pickups, least: int, horizon: int, traffic: Traffic | None = None
    ) -> Length:
        length = Length(model, least, horizon)
        length.leaves_time_after_each_pickup(pickups, self._table.out_by)
        if traffic is not None:
            length.lasts_until_every_exit(traffic, self._table.to_exit.tolist())
        return length
