"""A run's best plan and its bounds, and the claim that they support."""

from collections.abc import Callable
from fractions import Fraction

from ....core.budget import Budget, OutOfBudgetError, Progress
from ....core.claims import Claim, ModelSize, Options, Outcome, Score
from ....domains.evacuation.task import EvacuationTask, Tours
from .reach import Reach


class Standing:
    def __init__(self, reach: Reach, budget: Budget) -> None:
        self.reach, self._budget = reach, budget
        self.plan: Tours | None = None
        self.score: Score | None = None
        self.lost_bound = reach.out_of_reach
        self._distress_bounds: dict[int, int] = {}  # each for the plans that lose no more than its key
        self._stage = ""

    def offer(self, plan: Tours) -> None:
        """Keep it if it is the best so far, and leaves nobody behind where that is forbidden."""
        task = self.reach.task
        score = task.score(plan)
        if (task.may_leave_behind or not score.lost) and (self.score is None or score < self.score):
            self.plan, self.score = plan, score

    def bound_distress(self, most_lost: int, distress: int) -> None:
        self._distress_bounds[most_lost] = max(distress, self._distress_bounds.get(most_lost, 0))

    def distress_bound(self, most_lost: int) -> int:
        """At worst: everybody is fetched as soon as can be, and the weight lost is that of the furthest."""
        reach, soonest = self.reach, 0
        saved = sum(reach.weights) - most_lost
        for group in sorted(reach.first_pickup, key=reach.first_pickup.__getitem__):
            weight = min(saved, reach.weights[group])
            soonest, saved = soonest + weight * reach.first_pickup[group], saved - weight
        return max([soonest, *(bound for lost, bound in self._distress_bounds.items() if lost >= most_lost)])

    @property
    def _lower_bound(self) -> Fraction:
        everybody = sum(self.reach.weights) if self.reach.task.may_leave_behind else 0
        return Fraction(self.distress_bound(self.score.lost if self.score else everybody))

    def enter(self, stage: str) -> None:
        self._stage = stage
        self.report()

    def report(self) -> None:
        self._budget.report(Progress(self._stage, self.score.cost if self.score else None, self._lower_bound))

    def proved(self, proof: str, horizon: int, size: ModelSize | None) -> Claim[Tours]:
        """The best plan is optimal, or else there is none."""
        if self.score is None:
            return Claim(Outcome.INFEASIBLE, proof=proof, proof_horizon=horizon, model_size=size)
        return Claim(
            Outcome.OPTIMAL,
            self.plan,
            self.score,
            self.score.cost,
            lost_bound=self.score.lost,
            proof=proof,
            proof_horizon=max(horizon, self.score.length),
            model_size=size,
        )

    def unproved(self, reason: str, size: ModelSize | None) -> Claim[Tours]:
        return Claim(
            Outcome.FEASIBLE if self.score else Outcome.UNKNOWN,
            self.plan,
            self.score,
            self._lower_bound,
            lost_bound=self.lost_bound,
            reason=reason,
            model_size=size,
        )


def claim_of(
    prove: Callable[[Standing, Options, Budget], Claim[Tours]],
    task: EvacuationTask,
    options: Options,
    budget: Budget,
) -> Claim[Tours]:
    """Run a method, unless reachability already settles the matter."""
    try:
        reach = Reach(task, options.horizon, budget)
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, reason=str(stop))
    standing = Standing(reach, budget)
    if reach.rules_out_every_plan:
        proof = "A truck, or a group that must be saved, cannot reach a shelter in time."
        return standing.proved(proof, reach.last_turn, None)
    return prove(standing, options, budget)
