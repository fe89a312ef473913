"""The questions that the stages put to CP-SAT. Each builds one model from the layers and solves it."""

from collections.abc import Sequence

from ortools.sat.python.cp_model import CpModel

from ....core.budget import Budget
from ....models.rescue.grid import Grid, Place
from ....models.rescue.pickups import Pickups, Windows
from ....models.rescue.routes import Leg, Routes
from ....models.weighted_sum import WeightedSum
from ..engine import Engine, Minimum, require_room
from .atlas import Atlas
from .corridors import places_on, trips_along, trips_of_schedule, windows_of
from .schedules import Paths, Schedule, first_visits, pickup_turns, schedule_length

# Most models here are small and many, so a long presolve costs more than it saves. One worker with the
# right linear relaxation beats CP-SAT's portfolio for two, and gives the same plan on every run.
_LIGHT_PRESOLVE = "cp_model_probing_level: 0 symmetry_level: 0 max_presolve_iterations: 1"
_ROUTE_TUNING = f"{_LIGHT_PRESOLVE} num_workers: 1 linearization_level: 2"
_DRIVE_TUNING = f"{_LIGHT_PRESOLVE} num_workers: 1 linearization_level: 0"
_GRID_TUNING = f"{_LIGHT_PRESOLVE} num_workers: 1 linearization_level: 1"
_DRIVE_EFFORT = 0.1  # CP-SAT's deterministic seconds for each 1,000 places


class Questions:
    def __init__(self, atlas: Atlas, engine: Engine, budget: Budget) -> None:
        self._atlas, self._engine, self._budget = atlas, engine, budget
        self.longest_horizon = 0  # of the models that prove something, which all limit the cost

    def cheapest_schedule(self, legs: Sequence[Leg], most_cost: int) -> Minimum[Schedule]:
        model, pickups = self._start(windows_of(self._atlas, legs), most_cost)
        routes = Routes(model, pickups, legs, may_wait=False)
        return self._engine.minimise(model, pickups.cost(self._atlas.weights), routes.read, _ROUTE_TUNING)

    def shortest_schedule(self, legs: Sequence[Leg], most_cost: int, horizon: int) -> Minimum[Schedule]:
        model, pickups = self._start(windows_of(self._atlas, legs), most_cost)
        routes = Routes(model, pickups, legs, may_wait=False)
        length = self._length(model, pickups, self._atlas.least_length, horizon)
        return self._engine.minimise(model, length, routes.read, _ROUTE_TUNING)

    def drive(self, schedule: Schedule, delay: int, horizon: int, *, one_path: bool) -> Minimum[Paths]:
        """Seek a good plan that follows a schedule with at most this delay. This proves nothing."""
        trips = trips_of_schedule(self._atlas, schedule, delay, horizon)
        places = places_on(self._atlas, trips, self._budget, one_path=one_path)
        model, pickups = self._start([range(turn, turn + delay + 1) for turn in pickup_turns(schedule)], None)
        grid = self._grid(model, pickups, places, must_exit=True)
        shortest = schedule_length(self._atlas, schedule)
        length = self._length(model, pickups, shortest, min(horizon, shortest + delay), grid)
        cost = pickups.cost([weight * (delay + 1) for weight in self._atlas.weights])
        effort = f"max_deterministic_time: {_DRIVE_EFFORT * max(1, len(places) / 1000)}"
        objective = WeightedSum(cost.terms + length.terms)
        return self._engine.minimise(model, objective, grid.read, f"{_DRIVE_TUNING} {effort}")

    def follow(self, paths: Paths) -> Minimum[Paths]:
        """A plan on the places of these paths alone."""
        places = [(cell, turn) for path in paths for turn, cell in enumerate(path)]
        require_room("its cells and turns", 2 * len(places))
        model, pickups = self._start([[turn] for turn in first_visits(self._atlas, paths)], None)
        grid = self._grid(model, pickups, places, must_exit=True)
        return self._engine.satisfy(model, grid.read, _DRIVE_TUNING)

    def cheapest_paths(self, legs: Sequence[Leg], most_cost: int, horizon: int | None) -> Minimum[Paths]:
        """Without a horizon the trucks need not exit, and the paths are no plan."""
        model, pickups, grid = self._both_layers(legs, most_cost, horizon)
        return self._engine.minimise(model, pickups.cost(self._atlas.weights), grid.read, _GRID_TUNING)

    def shortest_paths(self, legs: Sequence[Leg], most_cost: int, least: int, horizon: int) -> Minimum[Paths]:
        model, pickups, grid = self._both_layers(legs, most_cost, horizon)
        length = self._length(model, pickups, least, horizon, grid)
        return self._engine.minimise(model, length, grid.read, _GRID_TUNING)

    def _both_layers(
        self, legs: Sequence[Leg], most_cost: int, horizon: int | None
    ) -> tuple[CpModel, Pickups, Grid]:
        """The grid alone would be right. The routes add a far better linear relaxation."""
        places = places_on(self._atlas, trips_along(self._atlas, legs, horizon), self._budget)
        model, pickups = self._start(windows_of(self._atlas, legs), most_cost)
        Routes(model, pickups, legs, may_wait=True)
        self.longest_horizon = max(self.longest_horizon, horizon or 0)
        return model, pickups, self._grid(model, pickups, places, must_exit=horizon is not None)

    def _start(self, windows: Windows, most_cost: int | None) -> tuple[CpModel, Pickups]:
        model = CpModel()
        pickups = Pickups(model, windows)
        if most_cost is not None:
            pickups.cost(self._atlas.weights).keep_at_most(model, most_cost)
            self.longest_horizon = max([self.longest_horizon, *(turns[-1] for turns in windows if turns)])
        return model, pickups

    def _grid(self, model: CpModel, pickups: Pickups, places: list[Place], *, must_exit: bool) -> Grid:
        problem = self._atlas.problem
        return Grid(model, problem, pickups, places, must_exit=must_exit, checkpoint=self._budget.check)

    def _length(
        self, model: CpModel, pickups: Pickups, least: int, horizon: int, grid: Grid | None = None
    ) -> WeightedSum:
        length = model.new_int_var(least, horizon, "length")
        pickups.leave_time_to_exit(length, self._atlas.stop_to_exit[: len(self._atlas.people)])
        if grid is not None:
            grid.last_until_every_exit(length, self._atlas.turns_to_exit)
        return WeightedSum(((1, length),))
