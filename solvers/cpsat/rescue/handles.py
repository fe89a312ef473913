"""What a constraint's `post` is given: the variables of the time-expanded model, by cell and letter."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from operator import index
from typing import Any, TypeVar

from ortools.sat.python.cp_model import IntVar

from ....core.constraints import Cell
from ....domains.rescue.placed import LETTERS, Layout
from .terms import ModelTerms

KeyT = TypeVar("KeyT", bound=tuple[Any, ...])

_STEPS = {letter: step for step, letter in LETTERS.items()}


class _Lookup(Mapping[KeyT, IntVar]):
    """It lists the keys within the horizon, and answers for later turns too."""

    def __init__(self, usage: str, find: Callable[..., IntVar], *axes: Sequence[Any]) -> None:
        self._usage, self._find, self._axes = usage, find, axes

    def __getitem__(self, key: KeyT) -> IntVar:
        if not isinstance(key, tuple) or len(key) != len(self._axes):
            raise KeyError(f"write {self._usage} in whole numbers, not {key!r}")
        try:
            return self._find(*key)
        except _MisspeltError:
            raise KeyError(f"write {self._usage} in whole numbers, not {key!r}") from None

    def __iter__(self) -> Iterator[Any]:
        return product(*self._axes)

    def __len__(self) -> int:
        return prod(map(len, self._axes))


class _MisspeltError(KeyError):
    pass


class Handles:
    """The model holds `turns`, and plans may go on after them. Each variable has its true value in the whole
    plan all the same, so state only what is true of every plan that keeps the rule. What no plan does is 0.

    occupied[cell, turn]: a truck stands there when the turn is over. Turn 0 is the start.
    move[cell, letter, turn]: the truck that began the turn there makes that move, waits (W) or exits.
    pickup[cell, turn]: the person there is picked up on that turn.
    fetched_by[cell, start]: the person there is picked up, on any turn, by the truck from that start.
    pickup_turn[i], left_behind[i]: of `people[i]`. To be left behind is later than any pickup.
    """

    def __init__(self, layout: Layout, terms: ModelTerms) -> None:
        self._layout, self._terms, self.cells = layout, terms, tuple(layout.cells)
        self._place_at = {cell: place for place, cell in enumerate(self.cells)}
        self.cp_model, self.horizon, self.turns = terms.cp_model, terms.horizon, range(1, terms.horizon + 1)
        self.people = tuple(self.cells[person.place] for person in terms.task.people)
        self.trucks = tuple(self.cells[place] for place in terms.task.starts)
        grid = list(product(range(layout.height), range(layout.width)))
        self.occupied = _Lookup[tuple[Cell, int]](
            "occupied[(row, col), turn]", self._occupied, grid, range(self.horizon + 1)
        )
        self.move = _Lookup[tuple[Cell, str, int]](
            "move[(row, col), letter, turn]", self._move, grid, list(_STEPS), self.turns
        )
        self.pickup = _Lookup[tuple[Cell, int]](
            "pickup[(row, col), turn]", self._pickup, self.people, self.turns
        )
        self.fetched_by = _Lookup[tuple[Cell, Cell]](
            "fetched_by[(row, col), (row, col)]", self._fetched_by, self.people, self.trucks
        )

    @property
    def pickup_turn(self) -> tuple[IntVar, ...]:
        return tuple(self._terms.pickup_turns)

    @property
    def left_behind(self) -> tuple[IntVar, ...]:
        return tuple(map(self._terms.left_behind, range(len(self.people))))

    @property
    def length(self) -> IntVar:
        """The turn on which the last truck exits."""
        return self._terms.length()

    def visited_later(self, cell: Cell) -> IntVar:
        """A truck ends some turn after `turns` there. To forbid that can prove that there is no plan."""
        place = self._place_at.get(self._cell(cell))
        return self._terms.false if place is None else self._terms.visited_later(place)

    def changes_on(self, turn: int) -> None:
        """Say that the rule eases on this turn, so that the search for a proof does not give up before it."""
        self._terms.changes.append(_turn(turn))

    def _occupied(self, cell: Cell, turn: int) -> IntVar:
        place, turn = self._place_at.get(self._cell(cell)), _turn(turn)
        return self._terms.false if place is None else self._terms.occupied(place, turn)

    def _move(self, cell: Cell, letter: str, turn: int) -> IntVar:
        (row, column), turn = self._cell(cell), _turn(turn)
        if letter not in _STEPS:
            raise KeyError(f"{letter!r} is no move: the letters are {', '.join(_STEPS)}")
        down, right = _STEPS[letter]
        origin, end = self._place_at.get((row, column)), self._place_at.get((row + down, column + right))
        if origin is not None and end is not None:
            return self._terms.move(origin, end, turn)
        if origin is not None and self._layout.exit_letters.get(origin) == letter:
            return self._terms.exit(origin, turn)
        return self._terms.false

    def _pickup(self, cell: Cell, turn: int) -> IntVar:
        cell, turn = self._cell(cell), _turn(turn)
        return self._terms.pickup(self.people.index(cell), turn) if cell in self.people else self._terms.false

    def _fetched_by(self, cell: Cell, start: Cell) -> IntVar:
        cell, start = self._cell(cell), self._cell(start)
        if cell not in self.people:
            raise KeyError(f"nobody waits at {cell}")
        if start not in self.trucks:
            raise KeyError(f"no truck starts at {start}")
        return self._terms.fetched_by(self.people.index(cell), self.trucks.index(start))

    def _cell(self, given: Cell) -> Cell:
        try:
            row, column = map(index, given)
        except (TypeError, ValueError):
            raise _MisspeltError(f"a cell is (row, col), not {given!r}") from None
        if not (0 <= row < self._layout.height and 0 <= column < self._layout.width):
            last = self._layout.height - 1, self._layout.width - 1
            raise KeyError(f"{row, column} is off the map, which runs from (0, 0) to {last}")
        return row, column


def _turn(given: int) -> int:
    try:
        turn = index(given)
    except TypeError:
        raise _MisspeltError(f"a turn is a whole number, not {given!r}") from None
    if turn < 0:
        raise KeyError(f"there is no turn {turn}: the start is turn 0")
    return turn
