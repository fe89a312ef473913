"""Looks for good prices in a coarse town. Whatever it finds, the bound is true."""

from collections.abc import Iterator

import numpy as np

from ....adapters.kernel import Floats
from ....core.budget import Budget
from .bound import CoarseBound, Priced

_ROUNDS = 80
_SHARE_OF_TIME = 0.3  # of what is left, at most
_FIRST_SOFTNESS, _LAST_SOFTNESS = 0.06, 0.004  # of the mean price
_PACE, _MOMENTUM, _FURTHEST = 0.25, 0.75, 2.0
_SMALLEST_RISE, _GREATEST_RISE = 0.002, 0.2
_VANISHED = 0.02  # of the first prices


def ascend(bound: CoarseBound, total: float, spare: int, budget: Budget) -> Iterator[Priced]:
    """From prices that add up to about `total`, while the trucks' choices grow ever sharper.

    Each price moves by how far its person is from being fetched as often as the others. All of them rise
    together if too few are fetched, by steps that shrink when they overshoot.
    """
    losses, share = np.array(bound.losses, np.float64), budget.share(_SHARE_OF_TIME * budget.remaining)
    prices = np.minimum(
        total / float(bound.unit) * (losses / losses.sum() + 1 / len(losses)) / 2, bound.dearest
    )
    heading, rise, vanished = np.zeros_like(prices), _GREATEST_RISE / 2, _VANISHED * prices.sum()
    for done in range(_ROUNDS):
        cooled = max(done / _ROUNDS, share.elapsed / (share.elapsed + share.remaining + 1e-9))
        if prices.sum() <= vanished or not share.remaining:
            return
        softness = prices.mean() * _FIRST_SOFTNESS * (_LAST_SOFTNESS / _FIRST_SOFTNESS) ** cooled
        priced, counts = bound.at(prices, softness)
        yield priced
        counts = counts + _left_behind(prices, losses, spare, softness) + 1e-9
        counts = np.where(prices < bound.dearest, counts, np.maximum(counts, 1))  # these need no truck
        usual = prices @ counts / prices.sum()
        wanting = np.log(usual / counts).clip(-_FURTHEST, _FURTHEST)
        heading = _MOMENTUM * heading + _PACE * softness * (wanting - wanting.mean())
        rise *= 1.2 if (rise > 0) == (usual < 1) else -0.6
        rise = np.sign(rise) * min(max(abs(rise), _SMALLEST_RISE), _GREATEST_RISE)
        prices = ((prices + heading) * np.exp(rise)).clip(0, bound.dearest)


def _left_behind(prices: Floats, losses: Floats, spare: int, softness: float) -> Floats:
    """How much of each, at the charge for a unit of weight that leaves `spare`."""
    left, low, high = np.zeros_like(prices), 0.0, 2 * float((prices / losses).max())
    for _ in range(30 if spare else 0):
        charge = (low + high) / 2
        left = (1 + np.tanh((prices - charge * losses) / (2 * softness))) / 2
        low, high = (charge, high) if left @ losses > spare else (low, charge)
    return left
