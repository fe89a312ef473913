"""A bound on the distress where one truck fetches everybody, whose cost does not grow with the turns.

Distress is the sum over legs of the leg's time times the weight still to be fetched. A *walk* may fetch a
group again, though not straight after the next, so long as the weights add up to everybody's. With any price
on each group, no plan costs less than the prices plus the least that a walk costs less what it earns.
"""

from collections.abc import Iterator

import numpy as np

from ....adapters.kernel import Ints
from ....core.budget import Budget
from .reach import Reach

_MOST_STEPS = 4_000_000  # weight x groups x groups; beyond it the weights are rounded down
_PARTS = 1024  # of a turn, in which prices are whole
_NO_WALK = 1 << 60
_ROUNDS, _STEP_KEPT, _DIRECTION_KEPT = 300, 0.985, 0.7


def rising_bounds(reach: Reach, known: int, budget: Budget) -> Iterator[int]:
    """On the plans that fetch all who can be saved. Some such plan has the `known` distress."""
    groups = np.array(list(reach.first_pickup))
    weights = np.take(reach.weights, groups)
    unit = max(int(np.gcd.reduce(weights)), -(-int(weights.sum()) * len(groups) ** 2 // _MOST_STEPS))
    groups, weights = groups[weights >= unit], weights[weights >= unit] // unit  # to skip one delays nobody
    if len(groups) < 2:
        return
    firsts = np.array([reach.first_pickup[group] for group in groups.tolist()]) * _PARTS
    drives = reach.legs.shortest[np.ix_(groups, groups)].clip(max=reach.last_turn).astype(np.int64) * _PARTS
    prices, direction, goal = np.zeros(len(groups)), np.zeros(len(groups)), known * _PARTS / unit
    if int(max(drives.max(), firsts.max())) * int(weights.sum()) ** 2 + goal * weights.sum() > _NO_WALK / 4:
        return
    for done in range(_ROUNDS):
        budget.check()
        whole = prices.clip(-goal, goal).astype(np.int64)
        cost, walk = _cheapest_walk(firsts, drives, weights, whole)
        bound = cost + int(whole.sum())
        yield -(-bound * unit // _PARTS)
        missed = 1 - np.bincount(walk, minlength=len(groups))
        if not missed.any():
            return
        direction = _DIRECTION_KEPT * direction + missed
        prices += _STEP_KEPT**done * (goal - bound) / max(float(direction @ direction), 1) * direction


def _cheapest_walk(firsts: Ints, drives: Ints, weights: Ints, prices: Ints) -> tuple[int, list[int]]:
    """By the weight from a group on, it keeps the two cheapest walks that go on to different groups."""
    total, groups = int(weights.sum()), np.arange(len(weights))
    costs = np.full((total + 1, len(groups), 2), _NO_WALK)
    nexts = np.full((total + 1, len(groups), 2), -1)
    for level in range(1, total + 1):
        behind = (level - weights).clip(min=0)
        onward = np.where(nexts[behind, :, 0] == groups[:, None], costs[behind, :, 1], costs[behind, :, 0])
        onward += drives * behind[:, None] - prices[:, None]
        for rank in range(2):
            onward[groups, nexts[level, :, 0] if rank else groups] = 2 * _NO_WALK
            nexts[level, :, rank] = chosen = onward.argmin(axis=1)
            costs[level, :, rank] = onward[groups, chosen].clip(max=_NO_WALK)
        ends = weights == level
        costs[level, ends, 0], nexts[level, ends, 0] = -prices[ends], -1
    starts = costs[total, :, 0] + firsts * total
    level, before, group, walk = total, -2, int(starts.argmin()), list[int]()
    while group >= 0:
        walk.append(group)
        following = nexts.item(level, group, int(nexts[level, group, 0] == before))
        level, before, group = level - weights.item(group), group, following
    return int(starts.min()), walk
