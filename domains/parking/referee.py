"""Judges a parking plan in linear time, with nothing from either solver."""

from fractions import Fraction
from typing import TYPE_CHECKING

from ...core.claims import Score
from ...core.errors import IllegalPlanError
from .rules import ParkingProblem, Plan

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def score(problem: ParkingProblem, plan: Plan, horizon: int | None = None) -> Score:
    """A legal plan has no conflict, so it costs 0. Raises IllegalPlanError for any other."""
    size = problem.size
    if len(plan) != size:
        raise IllegalPlanError(f"the number of CCVs is {len(plan):,}, and must be {size:,}: one in each row")
    columns = _columns_on_the_lot(plan)
    if columns is None:
        row = next(
            row for row, column in enumerate(plan) if type(column) is not int or not 0 <= column < size
        )
        raise IllegalPlanError(
            f"the CCV at ({row}, {plan[row]!r}) is outside the {size} x {size} cells, counting from 0"
        )
    if conflict := _first_conflict(columns):
        row, earlier, line = conflict
        raise IllegalPlanError(
            f"the CCVs at {earlier, plan[earlier]} and {row, plan[row]} share a {line}, counting from 0"
        )
    return Score(Fraction(0), 0)


def _columns_on_the_lot(plan: Plan) -> "NDArray[np.int32] | None":
    import numpy as np

    if set(map(type, plan)) != {int}:
        return None
    try:
        columns = np.fromiter(plan, np.int64, len(plan))
    except OverflowError:
        return None
    return columns.astype(np.int32) if columns.min() >= 0 and columns.max() < len(plan) else None


def _first_conflict(columns: "NDArray[np.int32]") -> tuple[int, int, str] | None:
    """The first row whose CCV is in line with one above it, the first such row above, and the line."""
    import numpy as np

    size = len(columns)
    rows = np.arange(size, dtype=np.int32)
    conflicts = []
    for name, slope in (("column", 0), ("diagonal", 1), ("diagonal", -1)):
        lines = columns + slope * rows  # a negative one counts from the end of `top_row`
        is_taken = np.zeros(2 * size, dtype=bool)
        is_taken[lines] = True
        if np.count_nonzero(is_taken) == size:
            continue
        top_row = np.full(2 * size, size, dtype=np.int32)
        np.minimum.at(top_row, lines, rows)
        row = int((top_row[lines] < rows).argmax())
        conflicts.append((row, int(top_row[lines[row]]), name))
    return min(conflicts, default=None)
