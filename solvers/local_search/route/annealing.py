"""Simulated annealing over routes. It starts from greedy search's, and redraws one stretch at a time."""

import math
import random
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from ....core.budget import Budget, Progress
from ....core.claims import Claim, Options, Score
from ....core.terrain import Cell
from ....domains.route.rules import MICRO, Plan, RouteProblem
from . import greedy

_MOVES_PER_STEP = 100  # of the first route
_FEWEST_MOVES, _MOST_MOVES = 2_000, 200_000
_LONGEST_STRETCH = 128
_FIRST_HEAT, _LAST_HEAT = 1.0, 0.005  # as shares of the first route's mean cost of a step
_MOVES_BETWEEN_POLLS = 64
_CELLS_REMEMBERED = 200_000


def solve(problem: RouteProblem, options: Options, budget: Budget) -> Claim[Plan]:
    first = greedy.solve(problem, options, budget)
    if first.plan is None:
        return replace(first, steps=0)
    route = _Route(problem, [problem.terrain.from_raster(cell) for cell in first.plan], options)
    best_cost, best = route.cost, route.cells
    first_steps = len(best) - 1
    moves = min(max(_MOVES_PER_STEP * first_steps, _FEWEST_MOVES), _MOST_MOVES) if first_steps else 0
    tried, stop_reason = 0, None
    mean_step = max(1, best_cost // max(1, first_steps))
    while tried < moves:
        if tried % _MOVES_BETWEEN_POLLS == 0:
            budget.report(Progress("annealing", cost=Fraction(best_cost, MICRO), share_done=tried / moves))
            if stop_reason := budget.stop_reason:
                break
        route.try_move(mean_step * _FIRST_HEAT * (_LAST_HEAT / _FIRST_HEAT) ** (tried / moves))
        tried += 1
        if (route.cost, len(route.cells)) < (best_cost, len(best)):
            best_cost, best = route.cost, route.cells
    return replace(
        first,
        plan=problem.plan_through(best),
        score=Score(Fraction(best_cost, MICRO), len(best) - 1),
        steps=tried,
        reason=stop_reason or "annealing does not prove its route the best",
    )


class _Route:
    """A route that is always legal and within the horizon. A move replaces `cells`, and never edits it."""

    def __init__(self, problem: RouteProblem, cells: list[Cell], options: Options) -> None:
        self._steps_from = lru_cache(_CELLS_REMEMBERED)(lambda cell: dict(problem.steps_from(cell)))
        self._random = random.Random(options.seed).random  # the one method that no Python version changes
        self._most_steps = math.inf if options.horizon is None else options.horizon
        self.cells = cells
        self._step_costs = self._costs_along(cells)
        self.cost = sum(self._step_costs)

    def try_move(self, heat: float) -> None:
        """Redraw a stretch. Keep it if it is cheaper, and otherwise with a chance that falls with `heat`."""
        steps = len(self._step_costs)
        # Short stretches smooth the route and long ones find other valleys, so every scale gets its share.
        span = min(steps, int(2 * (min(steps, _LONGEST_STRETCH) / 2 + 1) ** self._random()))
        begin = int(self._random() * (steps - span + 1))
        end = begin + span
        stretch = self._detour(self.cells[begin], self.cells[end], span)
        if stretch is None or steps - span + len(stretch) - 1 > self._most_steps:
            return
        costs = self._costs_along(stretch)
        change = sum(costs) - sum(self._step_costs[begin:end])
        if change <= 0 or self._random() < math.exp(-change / heat):
            self.cells = self.cells[:begin] + stretch + self.cells[end + 1 :]
            self._step_costs[begin:end] = costs
            self.cost += change

    def _detour(self, first: Cell, last: Cell, span: int) -> list[Cell] | None:
        """A way between two cells that heads first for a random point near their middle."""
        reach = 1 + span * self._random() / 2
        row, column = (
            round((one + other) / 2 + reach * (2 * self._random() - 1))
            for one, other in zip(first, last, strict=True)
        )
        cells = [first]
        self._walk_towards((row, column), cells)
        self._walk_towards(last, cells)
        return cells if cells[-1] == last else None

    def _walk_towards(self, target: Cell, cells: list[Cell]) -> None:
        """Extend `cells` by legal steps, for as long as one leads nearer."""
        cell = cells[-1]
        while cell != target:
            row, column = cell
            down, right = (target[0] > row) - (target[0] < row), (target[1] > column) - (target[1] < column)
            ways_on = self._steps_from(cell)
            ahead = (row + down, column + right)
            if ahead not in ways_on:
                ahead = min(ways_on, key=lambda beside: math.dist(beside, target), default=cell)
                if math.dist(ahead, target) >= math.dist(cell, target):
                    return
            cells.append(cell := ahead)

    def _costs_along(self, cells: list[Cell]) -> list[int]:
        return [self._steps_from(cell)[beside] for cell, beside in pairwise(cells)]
