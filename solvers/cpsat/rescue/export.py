"""The whole problem as one time-expanded model, for people who run CP-SAT themselves."""

from fractions import Fraction

from ortools.sat.python.cp_model import CpModel

from ....domains.rescue.compiler import CompiledRescue
from ....domains.rescue.rules import MOVES
from ....domains.rescue.task import RescueTask
from ....models.rescue.names import Names
from .every_plan import EveryPlan

_LETTERS = {step: letter for letter, step in MOVES.items()}


def plain_model(compiled: CompiledRescue, horizon: int | None) -> CpModel:
    """Every plan within `horizon`, minimising lost, distress and then length. Raises TooLargeError."""
    if horizon is None:
        raise ValueError("a cell-by-turn model needs a horizon")
    whole = EveryPlan(compiled.task, horizon, cell_names(compiled))
    set_objective(whole)
    # Users' scripts rely on the names that count people from 0, so the output's numbers stand beside them.
    for person, turn in enumerate(whole.pickups.turn):
        twin = whole.cp_model.new_int_var_from_domain(turn.domain, as_in_the_output("pickup_turn", person))
        whole.cp_model.add(twin == turn)
    return whole.cp_model


def as_in_the_output(what: str, person: int) -> str:
    return f"person{person + 1}_{what}"


def set_objective(whole: EveryPlan) -> None:
    """The model's name gives its objective, and says so if the weights had to be rounded to fit."""
    task, horizon = whole.task, whole.horizon
    model, rest = whole.cp_model, whole.pickups.cost.then(whole.length.objective)
    objective = whole.pickups.lost.then(rest)
    offset = _offset(task)
    model.minimize(objective.rounded() + ((horizon + 1) * offset >> objective.excess_bits))
    distress = f"(distress + {Fraction(offset, task.scale)})" if offset else "distress"
    lost = f"{rest.largest + 1} * lost + " if task.may_leave_behind else ""
    model.name = f"rescue: minimise {lost}{(horizon + 1) * task.scale} * {distress} + length"
    if objective.excess_bits:
        model.name += f", inexactly: each weight is divided by 2^{objective.excess_bits} and rounded down"


def _offset(task: RescueTask) -> int:
    """Where it can, the objective is the sum of rate x pickup turn, which users' scripts take apart."""
    if task.may_leave_behind or not task.is_linear:
        return 0
    return sum(person.cost.slopes[0] - person.cost(1) for person in task.people)


def cell_names(compiled: CompiledRescue) -> Names:
    def place(number: int) -> str:
        return "r{}_c{}".format(*compiled.cell(number))

    def move(origin: int, end: int) -> str:
        (row, column), (end_row, end_column) = compiled.cell(origin), compiled.cell(end)
        return f"{place(origin)}_{_LETTERS[end_row - row, end_column - column]}"

    return Names(place, move)
