"""The search space of truck sorting: a state is a board, and a step drives one truck into the space."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, pairwise
from typing import Any

from ...core.budget import Budget, Progress
from ...core.claims import Claim, Outcome, Score
from ...domains.convoy.rules import SPACE, Board, ConvoyProblem, Plan
from ..taught import STEPS, Guided


@dataclass(frozen=True)
class ConvoyState:
    """A board as a user's heuristic sees it. docs/heuristics.md promises these attributes."""

    board: tuple[Board, ...]
    goal: tuple[Board, ...]
    height: int
    width: int


class Boards:
    grains = 1

    def __init__(self, problem: ConvoyProblem, moves_left: Callable[[Board], int], budget: Budget) -> None:
        self._problem = problem
        self._budget = budget
        self._goal_rows = problem.rows_of(problem.goal)
        self.moves_left = moves_left
        self.start = problem.start

    def is_goal(self, state: Board) -> bool:
        return state == self._problem.goal

    def successors(self, state: Board) -> Iterator[tuple[Board, int]]:
        for cell in self._problem.neighbours[state.index(SPACE)]:
            yield moved(state, state[cell]), STEPS

    def estimate(self, state: Board) -> int:
        return self.moves_left(state) * STEPS

    def rounded(self, user_heuristic: Callable[[Any], float], state: Board) -> int:
        """A user's estimate, as the search used it."""
        return Guided(self, user_heuristic).estimate(state) // STEPS

    def report(self, bound: int, expanded: int) -> None:
        self._budget.report(Progress("searching", None, Fraction(bound // STEPS), expanded))

    def score(self, cost: int) -> Score:
        return Score(Fraction(cost // STEPS), cost // STEPS)

    def view(self, state: Board) -> ConvoyState:
        problem = self._problem
        return ConvoyState(problem.rows_of(state), self._goal_rows, problem.height, problem.width)

    def plan_along(self, states: list[Board]) -> Plan:
        return tuple(before[after.index(SPACE)] for before, after in pairwise(states))


def moved(board: Board, truck: int) -> Board:
    cells = list(board)
    cells[board.index(SPACE)], cells[board.index(truck)] = truck, SPACE
    return tuple(cells)


def can_reach_goal(problem: ConvoyProblem) -> bool:
    """A move swaps two cells and shifts the space by one, so those two counts keep the same parity."""
    places = [problem.goal.index(truck) for truck in problem.start]
    if min(problem.height, problem.width) == 1:  # no truck can pass another
        trucks = [place for place in places if problem.goal[place] != SPACE]
        return trucks == sorted(trucks)
    swaps = sum(first > second for first, second in combinations(places, 2))
    return swaps % 2 == problem.distance(problem.start.index(SPACE), problem.goal.index(SPACE)) % 2


UNREACHABLE: Claim[Plan] = Claim(
    Outcome.INFEASIBLE, expanded=0, proof="The start differs from the goal in a way that no move changes."
)
