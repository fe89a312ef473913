"""Fills the cache of the staged method's kernels."""

import numpy as np

from ....core.budget import Budget
from ....domains.evacuation.task import EvacuationTask, Legs, Vehicle
from ....domains.pickups import CostCurve, Person
from .annealing import annealed
from .completion import Completion, nearest_groups
from .greedy import greedy_tours
from .prices import Goal
from .reach import Reach


def warm_up() -> None:
    """Run every kernel: one truck at a shelter, a turn away from one group."""
    legs, budget = Legs(np.zeros((2, 1), np.int32), np.ones((1, 2), np.int32), 2), Budget()
    task = EvacuationTask(
        people=(Person(place=0, weight=1, last_turn=1, cost=CostCurve((1,), (1,), (1,))),),
        sizes=(1,),
        shelters=range(1, 2),
        trucks=(Vehicle(start=1, seats=1),),
        may_leave_behind=True,
        legs=lambda _: legs,
    )
    reach = Reach(task, None, budget)
    next(annealed(reach, greedy_tours(reach), 1, 0, budget))
    Completion(Goal(reach), Goal(reach).sound_prices(np.ones(1), 0), 0, nearest_groups(reach), budget)
