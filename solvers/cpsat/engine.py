"""Runs CP-SAT for any kind of problem: exactly, within a budget, and open to Ctrl-C."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Generic, TypeVar

from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import CpModel, CpSolver

from ...adapters.cores import usable_cores
from ...core.budget import Budget, TooLargeError
from ...core.claims import WHOLE_MODEL, ModelSize, Options, SolvedModel
from ...models.weighted_sum import WeightedSum

SolutionT = TypeVar("SolutionT")

# CP-SAT ignores its own memory limit, and is slow to stop on models much larger than this.
MAX_VARIABLES = 400_000

_SECONDS_BETWEEN_POLLS = 0.05


def require_room(what: str, count: int, unit: str = "variables", limit: int = MAX_VARIABLES) -> None:
    """Call this with an estimate, before building."""
    if count > limit:
        raise TooLargeError(
            f"the CP-SAT model would not fit: {what} would need about {count:,} {unit} or more, "
            f"and the limit is {limit:,}"
        )


@dataclass(frozen=True)
class Minimum(Generic[SolutionT]):
    """A finished run has the best solution, or proves that there is none. Others met a limit."""

    finished: bool
    solution: SolutionT | None = None
    value: int | None = None  # the solution's exact objective
    bound: int = 0  # no solution has a lower objective


class Engine:
    """Solves the models of one solver run, and records each in `options.horizons`.

    `effort` caps their total in CP-SAT's deterministic seconds, which count alike on any machine and load.
    """

    def __init__(
        self,
        options: Options,
        budget: Budget,
        on_poll: Callable[[], None] = lambda: None,
        effort: float = math.inf,
    ) -> None:
        self._effort_left = effort
        self._options = options
        self._budget = budget
        self._on_poll = on_poll
        self.last_model = ModelSize(0, 0)
        self.largest_model: ModelSize | None = None
        self._record: SolvedModel | None = None  # of the model in hand

    @contextmanager
    def solving(self, horizon: int | None, model: str | None = WHOLE_MODEL) -> Iterator[None]:
        """The runs within are on one model, and make one record. Outside it each `minimise` makes its own."""
        outer, self._record = self._record, SolvedModel(horizon=horizon, model=model)
        try:
            yield
        finally:
            if self._record.variables:
                self._options.horizons.append(self._record)
            self._record = outer

    def note_bound(self, lost: int, cost: Fraction | None = None) -> None:
        """What the runs so far prove of the model in hand, in the user's terms."""
        if self._record:
            self._record = replace(self._record, lost_bound=lost, bound=cost)

    def satisfy(
        self, model: CpModel, read: Callable[[CpSolver], SolutionT], tuning: str = ""
    ) -> Minimum[SolutionT]:
        """Find any solution. `tuning` holds CP-SAT parameters in their text format."""
        return self.minimise(model, WeightedSum(()), read, tuning)

    def minimise(
        self, model: CpModel, objective: WeightedSum, read: Callable[[CpSolver], SolutionT], tuning: str = ""
    ) -> Minimum[SolutionT]:
        """Find the exact minimum, whatever the weights. With excess bits, this may constrain the model."""
        if self._record is None:
            with self.solving(None, None):
                return self.minimise(model, objective, read, tuning)
        found = self._minimise(model, objective, read, tuning)
        if found.solution is not None:
            outcome = "optimal" if found.finished else "feasible"
        elif found.finished:
            outcome = "infeasible"
        else:  # an earlier objective's solution still stands
            outcome = "feasible" if self._record.outcome in ("optimal", "feasible") else "unknown"
        self._record = replace(self._record, outcome=outcome)
        return found

    def _minimise(
        self, model: CpModel, objective: WeightedSum, read: Callable[[CpSolver], SolutionT], tuning: str
    ) -> Minimum[SolutionT]:
        if objective.terms:
            model.minimize(objective.rounded())
        solution, value, bound = None, None, 0
        while True:
            solver = self._new_solver(tuning)
            status = self._run(solver, model)
            if status == cp_model.INFEASIBLE:
                return Minimum(True, solution, value, value or 0)
            if status != cp_model.UNKNOWN:
                solution = read(solver)
                value = sum(weight * solver.value(variable) for weight, variable in objective.terms)
                # CP-SAT's own bound is a double, and can fall just short of a whole number.
                is_least = status == cp_model.OPTIMAL
                least = solver.value(objective.rounded()) if is_least else solver.best_objective_bound
                bound = max(bound, math.floor(least) << objective.excess_bits)
            if value is None:
                return Minimum(False)
            if bound >= value or status != cp_model.OPTIMAL:
                return Minimum(bound >= value, solution, value, min(bound, value))
            # Only the rounded objective is proved least. Ask for an exactly better solution.
            objective.keep_at_most(model, value - 1)

    def _new_solver(self, tuning: str) -> CpSolver:
        solver = CpSolver()
        parameters = solver.parameters
        if not parameters.merge_text_format(tuning):
            raise ValueError(f"not CP-SAT parameters: {tuning}")
        cores = self._options.cores or usable_cores()
        parameters.num_workers = min(cores, parameters.num_workers or cores)
        parameters.max_deterministic_time = min(parameters.max_deterministic_time, max(self._effort_left, 0))
        parameters.absolute_gap_limit = 0  # the default can call a near miss optimal
        parameters.relative_gap_limit = 0
        parameters.catch_sigint_signal = False
        parameters.random_seed = self._options.seed % 2**31
        if not self._options.presolve:
            parameters.cp_model_presolve = False
        return solver

    def _run(self, solver: CpSolver, model: CpModel) -> cp_model.CpSolverStatus:
        size = self.last_model = ModelSize(len(model.proto.variables), len(model.proto.constraints))
        if self.largest_model is None or size.variables > self.largest_model.variables:
            self.largest_model = size
        if self._budget.stop_reason:
            return cp_model.UNKNOWN
        # In a thread, so that this one stays free to handle signals and watch the budget.
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(solver.solve, model)
            try:
                while wait([running], _SECONDS_BETWEEN_POLLS).not_done and not self._budget.stop_reason:
                    self._on_poll()
            finally:
                while not running.done():  # a request made before the search starts is lost, so repeat it
                    solver.stop_search()
                    wait([running], _SECONDS_BETWEEN_POLLS)
        status = running.result()
        self._effort_left -= solver.deterministic_time
        if record := self._record:
            self._record = replace(
                record,
                variables=record.variables or size.variables,
                constraints=record.constraints or size.constraints,
                seconds=record.seconds + solver.wall_time,
                branches=record.branches + solver.num_branches,
                conflicts=record.conflicts + solver.num_conflicts,
                deterministic_time=record.deterministic_time + solver.deterministic_time,
            )
        if status == cp_model.MODEL_INVALID:
            raise RuntimeError(f"CP-SAT refused a model: {model.validate() or solver.solution_info()}")
        return status
