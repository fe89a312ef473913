"""What an agent knows: the pocket map that all carry, and its own chart of what has been seen."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...adapters.kernel import Flags, Floats, Ints
from ...problems.terrain import Cell, Terrain
from ...problems.wildfire.rules import WildfireProblem
from .windows import Window

# The marks on a chart. Fire has reached the last three, and BLAZING is past the hand-crew limit.
UNSEEN, CLEAR, LINE, BLACK, BURNING, BLAZING = range(6)


@dataclass(frozen=True, eq=False)
class Sighting:
    """The cells in sight that are news to the one who looked."""

    cells: tuple[Ints, Ints]  # their rows and their columns
    marks: NDArray[np.int8]
    caught: Floats  # the minute, judged by how far the cell has burned
    flames: Floats


class PocketMap:
    """Square blocks of cells, each with its mean height and its commonest fuel. It is spread over the grid."""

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
        self.fuel: NDArray[np.int8] = commonest[blocks]
        self.impassable: Flags = (self._sums(~problem.impassable) == 0)[blocks]

    def block_of(self, cell: Cell) -> Window:
        top, left = (place - place % self._side for place in cell)
        block = Window.holding((top, left), (top + self._side - 1, left + self._side - 1))
        return block.widened(0, self._terrain)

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

    def learn(self, sighting: Sighting) -> None:
        self.marks[sighting.cells] = sighting.marks

    def terrain(self, window: Window) -> Terrain:
        true = self._problem.terrain
        heights = np.where(self.marks[window] == UNSEEN, self.pocket.heights[window], true.heights[window])
        return Terrain(
            heights=heights, cell_widths=true.cell_widths[window.rows], cell_height=true.cell_height
        )

    def fuel(self, window: Window) -> NDArray[np.int8]:
        return np.where(self.marks[window] == UNSEEN, self.pocket.fuel[window], self._problem.fuel[window])

    def closed(self, window: Window) -> Flags:
        marks = self.marks[window]
        ground = np.where(marks == UNSEEN, self.pocket.impassable[window], self._problem.impassable[window])
        closed: Flags = ground | (marks >= BURNING)
        return closed


class FireMap(Chart):
    """The leader's chart, which every report adds to."""

    def __init__(self, problem: WildfireProblem, pocket: PocketMap) -> None:
        super().__init__(problem, pocket)
        self.caught, self.flames = np.zeros(self.marks.shape), np.zeros(self.marks.shape)

    def learn(self, sighting: Sighting) -> None:
        super().learn(sighting)
        self.caught[sighting.cells], self.flames[sighting.cells] = sighting.caught, sighting.flames
