"""The ground that a fire reaches, piece by piece in order of time, on the town's plane."""

from collections.abc import Sequence

import numpy as np
import shapely

from ....adapters.kernel import Floats, Ints
from ....adapters.maps.layers import Shapes, laid_on
from ....adapters.maps.systems import Plane
from ..forecast import ArrivalGrid, Forecast, TimedPolygons
from .perimeters import BurntGround, growths

_STEPS = 64
_MOST_PIECES_AT_ONCE = 2_000
_PAIRS_WORTH_A_TARGET = 8  # after so many, dropping the settled targets pays for a new tree
_FEW_CORNERS = 32  # a polygon with more pays for an index of its own
_OUTWARDS = np.array([-1, -1, 1, 1])
_TOUCHING = 1e-6  # metres, so that rounding in the projection does not part what touches


class Spread:
    plane: Plane
    minutes: Floats  # by piece, ascending

    def pieces(self, which: slice) -> Shapes:
        raise NotImplementedError

    def burnt(self, minute: float) -> Shapes:
        raise NotImplementedError

    def threatens(self, targets: Shapes, clearance: float) -> Floats:
        """By target: the first minute at which the fire is this near to any part of it, or infinity."""
        first, reach = np.full(len(targets), np.inf), clearance + _TOUCHING
        step = min(len(self.minutes) // _STEPS + 1, _MOST_PIECES_AT_ONCE)
        boxes = shapely.bounds(targets)
        waiting, tree, pairs = np.arange(len(targets)), shapely.STRtree(targets), 0
        for begin in range(0, len(self.minutes), step):
            pieces = self.pieces(slice(begin, begin + step))
            around = shapely.bounds(pieces)
            near, found = tree.query(shapely.box(*(around + reach * _OUTWARDS).T))
            pairs, is_open = pairs + len(found), np.isinf(first[waiting[found]])
            near, found = near[is_open], waiting[found[is_open]]
            gaps = np.maximum(around[near, :2] - boxes[found, 2:], boxes[found, :2] - around[near, 2:])
            may_reach = np.hypot(*np.maximum(gaps, 0).T) <= reach
            near, found = _earliest_within(pieces, near[may_reach], targets, found[may_reach], reach)
            np.minimum.at(first, found, self.minutes[begin + near])
            if pairs > _PAIRS_WORTH_A_TARGET * len(waiting):
                waiting = np.flatnonzero(np.isinf(first))
                tree, pairs = shapely.STRtree(targets[waiting]), 0
            if not len(waiting):
                break
        return first

    def burnt_by(self, minute: float) -> Sequence[Sequence[Floats]]:
        return _shown(self.burnt(minute), self.plane)


class Together:
    """The ground that any of several fires has burnt, by the minutes of the first."""

    def __init__(self, spreads: Sequence[Spread], starts: Sequence[float]) -> None:
        self._spreads, self._leads = spreads, [start - starts[0] for start in starts]

    def burnt_by(self, minute: float) -> Sequence[Sequence[Floats]]:
        grounds = [one.burnt(minute + lead) for one, lead in zip(self._spreads, self._leads, strict=True)]
        ground = shapely.union_all(shapely.make_valid(np.concatenate(grounds)))
        return _shown(np.array([ground]), self._spreads[0].plane)


def _shown(ground: Shapes, plane: Plane) -> Sequence[Sequence[Floats]]:
    return [
        [plane.shown(shapely.get_coordinates(ring)) for ring in shapely.get_rings(polygon)]
        for polygon in shapely.get_parts(ground)
        if polygon.geom_type == "Polygon" and not polygon.is_empty
    ]


def _earliest_within(
    pieces: Shapes, near: Ints, targets: Shapes, found: Ints, reach: float
) -> tuple[Ints, Ints]:
    """Some of these pairs that are in reach, with each target's earliest.

    Exact distances are slow, so later pieces are tried only for the targets that the earlier ones missed.
    """
    order = np.lexsort((near, found))
    near, found = near[order], found[order]
    rank = np.arange(len(found)) - np.searchsorted(found, found)
    is_within, left, depth = np.zeros(len(found), np.bool_), np.arange(len(found)), 1
    while len(left):
        tried, left = left[rank[left] < depth], left[rank[left] >= depth]
        is_within[tried] = shapely.dwithin(pieces[near[tried]], targets[found[tried]], reach)
        left, depth = left[~np.isin(found[left], found[is_within], kind="table")], 3 * depth
    return near[is_within], found[is_within]


class _Polygons(Spread):
    def __init__(self, plane: Plane, forecast: TimedPolygons) -> None:
        polygons, minutes = _in_order(forecast.polygons, forecast.minutes)
        self._growths = [] if forecast.is_stepped else list(growths(polygons, minutes))
        polygons = np.concatenate([polygons, *(one.spot_fires for one in self._growths)])
        minutes = np.concatenate(
            [minutes, *(np.full(len(one.spot_fires), one.since) for one in self._growths)]
        )
        self.plane, (self._polygons, self.minutes) = plane, _in_order(polygons, minutes)
        shapely.prepare(polygons[shapely.get_num_coordinates(polygons) > _FEW_CORNERS])
        self._ground = BurntGround(self._polygons, self.minutes)

    def pieces(self, which: slice) -> Shapes:
        return self._polygons[which]

    def threatens(self, targets: Shapes, clearance: float) -> Floats:
        minutes = super().threatens(targets, clearance)
        for growth in self._growths:
            minutes = growth.hastened(targets, clearance, minutes)
        return minutes

    def burnt(self, minute: float) -> Shapes:
        growing = [one.burnt_by(minute) for one in self._growths if one.since < minute < one.until]
        return np.array([shapely.union_all([self._ground.by(minute), *growing])])


def _in_order(polygons: Shapes, minutes: Floats) -> tuple[Shapes, Floats]:
    order = np.argsort(minutes, kind="stable")
    return polygons[order], minutes[order]


class _Cells(Spread):
    def __init__(self, grid: ArrivalGrid) -> None:
        self.plane, self._grid, arrival = grid.plane, grid, grid.arrival.ravel()
        cells = np.flatnonzero(np.isfinite(arrival))
        self._cells = cells[np.argsort(arrival[cells], kind="stable")]
        self.minutes = arrival[self._cells]

    def pieces(self, which: slice) -> Shapes:
        rows, columns = np.divmod(self._cells[which], self._grid.arrival.shape[1])
        return np.asarray(shapely.polygons(self._grid.corners(rows, columns)))

    def burnt(self, minute: float) -> Shapes:
        from rasterio import Affine
        from rasterio.features import shapes

        is_burnt = np.isfinite(self._grid.arrival) & (self._grid.arrival <= minute)
        outlines = shapes(is_burnt.view(np.uint8), is_burnt, transform=Affine(*self._grid.transform))
        polygons = np.array([shapely.geometry.shape(outline) for outline, _ in outlines], object)
        return laid_on(self.plane, polygons, self._grid.system)


def spread_of(forecast: Forecast, plane: Plane) -> Spread:
    if isinstance(forecast, ArrivalGrid):
        return _Cells(forecast)
    return _Polygons(plane, forecast)
