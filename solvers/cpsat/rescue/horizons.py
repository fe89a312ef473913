"""Grows the time-expanded model's horizon until its optimum is a whole plan, which no longer one can beat."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from ortools.sat.python.cp_model import CpSolver

from ....core.budget import Budget, OutOfBudgetError
from ....domains.rescue.task import Paths
from ....models.weighted_sum import WeightedSum
from ..bounds import Bounds
from ..engine import Engine, Minimum
from .distances import FAR, DistanceTable
from .schedules import Schedule, schedule_length
from .time_expanded import TimeExpandedModel
from .tuning import ROUTE_TUNING, traffic_tuning


@dataclass(frozen=True)
class _Solution:
    values: list[int]  # of every variable
    turns: list[int | None]
    schedule: Schedule
    paths: Paths | None


class HorizonSearch:
    def __init__(self, table: DistanceTable, bounds: Bounds[Paths], engine: Engine, budget: Budget) -> None:
        self._table, self._bounds, self._engine, self._budget = table, bounds, engine, budget
        self.horizon = min(table.least_length(table.reachable), table.most_turns)
        self._suggested: _Solution | None = None

    def solve_routes(self, *, lost_only: bool = False) -> tuple[int, Schedule] | None:
        """Grow the horizon with the traffic left out, which is far cheaper, until nobody is late.

        Gives a bound on lost and the routes that meet it, or None if there are none.
        """
        table = self._table
        # Routes that lose no time end by then, so whoever is still late is held up by more than time.
        enough = len(table.people) * int(table.travel[table.travel < FAR].max(initial=0))
        while True:
            built = TimeExpandedModel(table, self.horizon, self._budget)
            built.add_routes(may_wait=False)
            late = WeightedSum(tuple((1, pickup) for pickups in built.pickups.late for pickup in pickups))
            objectives = [built.pickups.lost, late] if lost_only else self._objectives(built)
            results = list(self._minimise_in_turn(built, objectives, ROUTE_TUNING))
            if (solution := results[-1].solution) is None:
                return None
            if self.horizon >= enough or all((turn or 0) <= self.horizon for turn in solution.turns):
                length = schedule_length(table, solution.schedule)
                self.horizon = min(max(self.horizon, length), table.most_turns)
                self._suggested = solution
                return results[0].bound, solution.schedule
            self._grow()

    def solve_whole(self, is_done: Callable[[], bool]) -> bool:
        """Tighten the bounds until that is enough. False if there is no plan."""
        bounds = self._bounds
        while True:
            bounds.enter(f"the whole model, over {self.horizon} turns")
            built = TimeExpandedModel(self._table, self.horizon, self._budget)
            traffic = built.add_traffic()
            built.add_routes(may_wait=True)
            self._suggest_routes(built)
            objectives, least = self._objectives(built), list[int]()
            tuning = traffic_tuning(self._table.task, len(traffic.occupied))
            for result in self._minimise_in_turn(built, objectives, tuning):
                if result.finished and result.solution is None:
                    return False
                bounds.offer(result.solution.paths if result.solution else None)
                is_merged = len(objectives) == 2 and least
                least += (
                    divmod(result.bound, built.length.objective.largest + 1) if is_merged else [result.bound]
                )
                bounds.raise_to(*least)
                if is_done():
                    return True
            self._grow()

    def _objectives(self, built: TimeExpandedModel) -> list[WeightedSum]:
        """Lost, cost and length. The last two are one sum where CP-SAT can hold it, which saves a search."""
        pickups, length = built.pickups, built.length.objective
        merged = pickups.cost.then(length)
        return [pickups.lost, pickups.cost, length] if merged.excess_bits else [pickups.lost, merged]

    def _minimise_in_turn(
        self, built: TimeExpandedModel, objectives: list[WeightedSum], tuning: str
    ) -> Iterator[Minimum[_Solution]]:
        """Hold each objective at its least for the next. It ends early if there is no solution."""
        has_solution = False
        for objective in objectives:
            if not objective.terms and objective is not objectives[-1]:
                yield Minimum(False)
                continue
            # The engine may add to a model a demand for a better solution than there is.
            model = built.cp_model.clone() if objective.excess_bits else built.cp_model
            model.clear_objective()  # type: ignore[no-untyped-call]
            result = self._engine.minimise(model, objective, partial(_read, built), tuning)
            if has_solution and result.finished and result.solution is None:
                raise RuntimeError("CP-SAT found no solution to a model that it had just solved")
            has_solution = True
            yield result
            if not result.finished:
                raise OutOfBudgetError(self._budget.stop_reason or "CP-SAT stopped before its proof")
            if result.solution is None:
                return
            values = result.solution.values[: len(built.cp_model.proto.variables)]
            objective.keep_at_most(built.cp_model, result.bound)
            built.cp_model.clear_hints()  # type: ignore[no-untyped-call]
            built.cp_model.proto.solution_hint.vars.extend(range(len(values)))
            built.cp_model.proto.solution_hint.values.extend(values)

    def _suggest_routes(self, built: TimeExpandedModel) -> None:
        """Have CP-SAT try first what it found best without the traffic. A hint rules nothing out."""
        if self._suggested is None or built.routes is None:
            return
        for leg in self._suggested.schedule:
            built.cp_model.add_hint(built.routes.driven[leg], True)
            built.cp_model.add_hint(built.pickups.on[leg.person][leg.arrival], True)
        length = schedule_length(self._table, self._suggested.schedule)
        built.cp_model.add_hint(built.length.turns, min(length, self.horizon))

    def _grow(self) -> None:
        if self.horizon >= self._table.most_turns:
            raise RuntimeError("the model of every plan left its own optimum unproved")
        self.horizon = min(self.horizon + max(3, self.horizon // 4), self._table.most_turns)


def _read(built: TimeExpandedModel, solver: CpSolver) -> _Solution:
    return _Solution(
        list(solver.response_proto.solution),
        built.pickups.read(solver),
        built.routes.read(solver) if built.routes else [],
        built.traffic.read(solver) if built.traffic else None,
    )
