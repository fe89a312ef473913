"""Walks a route under the rules alone. It uses nothing of any solver."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from ...core.claims import Score
from ...core.errors import IllegalPlanError
from ...core.terrain import Cell
from .rules import MICRO, RouteProblem


def score(problem: RouteProblem, plan: Sequence[Cell], horizon: int | None = None) -> Score:
    """The route's exact cost and its steps. Raises IllegalPlanError at the first broken rule."""
    terrain = problem.terrain
    cells = [terrain.from_raster(cell) for cell in plan]
    if not cells or cells[0] != problem.start:
        raise IllegalPlanError(f"the route must begin on the start, {terrain.to_raster(problem.start)}")
    total = 0
    for step, (cell, beside) in enumerate(pairwise(cells), start=1):
        is_neighbour = max(abs(cell[0] - beside[0]), abs(cell[1] - beside[1])) == 1
        cost = problem.step_cost(cell, beside) if is_neighbour else None
        if cost is None or (horizon is not None and step > horizon):
            if cost is not None:
                fault = f"passes the horizon of {horizon} step(s)"
            else:
                fault = (
                    _why_forbidden(problem, cell, beside) if is_neighbour else "does not go to a neighbour"
                )
            raise IllegalPlanError(
                f"step {step}, from {tuple(plan[step - 1])} to {tuple(plan[step])}, {fault}"
            )
        total += cost
    if cells[-1] != problem.goal:
        raise IllegalPlanError(
            f"the route ends on {tuple(plan[-1])}, but the goal is {terrain.to_raster(problem.goal)}"
        )
    return Score(Fraction(total, MICRO), len(cells) - 1)


def _why_forbidden(problem: RouteProblem, cell: Cell, beside: Cell) -> str:
    if not problem.terrain.contains(beside):
        return "leaves the terrain"
    if problem.closed[beside]:
        return "enters a closed cell"
    if problem.closed[cell[0], beside[1]] or problem.closed[beside[0], cell[1]]:
        return "cuts the corner of a closed cell"
    slope = abs(problem.rise(cell, beside) / problem.run(cell, beside))
    return f"has a slope of {slope:.1%}, and the most allowed is {problem.costs.max_slope:.1%}"
