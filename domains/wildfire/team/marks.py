"""How the ground and the fire look at a minute."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....adapters.kernel import Flags, Floats, Kernel
from ....core.budget import Budget
from ..fire.spread import Fire
from ..rules import HAND_CREW_FLAME_LIMIT
from .knowledge import BLACK, BLAZING, BURNING, CLEAR, LINE
from .windows import Window


class _Burning(NamedTuple):
    arrival: Floats
    holds: Flags
    line_built: Floats
    head_rate: Floats
    flames: Floats


def update_marks(
    marks: NDArray[np.int8], window: Window, fire: Fire, cell_width: float, minute: float, budget: Budget
) -> None:
    """Brings a window of the map's marks up to a minute. LINE and BLACK are for good."""
    (top, left), (bottom, right) = window.first, window.last
    burning = _Burning(fire.arrival, fire.holds, fire.line_built, fire.head_rate, fire.flame)
    _update.sized(5 * (bottom - top + 1) * (right - left + 1), budget)(
        marks, (int(top), int(left), int(bottom), int(right)), burning, cell_width, float(minute)
    )


@Kernel
def _update(
    marks: NDArray[np.int8],
    edges: tuple[int, int, int, int],
    burning: _Burning,
    cell_width: float,
    minute: float,
) -> None:
    """A cell burns out by the rule of `Fire.burned_out`, which is too slow for every tick."""
    arrival, holds, line_built, head_rate, flames = burning
    (rows, columns), (top, left, bottom, right) = marks.shape, edges
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            if marks[row, column] == BLACK or marks[row, column] == LINE:
                continue
            if arrival[row, column] > minute:
                marks[row, column] = LINE if holds[row, column] else CLEAR
                continue
            end = arrival[row, column] + cell_width / 2 / head_rate[row, column]
            for r, c in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
                if 0 <= r < rows and 0 <= c < columns and head_rate[r, c] > 0:
                    end = max(end, line_built[r, c] if holds[r, c] else arrival[r, c])
            alight = BLAZING if flames[row, column] > HAND_CREW_FLAME_LIMIT else BURNING
            marks[row, column] = alight if minute < end else BLACK
