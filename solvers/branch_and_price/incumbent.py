"""The best plan so far, and the ways in which the search comes by better ones."""

import math
from collections.abc import Sequence, Set
from contextlib import suppress
from typing import Generic

from ...core.budget import TooLargeError
from ...core.claims import Score
from ...domains.pickups import score_of
from ..routing.columns import LEFT_BEHIND, Column, MasterSolution, Timetable, stops_of, timetable_of
from ..routing.cuts import Cut
from ..routing.diving import Diver
from ..routing.problem import Plan, Problem, surely_lost

_RETRIES = {6 * 2**power for power in range(24)}  # after so many hints the heuristic runs at length again


class TablesTooShortError(Exception):
    """A better plan may need a pickup after the tables' last turn."""


class Incumbent(Generic[Plan]):
    def __init__(self, problem: Problem[Plan], horizon: int | None) -> None:
        self._problem = problem
        self.horizon = horizon  # longer plans are of no interest
        self.plan: Plan | None = None
        self.score: Score | None = None
        self.routes: Sequence[Column] = ()  # the heuristic's latest
        self.needs_cuts = False  # whether routes have promised more than their plan kept
        self.diver: Diver[Plan] | None = None
        self._hints = self._failed_dives = 0

    def take_hint(self, solution: MasterSolution) -> None:
        self.run_heuristic(sorted(solution.routes, key=lambda route: -solution.shares[route]))
        self._hints += 1
        if self._hints in _RETRIES:
            self.run_heuristic()
        # Ever more patience, and most while somebody who can be reached is left behind.
        while self._failed_dives < self._patience() * math.log2(1 + self._hints):
            before = self.score
            self.dive()
            if before and self.score and self.score.lost < before.lost:  # the tree has a new question
                break

    def dive(self) -> None:
        assert self.diver
        before = self.score
        self.diver.consider(self.routes)
        if routes := self.diver.dive():
            self._try_routes(routes)
            self.run_heuristic(routes)
        self._failed_dives = self._failed_dives + 1 if self.score == before else 0

    def _patience(self) -> int:
        is_losing = self.score is None or self.score.lost > surely_lost(self._problem, self.horizon)
        return sum(self._problem.fleet) * (3 if is_losing else 1) if self.diver else 0

    def run_heuristic(self, hints: Sequence[Column] = ()) -> None:
        if self.score is None and self._problem.may_leave_behind:
            self._try_routes([])
        known, self.routes = self.routes, self._problem.good_routes(hints)
        if hints and self.routes == known:
            return
        timetable = self._try_routes(self.routes)
        if self._could_save_more(timetable, frozenset()):
            with suppress(TooLargeError):
                self.settle(timetable, None, frozenset())

    def settle(self, timetable: Timetable, solution: MasterSolution | None, late: Set[int]) -> list[Cut]:
        """Get the best out of one timetable. Returns cuts that rule it out from now on.

        For the `late` people, LEFT_BEHIND also stands for every turn after the tables' last.
        """
        if solution and solution.is_whole():
            self._try_routes(solution.routes)
        is_open = any(timetable[person] == LEFT_BEHIND for person in late)
        if self._could_save_more(timetable, late) if is_open else self._could_improve(timetable):
            found = self._problem.settle(stops_of(timetable), self.horizon)
            if isinstance(found, Cut):
                return [
                    found,
                    *(self._problem.separate(solution, self.horizon, found.stops) if solution else ()),
                ]
            self._offer(found)
            if is_open and self._could_save_more(timetable, late):
                raise TablesTooShortError
        return [Cut.forbidding(enumerate(timetable))]

    def _try_routes(self, routes: Sequence[Column]) -> Timetable:
        timetable = timetable_of(routes, len(self._problem.people))
        if self._could_improve(timetable):
            if (plan := self._problem.quick_plan(routes)) is not None:
                self._offer(plan)
            self.needs_cuts |= bool(routes) and self._could_improve(timetable)
        return timetable

    def _could_save_more(self, timetable: Timetable, late: Set[int]) -> bool:
        people = self._problem.people
        lost = sum(
            people[p].weight for p, turn in enumerate(timetable) if turn == LEFT_BEHIND and p not in late
        )
        return lost < self.score.lost if self.score else self._problem.may_leave_behind or not lost

    def _could_improve(self, timetable: Timetable) -> bool:
        problem, turns = self._problem, (None if turn == LEFT_BEHIND else turn for turn in timetable)
        length = problem.least_length(stops_of(timetable))
        return self._is_better(score_of(problem.people, problem.scale, turns, length))

    def _is_better(self, score: Score) -> bool:
        fits = self.horizon is None or score.length <= self.horizon
        is_complete = self._problem.may_leave_behind or not score.lost
        return fits and is_complete and (self.score is None or score < self.score)

    def _offer(self, plan: Plan) -> None:
        score = self._problem.score(plan)
        if self._is_better(score):
            self.plan, self.score = plan, score
