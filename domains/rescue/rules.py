"""A rescue scenario as it was declared, and the letters of maps and plans."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ...core.constraints import Constraint

Cell = tuple[int, int]
Plan = tuple[str, ...]  # move letters for each truck, in the map's reading order

MOVES: dict[str, Cell] = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1), "W": (0, 0)}
TRUCK, PERSON, FIRE, WALL, EMPTY = "T", "P", "F", "#", "."
SIDES = {"left": "L", "right": "R", "top": "U", "bottom": "D"}  # and the letter that drives off each

MAX_SIDE = 512
MAX_TRUCKS = 64
MAX_PEOPLE = 256
MAX_PRIORITY = 1_000_000

_LETTER_OF_STEP = {step: letter for letter, step in MOVES.items()}


class Exit(NamedTuple):
    side: str
    at: int | None = None  # the row or column of its one cell; None for the whole side


class Needs(NamedTuple):
    """What the key `people` says of the person on a cell."""

    cell: Cell
    priority: int = 1
    deadline: int | None = None


@dataclass(frozen=True)
class RescueProblem:
    """What a scenario declares. The compiler and the referee each work out for themselves what follows."""

    rows: tuple[str, ...]  # of equal width, made of T, P, F, # and dots
    charge_pickup_turn: bool = False
    exits: tuple[Exit, ...] = (Exit("left"),)
    spreads_every: int | None = None
    burns: tuple[tuple[int | None, ...], ...] | None = None  # by row and column
    declared_needs: tuple[Needs, ...] = ()
    leave_behind: bool = False
    following: bool = True
    constraints: tuple[Constraint, ...] = ()  # those declared, then the user's own

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @cached_property
    def trucks(self) -> tuple[Cell, ...]:
        return self.cells_with(TRUCK)

    @cached_property
    def people(self) -> tuple[Cell, ...]:
        return self.cells_with(PERSON)

    @cached_property
    def needs(self) -> tuple[Needs, ...]:
        """For each of `people`."""
        declared = {needs.cell: needs for needs in self.declared_needs}
        return tuple(declared.get(cell, Needs(cell)) for cell in self.people)

    def with_first_trucks(self, count: int) -> "RescueProblem":
        """The others, in reading order, are rubbed off the map."""
        kept = "\n".join(self.rows)[::-1].replace(TRUCK, EMPTY, len(self.trucks) - count)[::-1]
        return replace(self, rows=tuple(kept.split("\n")))

    def with_constraints(self, more: Sequence[Constraint]) -> "RescueProblem":
        return replace(self, constraints=tuple(dict.fromkeys((*self.constraints, *more))))

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.height and 0 <= cell[1] < self.width

    def cells_with(self, letter: str) -> tuple[Cell, ...]:
        return tuple(
            (row, column)
            for row, text in enumerate(self.rows)
            if letter in text
            for column, found in enumerate(text)
            if found == letter
        )


def spell_moves(path: Sequence[Cell], exit_letter: str) -> str:
    """The letters of a truck that stands on `path[turn]` after each turn, and exits from the last cell."""
    steps = ((after[0] - before[0], after[1] - before[1]) for before, after in pairwise(path))
    return "".join(_LETTER_OF_STEP[step] for step in steps) + exit_letter


def extent(rows: tuple[str, ...]) -> str:
    return f"whose rows count from 0 to {len(rows) - 1} and columns from 0 to {len(rows[0]) - 1}"
