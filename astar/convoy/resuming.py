"""The shortest way on from a board that somebody's plan has reached."""

from dataclasses import replace

from ...core.budget import Budget, OutOfBudgetError
from ...core.claims import Claim, Options, Outcome, Score
from ...domains.convoy.referee import Frame
from ...domains.convoy.rules import Board, ConvoyProblem, Plan
from ..taught import prove
from .boards import Boards
from .heuristics import HEURISTICS

_STATES_BEFORE_TABLES = 5_000  # in all: a few easy boards should not wait for the tables


class Resumer:
    def __init__(self, problem: ConvoyProblem, horizon: int | None) -> None:
        self._problem, self._horizon = problem, horizon
        self._moves_left = HEURISTICS["linear-conflict"](problem)
        self._states_left = _STATES_BEFORE_TABLES
        self._known: dict[tuple[Board, int | None], Plan | None] = {}

    def __call__(self, frame: Frame, within: Score | None, budget: Budget) -> Plan | None:
        most = within.length if within else self._horizon
        left = None if most is None else most - frame.move
        if left is not None and self._moves_left(frame.board) > left:
            return None
        if (frame.board, left) not in self._known:
            claim = self._solve(replace(self._problem, start=frame.board), left, budget)
            if claim.outcome not in (Outcome.OPTIMAL, Outcome.INFEASIBLE):
                raise OutOfBudgetError(claim.reason)
            self._known[frame.board, left] = claim.plan
        return self._known[frame.board, left]

    def _solve(self, rest: ConvoyProblem, horizon: int | None, budget: Budget) -> Claim[Plan]:
        if self._states_left > 0:
            space = Boards(rest, self._moves_left, budget)
            claim = prove(space, None, budget, most_cost=horizon, most_states=_STATES_BEFORE_TABLES)
            self._states_left -= claim.expanded or 0
            if claim.outcome is not Outcome.UNKNOWN or budget.stop_reason:
                return claim
            self._states_left = 0
        from .deepening import solve

        return solve(rest, Options(horizon=horizon), budget)
