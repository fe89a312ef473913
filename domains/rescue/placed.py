"""Constraints as a task carries them. They speak of cells and letters, and a solver only of places."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...adapters.kernel import Ints
from ...core.constraints import Cell, Constraint, Move, Refusal, Turn, name_of
from .limits import Limiting, Limits

NO_PLACE = -1

Memories = tuple[Hashable, ...]  # one for each constraint

LETTERS = {(-1, 0): "U", (1, 0): "D", (0, -1): "L", (0, 1): "R", (0, 0): "W"}


@dataclass(frozen=True, eq=False)
class Layout:
    """What places and moves are called on the map."""

    height: int
    width: int
    cell_table: Ints  # [place]: its row and column. Places are numbered in reading order
    exit_letters: dict[int, str]  # by place

    @cached_property
    def cells(self) -> list[Cell]:
        return [(row, column) for row, column in self.cell_table.tolist()]

    @cached_property
    def place_at(self) -> dict[Cell, int]:
        return {cell: place for place, cell in enumerate(self.cells)}

    def move(self, place: int, target: int) -> Move:
        """The target of an exit is NO_PLACE."""
        before = self.cells[place]
        if target == NO_PLACE:
            return Move(before, self.exit_letters[place], None)
        after = self.cells[target]
        return Move(before, LETTERS[after[0] - before[0], after[1] - before[1]], after)


@dataclass(frozen=True, eq=False)
class PlacedConstraints:
    """All of a task's constraints, at least one, as a single automaton over places."""

    each: tuple[Constraint, ...]
    layout: Layout

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map(name_of, self.each))

    @property
    def is_surely_finite(self) -> bool:
        return len(self._limiting) == len(self.each)

    def start(self, places: Sequence[int]) -> Memories:
        trucks = tuple(self.layout.cells[place] for place in sorted(places))
        return tuple(constraint.start(trucks) for constraint in self.each)

    def limits(self, memories: Memories) -> Limits[int]:
        """Those of all the constraints together. The fewest seats count."""
        at = self.layout.place_at
        told = [each.limits(memories[number]) for number, each in self._limiting]
        seated = min(
            (one for one in told if one.seats), key=lambda one: one.seats or 0, default=Limits[Cell]()
        )
        return Limits(
            [(at[cell], first, last) for one in told for cell, first, last in one.closed if cell in at],
            [
                (at[first], at[then])
                for one in told
                for first, then in one.order
                if first in at and then in at
            ],
            seated.seats,
            [(at[cell], load) for cell, load in seated.loads],
        )

    @cached_property
    def _limiting(self) -> list[tuple[int, Limiting]]:
        return [(number, each) for number, each in enumerate(self.each) if isinstance(each, Limiting)]

    def step(
        self, memories: Memories, moves: Iterable[tuple[int, int]], pickups: Iterable[int]
    ) -> Memories | None:
        """After each truck's move from a place to a target, and pickups at places. None if one refuses."""
        layout = self.layout
        turn = Turn(
            tuple(layout.move(*move) for move in sorted(moves)),
            frozenset(layout.cells[place] for place in pickups),
        )
        after = []
        for constraint, memory in zip(self.each, memories, strict=True):
            after.append(constraint.step(memory, turn))
            if isinstance(after[-1], Refusal):
                return None
        return tuple(after)
