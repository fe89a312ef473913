"""The referee's own reading of a scenario: what burns when, where the exits are, and what waiting costs.

It shares no arithmetic with the compiler, so that a slip in either shows.
"""

from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from .rules import FIRE, MOVES, SIDES, WALL, Cell, RescueProblem


class Spell(NamedTuple):
    """Turns on which the nearest fire stays as near to a person."""

    first_turn: int
    rate: Fraction


class Rulebook:
    def __init__(self, problem: RescueProblem) -> None:
        self.problem = problem
        self._spells: dict[int, list[Spell]] = {}

    @cached_property
    def burn_turns(self) -> dict[Cell, int]:
        """The turn from which a cell burns, for those that ever do."""
        problem = self.problem
        turns = dict.fromkeys(problem.cells_with(FIRE), 0)
        for row, declared in enumerate(problem.burns or ()):
            for column, turn in enumerate(declared):
                if turn is not None and self.is_ground((row, column)):
                    turns.setdefault((row, column), turn)
        front = deque(turns if problem.spreads_every else ())
        while front:
            cell = front.popleft()
            for beside in self._beside(cell):
                if beside not in turns:
                    turns[beside] = turns[cell] + (problem.spreads_every or 0)
                    front.append(beside)
        return turns

    @cached_property
    def open_until(self) -> np.ndarray:
        """By row and column: the last turn on which `is_open`."""
        is_wall = np.array([list(row) for row in self.problem.rows]) == WALL
        last_turns = np.where(is_wall, -1, np.iinfo(np.int64).max)
        rows, columns, turns = self._fires
        last_turns[rows, columns] = turns - 1
        return last_turns

    def is_ground(self, cell: Cell) -> bool:
        """Whether it is on the map, and no wall."""
        return self.problem.contains(cell) and self.problem.rows[cell[0]][cell[1]] != WALL

    def is_open(self, cell: Cell, turn: int = 0) -> bool:
        """Whether a truck may end this turn there."""
        return self.is_ground(cell) and self.burn_turns.get(cell, turn + 1) > turn

    def neighbours(self, cell: Cell, turn: int = 0) -> Iterator[Cell]:
        """The cells one move away that are open on this turn."""
        return (beside for beside in self._beside(cell) if self.is_open(beside, turn))

    def exit_letters(self, cell: Cell) -> str:
        """The moves that take a truck out from this cell."""
        letters = ""
        for side, at in self.problem.exits:
            down, right = MOVES[SIDES[side]]
            leaves_the_map = not self.problem.contains((cell[0] + down, cell[1] + right))
            if leaves_the_map and at in (None, cell[0] if right else cell[1]) and self.is_ground(cell):
                letters += SIDES[side]
        return letters

    def last_turn(self, person: int) -> int | None:
        """On which they can be picked up, by their deadline or by the fire."""
        cell, _, deadline = self.problem.needs[person]
        before_fire = self.burn_turns[cell] - 1 if cell in self.burn_turns else None
        return min((turn for turn in (deadline, before_fire) if turn is not None), default=None)

    def rate(self, person: int, turn: int) -> Fraction:
        """The distress of waiting through this turn."""
        return next(spell.rate for spell in reversed(self.spells(person)) if spell.first_turn <= max(turn, 1))

    def distress_after(self, person: int, turn: int) -> Fraction:
        """Of waiting through every turn up to this one."""
        total = Fraction(0)
        for first_turn, rate in reversed(self.spells(person)):
            if first_turn <= turn:
                total, turn = total + rate * (turn - first_turn + 1), first_turn - 1
        return total

    def distress(self, person: int, pickup_turn: int) -> Fraction:
        return self.distress_after(
            person, pickup_turn if self.problem.charge_pickup_turn else pickup_turn - 1
        )

    def spells(self, person: int) -> list[Spell]:
        """In order, from turn 1 until the person's own cell burns."""
        if person not in self._spells:
            (row, column), priority, _ = self.problem.needs[person]
            rows, columns, turns = self._fires
            never = np.iinfo(np.int64).max
            first_at_distance = np.full(self.problem.height + self.problem.width, never)
            np.minimum.at(first_at_distance, abs(rows - row) + abs(columns - column), turns)
            spells, until = [], never
            for distance, turn in enumerate(np.maximum(first_at_distance, 1).tolist()):
                if distance and turn < until:
                    spells.append(Spell(turn, priority * (1 + Fraction(1, distance))))
                    until = turn
            if until > 1:
                spells.append(Spell(1, Fraction(priority)))
            self._spells[person] = spells[::-1]
        return self._spells[person]

    @cached_property
    def _fires(self) -> np.ndarray:
        """Rows, columns and turns."""
        fires = [(*cell, turn) for cell, turn in self.burn_turns.items()]
        return np.ascontiguousarray(np.array(fires, np.int64).reshape(-1, 3).T)

    def _beside(self, cell: Cell) -> Iterator[Cell]:
        row, column = cell
        return filter(
            self.is_ground, ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1))
        )


@lru_cache(maxsize=2)
def rulebook_of(problem: RescueProblem) -> Rulebook:
    return Rulebook(problem)
