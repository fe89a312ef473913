"""The state of min-conflicts, and the kernel that parks and repairs in about constant time a step.

Columns and diagonals are all called lines, and numbered in one sequence.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ....adapters.kernel import Flags, Ints, Kernel, SmallInts, inlined_helper

# The places in `Lot.tally`. The last two describe the latest repair.
IS_GIVEN, PARKED, EMPTY_COLUMNS, SUSPECTS, CONFLICTS, REPAIRS, WORK, MOVED_ROW, OLD_COLUMN = range(9)
_NONE = -1


class Lot(NamedTuple):
    column_of: SmallInts  # by row
    crowd: NDArray[np.int8 | np.int32]  # by line: how many CCVs stand on it
    rows_xor: SmallInts  # by line: the XOR of their rows, which names a CCV that is alone there
    columns: SmallInts  # all of them, the empty ones first
    place_of: SmallInts  # by column: its place in `columns`
    suspects: SmallInts  # every conflicted row, and some that no longer are
    is_suspect: Flags  # by row
    tally: Ints

    @classmethod
    def empty(cls, size: int, given: tuple[int, ...] | None = None) -> Self:
        """`given` holds the columns where the CCVs are to start."""
        tally = np.zeros(9, np.int64)
        tally[EMPTY_COLUMNS], tally[IS_GIVEN] = size, given is not None
        return cls(
            column_of=np.zeros(size, np.int32) if given is None else np.array(given, np.int32),
            # Bytes stay in the cache. Chance rarely puts over 10 CCVs on a line, but a user may put all.
            crowd=np.zeros(5 * size, np.int8 if given is None else np.int32),
            rows_xor=np.zeros(5 * size, np.int32),
            columns=np.arange(size, dtype=np.int32),
            place_of=np.arange(size, dtype=np.int32),
            suspects=np.zeros(size, np.int32),
            is_suspect=np.zeros(size, np.bool_),
            tally=tally,
        )


@Kernel
def advance(lot: Lot, chance: np.random.Generator, greedy: bool, repairs: int, work: int) -> None:
    """Park the rows that have no CCV yet, then repair until no conflict is left or `repairs` are made in all.

    It pauses between two steps once it has looked at `work` cells. A pause does not change the run.
    """
    tally, size = lot.tally, len(lot.column_of)
    tally[WORK] = 0
    while tally[WORK] < work:
        starting = tally[PARKED] < size
        if starting:
            row = tally[PARKED]
            tally[PARKED] += 1
        elif tally[CONFLICTS] > 0 and tally[REPAIRS] < repairs:
            row = _conflicted_row(lot, chance)
            _lift(lot, row, lot.column_of[row])
            tally[REPAIRS] += 1
        else:
            break
        if starting and tally[IS_GIVEN]:
            column = int(lot.column_of[row])
        elif starting and not greedy:
            column = _below(chance, size)
        else:
            # Only an empty column can be free of conflict. If none is, the floor for all of them is 1.
            column = _best_among(lot, chance, row, tally[EMPTY_COLUMNS], 0)
            if _met_at(lot, row, column):
                column = _best_among(lot, chance, row, size, 1)
        _park(lot, row, column)


@inlined_helper
def _below(chance: np.random.Generator, limit: int) -> int:
    return int(chance.random() * limit)


@inlined_helper
def _lines_through(lot: Lot, row: int, column: int) -> tuple[int, int, int]:
    size = len(lot.column_of)
    return column + 0, size + row + column, 4 * size + row - column  # + 0 gives Numba one integer type


@inlined_helper
def _met_at(lot: Lot, row: int, column: int) -> int:
    lot.tally[WORK] += 1
    upright, rising, falling = _lines_through(lot, row, column)
    return int(lot.crowd[upright] + lot.crowd[rising] + lot.crowd[falling])


@inlined_helper
def _suspect(lot: Lot, row: int) -> None:
    if not lot.is_suspect[row]:
        lot.suspects[lot.tally[SUSPECTS]] = row
        lot.tally[SUSPECTS] += 1
    lot.is_suspect[row] = True


@inlined_helper
def _swap_to(lot: Lot, place: int, column: int) -> None:
    other, old_place = lot.columns[place], lot.place_of[column]
    lot.columns[old_place], lot.place_of[other] = other, old_place
    lot.columns[place], lot.place_of[column] = column, place


@inlined_helper
def _park(lot: Lot, row: int, column: int) -> None:
    lot.tally[CONFLICTS] += _met_at(lot, row, column)
    if lot.crowd[column] == 0:
        lot.tally[EMPTY_COLUMNS] -= 1
        _swap_to(lot, lot.tally[EMPTY_COLUMNS], column)
    for line in _lines_through(lot, row, column):
        if lot.crowd[line] == 1:
            _suspect(lot, lot.rows_xor[line])
        if lot.crowd[line] > 0:
            _suspect(lot, row)
        lot.crowd[line] += 1
        lot.rows_xor[line] ^= row
    lot.column_of[row] = column


@inlined_helper
def _lift(lot: Lot, row: int, column: int) -> None:
    for line in _lines_through(lot, row, column):
        lot.crowd[line] -= 1
        lot.rows_xor[line] ^= row
    lot.tally[CONFLICTS] -= _met_at(lot, row, column)
    if lot.crowd[column] == 0:
        _swap_to(lot, lot.tally[EMPTY_COLUMNS], column)
        lot.tally[EMPTY_COLUMNS] += 1
    lot.tally[MOVED_ROW], lot.tally[OLD_COLUMN] = row, column


@inlined_helper
def _conflicted_row(lot: Lot, chance: np.random.Generator) -> int:
    """Drawing again until a suspect is guilty gives each conflicted CCV the same chance."""
    while True:
        place = _below(chance, lot.tally[SUSPECTS])
        row = int(lot.suspects[place])
        if _met_at(lot, row, lot.column_of[row]) > 3:  # it meets itself on each of its lines
            return row
        lot.is_suspect[row] = False
        lot.tally[SUSPECTS] -= 1
        lot.suspects[place] = lot.suspects[lot.tally[SUSPECTS]]


@inlined_helper
def _best_among(lot: Lot, chance: np.random.Generator, row: int, count: int, floor: int) -> int:
    """One of the best of the first `count` columns, each as likely. None meets fewer than `floor`."""
    place = _NONE
    for _ in range(count // 2):  # a draw that reaches the floor is a fair pick of the best
        drawn = _below(chance, count)
        if _met_at(lot, row, lot.columns[drawn]) == floor:
            place = drawn
            break
    if place == _NONE:
        place = _best_place_by_scan(lot, chance, row, count)
    return int(lot.columns[place])


@inlined_helper
def _best_place_by_scan(lot: Lot, chance: np.random.Generator, row: int, count: int) -> int:
    best, fewest, ties = 0, len(lot.column_of), 0
    for place in range(count):
        met = _met_at(lot, row, lot.columns[place])
        if met < fewest:
            best, fewest, ties = place, met, 1
        elif met == fewest:
            ties += 1
            if _below(chance, ties) == 0:
                best = place
    return best
