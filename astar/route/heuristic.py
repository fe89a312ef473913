"""A lower bound on a route's remaining cost, from the distance and the height that remain.

If every step costs at least `a * run + b * rise`, with a >= 0, then so does a whole route, with the least
horizontal distance for its run. Each b gives such a line, and the heuristic is the greatest of a few.

For any b, the best a is the least of cost(1, s) - b * s over all passable slopes s.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...adapters.kernel import Floats
from ...core.terrain import Cell
from ...domains.route.rules import MICRO, Costs, RouteProblem

_SAMPLES = 801
_TRIED_LINES = 401
_SPREAD = 0.15  # lines are fitted at the trip's mean slope, and this much above and below it
# Each line is lowered by this share of the least cost of a metre. That covers sampling and rounding many
# times over, and it makes f rise on every step, so that the frontier needs no sorting.
_MARGIN = 0.004


@dataclass(frozen=True)
class Heuristic:
    lines: Floats  # rows of (a, b), in millionths for each metre
    narrowest: float  # of the cells' widths
    least_rise_of_f: int  # on any step
    cheapest_metre: float  # in millionths; no metre of a step costs less

    def at(self, problem: RouteProblem, cell: Cell) -> int:
        """The compiled search has its own copy of this."""
        along, across = problem.terrain.cell_height, self.narrowest
        rows, columns = abs(cell[0] - problem.goal[0]), abs(cell[1] - problem.goal[1])
        distance = (
            rows * along
            + columns * across
            - min(rows, columns) * (along + across - math.hypot(along, across))
        )
        climb = problem.rise(cell, problem.goal)
        return int(max(0, *(a * distance + b * climb for a, b in self.lines.tolist())))


def remaining_cost(problem: RouteProblem) -> Heuristic:
    slopes, costs = _cost_of_a_metre(problem.costs)
    steepest = 2 * costs.max() / max(problem.costs.max_slope, 0.1)
    b = np.sinh(np.linspace(-8, 8, _TRIED_LINES)) / np.sinh(8) * steepest  # densest near 0, and with 0
    a = (costs - np.outer(b, slopes)).min(axis=1) - _MARGIN * costs.min()
    a, b = a[a >= 0], b[a >= 0]

    (row, column), (goal_row, goal_column), terrain = problem.start, problem.goal, problem.terrain
    distance = np.hypot(
        (row - goal_row) * terrain.cell_height, (column - goal_column) * terrain.cell_widths[row]
    )
    mean_slope = problem.rise(problem.start, problem.goal) / (distance or 1)
    best = sorted({int((a + b * (mean_slope + shift)).argmax()) for shift in (-_SPREAD, 0, _SPREAD)})
    return _heuristic(problem, np.column_stack((a[best], b[best])), _MARGIN / 2 * costs.min())


def zero(problem: RouteProblem) -> Heuristic:
    """This makes the search Dijkstra's."""
    return _heuristic(problem, np.zeros((1, 2)), _cost_of_a_metre(problem.costs)[1].min() / 2)


@lru_cache(16)  # a firefighting team plans hundreds of routes at the same costs
def _cost_of_a_metre(costs: Costs) -> tuple[Floats, Floats]:
    """Sampled over all passable slopes, and on both sides of each jump or kink."""
    corners = np.array([costs.easy_slope, -costs.easy_slope, -0.05])
    slopes = np.linspace(-costs.max_slope, costs.max_slope, _SAMPLES)
    slopes = np.concatenate((slopes, corners - 1e-9, corners + 1e-9)).clip(-costs.max_slope, costs.max_slope)
    return slopes, MICRO * np.array([costs.of_step(1.0, slope) for slope in slopes.tolist()])


def _heuristic(problem: RouteProblem, lines: Floats, margin_per_metre: float) -> Heuristic:
    narrowest = float(problem.terrain.cell_widths.min())
    least_rise_of_f = int(margin_per_metre * min(problem.terrain.cell_height, narrowest)) - 2  # for rounding
    cheapest_metre = (1 - _MARGIN) * float(_cost_of_a_metre(problem.costs)[1].min())
    return Heuristic(lines, narrowest, max(1, least_rise_of_f), cheapest_metre)


HEURISTICS = {"terrain": remaining_cost, "zero": zero}
