"""Greedy best-first search: go on from whichever cell lies nearest the goal, whatever it cost to reach."""

import heapq
import math
from fractions import Fraction
from itertools import pairwise

from ....core.budget import Budget, OutOfBudgetError, Progress
from ....core.claims import Claim, Options, Outcome, Score
from ....core.terrain import Cell
from ....domains.route.rules import MICRO, Plan, RouteProblem

# About half a gigabyte of Python objects.
MAX_CELLS_HELD = 2_000_000

_NODES_BETWEEN_POLLS = 256


def solve(problem: RouteProblem, options: Options, budget: Budget) -> Claim[Plan]:
    search = GreedySearch(problem, options.horizon)
    try:
        route = search.run(budget)
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, expanded=search.expanded, reason=str(stop))
    if route is None:
        proof = "every cell within reach was searched"
        return Claim(Outcome.INFEASIBLE, expanded=search.expanded, proof=proof)
    cost = sum(dict(problem.steps_from(cell))[beside] for cell, beside in pairwise(route))
    return Claim(
        Outcome.FEASIBLE,
        problem.plan_through(route),
        Score(Fraction(cost, MICRO), len(route) - 1),
        expanded=search.expanded,
        reason="greedy search does not prove its route the best",
    )


class GreedySearch:
    def __init__(self, problem: RouteProblem, horizon: int | None) -> None:
        self._problem, self._horizon = problem, horizon
        self.expanded = 0

    def run(self, budget: Budget) -> list[Cell] | None:
        """The first route found, or None if there is none. Raises OutOfBudgetError."""
        problem = self._problem
        came_from: dict[Cell, Cell] = {}
        steps_to = {problem.start: 0}
        frontier = [(0.0, 0, problem.start)]
        while frontier:
            _, steps, cell = heapq.heappop(frontier)
            if cell == problem.goal:
                route = [cell]
                while route[-1] != problem.start:
                    route.append(came_from[route[-1]])
                return route[::-1]
            if steps > steps_to[cell]:
                continue
            if self.expanded % _NODES_BETWEEN_POLLS == 0:
                self._poll(budget, len(steps_to))
            self.expanded += 1
            for beside, _ in problem.steps_from(cell):
                if self._is_worth_entering(beside, steps + 1, steps_to.get(beside)):
                    came_from[beside], steps_to[beside] = cell, steps + 1
                    heapq.heappush(frontier, (self._metres_to_goal(beside), steps + 1, beside))
        return None

    def _is_worth_entering(self, cell: Cell, steps: int, steps_before: int | None) -> bool:
        if self._horizon is None:
            return steps_before is None
        # A cell reached again in fewer steps is searched again, or a route that fits could be missed.
        goal = self._problem.goal
        can_fit = steps + max(abs(cell[0] - goal[0]), abs(cell[1] - goal[1])) <= self._horizon
        return can_fit and (steps_before is None or steps < steps_before)

    def _metres_to_goal(self, cell: Cell) -> float:
        terrain, (row, column) = self._problem.terrain, self._problem.goal
        width = terrain.cell_widths.item(row)
        return math.hypot((cell[0] - row) * terrain.cell_height, (cell[1] - column) * width)

    def _poll(self, budget: Budget, cells_held: int) -> None:
        budget.report(Progress("searching", expanded=self.expanded))
        budget.check()
        if cells_held > MAX_CELLS_HELD:
            raise OutOfBudgetError(f"greedy search reached its limit of {MAX_CELLS_HELD:,} cells in memory")
