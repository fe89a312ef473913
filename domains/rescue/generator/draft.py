"""A map being drawn, whose open ground stays in one piece."""

from collections.abc import Iterable
from itertools import chain, islice, product

from ..rules import EMPTY, FIRE, Cell
from .request import Request

_STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))
_RING = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))  # clockwise from the top


class Draft:
    def __init__(self, request: Request) -> None:
        self.height, self.width = request.height, request.width
        self.grid = [[EMPTY] * self.width for _ in range(self.height)]
        self.cells: list[Cell] = list(product(range(self.height), range(self.width)))
        self.spare = len(self.cells) - request.trucks - request.people  # how many more cells may burn

    def __getitem__(self, cell: Cell) -> str:
        """Beyond the edge counts as fire: no truck can stand there either."""
        row, column = cell
        return self.grid[row][column] if 0 <= row < self.height and 0 <= column < self.width else FIRE

    def __setitem__(self, cell: Cell, letter: str) -> None:
        self.spare += (self[cell] == FIRE) - (letter == FIRE)
        self.grid[cell[0]][cell[1]] = letter

    def beside(self, cell: Cell, reach: int = 1) -> list[Cell]:
        around = ((cell[0] + reach * down, cell[1] + reach * right) for down, right in _STEPS)
        return [
            (row, column) for row, column in around if 0 <= row < self.height and 0 <= column < self.width
        ]

    def try_to_burn(self, cell: Cell) -> bool:
        """Burn an empty cell, unless that could split the ground, close the last exit or use up the room."""
        if self[cell] != EMPTY or self.spare <= 0:
            return False
        if cell[1] == 0 and sum(row[0] != FIRE for row in self.grid) == 1:
            return False
        ring = [self[cell[0] + down, cell[1] + right] != FIRE for down, right in _RING]
        # An open side starts a new group unless an open corner joins it to the side before it.
        groups = sum(ring[side] and not (ring[side - 1] and ring[side - 2]) for side in (0, 2, 4, 6))
        if groups > 1:
            return False
        self[cell] = FIRE
        return True

    def place(self, letter: str, count: int, preferred: Iterable[Cell]) -> None:
        """Fill the first empty cells of `preferred`, and any others once those run out."""
        empty = (cell for cell in chain(preferred, self.cells) if self[cell] == EMPTY)
        for cell in islice(empty, count):
            self[cell] = letter
