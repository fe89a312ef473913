"""A compound of numbered trucks, and the rule that both solvers and the referee share."""

from dataclasses import dataclass
from functools import cached_property

Board = tuple[int, ...]  # the truck on each cell, row by row
Plan = tuple[int, ...]  # the trucks that are moved

SPACE = 0
MAX_SIDE = 6


@dataclass(frozen=True)
class ConvoyProblem:
    """Both boards hold the space and the trucks 1 to height * width - 1, once each."""

    height: int
    width: int
    start: Board
    goal: Board

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        """For each cell, the cells from which a truck can drive onto it."""
        cells = range(self.height * self.width)
        return tuple(tuple(other for other in cells if self.distance(cell, other) == 1) for cell in cells)

    def distance(self, cell: int, other: int) -> int:
        return abs(cell // self.width - other // self.width) + abs(cell % self.width - other % self.width)

    def rows_of(self, board: Board) -> tuple[Board, ...]:
        return tuple(board[first : first + self.width] for first in range(0, len(board), self.width))


@dataclass(frozen=True)
class Estimates:
    """What a search's trace keeps: its heuristic's value on each board along the plan."""

    heuristic: str
    values: tuple[int, ...]
