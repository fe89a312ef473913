"""Which cells are alight at a minute. The team asks on every tick, so `Fire.burned_out` has this twin."""

from ....adapters.kernel import Flags, Floats, Kernel


@Kernel
def mark_burning(
    arrival: Floats,
    holds: Flags,
    line_built: Floats,
    head_rate: Floats,
    cell_width: float,
    top: int,
    left: int,
    minute: float,
    burning: Flags,
) -> None:
    """Fills `burning`, whose first cell is the map's (top, left)."""
    rows, columns = arrival.shape

    def is_still_to_burn(row: int, column: int) -> bool:
        end = line_built[row, column] if holds[row, column] else arrival[row, column]
        return bool(minute < end and head_rate[row, column] > 0)

    for row in range(top, top + burning.shape[0]):
        for column in range(left, left + burning.shape[1]):
            burning[row - top, column - left] = arrival[row, column] <= minute and (
                minute < arrival[row, column] + cell_width / 2 / head_rate[row, column]
                or (row > 0 and is_still_to_burn(row - 1, column))
                or (row + 1 < rows and is_still_to_burn(row + 1, column))
                or (column > 0 and is_still_to_burn(row, column - 1))
                or (column + 1 < columns and is_still_to_burn(row, column + 1))
            )
