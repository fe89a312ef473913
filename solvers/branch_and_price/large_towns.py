"""Bounds for a town whose tables are so large that a tree would give one late, or never."""

import math
from collections.abc import Callable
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
    kept: dict[int, Priced] = {}

    def by_lost(*found: Priced) -> Callable[[int], int]:
        return cache(lambda most: math.ceil(max(priced.value(most - lost) for priced in found)))

    # A later plan may lose less than this one, and then needs prices that were found with that in mind.
    for spare in dict.fromkeys((0, score.lost - lost)):
        highest = -math.inf
        for priced in ascend(bound, float(score.cost * problem.scale), spare, budget):
            if (value := float(priced.value(spare))) > highest:
                highest, kept[spare] = value, priced
                on_bound(by_lost(*kept.values()))


def bound_lost(problem: Problem[Plan], best: Incumbent[Plan], until: int, budget: Budget) -> None:
    bound, lost = (
        CoarseBound(problem, best.horizon, until, budget, counts_loss=True),
        problem.surely_lost(best.horizon),
    )
    for priced in ascend(bound, sum(bound.losses) / 4, 0, budget) if bound.losses else ():
        best.lost_bound = max(best.lost_bound, lost + math.ceil(priced.value(0)))
        best.stop_if_enough()
