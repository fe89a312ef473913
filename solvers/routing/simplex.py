"""The revised primal simplex method, with a dense inverse and Devex pricing.

A master problem has few rows and is solved again after each small change, thousands of times. Handing
it to a library each time costs many times what the pivots do.
"""

import copy
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...adapters.kernel import Floats, Ints, Kernel
from ...core.budget import Budget

_PIVOTS_PER_SLICE = 500
_MOST_SLICES = 60
_GREATEST_RESIDUAL = 1e-7


class LinearProgram:
    """Minimises `costs @ x` subject to `A x = sides` and `x >= 0`.

    It begins with two slack columns a row: column `row` is +1 there, and column `rows + row` is -1.
    As only costs and columns ever change, the last basis is always a feasible start.
    """

    _basis: Ints
    _inverse: Floats

    def __init__(self, sides: Floats, budget: Budget) -> None:
        self.rows = rows = len(sides)
        self._sides, self._budget = sides, budget
        self._perturbed = sides + 1e-7 * (1 + np.arange(rows) * 0.6180339887 % 1)  # against stalling
        self._starts = np.arange(2 * rows + 1)
        self._entry_rows = np.tile(np.arange(rows), 2)
        self._entries = np.repeat([1.0, -1.0], rows)
        self.costs: Floats = np.zeros(2 * rows)
        self.reduced_costs: Floats = np.zeros(2 * rows)
        self.duals: Floats = np.zeros(rows)
        self._start_afresh()

    def add(self, costs: ArrayLike, sizes: ArrayLike, rows: ArrayLike, entries: ArrayLike) -> None:
        """Columns, each with the next `size` of the rows and entries. Entries in one row add up."""
        self.costs = np.append(self.costs, costs)
        self._starts = np.append(self._starts, self._starts[-1] + np.cumsum(sizes, dtype=np.int64))
        self._entry_rows = np.append(self._entry_rows, np.array(rows, np.int64))
        self._entries = np.append(self._entries, entries)

    def keep_cheapest(self, count: int, lasting: Sequence[bool]) -> Ints:
        """Keeps the slacks, the lasting, the basis and so many of least reduced cost, and returns them."""
        is_kept = np.append(np.ones(2 * self.rows, np.bool_), lasting)
        is_kept[np.argsort(self.reduced_costs, kind="stable")[:count]] = is_kept[self._basis] = True
        sizes = np.diff(self._starts)
        entries = is_kept.repeat(sizes)
        self._entry_rows, self._entries = self._entry_rows[entries], self._entries[entries]
        self._starts = np.append(0, np.cumsum(sizes[is_kept]))
        self.costs, self.reduced_costs = self.costs[is_kept], self.reduced_costs[is_kept]
        self._basis = np.cumsum(is_kept)[self._basis] - 1
        return np.flatnonzero(is_kept)

    def copy(self) -> "LinearProgram":
        twin = copy.copy(self)
        twin.costs, twin.duals = self.costs.copy(), self.duals.copy()
        twin._basis, twin._inverse = self._basis.copy(), self._inverse.copy()
        return twin

    def solve(self) -> bool:
        """False if the arithmetic broke down."""
        self.reduced_costs = np.empty_like(self.costs)
        weights, scratch = np.ones_like(self.costs), np.empty((3, self.rows))
        steps = self.rows * (self.rows**2 + len(self._entries))
        for _ in range(_MOST_SLICES):
            self._budget.check()
            pivots = _pivot.sized(steps, self._budget)(
                self._starts, self._entry_rows, self._entries, self.costs, self._perturbed, self._basis,
                self._inverse, self.duals, self.reduced_costs, weights, scratch,
            )  # fmt: skip
            if pivots < 0:
                self._start_afresh()
            elif pivots < _PIVOTS_PER_SLICE:
                return True
        return False

    @property
    def value(self) -> float:
        return float((self.duals * self._sides).sum())

    def solution(self) -> Floats:
        values = np.zeros_like(self.costs)
        values[self._basis] = (self._inverse * self._sides[:, np.newaxis]).sum(axis=0)
        return values

    def _start_afresh(self) -> None:
        is_negative = self._perturbed < 0
        self._basis = np.arange(self.rows) + self.rows * is_negative
        self._inverse = np.diag(1.0 - 2 * is_negative)  # by row and place in the basis


@Kernel
def _pivot(
    starts: Ints,
    entry_rows: Ints,
    entries: Floats,
    costs: Floats,
    sides: Floats,
    basis: Ints,
    inverse: Floats,
    duals: Floats,
    reduced: Floats,
    weights: Floats,
    scratch: Floats,
) -> int:
    """Returns how many pivots it made, or -1 if rounding errors have spoilt the inverse."""
    rows, columns = len(sides), len(costs)
    values, direction, pivot_row = scratch[0], scratch[1], scratch[2]
    for place in range(rows):
        values[place], direction[place] = 0.0, costs[basis[place]]
    for row in range(rows):
        dual, pivot_row[row] = 0.0, sides[row]
        for place in range(rows):
            dual += inverse[row, place] * direction[place]
            values[place] += inverse[row, place] * sides[row]
        duals[row] = dual
    for place in range(rows):
        for entry in range(starts[basis[place]], starts[basis[place] + 1]):
            pivot_row[entry_rows[entry]] -= entries[entry] * values[place]
    for row in range(rows):
        if not abs(pivot_row[row]) < _GREATEST_RESIDUAL or values[row] < -1e-5:
            return -1
    for column in range(columns):
        cost = costs[column]
        for entry in range(starts[column], starts[column + 1]):
            cost -= duals[entry_rows[entry]] * entries[entry]
        reduced[column], weights[column] = cost, 1.0
    for place in range(rows):
        reduced[basis[place]] = 0.0

    for pivots in range(_PIVOTS_PER_SLICE):
        entering, steepest = -1, 0.0
        for column in range(columns):
            if reduced[column] < -1e-6 and reduced[column] * reduced[column] > steepest * weights[column]:
                entering, steepest = column, reduced[column] * reduced[column] / weights[column]
        if entering < 0:
            return pivots
        for place in range(rows):
            direction[place] = 0.0
        for entry in range(starts[entering], starts[entering + 1]):
            row, amount = entry_rows[entry], entries[entry]
            for place in range(rows):
                direction[place] += inverse[row, place] * amount

        # Harris's ratio test: the greatest pivot among those that all but tie.
        leaving, longest, pivot = -1, np.inf, 1e-7
        for place in range(rows):
            if direction[place] > 1e-7:
                longest = min(longest, (max(values[place], 0.0) + 1e-10) / direction[place])
        for place in range(rows):
            if direction[place] > pivot and values[place] <= longest * direction[place]:
                leaving, pivot = place, direction[place]
        if leaving < 0:
            return -1

        step, gain, weight = max(values[leaving], 0.0) / pivot, reduced[entering], weights[entering]
        for row in range(rows):
            factor = pivot_row[row] = inverse[row, leaving] / pivot
            if abs(factor) > 1e-13:
                for place in range(rows):
                    inverse[row, place] -= factor * direction[place]
            inverse[row, leaving] = factor
            duals[row] += gain * factor
            values[row] -= step * direction[row]
        values[leaving], basis[leaving] = step, entering
        for column in range(columns):
            along = 0.0
            # Unsigned indices spare a test for negative ones, in the hottest loop.
            for at in range(np.uint64(starts[column]), np.uint64(starts[column + 1])):
                along += pivot_row[np.uint64(entry_rows[at])] * entries[at]
            reduced[column] -= gain * along
            weights[column] = max(weights[column], min(along * along * weight, 1e12))
        reduced[entering] = 0.0
    return _PIVOTS_PER_SLICE
