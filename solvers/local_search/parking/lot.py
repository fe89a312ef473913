"""The state of min-conflicts, and the kernel that parks and repairs in about constant time a step.

Columns and diagonals are all called lines, and numbered in one sequence.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ....adapters.kernel import Flags, Ints, Kernel, SmallInts

# The places in `Lot.tally`. The last two describe the latest repair.
IS_GIVEN, PARKED, EMPTY_COLUMNS, SUSPECTS, CONFLICTS, REPAIRS, WORK, MOVED_ROW, OLD_COLUMN = range(9)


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
    column_of, crowd, rows_xor, columns, place_of, suspects, is_suspect, tally = lot
    size = len(column_of)

    def below(limit: int) -> int:
        return int(chance.random() * limit)

    def lines_through(row: int, column: int) -> tuple[int, int, int]:
        return column + 0, size + row + column, 4 * size + row - column  # + 0 gives Numba one integer type

    def met_at(row: int, column: int) -> int:
        tally[WORK] += 1
        upright, rising, falling = lines_through(row, column)
        return int(crowd[upright] + crowd[rising] + crowd[falling])

    def suspect(row: int) -> None:
        if not is_suspect[row]:
            is_suspect[row] = True
            suspects[tally[SUSPECTS]] = row
            tally[SUSPECTS] += 1

    def swap_to(place: int, column: int) -> None:
        other = columns[place]
        columns[place_of[column]], place_of[other] = other, place_of[column]
        columns[place], place_of[column] = column, place

    def park(row: int, column: int) -> None:
        column_of[row] = column
        tally[CONFLICTS] += met_at(row, column)
        if crowd[column] == 0:
            tally[EMPTY_COLUMNS] -= 1
            swap_to(tally[EMPTY_COLUMNS], column)
        for line in lines_through(row, column):
            if crowd[line] == 1:
                suspect(rows_xor[line])
            if crowd[line] > 0:
                suspect(row)
            crowd[line] += 1
            rows_xor[line] ^= row

    def lift(row: int, column: int) -> None:
        for line in lines_through(row, column):
            crowd[line] -= 1
            rows_xor[line] ^= row
        tally[CONFLICTS] -= met_at(row, column)
        if crowd[column] == 0:
            swap_to(tally[EMPTY_COLUMNS], column)
            tally[EMPTY_COLUMNS] += 1

    def conflicted_row() -> int:
        """Drawing again until a suspect is guilty gives each conflicted CCV the same chance."""
        while True:
            place = below(tally[SUSPECTS])
            row = int(suspects[place])
            if met_at(row, column_of[row]) > 3:  # it meets itself on each of its lines
                return row
            is_suspect[row] = False
            tally[SUSPECTS] -= 1
            suspects[place] = suspects[tally[SUSPECTS]]

    def best_among(row: int, count: int, floor: int) -> int:
        """One of the best of the first `count` columns, each as likely. None meets fewer than `floor`."""
        for _ in range(count // 2):  # a draw that reaches the floor is a fair pick of the best
            drawn = int(columns[below(count)])
            if met_at(row, drawn) == floor:
                return drawn
        best, fewest, ties = 0, size, 0
        for place in range(count):
            met = met_at(row, columns[place])
            if met < fewest:
                best, fewest, ties = int(columns[place]), met, 1
            elif met == fewest:
                ties += 1
                if below(ties) == 0:
                    best = int(columns[place])
        return best

    def least_conflicted_column(row: int) -> int:
        """Only an empty column can be free of conflict. If none is, the floor for all of them is 1."""
        column = best_among(row, tally[EMPTY_COLUMNS], 0)
        return column if met_at(row, column) == 0 else best_among(row, size, 1)

    tally[WORK] = 0
    while tally[WORK] < work:
        starting = tally[PARKED] < size
        if starting:
            row = tally[PARKED]
            tally[PARKED] += 1
        elif tally[CONFLICTS] > 0 and tally[REPAIRS] < repairs:
            row = conflicted_row()
            lift(row, column_of[row])
            tally[MOVED_ROW], tally[OLD_COLUMN] = row, column_of[row]
            tally[REPAIRS] += 1
        else:
            break
        if starting and tally[IS_GIVEN]:
            column = int(column_of[row])
        else:
            column = below(size) if starting and not greedy else least_conflicted_column(row)
        park(row, column)
