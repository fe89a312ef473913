"""What a change of wind does to the runs that are under way."""

import numpy as np

from ....adapters.kernel import Floats, Ints
from .behaviour import ECCENTRICITY, HEADING_DOWN, HEADING_RIGHT, RATE, SLOPE_DOWN, SLOPE_RIGHT
from .rays import rays


def minutes_left(
    left: Floats, targets: Ints, numbers: Ints, old: Floats, new: Floats, cell_size: tuple[float, float]
) -> Floats:
    """Each run keeps the ground that it has covered, and crosses the rest at the new rates.

    `left` is what each ray still needed under the old behaviour, and `targets` the row and column of its end.
    """
    table, left, needed = rays(), left.copy(), np.zeros_like(left)
    offsets, piece = table.offsets[numbers], table.firsts[numbers + 1] - 1
    runs = np.flatnonzero(left > 0)
    while len(runs):  # backwards from the end, a cell at a time
        cells = tuple((targets[runs] - offsets[runs] + table.pieces[piece[runs]]).T)
        before, after = (
            np.multiply(
                table.shares[piece[runs]], _minutes(ground[cells], np.multiply(offsets[runs], cell_size))
            )
            for ground in (old, new)
        )
        needed[runs] += after * np.minimum(1, left[runs] / before)
        left[runs] -= before
        piece[runs] -= 1
        runs = runs[(left[runs] > 0) & (piece[runs] >= table.firsts[numbers[runs]])]
    return needed


def _minutes(ground: Floats, metres: Floats) -> Floats:
    """For whole rays, as if each lay on one cell's ground."""
    length, eccentricity = np.hypot(*metres.T), ground[:, ECCENTRICITY]
    rise = (ground[:, [SLOPE_DOWN, SLOPE_RIGHT]] * metres).sum(axis=1)
    ahead = (ground[:, [HEADING_DOWN, HEADING_RIGHT]] * metres).sum(axis=1) / length
    rate = ground[:, RATE] * (1 - eccentricity) / (1 - eccentricity * ahead)
    minutes: Floats = np.hypot(length, rise) / rate
    return minutes
