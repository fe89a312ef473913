"""Branch-and-price for evacuation: ng-routes over (group, turn, load), and annealed tours."""

import numpy as np

from ....core.budget import Budget, OutOfBudgetError
from ....core.claims import Claim, Options, Outcome
from ....domains.evacuation.task import FAR, EvacuationTask, Legs, Tours, Vehicle
from ....domains.pickups import CostCurve, Person
from ..proof import without_steps
from ..search import BranchAndPrice
from .problem import Evacuation

_WORTH_DIVING = 200  # trucks x groups; below it the tree is small enough to find its own plans


def solve(task: EvacuationTask, options: Options, budget: Budget) -> Claim[Tours]:
    try:
        problem = Evacuation(task, options, budget)
        if problem.least_length([]) > (FAR - 1 if options.horizon is None else options.horizon):
            proof = "A truck cannot reach a shelter, even with nobody to fetch."
            return Claim(
                Outcome.INFEASIBLE, nodes=0, columns=0, proof=proof, certificate=without_steps(options)
            )
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, nodes=0, columns=0, reason=str(stop))
    dives = len(task.trucks) * len(task.people) >= _WORTH_DIVING
    return BranchAndPrice[Tours](problem, options, budget).run(dives=dives)


def warm_up() -> None:
    """Run every kernel: a truck at a shelter has time for only one of two groups."""
    legs = Legs(np.zeros((3, 1), np.int32), np.ones((1, 3), np.int32), 4)
    task = EvacuationTask(
        people=tuple(
            Person(place=p, weight=1, last_turn=1, cost=CostCurve((1,), (1,), (1,))) for p in (0, 1)
        ),
        sizes=(1, 1),
        shelters=range(2, 3),
        trucks=(Vehicle(start=2, seats=1),),
        may_leave_behind=True,
        legs=lambda _: legs,
    )
    solve(task, Options(), Budget())
