"""What an agent knows: the pocket map that all carry, and its own chart of what has been seen."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ....adapters.kernel import Flags, Floats, Ints
from ....core.terrain import Cell, Terrain
from ..rules import WildfireProblem
from .windows import Window

# The marks on a chart. LINE is also ground that cannot burn. Fire has reached the last three,
# and BLAZING is past the hand-crew limit.
UNSEEN, CLEAR, LINE, BLACK, BURNING, BLAZING = range(6)
WARY_METRES = 30.0  # under `flanks`, all keep this far from a blaze, and at least one cell


@dataclass(frozen=True, eq=False)
class Sighting:
    """The cells in sight that are news to the one who looked."""

    cells: Ints  # numbered row by row
    marks: NDArray[np.int8]
    caught: Floats  # the minute, judged by how far the cell has burned
    flames: Floats


class PocketMap:
    """Square blocks, each with its mean height and its commonest fuel, spread out over the grid's cells."""

    def __init__(self, problem: WildfireProblem, size: int) -> None:
        self._terrain = terrain = problem.terrain
        self._side = math.ceil(max(terrain.rows, terrain.columns) / size)
        known = np.isfinite(terrain.heights)
        totals, counts = self._sums(np.where(known, terrain.heights, 0)), self._sums(known)
        means = np.where(counts > 0, totals / np.maximum(counts, 1), totals.sum() / counts.sum())
        fuels = np.unique(problem.fuel)
        commonest = fuels[np.argmax([self._sums(problem.fuel == fuel) for fuel in fuels], axis=0)]
        blocks = np.ix_(np.arange(terrain.rows) // self._side, np.arange(terrain.columns) // self._side)
        self.heights = self._blended(self._blended(means, terrain.rows).T, terrain.columns).T
        self.fuel: NDArray[np.int16] = commonest[blocks]
        self.impassable: Flags = (self._sums(~problem.impassable) == 0)[blocks]

    def block_of(self, cell: Cell) -> Window:
        top, left = (place - place % self._side for place in cell)
        block = Window.holding((top, left), (top + self._side - 1, left + self._side - 1))
        return block.widened(0, self._terrain)

    def blocks_of(self, cells: Ints) -> list[Window]:
        """Each block that holds any of these cells, once."""
        blocks = np.unique(cells // self._side @ (self._terrain.columns, 1)).tolist()
        places = (divmod(block, self._terrain.columns) for block in blocks)
        return [self.block_of((row * self._side, column * self._side)) for row, column in places]

    def _sums(self, values: NDArray[np.generic]) -> Floats:
        for axis in (0, 1):
            values = np.add.reduceat(values, np.arange(0, values.shape[axis], self._side), axis, np.float64)
        return values.astype(np.float64)

    def _blended(self, blocks: Floats, rows: int) -> Floats:
        """Heights slope from one block's middle to the next. Steps between blocks would read as cliffs."""
        places = ((np.arange(rows) + 0.5) / self._side - 0.5).clip(0, len(blocks) - 1)
        before, share = places.astype(int), (places % 1)[:, np.newaxis]
        blended: Floats = blocks[before] * (1 - share) + blocks[np.ceil(places).astype(int)] * share
        return blended


class Chart:
    """The ground as it is where it has been seen, and as the pocket map gives it elsewhere."""

    def __init__(self, problem: WildfireProblem, pocket: PocketMap) -> None:
        self._problem, self.pocket = problem, pocket
        self.marks = np.zeros(problem.fuel.shape, np.int8)
        self._is_wary = problem.team is not None and problem.team.tactic == "flanks"
        self._wary_cells = math.ceil(WARY_METRES / min(problem.terrain.cell_height, problem.cell_width))

    def learn(self, sighting: Sighting) -> None:
        self.marks.put(sighting.cells, sighting.marks)

    def terrain(self, window: Window) -> Terrain:
        true = self._problem.terrain
        heights = np.where(self.marks[window] == UNSEEN, self.pocket.heights[window], true.heights[window])
        return Terrain(
            heights=heights, cell_widths=true.cell_widths[window.rows], cell_height=true.cell_height
        )

    def fuel(self, window: Window) -> NDArray[np.int16]:
        return np.where(self.marks[window] == UNSEEN, self.pocket.fuel[window], self._problem.fuel[window])

    def closed(self, window: Window) -> Flags:
        marks = self.marks[window]
        unseen = marks == UNSEEN
        closed: Flags = unseen & self.pocket.impassable[window] | ~unseen & self._problem.impassable[window]
        closed |= marks >= BURNING
        if self._is_wary and (blazing := marks == BLAZING).any():
            closed |= _spread_down(_spread_down(blazing.T, self._wary_cells).T, self._wary_cells)
        return closed

    def blazes_within(self, cells: int, cell: Cell) -> list[Cell]:
        # This is asked at every step, and mostly there are none. Searching bytes says so soonest.
        row, column = cell
        near = self.marks[max(0, row - cells) : row + cells + 1, max(0, column - cells) : column + cells + 1]
        if BLAZING not in near.tobytes():
            return []
        return Window.around(cell, cells, self._problem.terrain).cells(near == BLAZING)

    def blazes_too_near(self, cell: Cell) -> list[Cell]:
        """None are, under `head-on`."""
        return self.blazes_within(self._wary_cells, cell) if self._is_wary else []


class FireMap(Chart):
    """The leader's chart, which every report adds to."""

    def __init__(self, problem: WildfireProblem, pocket: PocketMap) -> None:
        super().__init__(problem, pocket)
        self.caught, self.flames = np.zeros(self.marks.shape), np.zeros(self.marks.shape)

    def learn(self, sighting: Sighting) -> None:
        super().learn(sighting)
        self.caught.put(sighting.cells, sighting.caught)
        self.flames.put(sighting.cells, sighting.flames)


def _spread_down(chosen: Flags, rows: int) -> Flags:
    """With the cells up to so many rows above and below a chosen one. The reach doubles on each pass."""
    spread, reach = chosen.copy(), 0
    while shift := min(reach + 1, rows - reach):
        spread[shift:] |= spread[:-shift]
        spread[:-shift] |= spread[shift:]
        reach += shift
    return spread
