"""The method `whole-model`: CP-SAT on the model of every plan.

From outside the model it takes what a lone truck can reach. That leaves out the legs that no plan can drive,
settles that there is no plan if a truck or a group that must be saved cannot get to a shelter, and is the
bound until the model gives a better one. A stopped run may return a greedy plan. It uses no prices.
"""

import math

from ....core.budget import Budget, OutOfBudgetError
from ....core.claims import Claim, Options
from ....domains.evacuation.task import EvacuationTask, Tours
from ....models.evacuation.flow import Flow
from ..bounds import Bounds
from ..engine import MAX_VARIABLES, Engine
from ..growth import next_horizon
from ..tuning import LINEAR_TUNING
from .claims import claim_of
from .greedy import greedy_tours
from .network import network_until
from .reach import Reach

_MAX_GROUPS = 10
_MAX_QUICK_ARCS = 12_000  # past this, or the effort, the next method is the better hope
_EFFORT = 3.0  # CP-SAT's deterministic seconds


def fits(task: EvacuationTask, horizon: int | None) -> bool:
    """Whether the proof is worth trying. The arcs are counted later, on the run's clock."""
    return len(task.people) <= _MAX_GROUPS


def solve(task: EvacuationTask, options: Options, budget: Budget) -> Claim[Tours]:
    """Minimise lost, distress and then length, among the plans within `options.horizon`."""
    return claim_of(_prove, task, options, budget)


def _prove(reach: Reach, options: Options, budget: Budget) -> Claim[Tours]:
    bounds = Bounds(reach, budget)
    engine = Engine(options, budget, bounds.report, _EFFORT if options.has_successor else math.inf)
    most_arcs = _MAX_QUICK_ARCS if options.has_successor else MAX_VARIABLES
    last = max(reach.last_pickup, default=0)  # nobody can be late for a model of so many turns
    horizon = min(_first_horizon(reach) if options.first_horizon is None else options.first_horizon, last)
    try:
        while not _is_settled_by(horizon, reach, bounds, engine, most_arcs, budget):
            horizon = min(next_horizon(horizon, options, horizon + horizon // 2 + 1), last)
    except OutOfBudgetError as stop:
        bounds.offer(greedy_tours(reach))
        return bounds.unproved_claim(str(stop), engine.largest_model)
    proof = (
        f"The time-expanded model of the pickups up to turn {horizon}, which also holds the start of every "
        f"longer plan, has no {'better ' if bounds.upper else ''}solution."
    )
    return bounds.proved_claim(proof, horizon, engine.largest_model)


def _first_horizon(reach: Reach) -> int:
    """A guess, which cannot change the answer."""
    firsts, trucks = reach.first_pickup.values(), reach.task.trucks
    begin = min(truck.ready for truck in trucks)
    return max(firsts, default=0) + 3 * sum(first - begin for first in firsts) // (2 * len(trucks))


def _is_settled_by(
    horizon: int, reach: Reach, bounds: Bounds[Tours], engine: Engine, most_arcs: int, budget: Budget
) -> bool:
    """The model relaxes every plan, so its optimum is the answer unless somebody in it is late."""
    bounds.enter(f"solving the model of {horizon} turns")
    flow = Flow(reach.task, network_until(reach, horizon, budget, most_arcs), budget)
    with engine.solving(horizon):
        least = engine.minimise(flow.model, flow.objective, flow.read, LINEAR_TUNING)
        bound = flow.score_at(least.bound)
        if least.solution:
            engine.note_bound(bound.lost, bound.cost)
    is_anybody_late = False
    if least.solution:
        tours, is_anybody_late = least.solution
        bounds.offer(tours)
        bounds.raise_to(bound.lost, int(bound.cost), bound.length)
    if not least.finished:
        raise OutOfBudgetError(budget.stop_reason or "the whole model was not solved quickly")
    return not is_anybody_late
