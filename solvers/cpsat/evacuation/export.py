"""The whole problem as one time-expanded model, for people who run a solver themselves."""

from ortools.sat.python.cp_model import CpModel

from ....core.budget import Budget
from ....domains.evacuation.compiler import CompiledEvacuation
from ....domains.evacuation.task import EvacuationTask
from ....models.evacuation.flow import Flow
from .network import network_until
from .reach import Reach


def plain_model(compiled: CompiledEvacuation, horizon: int | None) -> CpModel:
    """Every plan within `horizon`, minimising lost, distress and then length. Raises TooLargeError.

    The model's name gives its objective, and says so if the weights had to be rounded to fit.
    """
    return flow_of_every_plan(compiled.task, horizon).model


def flow_of_every_plan(task: EvacuationTask, horizon: int | None) -> Flow:
    budget = Budget()
    reach = Reach(task, horizon, budget)
    flow = Flow(task, network_until(reach, max(reach.last_pickup, default=0), budget), budget)
    model, excess_bits = flow.model, flow.objective.excess_bits
    model.minimize(flow.objective.rounded())
    lost = f"{flow.lost_factor} * lost + " if task.may_leave_behind else ""
    model.name = f"evacuation: minimise {lost}{flow.distress_factor} * distress + length"
    if excess_bits:
        model.name += f", inexactly: each weight is divided by 2^{excess_bits} and rounded down"
    return flow
