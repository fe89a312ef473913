"""`tours` where one person must be picked up before another, which ties two trucks' tours together.

If the first is picked up between two turns, they are due by the later, and the second's place is closed
until the earlier. Those are limits on each truck alone. The estimate is the least over such cases.
"""

import heapq
from functools import lru_cache

from ...domains.pickups import NEVER
from ...domains.rescue.state import State
from .moves import Moves
from .tour_table import TourTable
from .tours import Estimate, Tours

_MOST_PAIRS = 3  # that one estimate looks at
_LAST_SPLIT = 120  # a turn; the later ones are one case
_MOST_SPLITS = 20  # for one pair. Where no turn suits the order, every span would be split to the end
_CASES_KEPT = 128
_CACHE_BYTES_PER_CASE = 4_000_000


class OrderedTours:
    def __init__(self, moves: Moves) -> None:
        self._moves, self._unordered = moves, Tours(moves)
        number_at = {person.place: number for number, person in enumerate(moves.task.people)}
        self._pairs = [(number_at[first], number_at[then]) for first, then in moves.limits.order]
        self._case = lru_cache(_CASES_KEPT)(self._tours_if)

    def __call__(self, state: State) -> Estimate:
        pairs = [pair for pair in self._pairs if all(state.waiting >> person & 1 for person in pair)]
        estimates = (self._least(state, *pair) for pair in pairs[:_MOST_PAIRS])
        return max(estimates) if pairs else self._unordered(state)

    def _least(self, state: State, first: int, then: int) -> Estimate:
        """A span of turns bounds each of its parts, so only the best span needs to be split."""
        spans = [(self._unordered(state), NEVER, 0, NEVER)]
        for _ in range(_MOST_SPLITS):
            estimate, _, soonest, latest = heapq.heappop(spans)
            if soonest == latest or soonest >= _LAST_SPLIT:
                return estimate
            middle = 2 * soonest + 7 if latest == NEVER else (soonest + latest) // 2
            for low, high in ((soonest, middle), (middle + 1, latest)):
                if high > state.turn:
                    within = max(estimate, self._case(first, then, low, high)(state))
                    heapq.heappush(spans, (within, high - low, low, high))
        return spans[0][0]

    def _tours_if(self, first: int, then: int, soonest: int, latest: int) -> Tours:
        second = self._moves.task.people[then]
        closure = second.place, 1, min(soonest, second.last_turn)
        table = TourTable(self._moves, [closure], None if latest == NEVER else (first, latest))
        return Tours(self._moves, table, _CACHE_BYTES_PER_CASE)
