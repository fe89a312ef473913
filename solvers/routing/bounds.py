"""The Lagrangian bound, which holds for any dual prices. All its sums are integers.

Each person carries a price, which a truck earns at the pickup, and each cut a penalty. Every truck then
takes its cheapest route as if it were alone.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...adapters.kernel import Floats, Ints
from .columns import LEFT_BEHIND
from .cuts import Counted, Cut
from .objective import UNITS, Objective
from .pricing import CheapestRoutes, Pricing
from .reduced_costs import FORBIDDEN, MAX_MARKS, ReducedCosts
from .rooms import RoomRow, Rooms
from .subset_rows import SubsetRow
from .windows import Windows


@dataclass(frozen=True)
class DualPrices:
    people: Floats
    cuts: Mapping[Cut, float]  # penalties, so none is negative


@dataclass(frozen=True)
class Bound:
    value: int  # in UNITS
    routes: CheapestRoutes
    prices: Ints  # as they were used
    penalties: dict[Cut, int]
    room_prices: Ints  # for a head, by shelter: the sums of some of those penalties
    absences: dict[int, Ints]  # left behind, and put off: by person, a reduced cost that is never negative
    until: int  # the last turn that was priced


class LagrangianBound:
    def __init__(self, pricing: Pricing, fleet: Sequence[int], objective: Objective, rooms: Rooms) -> None:
        self._pricing, self._fleet, self._table = pricing, fleet, objective.table
        self._put_off, self._rooms, self._heads = objective.put_off, rooms, np.array(rooms.heads, np.int64)
        self._recent: deque[tuple[Windows, DualPrices, Bound]] = deque(maxlen=2)

    def at(
        self, windows: Windows, duals: DualPrices, *, roughly: bool = False, afresh: bool = False
    ) -> Bound:
        """`roughly`, the value is only an estimate, which may be too high."""
        prices, penalties = _in_units(windows, duals)
        charges = {turn: self._charges(windows, turn, penalties) for turn in self.absent_turns(windows)}

        # At a price no higher than their charge, doing without a truck gains nothing.
        cheapest = np.minimum.reduce(list(charges.values()))
        has_no_stop = (windows.sizes == windows.allowed[:, list(charges)].sum(axis=1)) & (windows.sizes > 0)
        prices = np.where(has_no_stop | (cheapest < prices), cheapest, prices)
        costs = self.reduced(windows, prices, penalties, 0)
        routes = self._pricing.cheapest(costs, roughly=roughly, afresh=afresh)
        value = sum(prices.tolist()) - sum(penalty * cut.most for cut, penalty in penalties.items())
        value += sum(count * least for count, least in zip(self._fleet, routes.least.tolist(), strict=True))
        absences = {turn: charge - prices for turn, charge in charges.items()}
        bound = Bound(
            value,
            routes,
            prices,
            penalties,
            self._rooms.prices(penalties),
            absences,
            costs.stops.shape[1] - 1,
        )
        if not roughly:
            self._recent.append((windows, duals, bound))
        return bound

    def exactly_at(self, windows: Windows, duals: DualPrices) -> Bound:
        """Its columns may no longer be valid."""
        known = (bound for w, d, bound in self._recent if w is windows and d is duals)
        return next(known, None) or self.at(windows, duals)

    def narrowed(self, windows: Windows, duals: DualPrices, ceiling: int) -> tuple[Windows, Bound]:
        """Reduced-cost fixing: the windows without the turns that would lift the bound above `ceiling`."""
        bound = self.exactly_at(windows, duals)
        slack = ceiling - bound.value
        if not 0 <= slack < FORBIDDEN // 2:
            return Windows(windows.allowed & (slack >= 0)), bound
        costs = self.reduced(windows, bound.prices, bound.penalties, slack + 1)
        is_kept, turns = np.zeros_like(windows.allowed), costs.stops.shape[1]
        is_kept[:, :turns] = self._pricing.is_within(costs, bound.routes.least, slack)
        for turn, excess in bound.absences.items():
            is_kept[:, turn] = excess <= slack
        return Windows(windows.allowed & is_kept).trimmed(), replace(bound, until=turns - 1)

    def absent_turns(self, windows: Windows) -> list[int]:
        """Those that need no truck."""
        return [turn for turn in (LEFT_BEHIND, self._put_off) if turn < windows.turns]

    def _charges(self, windows: Windows, turn: int, penalties: dict[Cut, int]) -> Ints:
        charges = self._table[:, turn].copy()
        if self._rooms.rows and turn != LEFT_BEHIND:
            charges += self._heads * np.where(
                self._rooms.is_open_to, self._rooms.prices(penalties), FORBIDDEN
            ).min(axis=1)
        for cut, penalty in penalties.items():
            for person in cut.absent(turn):
                charges[person] += penalty * (cut.weights[person] if cut.weights else 1)
        return np.where(windows.allowed[:, turn], charges, FORBIDDEN)

    def reduced(self, windows: Windows, prices: Ints, penalties: dict[Cut, int], below: int) -> ReducedCosts:
        """The tables end once every window has opened, and no stop has a reduced cost below `below`."""
        tolls = self._rooms.prices(penalties)
        if self._rooms.rows:  # the least is paid at the pickup
            prices, tolls = prices - self._heads * tolls.min(), tolls - tolls.min()
        worth = np.where(windows.sizes > windows.may_be_left, prices + below, 0)
        end = min(windows.turns, self._put_off)
        opened = min(max(windows.first_turns, default=0) + 1, end)
        opened = end if self._pricing.is_listed else opened
        turns = bisect_left(range(end), True, opened, key=lambda t: bool((self._table[:, t] >= worth).all()))
        stops = self._table[:, :turns] - prices[:, np.newaxis]
        firsts, lasts, marks = np.zeros((3, *stops.shape), np.int64)
        idle = np.zeros(len(self._fleet), np.int64)
        marked: list[int] = []
        rows: dict[SubsetRow, int] = {}
        for cut, penalty in penalties.items():
            if isinstance(cut, SubsetRow):
                rows[cut] = penalty
            if isinstance(cut, SubsetRow | RoomRow):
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
        rooms = self._rooms if self._rooms.rows else None
        return ReducedCosts(stops, firsts, lasts, marks, np.array(marked, np.int64), idle, rows, rooms, tolls)


def _in_units(windows: Windows, duals: DualPrices) -> tuple[Ints, dict[Cut, int]]:
    """Any prices give a bound, so those that would not fit are lowered or dropped."""
    # A route earns or pays at most one price and each penalty a turn, so this keeps sums inside 64 bits.
    cap = FORBIDDEN // (16 * windows.turns * (1 + len(duals.cuts)))
    penalties, marks = {}, 0
    for cut, amount in sorted(duals.cuts.items(), key=lambda item: -item[1]):
        is_marked = cut.counted in (Counted.ENTRIES, Counted.DEPARTURES)
        marks += is_marked
        counts = cut.heads if isinstance(cut, RoomRow) else cut.weights
        penalty = min(int(amount * UNITS), cap // max(counts or [1]))
        if penalty > 0 and (not is_marked or marks <= MAX_MARKS):
            penalties[cut] = penalty
    return np.clip(duals.people * UNITS, -cap, cap).astype(np.int64), penalties
