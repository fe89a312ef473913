"""Branch-and-price for rescue: ng-routes, annealed tours, and collisions settled by matching."""

import numpy as np

from ....core.budget import Budget, OutOfBudgetError
from ....core.claims import Claim, Options, Outcome
from ....domains.pickups import NEVER
from ....domains.rescue.distance_table import DistanceTable
from ....domains.rescue.task import Paths, RescueTask
from ..proof import without_steps
from ..search import BranchAndPrice
from .problem import Rescue


def solve(task: RescueTask, options: Options, budget: Budget) -> Claim[Paths]:
    try:
        distances = DistanceTable(task, budget)
        by_turn = NEVER if options.horizon is None else options.horizon - 1
        if (distances.last_turns_towards(np.flatnonzero(task.exits), by_turn)[list(task.starts)] < 0).any():
            proof = "A truck cannot get out, even with the roads to itself."
            return Claim(
                Outcome.INFEASIBLE, nodes=0, columns=0, proof=proof, certificate=without_steps(options)
            )
        problem = Rescue(distances, options, budget)
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, nodes=0, columns=0, reason=str(stop))
    return BranchAndPrice[Paths](problem, options, budget).run()
