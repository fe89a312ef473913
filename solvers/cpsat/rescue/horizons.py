"""Grows the time-expanded model's horizon until its optimum is a whole plan, which no longer one can beat."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NoReturn

from ortools.sat.python.cp_model import CpSolver

from ....core.budget import Budget, OutOfBudgetError
from ....core.claims import WHOLE_MODEL, Options
from ....domains.rescue.task import Paths
from ....models.weighted_sum import WeightedSum
from ..bounds import Bounds
from ..engine import Engine, Minimum
from ..growth import next_horizon
from .distances import FAR, DistanceTable
from .narrowing import keep_to, schedules_within
from .patience import is_stalled
from .schedules import Schedule, schedule_length
from .time_expanded import TimeExpandedModel
from .tuning import DRIVE_TUNING, ROUTE_TUNING, traffic_tuning

_DELAY = 2  # the turns that a truck may lose, in the second try along the best routes
_EFFORT_OF_A_TRY = 2.0  # CP-SAT's deterministic seconds


@dataclass(frozen=True)
class _Solution:
    values: list[int]  # of every variable
    turns: list[int | None]
    schedule: Schedule
    length: int
    paths: Paths | None


class HorizonSearch:
    def __init__(
        self,
        table: DistanceTable,
        bounds: Bounds[Paths],
        engine: Engine,
        budget: Budget,
        options: Options | None = None,
    ) -> None:
        self._table, self._bounds, self._engine, self._budget = table, bounds, engine, budget
        self._options, self._is_constrained = options or Options(), table.task.constraints is not None
        first = self._options.first_horizon or table.least_length(table.reachable)
        self.horizon = min(first, table.most_turns)
        self._suggested: _Solution | None = None
        self._floor: list[int] = []  # the routes' lost, cost and length, which no solution beats

    def solve_routes(self, *, lost_only: bool = False) -> tuple[int, Schedule] | None:
        """Grow the horizon with the traffic left out, which is far cheaper, until nobody is late.

        Gives a bound on lost and the routes that meet it, or None if there are none.
        """
        table = self._table
        # Routes that lose no time end by then, so whoever is still late is held up by more than time.
        longest = int(table.travel[table.travel < FAR].max(initial=0))
        enough, is_bound = len(table.people) * longest, not (lost_only or self._is_constrained)
        while True:
            built = TimeExpandedModel(table, self.horizon, self._budget, overtime=longest * is_bound)
            built.add_routes(may_wait=self._is_constrained)
            built.add_constraints()
            late = WeightedSum(tuple((1, pickup) for pickups in built.pickups.late for pickup in pickups))
            objectives = [built.pickups.lost, late] if lost_only else self._objectives(built)
            with self._engine.solving(self.horizon, "routes"):
                results = list(self._minimise_in_turn(built, objectives, ROUTE_TUNING))
            if (solution := results[-1].solution) is None:
                return None
            if self.horizon >= enough or all((turn or 0) <= self.horizon for turn in solution.turns):
                length = self._length_of(solution) + _DELAY * is_bound
                self.horizon = min(max(self.horizon, length), table.most_turns)
                self._suggested = solution
                if is_bound:
                    self._floor = _least_of(built, objectives, results)
                    self._bounds.raise_to(*self._floor)
                return results[0].bound, solution.schedule
            self._grow()

    def solve_whole(self, is_done: Callable[[], bool]) -> bool:
        """Tighten the bounds until that is enough. False if there is no plan."""
        while True:
            self._bounds.enter(f"the whole model, over {self.horizon} turns")
            built, solution = self._whole(self._table), None
            with closing(self._optima(built)) as optima:
                for found, least in optima:
                    solution = found
                    self._bounds.raise_to(*least)
                    if is_done():
                        return True
            if solution is None:
                return False
            if self._is_constrained and is_stalled(self._table, built, solution.turns):
                self._settle_for_a_plan()
            self._grow()

    def _settle_for_a_plan(self) -> NoReturn:
        """The model that is closed at this horizon gives a plan, but its bounds hold for no longer one."""
        self._bounds.enter(f"the best plan within {self.horizon} turns")
        closed = DistanceTable(self._table.task, self.horizon, self._budget)
        if not closed.rules_out_every_plan:
            list(self._optima(self._whole(closed), "closed"))
        found = "no better plan" if self._bounds.upper else "no plan"
        raise OutOfBudgetError(
            f"{found} keeps the constraints within {self.horizon} turns, and the model cannot rule out "
            "a longer one; give a horizon to get a proof within it"
        )

    def _whole(self, table: DistanceTable) -> TimeExpandedModel:
        built = TimeExpandedModel(table, self.horizon, self._budget)
        built.add_traffic()
        built.add_routes(may_wait=True)
        built.add_constraints()
        if table is self._table:
            self._suggest_routes(built)
        return built

    def _optima(
        self, built: TimeExpandedModel, name: str = WHOLE_MODEL
    ) -> Generator[tuple[_Solution | None, list[int]], None, None]:
        """After each objective, its solution and the bounds so far on lost, cost and length."""
        assert built.traffic
        objectives, results = self._objectives(built), list[Minimum[_Solution]]()
        tuning = traffic_tuning(self._table.task, len(built.traffic.occupied))
        with self._engine.solving(self.horizon, name):
            for delay in (0, _DELAY) if self._floor else ():
                self._try_the_routes(built, delay)
                yield None, self._noted(self._floor)
            self._narrow(built)
            for result in self._minimise_in_turn(built, objectives, tuning):
                solution = result.solution
                if result.finished and solution is None:
                    return
                # An exit after the horizon would be a move that no constraint has seen.
                if solution and not (self._is_constrained and solution.length > self.horizon):
                    self._bounds.offer(solution.paths)
                results.append(result)
                yield solution, self._noted(_least_of(built, objectives, results))

    def _noted(self, least: list[int]) -> list[int]:
        self._engine.note_bound(least[0], Fraction(least[1], self._table.scale) if least[1:] else None)
        return least

    def _try_the_routes(self, built: TimeExpandedModel, delay: int) -> None:
        """Seek a plan with the model's variables fixed to the best routes, each up to `delay` turns late."""
        assert self._suggested
        assert built.traffic
        model, delays = built.cp_model.clone(), {tuple(self._suggested.schedule): delay}
        model.clear_hints()  # type: ignore[no-untyped-call]
        keep_to(delays, model, built, self._table, self._budget, hurries_out=True)
        objective = built.pickups.cost.then(built.length.objective) if delay else built.length.objective
        tuning = f"{DRIVE_TUNING} max_deterministic_time: {_EFFORT_OF_A_TRY}"
        self._bounds.offer(self._engine.minimise(model, objective, built.traffic.read, tuning).solution)

    def _narrow(self, built: TimeExpandedModel) -> None:
        """Rule out the nodes and pickups that no plan as good as the best could have."""
        if not (self._floor and self._bounds.upper and self._bounds.lost_is_proved):
            return
        best = self._bounds.upper
        if delays := schedules_within(best, self._table, self.horizon, self._engine, self._budget):
            keep_to(delays, built.cp_model, built, self._table, self._budget, hurries_out=False)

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
            built.cp_model.add_hint(
                built.pickups.on[leg.person][self._suggested.turns[leg.person] or 0], True
            )
        length = self._length_of(self._suggested)
        built.cp_model.add_hint(built.length.turns, min(length, self.horizon))

    def _length_of(self, routes: _Solution) -> int:
        """Under constraints they may wait, which their legs do not show."""
        return max(schedule_length(self._table, routes.schedule), routes.length * self._is_constrained)

    def _grow(self) -> None:
        if self.horizon >= self._table.most_turns:
            raise RuntimeError("the model of every plan left its own optimum unproved")
        usual = self.horizon + max(3, self.horizon // 4)
        self.horizon = min(next_horizon(self.horizon, self._options, usual), self._table.most_turns)


def _least_of(
    built: TimeExpandedModel, objectives: list[WeightedSum], results: list[Minimum[_Solution]]
) -> list[int]:
    """The bounds on lost, cost and length, as far as the results go."""
    least = [result.bound for result in results]
    is_merged = len(least) == len(objectives) == 2
    return [least[0], *divmod(least[1], built.length.objective.largest + 1)] if is_merged else least


def _read(built: TimeExpandedModel, solver: CpSolver) -> _Solution:
    return _Solution(
        list(solver.response_proto.solution),
        built.pickups.read(solver),
        built.routes.read(solver) if built.routes else [],
        solver.value(built.length.turns),
        built.traffic.read(solver) if built.traffic else None,
    )
