"""A front: the ways to go on from a stop that no other beats in cost, memory and load, cheapest first."""

from ...adapters.kernel import Ints, inlined_helper
from ...domains.loads import fits

COST, MEMORY, LOAD, LINK = range(4)
Way = tuple[int, int, int, int]
NO_LINK = -1


@inlined_helper
def insert(front: Ints, size: int, way: Way, guards: int, heeded: int) -> int:
    """Unless it is beaten, put it in its place, and move up those behind it that it does not beat."""
    cost, memory, load, _ = way
    slot = 0
    while slot < size and front[slot, COST] <= cost:
        if not front[slot, MEMORY] & ~memory and fits(front[slot, LOAD], load, guards):
            return size
        slot += 1
    for index in range(slot, size):
        moved = way_at(front, index)
        if memory & ~moved[MEMORY] & heeded or not fits(load, moved[LOAD], guards):
            put(front, slot, way)
            way, slot = moved, slot + 1
    put(front, slot, way)
    return min(slot + 1, len(front) - 1)


@inlined_helper
def way_at(table: Ints, row: int) -> Way:
    return table[row, COST], table[row, MEMORY], table[row, LOAD], table[row, LINK]


@inlined_helper
def put(table: Ints, row: int, way: Way) -> None:
    table[row, COST], table[row, MEMORY], table[row, LOAD], table[row, LINK] = way
