"""What both methods claim without a model."""

from collections.abc import Callable

from ....core.budget import Budget, OutOfBudgetError
from ....core.claims import Claim, Options, Outcome
from ....domains.evacuation.task import EvacuationTask, Tours
from .reach import Reach


def claim_of(
    prove: Callable[[Reach, Options, Budget], Claim[Tours]],
    task: EvacuationTask,
    options: Options,
    budget: Budget,
) -> Claim[Tours]:
    """Run a method, unless reachability already settles the matter."""
    try:
        reach = Reach(task, options.horizon, budget)
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, reason=str(stop))
    if reach.rules_out_every_plan:
        proof = "A truck, or a group that must be saved, cannot reach a shelter in time."
        return Claim(Outcome.INFEASIBLE, proof=proof, proof_horizon=reach.last_turn)
    return prove(reach, options, budget)
