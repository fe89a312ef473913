"""The best plan so far, and the ways in which the search comes by better ones."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic

from ...core.budget import TooLargeError
from ...core.claims import Score
from ...domains.pickups import NEVER, score_of
from ..routing.columns import LEFT_BEHIND, Column, MasterSolution, Timetable, stops_of, timetable_of
from ..routing.cuts import Counted, Cut
from ..routing.diving import Diver
from .problem import Plan, Problem

_RETRIES = {6 * 2**power for power in range(24)}  # after so many hints the heuristic runs at length again
_LONG_PRICING = 10_000_000  # labels, after which the annealing catches up
_LABELS_PER_ROUND = 240  # which gives it about a fifth of the time
_DIVING_SHARE = 0.75  # of all labels


class TablesTooShortError(Exception):
    """A better plan may need a pickup after the tables' last turn."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Forbidden(Cut):
    """Not all of these stops: they cannot be made within the horizon, or their best plan is known."""

    counted: Counted = Counted.STOPS
    horizon: int | None
    hope: Score | None = None  # in the second case: no plan with them does better


class Incumbent(Generic[Plan]):
    def __init__(self, problem: Problem[Plan], horizon: int | None) -> None:
        self._problem = problem
        self.horizon = horizon  # longer plans are of no interest
        self.plan: Plan | None = None
        self.score: Score | None = None
        self.lost_bound = problem.surely_lost(horizon)  # no plan loses less
        self.routes: Sequence[Column] = ()  # the heuristic's latest
        self.needs_cuts = False  # whether routes have promised more than their plan kept
        self.diver: Diver | None = None
        self.is_pressed: Callable[[], bool] = lambda: False  # whether a bound is due, so that plans can wait
        self._hints = self._labels_matched = self._labels_dived = self._failed_dives = 0

    def take_hint(self, solution: MasterSolution) -> None:
        self.run_heuristic(sorted(solution.routes, key=lambda route: -solution.shares[route]))
        self._hints += 1
        if self._hints in _RETRIES:
            self.run_heuristic()
        self._polish()
        # Ever more patience, but the tree keeps a share of the pricing.
        while self.diver and self._failed_dives < self._patience() and self._has_labels_for_diving():
            before = self.score
            self.dive()
            self._polish()
            if before and self.score and self.score.lost < before.lost:  # the tree has a new question
                break

    def _polish(self) -> None:
        """Where pricing is slow the hints are few, so the annealing keeps pace with it instead."""
        labels = self._problem.pricing.labels_made - self._labels_matched
        if labels > _LONG_PRICING and not (self._problem.trucks_meet or self.is_pressed()):
            self._labels_matched += labels
            rounds = labels // _LABELS_PER_ROUND * (2 if self._is_losing() else 1)
            self.routes = self._problem.annealer.polished_routes(rounds)
            self._try_routes(self.routes)

    def _is_losing(self) -> bool:
        return self.score is None or self.score.lost > self.lost_bound

    def _patience(self) -> float:
        return sum(self._problem.fleet) * (3 if self._is_losing() else 1) * math.log2(1 + self._hints)

    def _has_labels_for_diving(self) -> bool:
        return (
            not self.is_pressed() and self._labels_dived < _DIVING_SHARE * self._problem.pricing.labels_made
        )

    def dive(self) -> None:
        assert self.diver
        before, labels = self.score, self._problem.pricing.labels_made
        self.diver.consider(self.routes)
        if routes := self.diver.dive():
            self._try_routes(routes)
            self.run_heuristic(routes)
        self._labels_dived += self._problem.pricing.labels_made - labels
        self._failed_dives = self._failed_dives + 1 if self.score == before else 0

    def run_heuristic(self, hints: Sequence[Column] = ()) -> None:
        if self.score is None and self._problem.may_leave_behind:
            self._try_routes([])
        known, self.routes = self.routes, self._problem.annealer.good_routes(hints)
        if hints and self.routes == known:
            return
        timetable = self._try_routes(self.routes)
        lost = self._hope(timetable).lost
        if lost < self.score.lost if self.score else self._problem.may_leave_behind or not lost:
            with suppress(TooLargeError):
                self.settle(timetable, None, NEVER)

    def settle(self, timetable: Timetable, solution: MasterSolution | None, put_off: int) -> list[Cut]:
        """Get the best out of one timetable. The first of the cuts rules it out from now on."""
        if solution and solution.is_whole():
            self._try_routes(solution.routes)
        whole, hope = frozenset(enumerate(timetable)), self._hope(timetable)
        if self._is_better(hope):
            found = self._problem.settle([s for s in stops_of(timetable) if s[1] < put_off], self.horizon)
            if found is None or isinstance(found, Cut):
                stops = found.stops if found else whole
                further = self._problem.separate(solution, self.horizon, stops) if solution else []
                return [Forbidden(stops=stops, most=len(stops) - 1, horizon=self.horizon), *further]
            self._offer(found)
            if put_off in timetable and self._is_better(hope):
                raise TablesTooShortError
        return [Forbidden(stops=whole, most=len(whole) - 1, horizon=self.horizon, hope=hope)]

    def _try_routes(self, routes: Sequence[Column]) -> Timetable:
        timetable = timetable_of(routes, len(self._problem.people))
        if self._is_better(hope := self._hope(timetable)):
            if (plan := self._problem.quick_plan(routes)) is not None:
                self._offer(plan)
            self.needs_cuts |= bool(routes) and self._is_better(hope)
        return timetable

    def _hope(self, timetable: Timetable) -> Score:
        problem, turns = self._problem, (None if turn == LEFT_BEHIND else turn for turn in timetable)
        return score_of(problem.people, problem.scale, turns, problem.least_length(stops_of(timetable)))

    def _is_better(self, score: Score) -> bool:
        fits = self.horizon is None or score.length <= self.horizon
        is_complete = self._problem.may_leave_behind or not score.lost
        return fits and is_complete and (self.score is None or score < self.score)

    def _offer(self, plan: Plan) -> None:
        score = self._problem.score(plan)
        if self._is_better(score):
            self.plan, self.score = plan, score
