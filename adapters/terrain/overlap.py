"""Which cells of one grid the marked cells of another overlap, however the two lie.

A cell is overlapped if the border of the marked area passes through it, or else if its centre is marked.
GDAL's resampling will not do: it takes a turned cell for an upright box, and misses its corners.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ...core.errors import ScenarioError
from ...core.terrain import Cell
from .coordinates import WGS84, Pair, reproject
from .files import require_rasterio
from .grids import Frame, Mask, bands

Places = NDArray[np.float64]  # two lines: rows and columns with fractions, or x and y

_ROUNDING = 1e-7  # of a cell; grids that share an edge do not overlap there
_STRAIGHT = 1e-6  # of a cell: the most that a piece of border may bend
_NEAR = 0.01  # of a cell
_MOST_HALVINGS = 40  # a piece that is still long then jumps across a projection's seam
_PIECES_AT_ONCE = 2**17
_MOST_OUTLINE_STEPS = 4096
_UNIT = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)


def places_in(frame: Frame, points: Places, crs: str | None) -> Places:
    """The rows and columns of map points. Without a CRS, either side is taken to share the other's."""
    require_rasterio()
    from rasterio.crs import CRS

    if crs and frame.crs and crs != frame.crs and points.size:
        points = np.array(reproject(list(zip(*points.tolist(), strict=True)), crs, frame.crs)).T
    a, b, c, d, e, f = frame.transform or _UNIT
    x, y = points[0] - c, points[1] - f
    if frame.crs and CRS.from_user_input(frame.crs).is_geographic:  # it may count longitudes past 180
        x -= 360 * np.round((x - (a * frame.columns + b * frame.rows) / 2) / 360)
    return np.asarray(np.stack((a * y - d * x, e * x - b * y)) / (a * e - b * d))


def cells_under(frame: Frame, lon_lats: Sequence[Pair]) -> list[Cell]:
    """They may lie outside the frame."""
    places = places_in(frame, np.array(lon_lats, np.float64).T, WGS84)
    return [(math.floor(row), math.floor(column)) for row, column in places.T.tolist()]


def reach(source: Frame, onto: Frame) -> Places:
    """Places in `source` whose bounding box holds all of `onto`."""
    steps = min(_MOST_OUTLINE_STEPS, max(32, onto.rows, onto.columns))
    places = [places_in(source, np.array(onto.outline(steps)).T, onto.crs)]
    for latitude in (90.0, -90.0) if source.crs and onto.crs else ():
        pole = np.array([[0.0], [latitude]])  # in degrees, it lies beyond any outline around it
        with suppress(ScenarioError):
            if _inside(places_in(onto, pole, WGS84), onto).all():
                places.append(places_in(source, pole, WGS84))
                places.append(places[-1] * [[1], [0]] + [[0, 0], [0, source.columns]])
    return np.hstack(places)


def overlapped(marked: Mask, source: Frame, onto: Frame) -> Mask:
    """`marked` has the cells of `source`."""
    crossed, near = np.zeros((2, onto.rows, onto.columns), np.bool_)
    for starts, ends in _border(marked):
        for first, last in _straight_pieces(starts, ends, source, onto):
            _mark(first, last, crossed, near, onto)
    for band in bands(onto.rows, onto.columns):
        # Along a row, nothing changes until the border comes near, so one centre answers for a whole run.
        asked = near[band].copy()
        asked[:, 1:] |= near[band, :-1]
        asked[:, 0] = True
        asked &= ~crossed[band]
        centres = np.array(np.nonzero(asked)) + np.array([[band.start + 0.5], [0.5]])
        places = _moved(centres, onto, source)
        inside = _inside(places, source)
        answers = np.zeros(len(inside) + 1, np.bool_)
        answers[1:][inside] = marked[tuple(places[:, inside].astype(np.intp))]
        crossed[band] |= answers[np.cumsum(asked).reshape(asked.shape)]
    return np.array(crossed)


def _moved(places: Places, source: Frame, onto: Frame) -> Places:
    a, b, c, d, e, f = source.transform or _UNIT
    rows, columns = places
    return places_in(onto, np.stack((a * columns + b * rows + c, d * columns + e * rows + f)), source.crs)


def _inside(places: Places, frame: Frame) -> Mask:
    return np.asarray(((places >= 0) & (places < [[frame.rows], [frame.columns]])).all(axis=0))


def _border(marked: Mask) -> Iterator[tuple[Places, Places]]:
    """The two ends of each side that parts a marked cell from another."""
    padded = np.pad(marked, 1)
    for band in bands(marked.shape[0] + 1, marked.shape[1] + 1):
        for before, along in ((padded[:-1, 1:], [[0], [1]]), (padded[1:, :-1], [[1], [0]])):
            starts = np.array(np.nonzero(padded[1:, 1:][band] != before[band]), np.float64)
            starts[0] += band.start
            yield starts, starts + along


def _straight_pieces(
    starts: Places, ends: Places, source: Frame, onto: Frame
) -> Iterator[tuple[Places, Places]]:
    """The sides on the other grid, halved until they are straight there and no longer than a cell."""
    size = np.array([[onto.rows], [onto.columns]])
    waiting = [(0, np.stack((starts, ends, _moved(starts, source, onto), _moved(ends, source, onto))))]
    while waiting:
        halvings, pieces = waiting.pop()
        if pieces.shape[2] > _PIECES_AT_ONCE:
            waiting += [(halvings, part) for part in np.array_split(pieces, 2, axis=2)]
            continue
        start, end, first, last = pieces
        middle = (start + end) / 2
        between = _moved(middle, source, onto)
        length = np.abs(last - first).max(axis=0)
        bend = np.abs(between - (first + last) / 2).max(axis=0)
        slack = 1 + 2 * bend
        matters = ((np.maximum(first, last) > -slack) & (np.minimum(first, last) < size + slack)).all(axis=0)
        done = (length <= 1) & (bend <= _STRAIGHT)
        yield first[:, matters & done], last[:, matters & done]
        if (rest := matters & ~done).any() and halvings < _MOST_HALVINGS:
            halves = ((start, middle, first, between), (middle, end, between, last))
            waiting.append((halvings + 1, np.concatenate([np.stack(half)[..., rest] for half in halves], 2)))


def _mark(first: Places, last: Places, crossed: Mask, near: Mask, onto: Frame) -> None:
    least, most = np.minimum(first, last), np.maximum(first, last)
    corner, step = np.floor(least - _NEAR), last - first
    half = 0.5 - _ROUNDING
    for offset in product(range(3), repeat=2):
        cells = corner + np.array(offset)[:, None]
        kept = _inside(cells, onto) & (cells <= most + _NEAR).all(axis=0)
        cells, along = cells[:, kept], step[:, kept]
        near[tuple(cells.astype(np.intp))] = True
        # A segment meets a square unless they are apart along a side of the square, or across the segment.
        apart = first[:, kept] + along / 2 - (cells + 0.5)
        meets = (np.abs(apart) < half + np.abs(along) / 2).all(axis=0)
        meets &= np.abs(apart[0] * along[1] - apart[1] * along[0]) <= half * np.abs(along).sum(axis=0)
        crossed[tuple(cells[:, meets].astype(np.intp))] = True
