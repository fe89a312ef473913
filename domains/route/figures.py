"""What a legal route is like to walk: how far, how steep and how long."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ...core.results import Result, RouteFigures
from ...core.terrain import Cell, Terrain
from .rules import MICRO, Plan, RouteProblem


class Step(NamedTuple):
    cell: Cell  # the terrain's own, like `beside`
    beside: Cell
    run: float
    rise: float


def steps_of(problem: RouteProblem, plan: Plan) -> list[Step]:
    pairs = pairwise(map(problem.terrain.from_raster, plan))
    return [Step(*pair, problem.run(*pair), problem.rise(*pair)) for pair in pairs]


def figures_of(problem: RouteProblem, plan: Plan) -> RouteFigures:
    steps = steps_of(problem, plan)
    pace = problem.costs if problem.costs.unit == "s" else replace(problem.costs, model="crew")
    cells = [problem.start, *(step.beside for step in steps)]
    return RouteFigures(
        cost_unit=problem.costs.unit,
        distance_m=math.fsum(step.run for step in steps),
        climb_m=math.fsum(step.rise for step in steps if step.rise > 0),
        descent_m=math.fsum(-step.rise for step in steps if step.rise < 0),
        steepest_step=max((abs(step.rise / step.run) for step in steps), default=0.0),
        steepest_ground=max(_ground_slope(problem.terrain, cell) for cell in cells),
        # Rounded as costs are, so that a cost in seconds is the time exactly.
        time_s=sum(pace.in_millionths(step.run, step.rise) for step in steps) / MICRO,
        time_model=pace.model,
    )


def _ground_slope(terrain: Terrain, cell: Cell) -> float:
    """By central differences, which are one-sided at an edge or beside nodata."""
    row, column = cell
    gradients = []
    for down, right, metres in ((1, 0, terrain.cell_height), (0, 1, terrain.cell_widths.item(row))):
        line = [(row + down * offset, column + right * offset) for offset in (-1, 0, 1)]
        heights = [float(terrain.heights[each]) for each in line if terrain.contains(each)]
        known = [height for height in heights if not math.isnan(height)]
        gradients.append((known[-1] - known[0]) / (metres * (len(known) - 1)) if len(known) > 1 else 0.0)
    return math.hypot(*gradients)


def with_figures(problem: RouteProblem, result: Result) -> Result:
    return replace(result, route=figures_of(problem, result.plan))
