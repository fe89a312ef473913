"""The model of every plan as MPS or LP."""

from contextlib import suppress
from typing import Any

from ....adapters.outputs.linear_files import lp_lines, mps_lines
from ....core.budget import Budget
from ....core.constraints import in_words
from ....core.errors import ScenarioError
from ....core.model_files import ModelText, Subject
from ..linear import Spelling, linear_text, refusals_reworded
from .distances import DistanceTable
from .every_plan import EveryPlan
from .export import as_in_the_output, cell_names, set_objective
from .time_expanded import require_room_for_traffic

_LEGEND = (
    "truck_r2_c3_t5 says that a truck ends turn 5 on row 2, column 3, both counted from 0. "
    "move_r2_c3_L_t6 says that it goes left on turn 6; W waits. A truck with no move exits. "
    "person1_pickup_turn is the horizon + 1 for somebody left behind. "
    "The leg and wait variables only tighten the linear relaxation."
)


def mps(subject: Subject) -> ModelText:
    return _written(subject, mps_lines)


def lp(subject: Subject) -> ModelText:
    return _written(subject, lp_lines)


def require_room_at_any_horizon(compiled: Any) -> None:
    """Raises TooLargeError if even the least horizon that could hold a plan is too much."""
    task, budget = compiled.task, Budget()
    table = DistanceTable(task, None, budget)
    if not table.rules_out_every_plan:
        least = table.least_length(() if task.may_leave_behind else table.people)
        with refusals_reworded():
            require_room_for_traffic(DistanceTable(task, least, budget), least)


def _written(subject: Subject, spell: Spelling) -> ModelText:
    assert subject.horizon is not None
    names = cell_names(subject.compiled)._replace(of_person=as_in_the_output)
    with refusals_reworded():
        whole = EveryPlan(subject.compiled.task, subject.horizon, names)
        whole.add_routes(may_wait=True)  # without them a fraction of a truck fetches everybody early
    set_objective(whole)
    if (constraints := whole.task.constraints) is None:
        return linear_text(whole.cp_model, subject, _LEGEND, spell)
    # A turn that stands for "never" would need a factor so large that a solver's tolerances undo the row.
    if all(max(variable.domain) <= subject.horizon + 1 for variable in whole.cp_model.proto.variables):
        with suppress(NotImplementedError):
            return linear_text(whole.cp_model, subject, _LEGEND, spell)
    raise ScenarioError(
        f"a linear model of this map cannot honour {in_words(constraints.each)}; .pb, .pbtxt and .txt can"
    )
