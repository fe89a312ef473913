"""Before every method the roads are measured. After it, a run that has no plan gets a greedy one."""

from collections.abc import Callable
from dataclasses import replace

from ....adapters.cores import usable_cores
from ....core.budget import Budget, OutOfBudgetError
from ....core.claims import Claim, Options, Outcome
from ....domains.evacuation.task import EvacuationTask, Tours
from .hurried import hurried_claim

Solve = Callable[[EvacuationTask, Options, Budget], Claim[Tours]]

_LAST_MOMENT = 0.75  # seconds past the time limit, of the three that a command may take
_SHARE_FOR_GREED = 0.8  # of the time left, as the referee will drive the same roads


def once_measured(solve: Solve) -> Solve:
    def run(task: EvacuationTask, options: Options, budget: Budget) -> Claim[Tours]:
        try:
            task.legs(budget, options.cores or usable_cores())
        except OutOfBudgetError as stop:
            claim: Claim[Tours] = Claim(Outcome.UNKNOWN, reason=str(stop))
        else:
            claim = solve(task, options, budget)
        if claim.outcome is not Outcome.UNKNOWN or options.has_successor or budget.is_interrupted:
            return claim
        clock = budget.share(max(_SHARE_FOR_GREED * budget.remaining, _LAST_MOMENT))
        if (greedy := hurried_claim(task, options.horizon, clock)) is None:
            return claim
        return replace(
            claim,
            outcome=Outcome.FEASIBLE,
            plan=greedy.plan,
            score=greedy.score,
            lost_bound=max(claim.lost_bound, greedy.lost_bound),
            # The method's own bound on the cost may hold only for plans that lose less.
            lower_bound=greedy.lower_bound
            if task.may_leave_behind
            else claim.lower_bound or greedy.lower_bound,
            reason=f"{claim.reason}; the plan is a greedy one",
        )

    return run
