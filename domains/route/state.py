"""A moment of a trip: what the textbook A* stores, and what a user's heuristic sees of it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from ...core.terrain import Cell
from .rules import RouteProblem

State = tuple[Cell, int | None]  # the terrain's own cell, and under a horizon the steps that are left


@dataclass(frozen=True)
class RouteState:
    """docs/heuristics.md promises these attributes. Cells count in the whole raster, as in a plan."""

    cell: Cell
    goal: Cell
    elevation: float
    goal_elevation: float
    straight_line: float
    cell_width: float = field(repr=False)
    cell_height: float = field(repr=False)
    cost_model: str = field(repr=False)
    max_slope: float = field(repr=False)
    easy_slope: float = field(repr=False)
    climb_penalty: float = field(repr=False)
    descent_bonus: float = field(repr=False)


def viewer(problem: RouteProblem) -> Callable[[Cell], RouteState]:
    terrain, costs = problem.terrain, problem.costs
    goal, goal_elevation = terrain.to_raster(problem.goal), float(terrain.heights[problem.goal])
    width, height = float(terrain.cell_widths.min()) / terrain.stride, terrain.cell_height / terrain.stride

    def view(cell: Cell) -> RouteState:
        row, column = terrain.to_raster(cell)
        return RouteState(
            cell=(row, column),
            goal=goal,
            elevation=float(terrain.heights[cell]),
            goal_elevation=goal_elevation,
            straight_line=math.hypot((row - goal[0]) * height, (column - goal[1]) * width),
            cell_width=width,
            cell_height=height,
            cost_model=costs.model,
            max_slope=costs.max_slope,
            easy_slope=costs.easy_slope,
            climb_penalty=costs.climb_penalty,
            descent_bonus=costs.descent_bonus,
        )

    return view
