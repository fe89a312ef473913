"""Builds one pattern database: the moves that a group of trucks needs, when all others move for free."""

import numpy as np

from ...adapters.cache import Table
from ...adapters.kernel import Ints, Kernel
from ...core.budget import Budget, Progress

_UNREACHED = 255
_ENTRIES_PER_SLICE = 1 << 21


def build_table(
    height: int, width: int, space: int, homes: tuple[int, ...], budget: Budget, stage: str
) -> Table:
    """Entry `sum(cell of truck i * cells ** i)`, by breadth-first search outward from the goal."""
    cells = height * width
    table = np.full(cells ** len(homes), _UNREACHED, np.uint8)
    # For each entry, a set of cells where the space can be, as bits.
    seen, frontier, following = np.zeros((3, len(table)), np.int64)
    frontier[sum(home * cells**truck for truck, home in enumerate(homes))] = 1 << space
    placements, filled, moves = int(np.prod(range(cells, cells - len(homes), -1))), 0, 0
    while frontier.any():
        for first in range(0, len(table), _ENTRIES_PER_SLICE):
            budget.check()
            budget.report(Progress(stage, share_done=filled / placements))
            last = min(first + _ENTRIES_PER_SLICE, len(table))
            filled += _expand.sized(100 * len(table), budget)(
                height, width, len(homes), moves, first, last, table, seen, frontier, following
            )
        frontier, following, moves = following, frontier, moves + 1
    return table


@Kernel
def _expand(
    height: int,
    width: int,
    trucks: int,
    moves: int,
    first: int,
    last: int,
    table: Table,
    seen: Ints,
    frontier: Ints,
    following: Ints,
) -> int:
    """Move these entries of the frontier on by one truck of the group. Returns how many were new."""
    cells, left_edge, filled = height * width, 0, 0
    for row in range(height):
        left_edge |= 1 << row * width
    right_edge = left_edge << width - 1
    places = np.empty(trucks, np.int64)
    for entry in range(first, last):
        if not frontier[entry]:
            continue
        reach, frontier[entry] = frontier[entry] & ~seen[entry], 0
        if not reach:
            continue
        free, rest = (1 << cells) - 1, entry
        for truck in range(trucks):
            rest, places[truck] = rest // cells, rest % cells
            free ^= 1 << places[truck]

        # The space roams at no cost among the cells that the group leaves free.
        before = 0
        while reach != before:
            before = reach
            sideways = (reach & ~left_edge) >> 1 | (reach & ~right_edge) << 1
            reach |= free & (sideways | reach >> width | reach << width)
        seen[entry] |= reach
        if table[entry] == _UNREACHED:
            table[entry] = moves
            filled += 1

        weight = 1
        for truck in range(trucks):
            bit = 1 << places[truck]
            if (bit & ~left_edge) >> 1 & reach:
                following[entry - weight] |= bit
            if (bit & ~right_edge) << 1 & reach:
                following[entry + weight] |= bit
            if bit >> width & reach:
                following[entry - weight * width] |= bit
            if bit << width & reach:
                following[entry + weight * width] |= bit
            weight *= cells
    return filled
