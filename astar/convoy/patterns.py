"""The additive pattern heuristic: split the trucks into groups, and add up each group's moves.

A group's table holds the fewest moves of its own trucks that take them home, when all others move for free.
Each real move belongs to one group, so the sum is a lower bound.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...adapters.cache import Table, cached_table
from ...adapters.kernel import Ints
from ...core.budget import Budget
from ...domains.convoy.rules import SPACE, Board, ConvoyProblem
from .pattern_tables import build_table

NO_CELL = -1

_MOST_CELLS_UNCACHED = 12
_MOST_ENTRIES_UNCACHED = 300_000  # built in a blink
_MOST_ENTRIES = 17_000_000
_LAYOUT = 1  # in the name of each stored table: raise it when their meaning changes

_last_used: dict[tuple[int, int, int], "Patterns"] = {}


class Frame:
    """The compound turned and flipped to one standard position, and each truck named after its goal cell.

    All goals with the space in like places then share their tables.
    """

    def __init__(self, problem: ConvoyProblem) -> None:
        cells = np.arange(len(problem.goal)).reshape(problem.height, problem.width)
        turned = (cells, cells.T)
        poses = [grid[::down, ::right] for grid in turned for down in (1, -1) for right in (1, -1)]
        home = problem.goal.index(SPACE)
        pose = min(poses, key=lambda grid: (grid.shape[1], grid.ravel().tolist().index(home)))
        self._cells: list[int] = pose.ravel().tolist()
        self.height, self.width = pose.shape
        self.trucks = [problem.goal[cell] for cell in self._cells]  # by their new names
        self.space = self.trucks.index(SPACE)

    def board(self, board: Board) -> Ints:
        return np.array([self.trucks.index(board[cell]) for cell in self._cells], np.int64)


@dataclass(frozen=True)
class Patterns:
    """A *view* is the board or, where the goal is symmetric, its mirror image. The larger sum wins."""

    space: int
    neighbours: Ints  # by cell and side
    table: Table  # every group's table, end to end
    offsets: Ints  # by group
    groups: Ints  # by view and truck
    weights: Ints  # by view, truck and cell: what it adds to its group's entry

    @staticmethod
    def of(frame: Frame, budget: Budget) -> "Patterns":
        shape = (frame.height, frame.width, frame.space)
        if shape not in _last_used:
            _last_used.clear()
            _last_used[shape] = _assemble(*shape, budget)
        return _last_used[shape]

    def entries(self, board: Ints) -> Ints:
        """By view and group."""
        entries = np.tile(self.offsets, (len(self.groups), 1))
        for view, groups in enumerate(self.groups):
            np.add.at(entries[view], groups[board], self.weights[view, board, np.arange(len(board))])
        return entries

    def estimate(self, board: Ints) -> int:
        return int(self.table[self.entries(board)].sum(axis=1).max())


def _assemble(height: int, width: int, space: int, budget: Budget) -> Patterns:
    cells = height * width
    partition = _partition(height, width, space)
    tables = []
    for number, homes in enumerate(partition, start=1):
        stage = f"building pattern table {number} of {len(partition)}"
        build = partial(build_table, height, width, space, homes, budget, stage)
        name = f"patterns{_LAYOUT}-{height}x{width}-{space}-{'.'.join(map(str, homes))}"
        tables.append(build() if cells <= _MOST_CELLS_UNCACHED else cached_table(name, build))

    groups, powers = np.zeros((2, cells), np.int64)
    for group, homes in enumerate(partition):
        groups[list(homes)], powers[list(homes)] = group, cells ** np.arange(len(homes))
    grid = np.arange(cells).reshape(height, width)
    is_symmetric = height == width and space // width == space % width
    views = [grid.ravel(), grid.T.ravel()] if is_symmetric else [grid.ravel()]
    framed = np.pad(grid, 1, constant_values=NO_CELL)
    beside = (framed[:-2, 1:-1], framed[1:-1, :-2], framed[1:-1, 2:], framed[2:, 1:-1])
    return Patterns(
        space,
        np.stack(beside, axis=-1).reshape(cells, 4),
        np.concatenate(tables),
        np.cumsum([0, *map(len, tables[:-1])]),
        np.array([groups[view] for view in views]),
        np.array([np.outer(powers[view], view) for view in views]),
    )


def _partition(height: int, width: int, space: int) -> list[tuple[int, ...]]:
    """Compact groups, where trucks hinder each other most: bands of two columns, then the space's row."""
    cells = height * width
    most_entries = _MOST_ENTRIES_UNCACHED if cells <= _MOST_CELLS_UNCACHED else _MOST_ENTRIES
    size = max(size for size in range(1, 7) if cells**size <= most_entries)

    def place_in_order(cell: int) -> tuple[bool, int, int]:
        row, band = cell // width, cell % width // 2
        return row == space // width, band, cell if band % 2 else -cell

    homes = sorted((cell for cell in range(cells) if cell != space), key=place_in_order)
    return [tuple(homes[first : first + size]) for first in range(0, len(homes), size)]
