"""The true ground and fire, as far as an agent's eyes, feet and tools meet them."""

import math
from itertools import product

import numpy as np

from ....core.terrain import Cell
from ...route.rules import MICRO, Costs, RouteProblem
from ..fire.fuels import FUEL_MODELS
from ..fire.spread import Fire
from ..rules import HAND_CREW_FLAME_LIMIT, NO_FUEL, Team, WildfireProblem
from .knowledge import BLACK, BLAZING, BURNING, CLEAR, LINE, Chart, Sighting
from .windows import Window

CREW_PACE = Costs(model="crew")
_TILE = 64  # cells; the look of the fire is worked out by tiles, and only where somebody looks


class World:
    def __init__(self, problem: WildfireProblem, team: Team, fire: Fire) -> None:
        self.problem, self.team, self.fire = problem, team, fire
        self.cell_size = np.array([problem.terrain.cell_height, problem.cell_width])
        self._ground = RouteProblem(
            terrain=problem.terrain,
            closed=problem.impassable,
            start=team.leader,
            goal=team.leader,
            costs=CREW_PACE,
        )
        # However short the sight, the eight neighbours are in it.
        sight = max(team.sight, 1.01 * math.hypot(*self.cell_size))
        self._reach = min(int(sight / self.cell_size.min()), max(problem.fuel.shape))
        self._middle = [min(self._reach, cells) for cells in problem.fuel.shape]
        down, across = (np.arange(-cells, cells + 1) for cells in self._middle)
        self._disc = np.hypot(down[:, np.newaxis] * self.cell_size[0], across * self.cell_size[1]) <= sight
        self._marks = np.zeros(problem.fuel.shape, np.int8)
        self._marked_at: dict[Cell, float] = {}

    def look(self, cell: Cell, chart: Chart) -> Sighting | None:
        window = Window.holding(cell).widened(self._reach, self.problem.terrain)
        for row, column in product(
            *(range(span.start // _TILE, (span.stop - 1) // _TILE + 1) for span in window)
        ):
            if self._marked_at.get((row, column)) != self.fire.minute:
                self._mark_tile(row, column)
        marks = self._marks[window]
        top, left = (middle - place for middle, place in zip(self._middle, window.inner(cell), strict=True))
        in_sight = self._disc[top : top + marks.shape[0], left : left + marks.shape[1]]
        is_news = in_sight & (marks != chart.marks[window])
        if not is_news.any():
            return None
        rows, columns = np.nonzero(is_news)
        cells = rows + window.rows.start, columns + window.columns.start
        return Sighting(cells, self._marks[cells], self.fire.arrival[cells], self.fire.flame[cells])

    def is_burning(self, cell: Cell, minute: float) -> bool:
        """For a minute of this tick."""
        if self.fire.arrival[cell] > minute or self._marks[cell] == BLACK:
            return False
        return bool(minute < self.fire.burned_out(Window.holding(cell)).item())

    def minutes_to_step(self, cell: Cell, beside: Cell) -> float | None:
        """At the crew pace; None where the ground forbids it."""
        cost = self._ground.step_cost(cell, beside)
        return None if cost is None else cost / MICRO / 60

    def fire_bars(self, cell: Cell, beside: Cell, minute: float) -> bool:
        passed = {beside, (cell[0], beside[1]), (beside[0], cell[1])} - {cell}
        return any(self.is_burning(each, minute) for each in passed)

    def minutes_to_build(self, cell: Cell) -> float:
        """A cell takes its side's length of line, and more for each line that it meets only at a corner."""
        fuel, (row, column), built = int(self.problem.fuel[cell]), cell, self.fire.line_built
        if fuel == NO_FUEL or self.fire.holds[cell]:
            return 0.0
        corners = sum(
            bool(
                self.problem.terrain.contains((r, c))
                and built[r, c] < math.inf == built[r, column] == built[row, c]
            )
            for r, c in product((row - 1, row + 1), (column - 1, column + 1))
        )
        side = float(self.cell_size.max())
        metres = side + corners * (math.hypot(*self.cell_size) - side)
        return metres / (FUEL_MODELS[fuel].line_metres_per_minute * self.team.crew_size)

    def build_line(self, cell: Cell) -> None:
        if not self.fire.holds[cell]:
            self.fire.build_line(cell)

    def _mark_tile(self, row: int, column: int) -> None:
        corners = (row * _TILE, column * _TILE), ((row + 1) * _TILE - 1, (column + 1) * _TILE - 1)
        tile, fire = Window.holding(*corners).widened(0, self.problem.terrain), self.fire
        marks = self._marks[tile]
        marks[:] = CLEAR
        marks[fire.holds[tile]] = LINE
        if (reached := np.isfinite(fire.arrival[tile])).any():
            marks[reached] = BLACK
            burning = reached & (fire.burned_out(tile) > fire.minute)
            marks[burning] = np.where(fire.flame[tile][burning] > HAND_CREW_FLAME_LIMIT, BLAZING, BURNING)
        self._marked_at[row, column] = fire.minute
