"""The Lagrangian bound, which holds for any dual prices. All its sums are integers.

Each person carries a price, which a truck earns at the pickup, and each cut a penalty. Every truck then
takes its cheapest route as if it were alone.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...adapters.kernel import Floats, Ints
from .columns import LEFT_BEHIND
from .cuts import Counted, Cut
from .objective import UNITS, Objective
from .problem import FORBIDDEN, MAX_MARKS, PricedRoutes, Pricing, ReducedCosts
from .subset_rows import SubsetRow
from .windows import Windows


@dataclass(frozen=True)
class DualPrices:
    people: Floats
    cuts: Mapping[Cut, float]  # penalties, so none is negative


@dataclass(frozen=True)
class Bound:
    value: int  # in UNITS
    routes: PricedRoutes
    prices: Ints  # as they were used
    penalties: dict[Cut, int]
    leaving: Ints  # by person: the reduced cost of leaving them behind, which is never negative


class LagrangianBound:
    def __init__(self, pricing: Pricing, fleet: Sequence[int], objective: Objective) -> None:
        self._pricing, self._fleet, self._table = pricing, fleet, objective.table
        self._recent: deque[tuple[Windows, DualPrices, int | None, Bound]] = deque(maxlen=2)

    def at(self, windows: Windows, duals: DualPrices, horizon: int | None, *, roughly: bool = False) -> Bound:
        """`roughly`, the value is only an estimate, which may be too high."""
        prices, penalties = _in_units(windows, duals)
        charges = self._table[:, LEFT_BEHIND].copy()
        for cut, penalty in penalties.items():
            for person in cut.left_behind:
                charges[person] += penalty * (cut.weights[person] if cut.weights else 1)

        # At a price no higher than their charge, leaving a person behind gains nothing.
        is_left = windows.may_be_left & (windows.sizes == 1)
        prices = np.where(is_left | (windows.may_be_left & (charges < prices)), charges, prices)
        routes = self._pricing.cheapest(
            self._reduced(windows, prices, penalties, 0, horizon), roughly=roughly
        )
        value = sum(prices.tolist()) - sum(penalty * cut.most for cut, penalty in penalties.items())
        value += sum(count * least for count, least in zip(self._fleet, routes.least.tolist(), strict=True))
        leaving = np.where(windows.may_be_left, charges - prices, FORBIDDEN)
        bound = Bound(value, routes, prices, penalties, leaving)
        if not roughly:
            self._recent.append((windows, duals, horizon, bound))
        return bound

    def narrowed(self, windows: Windows, duals: DualPrices, horizon: int | None, ceiling: int) -> Windows:
        """Reduced-cost fixing: the windows without the turns that would lift the bound above `ceiling`."""
        known = (bound for w, d, h, bound in self._recent if w is windows and d is duals and h == horizon)
        bound = next(known, None) or self.at(windows, duals, horizon)
        slack = ceiling - bound.value
        if slack >= FORBIDDEN // 2:
            return windows
        costs = self._reduced(windows, bound.prices, bound.penalties, slack + 1, horizon)
        excess = self._pricing.excess(costs, bound.routes.least)
        excess[:, LEFT_BEHIND] = bound.leaving
        return Windows(windows.allowed[:, : excess.shape[1]] & (excess <= slack))

    def _reduced(
        self, windows: Windows, prices: Ints, penalties: dict[Cut, int], below: int, horizon: int | None
    ) -> ReducedCosts:
        """The tables end where no stop has a reduced cost below `below` any more."""
        worth = np.where(windows.sizes > windows.may_be_left, prices + below, 0)
        turns = bisect_left(
            range(windows.turns), True, 1, key=lambda t: bool((self._table[:, t] >= worth).all())
        )
        stops = self._table[:, :turns] - prices[:, np.newaxis]
        firsts, lasts, marks = np.zeros((3, *stops.shape), np.int64)
        idle = np.zeros(len(self._fleet), np.int64)
        marked: list[int] = []
        rows: dict[SubsetRow, int] = {}
        for cut, penalty in penalties.items():
            if isinstance(cut, SubsetRow):
                rows[cut] = penalty
                continue
            people, _ = index = cut.index(turns)
            if cut.counted is Counted.STOPS:
                stops[index] += penalty * np.array(cut.weights)[people] if cut.weights else penalty
            else:
                # To depart from a set is to enter the rest.
                is_entry, mark = cut.counted is Counted.ENTRIES, 1 << len(marked)
                (firsts if is_entry else lasts)[index] += penalty
                marks |= 0 if is_entry else mark
                marks[index] ^= mark
                marked.append(penalty)
            idle[list(cut.idle_trucks)] += penalty
        stops[~windows.allowed[:, :turns]] = stops[:, LEFT_BEHIND] = FORBIDDEN
        return ReducedCosts(stops, firsts, lasts, marks, np.array(marked, np.int64), idle, horizon, rows)


def _in_units(windows: Windows, duals: DualPrices) -> tuple[Ints, dict[Cut, int]]:
    """Any prices give a bound, so those that would not fit are lowered or dropped."""
    # A route earns or pays at most one price and each penalty a turn, so this keeps sums inside 64 bits.
    cap = FORBIDDEN // (16 * windows.turns * (1 + len(duals.cuts)))
    penalties, marks = {}, 0
    for cut, amount in sorted(duals.cuts.items(), key=lambda item: -item[1]):
        is_marked = cut.counted in (Counted.ENTRIES, Counted.DEPARTURES)
        marks += is_marked
        penalty = min(int(amount * UNITS), cap // max(cut.weights or [1]))
        if penalty > 0 and (not is_marked or marks <= MAX_MARKS):
            penalties[cut] = penalty
    return np.clip(duals.people * UNITS, -cap, cap).astype(np.int64), penalties
