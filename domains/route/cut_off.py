"""Says why a crew cannot reach its goal: which end is enclosed, by what, and which limit would free it.

A step that is allowed one way is allowed the other way too, so the ground falls into connected regions.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...core.terrain import Cell
from .rules import STEEPEST_LIMIT, RouteProblem

Box = tuple[range, range]  # rows and columns
Numbers = NDArray[np.int32]

_REACH = 400  # cells looked at on each side of the start and the goal, before the whole of a large raster
_MOST_CELLS = 17_000_000  # a larger raster is never looked at whole
_BAND = 64  # rows in hand at a time, to save memory
_OUTSIDE = 0  # stands for all the ground beyond a box
_THOUSANDTHS = range(int(STEEPEST_LIMIT * 1000) + 1)


def explain_no_plan(problem: RouteProblem, horizon: int | None = None) -> str | None:
    """None if there is a route, or if the cause lies too far off to find quickly."""
    return next(filter(None, (_explain_within(problem, box) for box in _boxes(problem))), None)


def _boxes(problem: RouteProblem) -> Iterator[Box]:
    rows, columns = problem.closed.shape
    if rows * columns > (2 * _REACH) ** 2:
        for row, column in (problem.start, problem.goal):
            yield _around(row, rows), _around(column, columns)
    if rows * columns <= _MOST_CELLS:
        yield range(rows), range(columns)


def _around(middle: int, size: int) -> range:
    return range(max(middle - _REACH, 0), min(middle + _REACH + 1, size))


def _explain_within(problem: RouteProblem, box: Box) -> str | None:
    """The ground beyond the box is taken to be all passable, so whatever is found holds for the whole."""
    rows, columns = box
    regions, steep, slopes = _regions(problem, box)
    start, goal = (
        int(regions[row - rows.start, column - columns.start])
        if row in rows and column in columns
        else _OUTSIDE
        for row, column in (problem.start, problem.goal)
    )
    if start == goal:
        return None
    ends = [("start", problem.start, start), ("goal", problem.goal, goal)]
    size, end, cell, region = min(
        ((int(np.count_nonzero(regions == end[2])), *end) for end in ends if end[2] != _OUTSIDE),
        key=lambda sized: sized[0],
    )
    barriers = []
    if _touch(regions == region, problem.closed[rows.start : rows.stop, columns.start : columns.stop]):
        barriers.append("closed cells")
    if (steep == region).any():
        barriers.append(f"steps steeper than {problem.costs.max_slope * 100:g}%")
    area = "its own cell" if size == 1 else f"an area of {size:,} cells"
    is_whole = regions.shape == problem.closed.shape
    return (
        f"the {end}, {problem.terrain.to_raster(cell)}, is enclosed in {area} "
        f"by {' and by '.join(barriers)}; {_remedy(steep, slopes, start, goal, is_whole=is_whole)}"
    )


def _remedy(steep: Numbers, slopes: NDArray[np.float64], start: int, goal: int, *, is_whole: bool) -> str:
    names, renamed = np.unique(np.append(steep, (start, goal)), return_inverse=True)
    pairs = renamed[:-2].reshape(2, -1).astype(np.int32)

    def opens(thousandths: int) -> bool:
        joined = _join(len(names), pairs[:, slopes <= thousandths / 1000])
        return bool(joined[renamed[-2]] == joined[renamed[-1]])

    if not opens(_THOUSANDTHS[-1]):
        return "no allowed max_slope would open a route"
    limit = bisect_left(_THOUSANDTHS, True, key=opens) / 1000
    return (
        f"max_slope: {limit:g} would open a route"
        if is_whole
        else f"leaving takes max_slope: {limit:g} or more"
    )


def _regions(problem: RouteProblem, box: Box) -> tuple[Numbers, Numbers, NDArray[np.float64]]:
    """Each cell's region; the pairs of regions that a steep step parts; and the slopes of those steps."""
    rows, columns = box
    limit = problem.costs.max_slope
    # Cells that are joined along a row share a number from the outset, which leaves far fewer to join.
    strips = np.ones((len(rows), len(columns)), np.int32)
    for _, there, slope in _steps(problem, box, [(0, 1)]):
        strips[there] = slope > limit
    np.cumsum(strips, out=strips.reshape(-1))

    links = [_links_to_outside(problem, box, strips)]
    steep, slopes = [np.empty((2, 0), np.int32)], [np.empty(0)]
    for here, there, slope in _steps(problem, box, [(0, 1), (1, 0), (1, 1), (1, -1)]):
        one, other, passable = strips[here], strips[there], slope <= limit
        repeated = passable[:, :-1] & (one[:, 1:] == one[:, :-1]) & (other[:, 1:] == other[:, :-1])
        too_steep = ~passable & (slope < math.inf)
        passable[:, 1:] &= ~repeated
        links.append(np.stack((one[passable], other[passable])))
        steep.append(np.stack((one[too_steep], other[too_steep])))
        slopes.append(slope[too_steep])
    region_of = _join(int(strips[-1, -1]) + 1, np.hstack(links))
    pairs = region_of[np.hstack(steep)]
    apart = pairs[0] != pairs[1]
    return region_of[strips], pairs[:, apart], np.hstack(slopes)[apart]


def _steps(
    problem: RouteProblem, box: Box, directions: list[Cell]
) -> Iterator[tuple[tuple[slice, slice], tuple[slice, slice], NDArray[np.float64]]]:
    """Blocks of steps: where in the box they begin and end, and their slopes, infinite if blocked."""
    rows, columns = box
    inside = np.s_[rows.start : rows.stop, columns.start : columns.stop]
    heights, closed = problem.terrain.heights[inside], problem.closed[inside]
    widths = problem.terrain.cell_widths[inside[0], None]
    for top in range(0, len(rows), _BAND):
        for down, right in directions:
            bottom = min(top + _BAND, len(rows) - down)
            here = np.s_[top:bottom, max(-right, 0) : len(columns) - max(right, 0)]
            there = np.s_[top + down : bottom + down, max(right, 0) : len(columns) - max(-right, 0)]
            across = (widths[here[0]] + widths[there[0]]) / 2 * abs(right)
            along = problem.terrain.cell_height * down
            slope = np.abs(np.subtract(heights[there], heights[here], dtype=np.float64))
            slope /= np.sqrt(across * across + along * along)
            slope[closed[here] | closed[there] | closed[here[0], there[1]] | closed[there[0], here[1]]] = (
                np.inf
            )
            yield here, there, slope


def _links_to_outside(problem: RouteProblem, box: Box, strips: Numbers) -> Numbers:
    rims = [np.empty(0, np.int32)]
    for span, size, lines in zip(box, problem.closed.shape, (strips, strips.T), strict=True):
        rims += [lines[0]] if span.start > 0 else []
        rims += [lines[-1]] if span.stop < size else []
    rim = np.hstack(rims)
    return np.stack((rim, np.full_like(rim, _OUTSIDE)))


def _join(count: int, links: Numbers) -> Numbers:
    """For each number below `count`, the least that links lead to: union-find, on every link at once."""
    least = np.arange(count, dtype=np.int32)
    while links.size:
        np.minimum.at(least, links.max(axis=0), links.min(axis=0))
        while not np.array_equal(further := least[least], least):
            least = further
        links = least[links]
        links = links[:, links[0] != links[1]]
    return least


def _touch(one: NDArray[np.bool_], other: NDArray[np.bool_]) -> bool:
    pairs = [(np.s_[1:], np.s_[:-1]), (np.s_[:-1], np.s_[1:]), (np.s_[:], np.s_[:])]
    return any((one[a, c] & other[b, d]).any() for a, b in pairs for c, d in pairs)
