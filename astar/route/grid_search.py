"""A* over the cells of a raster, in slices.

The frontier is a ring of buckets, each as wide as the least rise of f on a step. No cell can improve
another in its own bucket, so their order does not matter and each is expanded once.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...adapters.kernel import Flags, Floats, Ints, Kernel, SmallInts, inlined_helper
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


class _Ground(NamedTuple):
    heights: NDArray[np.floating]  # by cell number, as is `closed`
    closed: Flags
    widths: Floats  # by row
    cell_height: float


class _Pace(NamedTuple):
    model: int
    max_slope: float
    easy_slope: float
    climb_penalty: float
    descent_bonus: float
    cheapest_metre: float


class _Goal(NamedTuple):
    row: int
    column: int
    height: float
    narrowest: float  # of the cells' widths
    saved_by_diagonal: float
    lines: Floats  # the heuristic's


class _Search(NamedTuple):
    costs: Ints  # by cell number, as is `trails`
    trails: SmallInts
    buckets: Ints
    entries: Ints
    variables: Ints
    bucket_width: int


class GridSearch:
    def __init__(self, problem: RouteProblem, heuristic: Heuristic, budget: Budget) -> None:
        self._problem, self._budget = problem, budget
        terrain, costs = problem.terrain, problem.costs
        height, narrowest = float(terrain.cell_height), float(terrain.cell_widths.min())
        self._ground = _Ground(terrain.heights.ravel(), problem.closed.ravel(), terrain.cell_widths, height)
        slopes = costs.max_slope, costs.easy_slope, costs.climb_penalty, costs.descent_bonus
        self._pace = _Pace(
            list(COST_MODELS).index(costs.model), *map(float, (*slopes, heuristic.cheapest_metre))
        )
        saved = narrowest + height - math.sqrt(narrowest * narrowest + height * height)
        row, column = map(int, problem.goal)
        self._goal = _Goal(
            row, column, float(terrain.heights[row, column]), narrowest, saved, heuristic.lines
        )
        first = max(0, heuristic.at(problem, problem.start) - 1) // heuristic.least_rise_of_f
        self._search = _Search(
            # Zero means "not reached", so the system hands out memory only for the cells that are visited.
            costs=np.zeros(problem.closed.size, np.int64),
            trails=np.zeros(problem.closed.size, np.int32),
            buckets=np.full(_BUCKETS, _NONE, np.int64),
            entries=np.empty((1 << 10, 3), np.int64),
            variables=np.array([first, 0, _NONE, 0, 0], np.int64),
            bucket_width=heuristic.least_rise_of_f,
        )
        self._search.costs[self._number(problem.start)] = 1
        _push(self._search, self._number(problem.start), first)

    @property
    def expanded(self) -> int:
        return int(self._search.variables[_NODES])

    @property
    def bound(self) -> int:
        """No route costs fewer millionths."""
        return max(0, int(self._search.variables[_CURRENT]) * self._search.bucket_width - 1)

    @property
    def has_arrived(self) -> bool:
        return bool(self._search.trails[self._number(self._problem.goal)] & _EXPANDED)

    @property
    def is_over(self) -> bool:
        return self.has_arrived or not self._search.variables[_WAITING]

    def advance(self) -> None:
        entries = self._search.entries
        if self._search.variables[_WAITING] > len(entries) // 2:
            entries = np.concatenate((entries, np.empty((3 * len(entries), 3), np.int64)))
            self._search = self._search._replace(entries=entries)
        _expand.sized(40 * self._problem.closed.size, self._budget)(
            self._search, self._ground, self._pace, self._goal
        )

    def cost_to(self, cell: Cell) -> int:
        return int(self._search.costs[self._number(cell)]) - 1

    def route_to(self, cell: Cell) -> list[Cell]:
        route, (row, column), columns = [cell], cell, self._problem.terrain.columns
        while (trail := self._search.trails.item(row * columns + column)) >> _STEPS_SHIFT:
            down, right = DIRECTIONS[trail >> _DIRECTION_SHIFT & 7]
            row, column = row - down, column - right
            route.append((row, column))
        return route[::-1]

    def _number(self, cell: Cell) -> int:
        return cell[0] * self._problem.terrain.columns + cell[1]


@Kernel
def _expand(search: _Search, ground: _Ground, pace: _Pace, goal: _Goal) -> None:
    """Expand cells until the goal is one of them, the slice is over, or `entries` is nearly full."""
    costs, trails, variables, closed = search.costs, search.trails, search.variables, ground.closed
    rows, last_node = len(ground.widths), variables[_NODES] + _NODES_PER_SLICE
    columns = len(closed) // rows
    while 0 < variables[_WAITING] < len(search.entries) - 9 and variables[_NODES] < last_node:
        cell = _pop(search)
        if cell == _NONE or trails[cell] & _EXPANDED:
            continue
        trails[cell] |= _EXPANDED
        row, column, height = cell // columns, cell % columns, np.float64(ground.heights[cell])
        if row == goal.row and column == goal.column:
            break
        variables[_NODES] += 1
        steps = (trails[cell] >> _STEPS_SHIFT) + 1
        for direction in range(8):
            down, right = _DOWN[direction], _RIGHT[direction]
            if not (0 <= row + down < rows and 0 <= column + right < columns):
                continue
            beside = cell + down * columns + right
            if trails[beside] & _EXPANDED or closed[beside] or closed[beside - right] or closed[cell + right]:
                continue
            run = _run_of(
                (ground.widths[row] + ground.widths[row + down]) / 2, ground.cell_height, down, right
            )
            known = costs[beside]
            if known and costs[cell] + int(run * pace.cheapest_metre) > known:  # no slope could make it pay
                continue
            rise = np.float64(ground.heights[beside]) - height
            if abs(rise / run) > pace.max_slope:
                continue
            cost = costs[cell] + int(_step_cost(pace, run, rise) * MICRO + 0.5)
            if known and (cost > known or (cost == known and steps >= trails[beside] >> _STEPS_SHIFT)):
                continue
            costs[beside], trails[beside] = cost, steps << _STEPS_SHIFT | direction << _DIRECTION_SHIFT
            if cost != known:
                left = _estimate(
                    goal, row + down, column + right, ground.cell_height, goal.height - height - rise
                )
                _push(search, beside, (cost + left) // search.bucket_width)


@inlined_helper
def _run_of(across: float, along: float, down: int, right: int) -> float:
    if down and right:
        return math.sqrt(across * across + along * along)
    return across if right else along


@inlined_helper
def _step_cost(pace: _Pace, run: float, rise: float) -> float:
    slope = rise / run
    if pace.model == _SLOPE:
        step = math.sqrt(run * run + rise * rise)
        if abs(slope) > pace.easy_slope:
            step *= 1 + (pace.climb_penalty if slope > 0 else pace.descent_bonus) * slope
        return step
    if pace.model == _TOBLER:
        return run / (6 / 3.6 * math.exp(-3.5 * abs(slope + 0.05)))
    degrees = math.atan(slope) * (180 / math.pi)
    offset = (degrees - CREW_A) / CREW_B
    return run / (CREW_C / (math.pi * CREW_B * (1 + offset * offset)) + CREW_D + CREW_E * degrees)


@inlined_helper
def _estimate(goal: _Goal, row: int, column: int, cell_height: float, climb: float) -> int:
    rows_left, columns_left = abs(row - goal.row), abs(column - goal.column)
    distance = rows_left * cell_height + columns_left * goal.narrowest
    distance -= min(rows_left, columns_left) * goal.saved_by_diagonal
    estimate = 0.0
    for line in range(len(goal.lines)):
        estimate = max(estimate, goal.lines[line, 0] * distance + goal.lines[line, 1] * climb)
    return int(estimate)


@inlined_helper
def _pop(search: _Search) -> int:
    """A cell of the current bucket, or _NONE if this only moved the ring on."""
    current, cell = search.variables[_CURRENT], _NONE
    entry = search.buckets[current % _BUCKETS]
    if entry == _NONE:
        current += 1
    else:
        search.buckets[current % _BUCKETS] = search.entries[entry, _NEXT]
        cell = search.entries[entry, _CELL]
        if search.entries[entry, _BUCKET] > current and not search.trails[cell] & _EXPANDED:
            _link(search, entry)  # it lay beyond the ring: send it further on
            cell = _NONE
        else:
            search.entries[entry, _NEXT], search.variables[_SPARE] = search.variables[_SPARE], entry
            search.variables[_WAITING] -= 1
    search.variables[_CURRENT] = current
    return cell


@inlined_helper
def _push(search: _Search, cell: int, bucket: int) -> None:
    entry = search.variables[_SPARE]
    if entry == _NONE:
        entry = search.variables[_UNUSED]
        search.variables[_UNUSED] += 1
    else:
        search.variables[_SPARE] = search.entries[entry, _NEXT]
    search.entries[entry, _CELL], search.entries[entry, _BUCKET] = cell, bucket
    _link(search, entry)
    search.variables[_WAITING] += 1


@inlined_helper
def _link(search: _Search, entry: int) -> None:
    slot = min(search.entries[entry, _BUCKET], search.variables[_CURRENT] + _BUCKETS - 1) % _BUCKETS
    search.entries[entry, _NEXT], search.buckets[slot] = search.buckets[slot], entry
