"""Fills the cache of the staged method's kernels."""

import numpy as np

from ....core.budget import Budget
from ....core.claims import Options
from ....domains.pickups import NEVER, CostCurve, Person
from ....domains.rescue.task import RescueTask
from .staged import solve


def warm_up() -> None:
    """Run every kernel: one truck on a ring, with two people."""
    cost = CostCurve((1,), (0,), (1,))
    task = RescueTask(
        successors=np.array([[1, 2], [0, 2], [0, 1]], np.int32),
        exits=np.array([True, False, False]),
        closes=np.full(3, NEVER),
        starts=(0,),
        people=tuple(Person(place=place, weight=1, last_turn=NEVER, cost=cost) for place in (1, 2)),
        scale=1,
        may_leave_behind=False,
        may_follow=True,
    )
    solve(task, Options(), Budget())
