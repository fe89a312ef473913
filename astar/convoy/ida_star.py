"""One pass of IDA*: a depth-first search for a plan of at most so many moves, cut off by the patterns."""

import numpy as np

from ...adapters.cache import Table
from ...adapters.kernel import Ints, Kernel
from ...core.budget import Budget
from .patterns import NO_CELL, Patterns

_NODES_PER_SLICE = 1_000_000


class Pass:
    """It runs in slices, and keeps its stack between them."""

    def __init__(self, patterns: Patterns, board: Ints, most_moves: int) -> None:
        self._patterns, self._most_moves = patterns, most_moves
        self._board = board.copy()
        self._entries = patterns.entries(board)
        self._spaces = np.full(most_moves + 2, NO_CELL, np.int64)  # the space's cell at each depth
        self._spaces[0] = board.tolist().index(patterns.space)
        self._sides = np.zeros(most_moves + 2, np.int64)  # the next side to try at each depth
        self._trucks = np.zeros(most_moves + 2, np.int64)
        self._depth = 0
        self.plan: list[int] | None = None

    @property
    def is_over(self) -> bool:
        return self._depth < 0 or self.plan is not None

    def advance(self, budget: Budget) -> int:
        """Search one slice. Returns the nodes that it expanded."""
        patterns = self._patterns
        self._depth, expanded, found = _descend.sized(20 * _NODES_PER_SLICE, budget)(
            patterns.neighbours, patterns.table, patterns.groups, patterns.weights, self._most_moves,
            self._board, self._entries, self._spaces, self._sides, self._trucks, self._depth,
        )  # fmt: skip
        if found:
            self.plan = self._trucks[: self._depth].tolist()
        return expanded


@Kernel
def _descend(
    neighbours: Ints,
    table: Table,
    groups: Ints,
    weights: Ints,
    most_moves: int,
    board: Ints,
    entries: Ints,
    spaces: Ints,
    sides: Ints,
    trucks: Ints,
    depth: int,
) -> tuple[int, int, bool]:
    views, expanded = len(entries), 0
    sums = np.zeros(views, np.int64)
    for view in range(views):
        for entry in entries[view]:
            sums[view] += table[entry]
    while sums[0] and expanded < _NODES_PER_SLICE:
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
            truck, is_too_far = board[cell], False
            for view in range(views):
                entry = entries[view, groups[view, truck]]
                after = entry + weights[view, truck, space] - weights[view, truck, cell]
                if depth + 1 + sums[view] + table[after] - table[entry] > most_moves:
                    is_too_far = True
                    break
            if is_too_far:
                continue
            trucks[depth] = truck
            depth += 1
            spaces[depth], sides[depth] = cell, 0

        truck = board[space] = board[cell]
        for view in range(views):
            entry = entries[view, groups[view, truck]]
            after = entries[view, groups[view, truck]] = (
                entry + weights[view, truck, space] - weights[view, truck, cell]
            )
            sums[view] = sums[view] + table[after] - table[entry]
    return depth, expanded, sums[0] == 0
