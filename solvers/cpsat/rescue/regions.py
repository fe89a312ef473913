"""The parts of the map within which a truck can drive to and fro."""

import numpy as np

from ....core.budget import Budget
from .distances import DistanceTable


def regions_on(turn: int, table: DistanceTable, budget: Budget) -> dict[int, int]:
    """For each place that is open on this turn, a number for its strongly connected component."""
    left = set(np.flatnonzero(table.task.closes > turn).tolist())
    region_of: dict[int, int] = {}
    for place in sorted(left):
        if place in left:
            budget.check()
            region = _reach(place, table.predecessors, _reach(place, table.successors, left))
            region_of |= dict.fromkeys(sorted(region), place)
            left -= region
    return region_of


def _reach(start: int, moves: list[list[int]], within: set[int]) -> set[int]:
    seen, stack = {start}, [start]
    while stack:
        fresh = within.intersection(moves[stack.pop()]) - seen
        seen |= fresh
        stack += fresh
    return seen
