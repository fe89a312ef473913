"""A crew's trip over terrain, and the cost of one step, which every solver and the referee share."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...core.terrain import Cell, Terrain

Plan = tuple[Cell, ...]  # from start to goal, counted in the whole raster

MICRO = 1_000_000  # a step's cost is a whole number of millionths of the unit
STEEPEST_LIMIT = 2.0  # of `max_slope`; it keeps every cost inside 64 bits
DIRECTIONS: tuple[Cell, ...] = ((-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1))

# Loaded fire crews at a moderate pace (Sullivan, Campbell and others, 2020).
CREW_A, CREW_B, CREW_C, CREW_D, CREW_E = -2.8292, 20.9482, 77.6346, 0.2228, -0.0004


@dataclass(frozen=True, kw_only=True)
class Costs:
    model: str = "slope"
    max_slope: float = 0.7  # a steeper step, up or down, is impassable
    # For the model `slope` alone:
    easy_slope: float = 0.2  # up to this, a step costs its length
    climb_penalty: float = 1.0  # beyond it, uphill costs (1 + penalty * s) times as much
    descent_bonus: float = 0.5  # and downhill (1 - bonus * |s|) times; that must stay above 0

    @property
    def unit(self) -> str:
        return "m" if self.model == "slope" else "s"

    def of_step(self, run: float, rise: float) -> float:
        """In the model's unit, however steep the step is."""
        return COST_MODELS[self.model](self, run, rise)

    def in_millionths(self, run: float, rise: float) -> int:
        return int(self.of_step(run, rise) * MICRO + 0.5)


def _slope(costs: Costs, run: float, rise: float) -> float:
    length, slope = math.sqrt(run * run + rise * rise), rise / run
    if slope > costs.easy_slope:
        return length * (1 + costs.climb_penalty * slope)
    return length * (1 + costs.descent_bonus * slope) if slope < -costs.easy_slope else length


def _tobler(costs: Costs, run: float, rise: float) -> float:
    return run / (6 / 3.6 * math.exp(-3.5 * abs(rise / run + 0.05)))


def _crew(costs: Costs, run: float, rise: float) -> float:
    degrees = math.atan(rise / run) * (180 / math.pi)
    offset = (degrees - CREW_A) / CREW_B
    return run / (CREW_C / (math.pi * CREW_B * (1 + offset * offset)) + CREW_D + CREW_E * degrees)


COST_MODELS: dict[str, Callable[[Costs, float, float], float]] = {
    "slope": _slope,
    "tobler": _tobler,
    "crew": _crew,
}


@dataclass(frozen=True, eq=False, kw_only=True)
class RouteProblem:
    """Its cells are the terrain's own. Only plans and messages count in the whole raster."""

    terrain: Terrain
    closed: NDArray[np.bool_]  # nodata, blocked, avoided or too steep
    start: Cell  # open, like the goal
    goal: Cell
    costs: Costs = Costs()

    def is_open(self, cell: Cell) -> bool:
        return self.terrain.contains(cell) and not self.closed[cell]

    def run(self, cell: Cell, beside: Cell) -> float:
        """The horizontal metres between two neighbours."""
        widths = self.terrain.cell_widths
        across = (widths.item(cell[0]) + widths.item(beside[0])) / 2 if cell[1] != beside[1] else 0.0
        along = self.terrain.cell_height if cell[0] != beside[0] else 0.0
        return math.sqrt(across * across + along * along) if across and along else across + along

    def rise(self, cell: Cell, beside: Cell) -> float:
        return float(self.terrain.heights[beside]) - float(self.terrain.heights[cell])

    def step_cost(self, cell: Cell, beside: Cell) -> int | None:
        """In millionths, from an open cell to a neighbour; None if the rules forbid the step."""
        if not (
            self.is_open(beside) and self.is_open((cell[0], beside[1])) and self.is_open((beside[0], cell[1]))
        ):
            return None
        run, rise = self.run(cell, beside), self.rise(cell, beside)
        if abs(rise / run) > self.costs.max_slope:
            return None
        return self.costs.in_millionths(run, rise)

    def steps_from(self, cell: Cell) -> Iterator[tuple[Cell, int]]:
        for down, right in DIRECTIONS:
            beside = (cell[0] + down, cell[1] + right)
            if (cost := self.step_cost(cell, beside)) is not None:
                yield beside, cost

    def plan_through(self, cells: Iterable[Cell]) -> Plan:
        return tuple(map(self.terrain.to_raster, cells))
