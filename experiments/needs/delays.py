"""How late the whole fleet may be, by bisection."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

from ...domains.evacuation.dividing import fleets_by_group
from ...domains.evacuation.driving import road_map_of
from ...domains.evacuation.variants import as_listed, dividing_fleets, last_change
from .cases import Case, Cases, Trial
from .steps import round_steps

_FIRST_STRIDE = 8  # turns


class Delays:
    """A longer delay loses no less, except where it strands a truck under a horizon, or changes a division.

    So a plan for one delay speaks for the shorter ones only as far back as the last such change.
    """

    def __init__(self, cases: Cases) -> None:
        self._cases = cases
        self.last = last_change(cases.problem, cases.horizon)
        self._is_monotone = cases.horizon is None and not dividing_fleets(cases.problem)
        self._span = 0  # of the table
        self._conditions = cache(self._conditions_at)

    def at(self, delay: int) -> Case:
        return self._cases.of(self._cases.whole.fleet, delay)

    @property
    def latest(self) -> int:
        """Every delay up to this one will do."""
        latest = 0
        for delay in sorted(case.delay for case in self._cases.known.values() if self._cases.will_do(case)):
            if delay > latest and self._are_alike(latest + 1, delay):
                latest = delay
        return latest

    @property
    def first_failure(self) -> int | None:
        """The least delay that is proved to lose more."""
        known, lost = self._cases.known.values(), self._cases.whole.lost
        return min((case.delay for case in known if case.delay and case.bound > lost), default=None)

    @property
    def rows(self) -> list[Case]:
        """Those of the table that have been tried."""
        known, fleet = self._cases.known, self._cases.whole.fleet
        return [known[fleet, delay] for delay in self._steps() if (fleet, delay) in known]

    def decisions(self, round_: int) -> Iterator[Trial]:
        """Seeks plans below the first delay that stays undecided, and then bounds above it."""
        cases = self._cases
        yield cases.decision(self.at(self.last))
        low, high = self.latest, self.first_failure or self.last + 1
        while high - low > 1:
            delay = self._last_alike(low + 1, min((low + high) // 2, 2 * low + _FIRST_STRIDE))
            yield cases.decision(case := self.at(delay))
            low, high = (delay, high) if cases.will_do(case) else (low, delay)
        low = high
        while (high := self.first_failure or self.last + 1) - low > 1:
            delay = min((low + high) // 2, 2 * low + _FIRST_STRIDE)
            yield cases.decision(self.at(delay))
            low = low if self.first_failure == delay else delay

    def table(self, round_: int) -> Iterator[Trial]:
        """It ends once the loss is as at the last deadline, since roads may go on closing long after."""
        deadline, latest = max(group.deadline or 0 for group in self._cases.problem.groups), self.latest
        end = deadline if 2 * latest < deadline < self.last else self.last
        yield Trial.exact(worst := self.at(end))
        span = end if latest >= end else max(2 * latest, _FIRST_STRIDE)
        while span < end:
            yield Trial.exact(case := self.at(span))
            if case.lost >= worst.lost:
                break
            span *= 2
        self._span = min(span, end)
        for delay in sorted(self._steps(), key=lambda delay: abs(delay - latest)):
            yield Trial.exact(self.at(delay))

    def _steps(self) -> list[int]:
        return sorted({*round_steps(self._span), self.latest, self.first_failure or 0})

    def _last_alike(self, first: int, last: int) -> int:
        if self._are_alike(first, last):
            return last
        return (
            first - 1 + bisect_left(range(first, last), True, key=lambda at: not self._are_alike(first, at))
        )

    def _are_alike(self, first: int, last: int) -> bool:
        return self._is_monotone or first == last or self._conditions(first) == self._conditions(last)

    def _conditions_at(self, delay: int) -> object:
        """They only get worse, so they are the same between two delays at which they are."""
        problem = as_listed(self._cases.problem, self._cases.whole.fleet, delay)
        return road_map_of(problem).stranded_trucks, fleets_by_group(problem)
