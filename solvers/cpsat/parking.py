"""Parking by CP-SAT, which can also prove that there is no plan."""

from fractions import Fraction

from ortools.sat.python.cp_model import CpModel

from ...core.budget import Budget, OutOfBudgetError, Progress
from ...core.claims import Claim, Options, Outcome, Score
from ...domains.parking.rules import ParkingProblem, Plan
from ...models.parking import Cells
from .engine import Engine, require_room

# Presolve, probing and the relaxation find nothing here, and took most of the time.
_TUNING = "cp_model_presolve:false cp_model_probing_level:0 symmetry_level:0 linearization_level:0"


def solve(problem: ParkingProblem, options: Options, budget: Budget) -> Claim[Plan]:
    budget.report(Progress("building the model"))
    try:
        model, cells = _build(problem, budget)
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, reason=str(stop))
    budget.report(Progress("searching"))
    engine = Engine(options, budget)
    found = engine.satisfy(model, cells.plan, _TUNING)
    size = engine.largest_model
    if found.solution is not None:
        proof = "the model allows no conflict, and no plan can have fewer"
        return Claim(Outcome.OPTIMAL, found.solution, Score(Fraction(0), 0), proof=proof, model_size=size)
    if found.finished:
        return Claim(Outcome.INFEASIBLE, proof="the model of all plans has no solution", model_size=size)
    return Claim(Outcome.UNKNOWN, reason=budget.stop_reason, model_size=size)


def plain_model(problem: ParkingProblem, horizon: int | None) -> CpModel:
    """The model that `solve` uses. Raises TooLargeError."""
    return _build(problem, Budget())[0]


def _build(problem: ParkingProblem, budget: Budget) -> tuple[CpModel, Cells]:
    require_room("a Boolean for each cell", problem.size**2)
    model = CpModel()
    model.name = "parking: none, as every solution is free of conflict"
    return model, Cells(model, problem.size, budget.check)
