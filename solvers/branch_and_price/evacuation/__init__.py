"""Branch-and-price for evacuation: ng-routes over (group, turn, load), and annealed tours."""

from ....core.budget import Budget, OutOfBudgetError
from ....core.claims import Claim, Options, Outcome
from ....domains.evacuation.task import FAR, EvacuationTask, Tours
from ..search import BranchAndPrice
from .problem import Evacuation
from .travel import Travel

_WORTH_DIVING = 200  # trucks x groups; below it the tree is small enough to find its own plans


def solve(task: EvacuationTask, options: Options, budget: Budget) -> Claim[Tours]:
    try:
        travel = Travel(task, budget)
        if travel.least_length([]) > (FAR - 1 if options.horizon is None else options.horizon):
            proof = "A truck cannot reach a shelter, even with nobody to fetch."
            return Claim(Outcome.INFEASIBLE, nodes=0, columns=0, proof=proof)
        problem = Evacuation(travel, options, budget)
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, nodes=0, columns=0, reason=str(stop))
    dives = len(task.trucks) * len(task.people) >= _WORTH_DIVING
    return BranchAndPrice[Tours](problem, options.horizon, budget).run(dives=dives)
