"""What one tree minimises: exactly, in grains of any size, and rounded down to machine integers."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from ...adapters.kernel import Ints
from ...domains.pickups import CostCurve
from .columns import LEFT_BEHIND, Column
from .windows import Windows

UNITS = 1 << 24  # machine units to one unit of the master problem
_GREATEST = 1 << 54  # greater costs are rounded down to this
_GREATEST_RATE, _GREATEST_CHARGE = 64, 1024  # in the master's units, which keeps its arithmetic sound


class Objective:
    """The sum of the pickups' costs, and of a charge for each person left behind."""

    def __init__(self, curves: Sequence[CostCurve], charges: Sequence[int], root: Windows) -> None:
        self._curves, self._charges = curves, charges
        slopes = [slope for curve in curves for slope in curve.slopes]
        avoidable = [charge for charge, size in zip(charges, root.sizes, strict=True) if size > 1]
        self.grains = max(  # in one unit of the master problem
            min(slopes, default=1),
            max(slopes, default=0) // _GREATEST_RATE,
            max(avoidable, default=0) // _GREATEST_CHARGE,
        )
        self.rates = [curve.slopes[0] / self.grains for curve in curves]
        self.table: Ints = np.full(root.allowed.shape, _GREATEST)  # in UNITS; it rises from turn 1 on
        self.table[:, LEFT_BEHIND] = [min(self.in_units(charge), _GREATEST) for charge in charges]
        for row, curve, last in zip(self.table, curves, root.last_turns, strict=True):
            row[1 : last + 1] = self._rounded_down(curve, last)

    def in_units(self, grains: int) -> int:
        return grains * UNITS // self.grains

    def of_column(self, column: Column) -> float:
        return sum(self.table.item(stop) for stop in column.stops) / UNITS

    def least(self, windows: Windows) -> int:
        return sum(map(min, self._extremes(windows, windows.first_turns)))

    def most(self, windows: Windows) -> int:
        return sum(map(max, self._extremes(windows, windows.last_turns)))

    def step(self, windows: Windows) -> int:
        """The values of any two timetables in these windows differ by a multiple of this."""
        step = 0
        for person in np.flatnonzero(windows.sizes > 1).tolist():
            curve, first, last = self._curves[person], windows.first_turns[person], windows.last_turns[person]
            pieces = slice(bisect_right(curve.turns, first) - 1, bisect_left(curve.turns, last))
            step = math.gcd(step, *curve.slopes[pieces])
            if windows.may_be_left[person]:
                step = math.gcd(step, curve(first) - self._charges[person])
        return step or 1

    def round_up(self, units: int, least: int, step: int) -> int:
        """The first of `least`, `least + step`, ... that a bound in UNITS leaves possible, in grains."""
        return least + step * max(0, -((least * UNITS - units * self.grains) // (step * UNITS)))

    def _extremes(self, windows: Windows, turns: Sequence[int]) -> list[list[int]]:
        choices = zip(self._curves, self._charges, turns, windows.may_be_left.tolist(), strict=True)
        return [
            [charge] if turn == LEFT_BEHIND else [curve(turn), charge] if may_be_left else [curve(turn)]
            for curve, charge, turn, may_be_left in choices
        ]

    def _rounded_down(self, curve: CostCurve, last: int) -> Ints:
        used = bisect_right(curve.turns, last)
        begins = np.array(curve.turns[:used], np.int64)
        costs = np.array([min(self.in_units(cost), _GREATEST) for cost in curve.costs[:used]], np.int64)
        slopes = np.array([self.in_units(slope) for slope in curve.slopes[:used]], np.int64)
        turns = np.arange(1, last + 1)
        piece = np.searchsorted(begins, turns, side="right") - 1
        values: Ints = np.minimum(costs[piece] + slopes[piece] * (turns - begins[piece]), _GREATEST)
        return values
