"""The best plan so far, and the ways in which the search comes by better ones."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic

from ...core.budget import OutOfBudgetError, TooLargeError
from ...core.claims import Enough, Score
from ...domains.pickups import NEVER, score_of
from ..routing.columns import LEFT_BEHIND, Column, MasterSolution, Timetable, stops_of, timetable_of
from ..routing.cuts import Counted, Cut
from ..routing.diving import Diver
from ..routing.improving import Improver
from .problem import Plan, Problem

_RETRIES = {6 * 2**power for power in range(24)}  # after so many hints the heuristic runs at length again
_SECONDS_PER_LABEL, _SECONDS_PER_HINT = 3e-7, 0.01  # judge a proof's effort alike in every run


class TablesTooShortError(Exception):
    """A better plan may need a pickup after the tables' last turn."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Forbidden(Cut):
    """Not all of these stops: they cannot be made within the horizon, or their best plan is known."""

    counted: Counted = Counted.STOPS
    horizon: int | None
    hope: Score | None = None  # in the second case: no plan with them does better


class Incumbent(Generic[Plan]):
    def __init__(self, problem: Problem[Plan], horizon: int | None, enough: Enough | None = None) -> None:
        self._problem, self._enough = problem, enough
        self.horizon = horizon  # longer plans are of no interest
        self.plan: Plan | None = None
        self.score: Score | None = None
        self.lost_bound = problem.surely_lost(horizon)  # no plan loses less
        self.routes: Sequence[Column] = ()  # the heuristic's latest
        self.needs_cuts = False  # whether routes have promised more than their plan kept
        self.diver: Diver | None = None  # if it has solved the whole master problem
        self._improver: Improver | None = None
        self._collected: Sequence[Column] = ()
        self.is_pressed: Callable[[], bool] = lambda: False  # whether a bound is due, so that plans can wait
        self._hints = 0

    def stop_if_enough(self) -> None:
        if self._enough and self.score and self._enough.is_met(self.score.lost, self.lost_bound):
            raise OutOfBudgetError("enough is known of the weight lost")

    def take_hint(self, solution: MasterSolution) -> None:
        self.run_heuristic(sorted(solution.routes, key=lambda route: -solution.shares[route]))
        self._hints += 1
        if self._hints in _RETRIES and not (self._improver and self._improver.has_begun):
            self.run_heuristic()
        if self._improver and not self.is_pressed():
            labels = self._problem.pricing.labels_made
            self._improver.keep_pace(labels * _SECONDS_PER_LABEL + self._hints * _SECONDS_PER_HINT)
        self.collect()

    def improve_with(self, improver: Improver, *, dives: bool) -> None:
        """From now on it searches beside the proof."""
        self._improver = improver
        improver.hear(self.routes)
        if dives:
            self.dive()
        improver.start()

    def dive(self) -> None:
        assert self._improver
        self.diver = self._improver.begin_diving()
        self.collect()

    def collect(self) -> None:
        """What the improver has found. The best plan changes only on the proof's own thread."""
        if self._improver and (found := self._improver.routes) and found is not self._collected:
            self._collected = found
            self._problem.annealer.adopt(found)
            if (routes := self._problem.annealer.routes()) != self.routes:
                self._use(routes)

    def finish(self, *, has_time: bool, report: Callable[[], None]) -> None:
        """The proof has stopped short."""
        with suppress(OutOfBudgetError):
            for _ in self._improver.use_the_time_left() if self._improver and has_time else ():
                with suppress(TooLargeError):
                    self.collect()
                report()
        with suppress(OutOfBudgetError):
            self.collect()

    def run_heuristic(self, hints: Sequence[Column] = ()) -> None:
        if self.score is None and self._problem.may_leave_behind:
            self._try_routes([])
        routes = self._problem.annealer.good_routes(hints)
        if not hints or routes != self.routes:
            self._use(routes)
            if self._improver:
                self._improver.hear(routes)

    def _use(self, routes: Sequence[Column]) -> None:
        self.routes, timetable = routes, self._try_routes(routes)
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
            self.stop_if_enough()
