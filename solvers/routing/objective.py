"""What one tree minimises: exactly, in grains of any size, and rounded down to machine integers."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from ...adapters.kernel import Ints
from ...domains.pickups import NEVER, CostCurve
from .columns import LEFT_BEHIND, Column
from .windows import Windows

UNITS = 1 << 24  # machine units to one unit of the master problem
_GREATEST = 1 << 54  # greater costs are rounded down to this
_GREATEST_RATE, _GREATEST_CHARGE = 64, 1024  # in the master's units, which keeps its arithmetic sound


class Objective:
    """The sum of the pickups' costs, and of a charge for each person left behind.

    Turn `put_off` stands for all later ones too. A pickup then needs no truck, which is a relaxation.
    """

    def __init__(
        self, curves: Sequence[CostCurve], charges: Sequence[int], root: Windows, put_off: int = NEVER
    ) -> None:
        self._curves, self._charges, self.put_off = curves, charges, put_off
        self.has_charges = any(charges)
        slopes = [slope for curve in curves for slope in curve.slopes]
        avoidable = [charge for charge, size in zip(charges, root.sizes, strict=True) if size > 1]
        self.grains = max(  # in one unit of the master problem
            min(slopes, default=1),
            max(slopes, default=0) // _GREATEST_RATE,
            1 << (max(avoidable, default=0) // _GREATEST_CHARGE).bit_length() >> 1,  # divides exactly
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
        choices = zip(self._curves, self._charges, windows.first_turns, windows.may_be_left, strict=True)
        return sum(
            charge if turn == LEFT_BEHIND else min(curve(turn), charge) if may_be_left else curve(turn)
            for curve, charge, turn, may_be_left in choices
        )

    def most_cost(self, windows: Windows) -> int:
        """Of the pickups alone."""
        ends = zip(self._curves, windows.last_turns, strict=True)
        return sum(curve(turn) for curve, turn in ends if turn != LEFT_BEHIND)

    def step(self, windows: Windows) -> int:
        """The values of any two timetables in these windows differ by a multiple of this."""
        step = int(self.has_charges)
        for person in np.flatnonzero(
            (windows.sizes > 1) | (np.array(windows.last_turns) == self.put_off)
        ).tolist():
            curve, first, last = self._curves[person], windows.first_turns[person], windows.last_turns[person]
            end = bisect_left(curve.turns, last) if last < self.put_off else None
            step = math.gcd(step, *curve.slopes[bisect_right(curve.turns, first) - 1 : end])
            if windows.may_be_left[person]:
                step = math.gcd(step, curve(first))
        return step or 1

    def round_up(self, units: int, least: int, step: int) -> int:
        """The first of `least`, `least + step`, ... that a bound in UNITS leaves possible, in grains."""
        return least + step * max(0, -((least * UNITS - units * self.grains) // (step * UNITS)))

    def _rounded_down(self, curve: CostCurve, last: int) -> Ints:
        used = bisect_right(curve.turns, last)
        begins = np.array(curve.turns[:used], np.int64)
        costs = np.array([min(self.in_units(cost), _GREATEST) for cost in curve.costs[:used]], np.int64)
        slopes = np.array([self.in_units(slope) for slope in curve.slopes[:used]], np.int64)
        turns = np.arange(1, last + 1)
        piece = np.searchsorted(begins, turns, side="right") - 1
        values: Ints = np.minimum(costs[piece] + slopes[piece] * (turns - begins[piece]), _GREATEST)
        return values
