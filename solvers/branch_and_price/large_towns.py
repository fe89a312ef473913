"""Bounds for a town whose tables are so large that a tree would give one late, or never."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache

from ...core.budget import Budget
from ..routing.coarse.ascent import ascend
from ..routing.coarse.bound import CoarseBound, Priced
from .incumbent import Incumbent
from .problem import Plan, Problem


def bound_cost(
    problem: Problem[Plan],
    best: Incumbent[Plan],
    until: int,
    on_bound: Callable[[Callable[[int], int]], None],
    budget: Budget,
) -> None:
    """`on_bound` hears each better bound: grains, by the most that a plan loses."""
    bound, lost = (
        CoarseBound(problem, best.horizon, until, budget, counts_loss=False),
        problem.surely_lost(best.horizon),
    )
    if not (bound.losses and (score := best.score)):
        return
    highest = Fraction()

    def by_lost(priced: Priced) -> Callable[[int], int]:
        return cache(lambda most: math.ceil(priced.value(most - lost)))

    for priced in ascend(bound, float(score.cost * problem.scale), score.lost - lost, budget):
        if (value := priced.value(score.lost - lost)) > highest:
            highest = value
            on_bound(by_lost(priced))


def bound_lost(problem: Problem[Plan], best: Incumbent[Plan], until: int, budget: Budget) -> None:
    bound, lost = (
        CoarseBound(problem, best.horizon, until, budget, counts_loss=True),
        problem.surely_lost(best.horizon),
    )
    for priced in ascend(bound, sum(bound.losses) / 4, 0, budget) if bound.losses else ():
        best.lost_bound = max(best.lost_bound, lost + math.ceil(priced.value(0)))
        best.stop_if_enough()
