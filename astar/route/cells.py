"""A route as a space for the textbook A*, which can be recorded and can ask a user's heuristic."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from ...core.budget import Budget, Progress
from ...core.claims import Score
from ...core.terrain import Cell
from ...domains.route.rules import MICRO, Plan, RouteProblem
from ...domains.route.state import RouteState, State, viewer
from ..taught import STEPS


class Cells:
    grains = MICRO

    def __init__(
        self, problem: RouteProblem, cost_left: Callable[[Cell], int], horizon: int | None, budget: Budget
    ) -> None:
        self._problem, self._cost_left, self._budget = problem, cost_left, budget
        self._view = viewer(problem)
        self.start: State = (problem.start, horizon)

    def is_goal(self, state: State) -> bool:
        return state[0] == self._problem.goal

    def successors(self, state: State) -> Iterator[tuple[State, int]]:
        (cell, steps_left), (row, column) = state, self._problem.goal
        left = None if steps_left is None else steps_left - 1
        for beside, cost in self._problem.steps_from(cell):
            if left is None or max(abs(beside[0] - row), abs(beside[1] - column)) <= left:
                yield (beside, left), cost * STEPS + 1

    def estimate(self, state: State) -> int:
        return self._cost_left(state[0]) * STEPS

    def report(self, bound: int, expanded: int) -> None:
        self._budget.report(Progress("searching", None, self.score(bound).cost, expanded))

    def score(self, cost: int) -> Score:
        return Score(Fraction(cost // STEPS, MICRO), cost % STEPS)

    def view(self, state: State) -> RouteState:
        return self._view(state[0])

    def plan_along(self, states: list[State]) -> Plan:
        return self._problem.plan_through(cell for cell, _ in states)
