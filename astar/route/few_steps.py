"""A* under a horizon that the cheapest route would pass: a state is a cell and the steps taken to it."""

import heapq
from functools import cache

from ...core.budget import Budget, OutOfBudgetError, Progress
from ...core.terrain import Cell
from ...domains.route.rules import RouteProblem
from ..search import MAX_STATES
from .heuristic import Heuristic


class FewSteps:
    def __init__(self, problem: RouteProblem, heuristic: Heuristic, horizon: int, budget: Budget) -> None:
        self._problem, self._horizon, self._budget = problem, horizon, budget
        self._estimate = cache(lambda cell: heuristic.at(problem, cell))
        self._steps_from = cache(lambda cell: list(problem.steps_from(cell)))
        self.expanded = 0

    def run(self) -> tuple[int, list[Cell]] | None:
        """The cheapest route within the horizon, with its cost."""
        problem = self._problem
        steps_left = self._steps_to_goal()
        # States leave in order of f, so a cell is worth another visit only in fewer steps.
        fewest: dict[Cell, int] = {}
        trail: list[tuple[Cell, int]] = []
        frontier = [(0, 0, 0, problem.start, -1)]
        while frontier:
            _, steps, cost, cell, parent = heapq.heappop(frontier)
            if steps >= fewest.get(cell, self._horizon + 1):
                continue
            fewest[cell] = steps
            trail.append((cell, parent))
            if cell == problem.goal:
                route = [cell]
                while parent >= 0:
                    cell, parent = trail[parent]
                    route.append(cell)
                return cost, route[::-1]
            self._count(len(trail) + len(frontier))
            for beside, step in self._steps_from(cell):
                if steps + 1 + steps_left.get(
                    beside, self._horizon
                ) <= self._horizon and steps + 1 < fewest.get(beside, steps + 2):
                    f = cost + step + self._estimate(beside)
                    heapq.heappush(frontier, (f, steps + 1, cost + step, beside, len(trail) - 1))
        return None

    def _steps_to_goal(self) -> dict[Cell, int]:
        """For the cells that a route within the horizon could use. A legal step is legal both ways."""
        (row, column), found, queue = self._problem.start, {self._problem.goal: 0}, [self._problem.goal]
        for cell in queue:
            self._count(8 * len(found))
            for beside, _ in self._steps_from(cell):
                from_start = max(abs(beside[0] - row), abs(beside[1] - column))
                if beside not in found and found[cell] + 1 + from_start <= self._horizon:
                    found[beside] = found[cell] + 1
                    queue.append(beside)
        return found

    def _count(self, stored: int) -> None:
        self.expanded += 1
        self._budget.check()
        self._budget.report(Progress("searching within the horizon", expanded=self.expanded))
        if stored > 2 * MAX_STATES:
            raise OutOfBudgetError("the search within the horizon reached its memory limit")
