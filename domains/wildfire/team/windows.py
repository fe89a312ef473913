"""Rectangles of cells. The team works on these, so that a large map costs it little."""

from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Flags
from ....core.terrain import Cell, Terrain


class Window(NamedTuple):
    """It indexes an array as it is."""

    rows: slice
    columns: slice

    @staticmethod
    def holding(*cells: Cell) -> "Window":
        rows, columns = zip(*cells, strict=True)
        return Window(slice(min(rows), max(rows) + 1), slice(min(columns), max(columns) + 1))

    @staticmethod
    def around(cell: Cell, cells: int, terrain: Terrain) -> "Window":
        (row, column), (rows, columns) = cell, terrain.heights.shape
        return Window(
            slice(max(0, row - cells), min(rows, row + cells + 1)),
            slice(max(0, column - cells), min(columns, column + cells + 1)),
        )

    @property
    def first(self) -> Cell:
        return self.rows.start, self.columns.start

    @property
    def last(self) -> Cell:
        return self.rows.stop - 1, self.columns.stop - 1

    @property
    def middle(self) -> Cell:
        return (self.rows.start + self.rows.stop) // 2, (self.columns.start + self.columns.stop) // 2

    def widened(self, cells: int, terrain: Terrain) -> "Window":
        return Window(
            slice(max(0, self.rows.start - cells), min(terrain.rows, self.rows.stop + cells)),
            slice(max(0, self.columns.start - cells), min(terrain.columns, self.columns.stop + cells)),
        )

    def gap_to(self, other: "Window") -> int:
        """In steps; 0 if they overlap."""
        return max(
            0, *(max(a.start - b.stop, b.start - a.stop) + 1 for a, b in zip(self, other, strict=True))
        )

    def contains(self, cell: Cell) -> bool:
        return bool(
            self.rows.start <= cell[0] < self.rows.stop and self.columns.start <= cell[1] < self.columns.stop
        )

    def inner(self, cell: Cell) -> Cell:
        """A cell of the map, counted from this window's corner."""
        return cell[0] - self.rows.start, cell[1] - self.columns.start

    def outer(self, cell: Cell) -> Cell:
        return cell[0] + self.rows.start, cell[1] + self.columns.start

    def cells(self, chosen: Flags) -> list[Cell]:
        """The map's cells for a mask over this window."""
        rows, columns = np.divmod(np.flatnonzero(chosen), chosen.shape[1])
        return list(
            zip((rows + self.rows.start).tolist(), (columns + self.columns.start).tolist(), strict=True)
        )


def beside(chosen: Flags) -> Flags:
    """The cells that share a side with a chosen one."""
    found = np.zeros_like(chosen)
    found[1:] |= chosen[:-1]
    found[:-1] |= chosen[1:]
    found[:, 1:] |= chosen[:, :-1]
    found[:, :-1] |= chosen[:, 1:]
    return found


def steps_between(one: Cell, other: Cell) -> int:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))
