"""One pass of IDA*: a depth-first search for a plan of at most so many moves, cut off by the patterns."""

from typing import NamedTuple

import numpy as np

from ...adapters.cache import Table
from ...adapters.kernel import Ints, Kernel, inlined_helper
from ...core.budget import Budget
from .patterns import NO_CELL, Patterns

_NODES_PER_SLICE = 1_000_000


class _Position(NamedTuple):
    """The board, and what the patterns make of it."""

    board: Ints
    entries: Ints
    sums: Ints  # by view: the moves that are still needed, at least
    table: Table
    groups: Ints
    weights: Ints


class _Stack(NamedTuple):
    """All by depth."""

    spaces: Ints  # the space's cell
    sides: Ints  # the next side to try
    trucks: Ints


class Pass:
    """It runs in slices, and keeps its stack between them."""

    def __init__(self, patterns: Patterns, board: Ints, most_moves: int) -> None:
        self._neighbours, self._most_moves = patterns.neighbours, most_moves
        entries = patterns.entries(board)
        sums = patterns.table[entries].sum(axis=1, dtype=np.int64)
        self._position = _Position(
            board.copy(), entries, sums, patterns.table, patterns.groups, patterns.weights
        )
        self._stack = _Stack(*np.zeros((3, most_moves + 2), np.int64))
        self._stack.spaces[:] = NO_CELL
        self._stack.spaces[0] = board.tolist().index(patterns.space)
        self._depth = 0
        self.plan: list[int] | None = None

    @property
    def is_over(self) -> bool:
        return self._depth < 0 or self.plan is not None

    def advance(self, budget: Budget) -> int:
        """Search one slice. Returns the nodes that it expanded."""
        self._depth, expanded = _descend.sized(20 * _NODES_PER_SLICE, budget)(
            self._neighbours, self._position, self._stack, self._depth, self._most_moves
        )
        if not self._position.sums[0]:
            self.plan = self._stack.trucks[: self._depth].tolist()
        return expanded


@Kernel
def _descend(
    neighbours: Ints, position: _Position, stack: _Stack, depth: int, most_moves: int
) -> tuple[int, int]:
    spaces, sides, trucks = stack
    expanded = 0
    while position.sums[0] and expanded < _NODES_PER_SLICE:
        space = spaces[depth]
        if sides[depth] == 4:  # every move was tried: take back the one that led here
            depth -= 1
            if depth < 0:
                break
            cell = spaces[depth]
        else:
            expanded += sides[depth] == 0
            cell = neighbours[space, sides[depth]]
            sides[depth] += 1
            if cell == NO_CELL or cell == spaces[depth - 1]:  # at depth 0 that is the unused last slot
                continue
            if _leaves_more_than(position, cell, space, most_moves - depth - 1):
                continue
            trucks[depth] = position.board[cell]
            depth += 1
            spaces[depth], sides[depth] = cell, 0
        _move(position, cell, space)
    return depth, expanded


@inlined_helper
def _leaves_more_than(position: _Position, cell: int, space: int, moves: int) -> bool:
    """Whether some view needs more moves than these, once the truck on the cell is in the space."""
    truck = position.board[cell]
    for view in range(len(position.sums)):
        entry = position.entries[view, position.groups[view, truck]]
        after = entry + position.weights[view, truck, space] - position.weights[view, truck, cell]
        if position.sums[view] + position.table[after] - position.table[entry] > moves:
            return True
    return False


@inlined_helper
def _move(position: _Position, cell: int, space: int) -> None:
    truck = position.board[cell]
    for view in range(len(position.sums)):
        entry = position.entries[view, position.groups[view, truck]]
        after = entry + position.weights[view, truck, space] - position.weights[view, truck, cell]
        position.entries[view, position.groups[view, truck]] = after
        position.sums[view] = position.sums[view] + position.table[after] - position.table[entry]
    position.board[space] = truck
