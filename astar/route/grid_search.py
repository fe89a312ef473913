"""A* over the cells of a raster, in slices.

The frontier is a ring of buckets, each as wide as the least rise of f on a step. No cell can improve
another in its own bucket, so their order does not matter and each is expanded once.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ...adapters.kernel import Flags, Floats, Ints, Kernel, SmallInts
from ...core.budget import Budget
from ...core.terrain import Cell
from ...domains.route.rules import (
    COST_MODELS,
    CREW_A,
    CREW_B,
    CREW_C,
    CREW_D,
    CREW_E,
    DIRECTIONS,
    MICRO,
    RouteProblem,
)
from .heuristic import Heuristic

_NODES_PER_SLICE = 1_000_000
_BUCKETS = 1 << 12
_NONE = -1
_SLOPE, _TOBLER = (list(COST_MODELS).index(name) for name in ("slope", "tobler"))
_DOWN, _RIGHT = zip(*DIRECTIONS, strict=True)

# A cell's trail packs its steps from the start, the direction of the last one, and whether it was expanded.
_EXPANDED, _DIRECTION_SHIFT, _STEPS_SHIFT = 1, 1, 4
# A frontier entry is a row of these columns. Entries are linked into buckets, or into the list of spare ones.
_CELL, _BUCKET, _NEXT = range(3)
# The search's own variables, which outlive a slice.
_CURRENT, _WAITING, _SPARE, _UNUSED, _NODES = range(5)


class GridSearch:
    def __init__(self, problem: RouteProblem, heuristic: Heuristic, budget: Budget) -> None:
        self._problem, self._heuristic, self._budget = problem, heuristic, budget
        cells = problem.closed.size
        # Zero means "not reached", so the system hands out memory only for the cells that the search visits.
        self._costs, self._trails = np.zeros(cells, np.int64), np.zeros(cells, np.int32)
        self._buckets = np.full(_BUCKETS, _NONE, np.int64)
        self._entries = np.empty((1 << 10, 3), np.int64)
        first = max(0, heuristic.at(problem, problem.start) - 1) // heuristic.least_rise_of_f
        self._variables = np.array([first, 1, _NONE, 1, 0], np.int64)
        self._costs[self._number(problem.start)] = 1
        self._entries[0], self._buckets[first % _BUCKETS] = (self._number(problem.start), first, _NONE), 0

    @property
    def expanded(self) -> int:
        return int(self._variables[_NODES])

    @property
    def bound(self) -> int:
        """No route costs fewer millionths."""
        return max(0, int(self._variables[_CURRENT]) * self._heuristic.least_rise_of_f - 1)

    @property
    def has_arrived(self) -> bool:
        return bool(self._trails[self._number(self._problem.goal)] & _EXPANDED)

    @property
    def is_over(self) -> bool:
        return self.has_arrived or not self._variables[_WAITING]

    def advance(self) -> None:
        problem, terrain, costs = self._problem, self._problem.terrain, self._problem.costs
        if self._variables[_WAITING] > len(self._entries) // 2:
            self._entries = np.concatenate((self._entries, np.empty((3 * len(self._entries), 3), np.int64)))
        _expand.sized(40 * problem.closed.size, self._budget)(
            terrain.heights.ravel(), problem.closed.ravel(), terrain.cell_widths, float(terrain.cell_height),
            list(COST_MODELS).index(costs.model),
            np.array([costs.max_slope, costs.easy_slope, costs.climb_penalty, costs.descent_bonus], float),
            self._heuristic.cheapest_metre,
            self._number(problem.goal), self._heuristic.lines, self._heuristic.least_rise_of_f,
            self._costs, self._trails, self._buckets, self._entries, self._variables,
        )  # fmt: skip

    def cost_to(self, cell: Cell) -> int:
        return int(self._costs[self._number(cell)]) - 1

    def route_to(self, cell: Cell) -> list[Cell]:
        route, (row, column), columns = [cell], cell, self._problem.terrain.columns
        while (trail := self._trails.item(row * columns + column)) >> _STEPS_SHIFT:
            down, right = DIRECTIONS[trail >> _DIRECTION_SHIFT & 7]
            row, column = row - down, column - right
            route.append((row, column))
        return route[::-1]

    def _number(self, cell: Cell) -> int:
        return cell[0] * self._problem.terrain.columns + cell[1]


@Kernel
def _expand(
    heights: NDArray[np.floating],
    closed: Flags,
    widths: Floats,
    cell_height: float,
    model: int,
    settings: Floats,
    cheapest_metre: float,
    goal: int,
    lines: Floats,
    bucket_width: int,
    costs: Ints,
    trails: SmallInts,
    buckets: Ints,
    entries: Ints,
    variables: Ints,
) -> None:
    """Expand cells until the goal is one of them, the slice is over, or `entries` is nearly full."""
    rows = len(widths)
    columns = len(closed) // rows
    max_slope, easy_slope, climb_penalty, descent_bonus = settings[0], settings[1], settings[2], settings[3]
    goal_row, goal_column, goal_height = goal // columns, goal % columns, np.float64(heights[goal])
    narrowest = widths.min()
    saved_by_diagonal = narrowest + cell_height - math.sqrt(narrowest * narrowest + cell_height * cell_height)
    current, waiting, spare, unused = (
        variables[_CURRENT],
        variables[_WAITING],
        variables[_SPARE],
        variables[_UNUSED],
    )
    nodes = 0
    while waiting and waiting + 9 < len(entries) and nodes < _NODES_PER_SLICE:
        entry = buckets[current % _BUCKETS]
        if entry == _NONE:
            current += 1
            continue
        buckets[current % _BUCKETS] = entries[entry, _NEXT]
        cell, due = entries[entry, _CELL], entries[entry, _BUCKET]
        if due > current and not trails[cell] & _EXPANDED:  # it lay beyond the ring: send it further on
            slot = min(due, current + _BUCKETS - 1) % _BUCKETS
            entries[entry, _NEXT], buckets[slot] = buckets[slot], entry
            continue
        entries[entry, _NEXT], spare, waiting = spare, entry, waiting - 1
        if trails[cell] & _EXPANDED:
            continue
        trails[cell] |= _EXPANDED
        if cell == goal:
            break
        nodes += 1

        row, column, height = cell // columns, cell % columns, np.float64(heights[cell])
        steps = (trails[cell] >> _STEPS_SHIFT) + 1
        for direction in range(8):
            down, right = _DOWN[direction], _RIGHT[direction]
            if not (0 <= row + down < rows and 0 <= column + right < columns):
                continue
            beside = cell + down * columns + right
            if trails[beside] & _EXPANDED or closed[beside] or closed[beside - right] or closed[cell + right]:
                continue
            across = (widths[row] + widths[row + down]) / 2
            run = cell_height if not right else across
            if right and down:
                run = math.sqrt(across * across + cell_height * cell_height)
            known = costs[beside]
            if known and costs[cell] + int(run * cheapest_metre) > known:  # no slope could make this step pay
                continue
            rise = np.float64(heights[beside]) - height
            slope = rise / run
            if abs(slope) > max_slope:
                continue

            if model == _SLOPE:
                step = math.sqrt(run * run + rise * rise)
                if abs(slope) > easy_slope:
                    step *= 1 + (climb_penalty if slope > 0 else descent_bonus) * slope
            elif model == _TOBLER:
                step = run / (6 / 3.6 * math.exp(-3.5 * abs(slope + 0.05)))
            else:
                degrees = math.atan(slope) * (180 / math.pi)
                offset = (degrees - CREW_A) / CREW_B
                step = run / (CREW_C / (math.pi * CREW_B * (1 + offset * offset)) + CREW_D + CREW_E * degrees)
            cost = costs[cell] + int(step * MICRO + 0.5)
            if known and (cost > known or (cost == known and steps >= trails[beside] >> _STEPS_SHIFT)):
                continue
            costs[beside], trails[beside] = cost, steps << _STEPS_SHIFT | direction << _DIRECTION_SHIFT
            if cost == known:
                continue

            rows_left, columns_left = abs(row + down - goal_row), abs(column + right - goal_column)
            distance = rows_left * cell_height + columns_left * narrowest
            distance -= min(rows_left, columns_left) * saved_by_diagonal
            estimate, climb = 0.0, goal_height - height - rise
            for line in range(len(lines)):
                estimate = max(estimate, lines[line, 0] * distance + lines[line, 1] * climb)
            due = (cost + int(estimate)) // bucket_width
            if spare == _NONE:
                entry, unused = unused, unused + 1
            else:
                entry, spare = spare, entries[spare, _NEXT]
            slot = min(due, current + _BUCKETS - 1) % _BUCKETS
            entries[entry, _CELL], entries[entry, _BUCKET], entries[entry, _NEXT] = beside, due, buckets[slot]
            buckets[slot], waiting = entry, waiting + 1
    variables[_CURRENT], variables[_WAITING], variables[_SPARE], variables[_UNUSED] = (
        current,
        waiting,
        spare,
        unused,
    )
    variables[_NODES] += nodes
