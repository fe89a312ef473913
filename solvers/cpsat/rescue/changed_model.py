"""Solves the model of every plan as a user has left it, and claims no more than that model proves."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from ortools.sat.python.cp_model import OPTIMAL, CpModel, CpSolver, LinearExpr

from ....core.budget import Budget, OutOfBudgetError
from ....core.claims import ADDED_CONSTRAINTS, OWN_OBJECTIVE, Claim, Options, Outcome
from ....core.errors import ScenarioError
from ....domains.rescue.task import Paths
from ....models.rescue.routes import Routes
from ....models.weighted_sum import WeightedSum
from ..engine import Engine, Minimum
from .every_plan import EveryPlan
from .tuning import OWN_OBJECTIVE_TUNING, traffic_tuning

_ROUNDED = "CP-SAT rounds an objective with fractional weights, so only whole weights can give a proof"


class Solution(NamedTuple):
    paths: Paths
    solver: CpSolver  # which holds the value of every variable


class ChangedModel:
    """One run, on a copy. The user's objective comes first, and lost, cost and length break its ties."""

    def __init__(self, whole: EveryPlan, as_built: CpModel, options: Options, budget: Budget) -> None:
        if fault := whole.cp_model.validate():
            raise ScenarioError(f"CP-SAT refuses the model: {fault.splitlines()[0]}")
        self._whole, self._budget, self._engine = whole, budget, Engine(options, budget)
        self._model = whole.cp_model.clone()
        self._tuning = traffic_tuning(whole.task, len(whole.fleet.occupied))
        self._changes = _changes(self._model, as_built)
        self._lost_bound, self._lower_bound = 0, Fraction(0)
        self._reason: str | None = None
        self.best: Solution | None = None

    def solve(self) -> Claim[Paths]:
        with suppress(OutOfBudgetError):  # the routes exclude no plan, and only quicken the proof
            legs = self._whole.legs(self._budget)
            Routes(self._model, self._whole.pickups, legs, may_wait=True, checkpoint=self._budget.check)
        stages = [self._follow_own_objective] * (OWN_OBJECTIVE in self._changes)
        stages += [self._lose_least] * self._whole.task.may_leave_behind
        for stage in (*stages, self._cost_least):
            is_finished = stage()
            if not (is_finished and self.best):
                break
        return self._claim(is_finished)

    def _follow_own_objective(self) -> bool:
        model = self._model
        is_finished = self._keep(self._engine.satisfy(model, self._read, OWN_OBJECTIVE_TUNING))
        if self.best is None:
            return is_finished
        if self.best.solver.response_proto.status != OPTIMAL:
            return False
        if model.proto.has_floating_point_objective():
            self._reason = _ROUNDED
            return False
        variables = [model.get_int_var_from_proto_index(index) for index in model.proto.objective.vars]
        objective = LinearExpr.weighted_sum(variables, list(model.proto.objective.coeffs))
        model.add(objective == self.best.solver.value(objective))
        return True

    def _lose_least(self) -> bool:
        lost = self._whole.pickups.lost
        found = self._minimise(lost)
        self._lost_bound = found.bound
        lost.keep_at_most(self._model, found.value or 0)
        return self._keep(found)

    def _cost_least(self) -> bool:
        whole, length = self._whole, self._whole.length.objective
        found = self._minimise(whole.pickups.cost.then(length))
        self._lower_bound = Fraction(found.bound // (length.largest + 1), whole.task.scale)
        return self._keep(found)

    def _minimise(self, objective: WeightedSum) -> Minimum[Solution]:
        self._model.clear_objective()  # type: ignore[no-untyped-call]
        if self.best:
            self._model.clear_hints()  # type: ignore[no-untyped-call]
            hint, values = self._model.proto.solution_hint, list(self.best.solver.response_proto.solution)
            hint.vars.extend(range(len(values)))
            hint.values.extend(values)
        return self._engine.minimise(self._model, objective, self._read, self._tuning)

    def _read(self, solver: CpSolver) -> Solution:
        return Solution(self._whole.fleet.read(solver), solver)

    def _keep(self, found: Minimum[Solution]) -> bool:
        """Every solution meets what the stages before it settled, so the usual score ranks them."""
        known = filter(None, (found.solution, self.best))
        self.best = min(known, key=lambda solution: self._whole.task.score(solution.paths), default=None)
        return found.finished

    def _claim(self, is_finished: bool) -> Claim[Paths]:
        horizon, is_constrained = self._whole.horizon, ADDED_CONSTRAINTS in self._changes
        claim: Claim[Paths] = Claim(
            Outcome.UNKNOWN, model_size=self._engine.largest_model, changes=self._changes
        )
        if self.best:
            paths = self.best.paths
            claim = replace(claim, outcome=Outcome.FEASIBLE, plan=paths, score=self._whole.task.score(paths))
        if not is_finished:
            if not self._changes:  # a changed model's bounds need not hold for the scenario
                claim = replace(claim, lost_bound=self._lost_bound, lower_bound=self._lower_bound)
            return replace(claim, reason=self._reason or self._budget.stop_reason)

        model = f"The time-expanded model of every plan within the horizon of {horizon} turn(s)"
        model += ", with the added constraints," * is_constrained
        claim = replace(claim, proof_horizon=horizon)
        if self.best is None:
            reason = f"no plan within the horizon of {horizon} meets the added constraints"
            claim = replace(claim, reason=reason if is_constrained else None)
            return replace(claim, outcome=Outcome.INFEASIBLE, proof=f"{model} has no solution.")
        by = " by the given objective, nor an equal one with a better score" * (
            OWN_OBJECTIVE in self._changes
        )
        return replace(claim, outcome=Outcome.OPTIMAL, proof=f"{model} has no better solution{by}.")


def _changes(model: CpModel, as_built: CpModel) -> tuple[str, ...]:
    has_own_objective = model.has_objective() and _objective(model) != _objective(as_built)
    # Domains and assumptions constrain too, so equal counts do not settle it.
    is_constrained = len(model.proto.constraints) != len(as_built.proto.constraints) or (
        _rules(model) != _rules(as_built)
    )
    return (ADDED_CONSTRAINTS,) * is_constrained + (OWN_OBJECTIVE,) * has_own_objective


def _objective(model: CpModel) -> str | None:
    return str(model.proto.objective) if model.proto.has_objective() else None


def _rules(model: CpModel) -> str:
    bare = model.clone()
    bare.clear_objective()  # type: ignore[no-untyped-call]
    bare.clear_hints()  # type: ignore[no-untyped-call]
    return str(bare.proto)
