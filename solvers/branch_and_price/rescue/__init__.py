"""Branch-and-price for rescue: ng-routes, annealed tours, and collisions settled by matching."""

from dataclasses import replace

import numpy as np

from ....core.budget import Budget, OutOfBudgetError
from ....core.claims import Claim, Options, Outcome
from ....domains.pickups import NEVER, CostCurve, Person
from ....domains.rescue.distance_table import DistanceTable
from ....domains.rescue.task import NO_PLACE, Paths, RescueTask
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


def warm_up() -> None:
    """Run every kernel: two trucks queue for one junction, beyond which two people wait."""
    moves = [[2], [2], [0, 1, 3, 4], [2], [2]]
    cost = CostCurve((1,), (0,), (1,))
    task = RescueTask(
        successors=np.array([ends + [NO_PLACE] * (4 - len(ends)) for ends in moves], np.int32),
        exits=np.array([False, False, False, True, True]),
        closes=np.full(len(moves), NEVER),
        starts=(0, 1),
        people=tuple(Person(place=place, weight=1, last_turn=NEVER, cost=cost) for place in (3, 4)),
        scale=1,
        may_leave_behind=False,
        may_follow=True,
    )
    for closes in (task.closes, np.array([9, NEVER, NEVER, NEVER, NEVER])):
        solve(replace(task, closes=closes), Options(), Budget())
