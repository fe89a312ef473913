"""Where a truck could be, and when, if it had the map to itself. Other trucks only ever hinder it."""

from collections.abc import Iterable
from functools import cached_property
from heapq import heapify, heappop, heappush

import numpy as np

from .rulebook import Rulebook
from .rules import Cell

NEVER = 1 << 62


class Reach:
    """Its lists hold a turn for each cell, at `index(cell)`. Cells only close, so waiting never helps."""

    def __init__(self, rules: Rulebook) -> None:
        self._rules, self._width = rules, rules.problem.width + 2
        self._steps = (-self._width, -1, 1, self._width)
        framed = np.pad(np.minimum(rules.open_until, NEVER - 1), 1, constant_values=-1)
        self._open_until: list[int] = framed.ravel().tolist()
        for start in map(self.index, rules.problem.trucks):
            self._open_until[start] = max(self._open_until[start], 0)

    def index(self, cell: Cell) -> int:
        return (cell[0] + 1) * self._width + cell[1] + 1

    @cached_property
    def exits(self) -> list[Cell]:
        rows, columns = range(self._rules.problem.height), range(self._rules.problem.width)
        rim = {(row, column) for row in rows for column in (0, columns[-1])}
        rim |= {(row, column) for row in (0, rows[-1]) for column in columns}
        return [
            cell for cell in rim if self._rules.exit_letters(cell) and self._open_until[self.index(cell)] >= 0
        ]

    def arrivals(self, starts: Iterable[Cell], turn: int = 0, *, fire_moves: bool = True) -> list[int]:
        """The first turn on which a truck could enter each cell, were that one cell still open."""
        open_until, turns = self._open_until, [NEVER] * len(self._open_until)
        front = list(map(self.index, starts))
        for at in front:
            turns[at] = turn
        while front:
            turn, last_front, front = turn + 1, front, []
            needed = turn if fire_moves else 0
            for at in last_front:
                for step in self._steps:
                    if turns[beside := at + step] == NEVER:
                        turns[beside] = turn
                        if open_until[beside] >= needed:
                            front.append(beside)
        return turns

    def last_chances(self, horizon: int | None) -> list[int]:
        """The last turn that a truck can end on each cell and still get out; negative if there is none."""
        open_until, turns = self._open_until, [-1] * len(self._open_until)
        for at in map(self.index, self.exits):
            turns[at] = open_until[at] if horizon is None else min(open_until[at], horizon - 1)
        heap = [(-turns[at], at) for at in map(self.index, self.exits)]
        heapify(heap)
        while heap:
            negated, at = heappop(heap)
            before = -negated - 1
            for step in self._steps:
                beside = at + step
                if turns[beside] < before and turns[beside] < open_until[beside]:
                    turns[beside] = min(before, open_until[beside])
                    heappush(heap, (-turns[beside], beside))
        return turns
