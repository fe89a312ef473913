"""When the ground between two perimeters burns.

At d1 from the earlier ground and d2 inside the later outline, d1 / (d1 + d2) of the interval has passed.
"""

from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np
import shapely

from ....adapters.kernel import Floats, Ints
from ....adapters.maps.layers import Shapes

COVERED = 0.95  # of an earlier time's area, for a later time's shapes to be its next perimeter
TOLERANCE = 0.005  # of the interval: a time is never late, and at most this early
_FINEST = 0.02  # metres from a square's middle to its corners, at which the search stops regardless
_TARGETS_AT_ONCE = 2_000
_PIXELS = 256  # along the longer side of a perimeter, for drawing
_QUARTERS = np.array([-1 - 1j, -1 + 1j, 1 - 1j, 1 + 1j])


class Growth:
    """The fire from one perimeter to the next."""

    def __init__(
        self, since: float, until: float, earlier: shapely.Geometry, later: shapely.Geometry
    ) -> None:
        """`earlier` is all that has burnt by `since`."""
        self.since, self.until = since, until
        patches = _patches(earlier)
        self._earlier = shapely.multipolygons(patches[shapely.intersects(later, patches)])
        shapely.prepare(self._earlier)
        parts = _patches(later)
        has_grown = shapely.intersects(self._earlier, parts)
        self.spot_fires: Shapes = parts[~has_grown]  # nothing says how soon after `since` they began
        self._later = shapely.multipolygons(parts[has_grown])
        shapely.prepare(self._later)

    def hastened(self, targets: Shapes, clearance: float, minutes: Floats) -> Floats:
        """These minutes by target, or the earlier ones at which this growth comes within the clearance."""
        minutes, reached = minutes.copy(), np.flatnonzero(minutes > self.since)
        reached = reached[shapely.dwithin(self._later, targets[reached], clearance)]
        for first in range(0, len(reached), _TARGETS_AT_ONCE):
            some = reached[first : first + _TARGETS_AT_ONCE]
            shares = self._least_shares(targets[some], clearance)
            minutes[some] = np.minimum(minutes[some], self.since + shares * (self.until - self.since))
        return minutes

    def burnt_by(self, minute: float) -> shapely.Geometry:
        """True to a pixel."""
        from rasterio import Affine
        from rasterio.features import shapes

        shares, (west, south), side = self._picture
        is_burnt = shares <= (minute - self.since) / (self.until - self.since)
        outlines = shapes(is_burnt.view(np.uint8), is_burnt, transform=Affine(side, 0, west, 0, side, south))
        smoothed = [
            shapely.geometry.shape(outline).simplify(side).buffer(side / 2, 2) for outline, _ in outlines
        ]
        return shapely.union_all(smoothed).intersection(self._later)

    @cached_property
    def _picture(self) -> tuple[Floats, tuple[float, float], float]:
        west, south, east, north = self._later.bounds
        side = max(east - west, north - south) / _PIXELS
        x, y = np.meshgrid(np.arange(west, east, side) + side / 2, np.arange(south, north, side) + side / 2)
        shares = np.where(shapely.contains_xy(self._earlier, x, y), 0, np.inf)
        is_between = shapely.contains_xy(self._later, x, y) & (shares > 0)
        shares[is_between] = _share(*self._distances(shapely.points(x[is_between], y[is_between])))
        return shares, (west, south), side

    @cached_property
    def _edges(self) -> tuple[shapely.STRtree, shapely.STRtree]:
        return _edges_of(self._earlier), _edges_of(self._later)

    def _distances(self, points: Shapes) -> tuple[Floats, Floats]:
        """d1 and d2, which is negative outside the later perimeter."""
        behind, ahead = (
            tree.query_nearest(points, return_distance=True, all_matches=False)[1] for tree in self._edges
        )
        return (
            np.where(shapely.intersects(self._earlier, points), 0, behind),
            np.where(shapely.intersects(self._later, points), ahead, -ahead),
        )

    def _least_shares(self, targets: Shapes, clearance: float) -> Floats:
        """By branch and bound over squares, since neither distance changes faster than a point moves."""
        at_least, at_most = self._first_bounds(targets, clearance)
        least = at_most.copy()  # the lowest bound of any ground that is searched no further
        is_open = at_least < at_most - TOLERANCE
        least[~is_open] = 0
        west, south, east, north = self._later.bounds
        half, owners = max(east - west, north - south) / 2, np.flatnonzero(is_open)
        middles = np.full(len(owners), complex(west + half, south + half))
        while len(owners):
            radius = half * 2**0.5
            distinct, which = np.unique(middles, return_inverse=True)
            points = shapely.points(distinct.real, distinct.imag)
            beyond = np.maximum(shapely.distance(points[which], targets[owners]) - clearance, 0)
            owners, middles, which, beyond = (
                one[beyond <= radius] for one in (owners, middles, which, beyond)
            )
            needed, which = np.unique(which, return_inverse=True)
            behind, ahead = (one[which] for one in self._distances(points[needed]))
            np.minimum.at(at_most, owners, _share(behind + beyond, ahead - beyond))
            bounds = _share(behind - radius, ahead + radius)
            is_open = (bounds < at_most[owners] - TOLERANCE) & (radius > _FINEST)
            np.minimum.at(least, owners[~is_open], bounds[~is_open])
            half /= 2
            owners, middles = owners[is_open].repeat(4), (middles[is_open, None] + half * _QUARTERS).ravel()
        return np.asarray(np.maximum(least, at_least))

    def _first_bounds(self, targets: Shapes, clearance: float) -> tuple[Floats, Floats]:
        """From the ground that is nearest to the earlier fire. The two meet if the front is straight."""
        earlier, later = self._edges
        ways = shapely.shortest_line(targets, earlier.geometries[earlier.nearest(targets)])
        nearest = shapely.line_interpolate_point(ways, clearance)
        # No point of a line is farther from one edge of the outline than all of the line's corners are.
        corners, owners = shapely.get_coordinates(targets, return_index=True)
        edges, deepest = later.geometries[later.nearest(nearest)], np.zeros(len(targets))
        np.maximum.at(deepest, owners, shapely.distance(shapely.points(corners), edges[owners]))
        outside = np.flatnonzero(~shapely.intersects(self._later, targets))
        deepest[outside] = -later.query_nearest(targets[outside], return_distance=True, all_matches=False)[1]
        return _share(shapely.length(ways) - clearance, deepest + clearance), _share(
            *self._distances(nearest)
        )


class BurntGround:
    """The union of the polygons up to any minute. `minutes` ascend."""

    def __init__(self, polygons: Shapes, minutes: Floats) -> None:
        self._polygons, self._minutes = polygons, minutes
        self._unions: dict[int, shapely.Geometry] = {0: shapely.Polygon()}  # of the first so many

    def by(self, minute: float) -> shapely.Geometry:
        count = int(np.searchsorted(self._minutes, minute, side="right"))
        known = max(one for one in self._unions if one <= count)
        self._unions[count] = shapely.union_all([self._unions[known], *self._polygons[known:count]])
        return self._unions[count]


def growths(polygons: Shapes, minutes: Floats) -> Iterator[Growth]:
    """From each time that has one, back to its earlier perimeter. `minutes` ascend.

    That is the latest time whose shapes it covers, passing over any with under half the area of the largest:
    a spot fire with a time of its own must not break the series.
    """
    times, firsts, steps = np.unique(minutes, return_index=True, return_inverse=True)
    ends, burnt = [*firsts[1:], len(minutes)], BurntGround(polygons, minutes)

    @cache
    def ground(step: int) -> shapely.Geometry:
        return shapely.union_all(polygons[firsts[step] : ends[step]])

    def covers(late: int, early: int) -> bool:
        return bool(ground(late).intersection(ground(early)).area >= COVERED * ground(early).area > 0)

    for late, earlier in _overlapping(polygons, steps).items():
        by_area = sorted(earlier, key=lambda step: -ground(step).area)
        if (largest := next((step for step in by_area if covers(late, step)), None)) is not None:
            large = [step for step in earlier if 2 * ground(step).area >= ground(largest).area]
            early = next(step for step in reversed(large) if covers(late, step))
            yield Growth(float(times[early]), float(times[late]), burnt.by(times[early]), ground(late))


def _overlapping(polygons: Shapes, steps: Ints) -> dict[int, list[int]]:
    """By step, the earlier ones that it may cover, in order. Boxes tell, which spares cells their unions."""
    pairs, boxes, count = shapely.STRtree(polygons).query(polygons), shapely.bounds(polygons), steps[-1] + 1
    early, late = pairs[:, steps[pairs[0]] < steps[pairs[1]]]
    sides = np.minimum(boxes[early, 2:], boxes[late, 2:]) - np.maximum(boxes[early, :2], boxes[late, :2])
    keys, which = np.unique(early * count + steps[late], return_inverse=True)
    early, late = np.divmod(keys, count)
    may_cover = 2 * np.bincount(which, sides.prod(axis=1)) > shapely.area(polygons[early])
    found: dict[int, list[int]] = {}
    for key in np.unique(late[may_cover] * count + steps[early[may_cover]]).tolist():
        found.setdefault(int(key // count), []).append(int(key % count))
    return found


def _share(behind: Floats, ahead: Floats) -> Floats:
    """Of the interval; all of it outside the later perimeter."""
    behind = np.maximum(behind, 0)
    return np.asarray(np.divide(behind, behind + ahead, out=np.ones(len(behind)), where=ahead > 0))


def _patches(ground: shapely.Geometry) -> Shapes:
    parts = shapely.get_parts(ground)
    return np.asarray(parts[shapely.area(parts) > 0])


def _edges_of(ground: shapely.Geometry) -> shapely.STRtree:
    rings = shapely.get_rings(shapely.get_parts(ground))
    points, owners = shapely.get_coordinates(rings, return_index=True)
    edges = np.stack([points[:-1], points[1:]], axis=1)[owners[:-1] == owners[1:]]
    return shapely.STRtree(shapely.linestrings(edges), node_capacity=4)
