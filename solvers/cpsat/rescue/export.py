"""The whole problem as one time-expanded model, for people who run CP-SAT themselves."""

from fractions import Fraction

from ortools.sat.python.cp_model import CpModel

from ....core.budget import Budget
from ....domains.rescue.compiler import CompiledRescue
from ....domains.rescue.rules import MOVES
from ....domains.rescue.task import RescueTask
from ....models.rescue.traffic import Names
from .distances import DistanceTable
from .time_expanded import TimeExpandedModel, require_room_for_traffic

_LETTERS = {step: letter for letter, step in MOVES.items()}


def plain_model(compiled: CompiledRescue, horizon: int | None) -> CpModel:
    """Every plan within `horizon`, minimising lost, distress and then length. Raises TooLargeError.

    The model's name gives its objective, and says so if the weights had to be rounded to fit.
    """
    if horizon is None:
        raise ValueError("a cell-by-turn model needs a horizon")
    task, budget = compiled.task, Budget()
    table = DistanceTable(task, horizon, budget)
    require_room_for_traffic(table, horizon)
    whole = TimeExpandedModel(table, horizon, budget)
    whole.add_traffic(_cell_names(compiled)).the_first_visit_is_the_pickup()

    model, rest = whole.cp_model, whole.pickups.cost.then(whole.length.objective)
    objective = whole.pickups.lost.then(rest)
    offset = _offset(task)
    model.minimize(objective.rounded() + ((horizon + 1) * offset >> objective.excess_bits))
    distress = f"(distress + {Fraction(offset, task.scale)})" if offset else "distress"
    lost = f"{rest.largest + 1} * lost + " if task.may_leave_behind else ""
    model.name = f"rescue: minimise {lost}{(horizon + 1) * task.scale} * {distress} + length"
    if objective.excess_bits:
        model.name += f", inexactly: each weight is divided by 2^{objective.excess_bits} and rounded down"
    return model


def _offset(task: RescueTask) -> int:
    """Where it can, the objective is the sum of rate x pickup turn, which users' scripts take apart."""
    if task.may_leave_behind or not task.is_linear:
        return 0
    return sum(person.cost.slopes[0] - person.cost(1) for person in task.people)


def _cell_names(compiled: CompiledRescue) -> Names:
    def place(number: int) -> str:
        return "r{}_c{}".format(*compiled.cell(number))

    def move(origin: int, end: int) -> str:
        (row, column), (end_row, end_column) = compiled.cell(origin), compiled.cell(end)
        return f"{place(origin)}_{_LETTERS[end_row - row, end_column - column]}"

    return Names(place, move)
