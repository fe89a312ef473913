"""Solves the model of every plan as a user has left it, and claims no more than that model proves."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from ortools.sat.python.cp_model import OPTIMAL, CpModel, CpSolver, IntVar, LinearExpr

from ...core.budget import Budget
from ...core.claims import ADDED_CONSTRAINTS, OWN_OBJECTIVE, Claim, Options, Outcome, Score
from ...core.errors import ScenarioError
from ...models.weighted_sum import WeightedSum
from .engine import Engine, Minimum
from .tuning import OWN_OBJECTIVE_TUNING

PlanT = TypeVar("PlanT")

_ROUNDED = "CP-SAT rounds an objective with fractional weights, so only whole weights can give a proof"


@dataclass(frozen=True, kw_only=True)
class Original(Generic[PlanT]):
    """What a kind knows of its model before a user changes it."""

    as_built: CpModel
    horizon: int
    lost: WeightedSum
    cost: WeightedSum
    length: IntVar
    scale: int  # the grains in one unit of cost
    read: Callable[[CpSolver], PlanT]
    score: Callable[[PlanT], Score]
    tuning: str
    strengthen: Callable[[CpModel, Budget], None] = lambda model, budget: None  # it excludes no plan


class Solution(NamedTuple, Generic[PlanT]):
    plan: PlanT
    solver: CpSolver  # which holds the value of every variable


class ChangedModel(Generic[PlanT]):
    """One run, on a copy. The user's objective comes first, and lost, cost and length break its ties."""

    def __init__(self, model: CpModel, original: Original[PlanT], options: Options, budget: Budget) -> None:
        if fault := model.validate():
            raise ScenarioError(f"CP-SAT refuses the model: {fault.splitlines()[0]}")
        self._original, self._budget, self._engine = original, budget, Engine(options, budget)
        self._model = model.clone()
        self._changes = _changes(self._model, original.as_built)
        self._lost_bound, self._lower_bound = 0, Fraction(0)
        self._reason: str | None = None
        self.best: Solution[PlanT] | None = None

    def solve(self) -> Claim[PlanT]:
        self._original.strengthen(self._model, self._budget)
        stages = [self._follow_own_objective] * (OWN_OBJECTIVE in self._changes)
        stages += [self._lose_least] * bool(self._original.lost.terms)
        with self._engine.solving(self._original.horizon, "at most"):
            for stage in (*stages, self._cost_least):
                is_finished = stage()
                if not (is_finished and self.best):
                    break
            if self.best and OWN_OBJECTIVE not in self._changes:
                self._engine.note_bound(self._lost_bound, self._lower_bound)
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
        lost = self._original.lost
        found = self._minimise(lost)
        self._lost_bound = found.bound
        lost.keep_at_most(self._model, found.value or 0)
        return self._keep(found)

    def _cost_least(self) -> bool:
        length = WeightedSum(((1, self._original.length),))
        found = self._minimise(self._original.cost.then(length))
        self._lower_bound = Fraction(found.bound // (length.largest + 1), self._original.scale)
        return self._keep(found)

    def _minimise(self, objective: WeightedSum) -> Minimum[Solution[PlanT]]:
        self._model.clear_objective()  # type: ignore[no-untyped-call]
        if self.best:
            self._model.clear_hints()  # type: ignore[no-untyped-call]
            hint, values = self._model.proto.solution_hint, list(self.best.solver.response_proto.solution)
            hint.vars.extend(range(len(values)))
            hint.values.extend(values)
        return self._engine.minimise(self._model, objective, self._read, self._original.tuning)

    def _read(self, solver: CpSolver) -> Solution[PlanT]:
        return Solution(self._original.read(solver), solver)

    def _keep(self, found: Minimum[Solution[PlanT]]) -> bool:
        """Every solution meets what the stages before it settled, so the usual score ranks them."""
        known = filter(None, (found.solution, self.best))
        self.best = min(known, key=lambda solution: self._original.score(solution.plan), default=None)
        return found.finished

    def _claim(self, is_finished: bool) -> Claim[PlanT]:
        horizon, is_constrained = self._original.horizon, ADDED_CONSTRAINTS in self._changes
        claim: Claim[PlanT] = Claim(
            Outcome.UNKNOWN, model_size=self._engine.largest_model, changes=self._changes
        )
        if self.best:
            plan = self.best.plan
            claim = replace(claim, outcome=Outcome.FEASIBLE, plan=plan, score=self._original.score(plan))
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
