"""The true ground and fire, as far as an agent's eyes, feet and tools meet them."""

import math
from functools import lru_cache
from itertools import product

import numpy as np

from ....adapters.kernel import Flags
from ....core.budget import Budget
from ....core.terrain import Cell
from ...route.rules import MICRO, Costs, RouteProblem
from ..fire.fuels import FUEL_MODELS
from ..fire.spread import Fire
from ..rules import NO_FUEL, Team, WildfireProblem
from .knowledge import BLACK, BURNING, Chart, Sighting
from .marks import update_marks
from .windows import Window

CREW_PACE = Costs(model="crew")
_TILE = 64  # cells; the look of the fire is worked out by tiles, and only where somebody looks
_REMEMBERED = 4096


class World:
    def __init__(self, problem: WildfireProblem, team: Team, fire: Fire, budget: Budget) -> None:
        self.problem, self.team, self.fire, self._budget = problem, team, fire, budget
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
        # Agents stand still for many ticks, and weigh the same few steps on each.
        self._view_from = lru_cache(_REMEMBERED)(self._find_view_from)
        self.minutes_to_step = lru_cache(_REMEMBERED)(self._minutes_to_step)

    def look(self, cell: Cell, chart: Chart) -> Sighting | None:
        window, in_sight, tiles = self._view_from(cell)
        for tile in tiles:
            if self._marked_at.get(tile) != self.fire.minute:
                self._mark_tile(*tile)
        news = ((self._marks[window] != chart.marks[window]) & in_sight).ravel().nonzero()[0]
        if not len(news):
            return None
        columns, width = self.problem.terrain.columns, in_sight.shape[1]
        cells = (
            news + news // width * (columns - width) + (window.rows.start * columns + window.columns.start)
        )
        return Sighting(
            cells, self._marks.take(cells), self.fire.arrival.take(cells), self.fire.flame.take(cells)
        )

    def is_burning(self, cell: Cell, minute: float) -> bool:
        """For a minute of this tick."""
        if self.fire.arrival.item(cell) > minute or self._marks.item(cell) == BLACK:
            return False
        before = self._marks.item(cell)
        self._mark(Window.holding(cell), minute)
        mark, self._marks[cell] = self._marks.item(cell), before
        return bool(mark >= BURNING)

    def _minutes_to_step(self, cell: Cell, beside: Cell) -> float | None:
        """At the crew pace; None where the ground forbids it."""
        cost = self._ground.step_cost(cell, beside)
        return None if cost is None else cost / MICRO / 60

    def fire_bars(self, cell: Cell, beside: Cell, minute: float) -> bool:
        if cell[0] == beside[0] or cell[1] == beside[1]:
            return self.is_burning(beside, minute)
        return any(
            self.is_burning(each, minute) for each in (beside, (cell[0], beside[1]), (beside[0], cell[1]))
        )

    def minutes_to_build(self, cell: Cell) -> float:
        """A cell takes its side's length of line, and more for each line that it meets only at a corner."""
        fuel, (row, column), built = self.problem.fuel.item(cell), cell, self.fire.line_built.item
        if fuel == NO_FUEL or self.fire.holds[cell]:
            return 0.0
        (rows, columns), size = self.problem.fuel.shape, self.cell_size.tolist()
        corners = sum(
            built(r, c) < math.inf == built(r, column) == built(row, c)
            for r in (row - 1, row + 1)
            for c in (column - 1, column + 1)
            if 0 <= r < rows and 0 <= c < columns
        )
        metres: float = max(size) + corners * (math.hypot(*size) - max(size))
        return metres / (FUEL_MODELS[fuel].line_metres_per_minute * self.team.crew_size)

    def build_line(self, cell: Cell) -> None:
        if not self.fire.holds[cell]:
            self.fire.build_line(cell)

    def _find_view_from(self, cell: Cell) -> tuple[Window, Flags, list[Cell]]:
        """A window, the cells of it that are in sight, and the tiles that it touches."""
        rows, columns = window = Window.around(cell, self._reach, self.problem.terrain)
        top, left = self._middle[0] - cell[0], self._middle[1] - cell[1]
        in_sight = self._disc[top + rows.start : top + rows.stop, left + columns.start : left + columns.stop]
        down, across = (range(span.start // _TILE, (span.stop - 1) // _TILE + 1) for span in window)
        return window, in_sight, list(product(down, across))

    def _mark_tile(self, row: int, column: int) -> None:
        corners = (row * _TILE, column * _TILE), ((row + 1) * _TILE - 1, (column + 1) * _TILE - 1)
        self._mark(Window.holding(*corners).widened(0, self.problem.terrain), self.fire.minute)
        self._marked_at[row, column] = self.fire.minute

    def _mark(self, window: Window, minute: float) -> None:
        update_marks(self._marks, window, self.fire, self.problem.cell_width, minute, self._budget)
