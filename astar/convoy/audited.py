"""The space of boards, with what an audit needs: drawings, samples of states, and their true costs."""

import random
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from ...core.budget import Budget, OutOfBudgetError
from ...core.claims import Options
from ...core.errors import ScenarioError
from ...domains.convoy.rules import SPACE, Board, ConvoyProblem
from ..audit import Auditor, Heuristic
from ..search import AStar
from ..taught import Guided, one_number
from . import solve
from .boards import Boards, can_reach_goal
from .heuristics import zero

_LONGEST_WALK = 60  # boards this near the goal are solved quickly at any size


def auditor(problem: ConvoyProblem, horizon: int | None, budget: Budget, solve: object) -> Auditor[Board]:
    """A horizon changes no board's true cost, and boards have one native solver, so both are ignored."""
    return Auditor(AuditedConvoy(problem, budget), budget)


class AuditedConvoy(Boards):
    def __init__(self, problem: ConvoyProblem, budget: Budget) -> None:
        if not can_reach_goal(problem):
            raise ScenarioError("the goal cannot be reached, so no board has a true cost to audit against")
        super().__init__(problem, zero(problem), budget)

    def steps(self, state: Board) -> Iterator[tuple[Board, int]]:
        return ((board, 1) for board, _ in self.successors(state))

    def estimated(self, heuristic: Heuristic, state: Board) -> float:
        return one_number(heuristic(self.view(state)))

    def search_with(self, heuristic: Heuristic, most_states: int) -> AStar[Board]:
        return AStar(Guided(self, heuristic), self._budget, most_states)

    def draw(self, state: Board) -> list[str]:
        digits = len(str(len(state) - 1))
        rows = self._problem.rows_of(state)
        return [" ".join(f"{'_' if truck == SPACE else truck:>{digits}}" for truck in row) for row in rows]

    def size(self, state: Board) -> int:
        return len(state)

    def turns_left(self, state: Board) -> None:
        return None

    def wander(self, dice: random.Random) -> Iterator[Board]:
        board = self._problem.goal
        for _ in range(dice.randrange(_LONGEST_WALK)):
            board, _ = dice.choice(list(self.successors(board)))
        yield board

    def true_cost(self, state: Board) -> Fraction | None:
        claim = solve(replace(self._problem, start=state), Options(), self._budget)
        if claim.reason:
            raise OutOfBudgetError(claim.reason)
        return claim.lower_bound
