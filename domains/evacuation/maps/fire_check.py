"""The referee's check of what was derived from the fires: deadlines, closings and usable shelters.

It works from the fire's shapes alone, and shares no code with the derivation. For each road and walk it finds
two minutes between which the threat must begin.
"""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from ....adapters.kernel import Floats
from ....adapters.maps.layers import Shapes, laid_on
from ....adapters.maps.systems import LON_LAT
from ..forecast import ArrivalGrid, Forecast
from ..geography import Evidence, Geography
from ..rules import MAX_DEADLINE, MAX_SECONDS, STAYS_OPEN, EvacuationProblem

_BLUR = 0.05  # metres; the town's points are rounded to a centimetre
_DOUBT = 0.01  # of the time between two perimeters: how far this search, or the derivation, may be early
_COVERED = 0.95


def derivation_faults(problem: EvacuationProblem, geography: Geography, given: Evidence) -> Iterator[str]:
    stops = [group.at for group in problem.groups] + [shelter.at for shelter in problem.shelters]
    walks = [
        shapely.LineString([position.point, geography.places[stop]])
        for position, stop in zip([*geography.groups, *geography.shelters], stops, strict=True)
    ]
    shown = np.array([*walks, *map(shapely.LineString, geography.lines)])
    lines = shapely.make_valid(laid_on(given.plane, shown, LON_LAT if geography.crs else None))
    by_fire = [
        np.column_stack(_threatened_between(lines, fire.forecast, given.clearance)) - fire.start
        for fire in given.fires
    ]
    seconds = ((np.min(by_fire, axis=0) - given.margin) * 60 + (-0.001, 0.001)).tolist()

    for number, (group, stated) in enumerate(zip(problem.groups, given.stated_deadlines, strict=True)):
        least, most = (_last_turn(second, problem.turn_seconds, stated) for second in seconds[number])
        if not least <= (math.inf if group.deadline is None else group.deadline) <= most:
            yield f"the deadline that the fire gives group {number}"
    for number, shelter in enumerate(problem.shelters):
        is_safe = (given.refuges[number] or one == math.inf for one in seconds[len(problem.groups) + number])
        if shelter.usable not in [safe and given.stated_usable[number] for safe in is_safe]:
            yield f"whether the fire threatens shelter {number}"
    by_hand = np.where(given.stated_closings == STAYS_OPEN, np.inf, given.stated_closings / 1000).tolist()
    for road, (least, most), shut in zip(problem.roads, seconds[len(walks) :], by_hand, strict=True):
        closes = math.inf if road.closes is None else road.closes / 1000
        if not min(_within_limits(least), shut) <= closes <= min(_within_limits(most), shut):
            yield f"when the fire closes the road from {road.start!r} to {road.end!r}"


def _within_limits(second: float) -> float:
    return second if second == math.inf else max(-MAX_SECONDS, min(second, MAX_SECONDS))


def _last_turn(second: float, turn_seconds: int, stated: int | None) -> float:
    by_fire = second if second == math.inf else min(_within_limits(second) // turn_seconds, MAX_DEADLINE)
    return by_fire if stated is None else min(by_fire, stated)


def _threatened_between(lines: Shapes, forecast: Forecast, clearance: float) -> tuple[Floats, Floats]:
    soonest, latest, tree = np.full(len(lines), np.inf), np.full(len(lines), np.inf), shapely.STRtree(lines)

    def burns(ground: Shapes, minutes: Floats) -> None:
        for ends, reach in ((soonest, clearance + _BLUR), (latest, clearance - _BLUR)):
            shape, line = tree.query(ground, "dwithin", max(reach, 0))
            if reach < 0:  # a line that only grazes the ground may miss it
                is_hit = shapely.intersects(shapely.buffer(ground, reach)[shape], lines[line])
                shape, line = shape[is_hit], line[is_hit]
            np.minimum.at(ends, line, minutes[shape])

    if isinstance(forecast, ArrivalGrid):
        cells = np.argwhere(np.isfinite(forecast.arrival))
        for rows, columns in (part.T for part in np.array_split(cells, len(cells) // 5_000 + 1)):
            burns(shapely.polygons(forecast.corners(rows, columns)), forecast.arrival[rows, columns])
        return soonest, latest

    burns(forecast.polygons, forecast.minutes)
    for since, until, later in (
        () if forecast.is_stepped else _perimeters(forecast.polygons, forecast.minutes)
    ):
        patches = _patches(shapely.union_all(forecast.polygons[forecast.minutes <= since]))
        earlier, parts = shapely.multipolygons(patches[shapely.intersects(patches, later)]), _patches(later)
        is_spot_fire = ~shapely.intersects(parts, earlier)
        burns(parts[is_spot_fire], np.full(is_spot_fire.sum(), since))
        grown = shapely.union_all(parts[~is_spot_fire])
        near = np.flatnonzero((latest > since) & shapely.dwithin(lines, grown, clearance + _BLUR))
        least, most = _shares_between(lines[near], clearance, earlier, grown)
        soonest[near] = np.minimum(soonest[near], since + (least - _DOUBT) * (until - since))
        latest[near] = np.minimum(latest[near], since + most * (until - since))
    return soonest, latest


def _patches(ground: shapely.Geometry) -> Shapes:
    parts: Shapes = shapely.get_parts(ground)
    return np.asarray(parts[shapely.area(parts) > 0])


def _perimeters(polygons: Shapes, minutes: Floats) -> Iterator[tuple[float, float, shapely.Geometry]]:
    """Each time's ground that covers an earlier time's, after the minutes of both."""
    times = np.unique(minutes)
    grounds = np.array([shapely.union_all(polygons[minutes == time]) for time in times])
    areas, tree = shapely.area(grounds), shapely.STRtree(grounds)
    for late, ground in enumerate(grounds):
        early = tree.query(ground)
        early = early[(early < late) & (areas[early] > 0) & (_COVERED * areas[early] <= areas[late])]
        early = early[shapely.area(shapely.intersection(grounds[early], ground)) >= _COVERED * areas[early]]
        if len(early):  # a spot fire with a time of its own does not break the series
            yield times[early[2 * areas[early] >= areas[early].max()].max()], times[late], ground


def _shares_between(
    lines: Shapes, clearance: float, earlier: shapely.Geometry, later: shapely.Geometry
) -> tuple[Floats, Floats]:
    """By line: bounds on the least d1 / (d1 + d2) within the clearance, from ever smaller discs over it."""
    behind, ahead = _Outline(earlier), _Outline(later)
    least, most = np.ones(len(lines)), np.full(len(lines), np.inf)
    boxes, owners = shapely.bounds(lines), np.arange(len(lines))
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    halves = (boxes[:, 2:] - boxes[:, :2]).max(axis=1) / 2 + clearance
    while len(owners):
        points, radii = shapely.points(centres), halves * math.sqrt(2) + _BLUR
        outside = np.maximum(shapely.distance(points, lines[owners]) - clearance, 0)
        is_near = outside <= radii
        points, radii, outside = points[is_near], radii[is_near], outside[is_near] + _BLUR
        owners, centres, halves = owners[is_near], centres[is_near], halves[is_near]
        d1, d2 = np.maximum(-behind.depth(points), 0), ahead.depth(points)
        np.minimum.at(most, owners, _share(d1 + outside, d2 - outside))
        shares = _share(np.maximum(d1 - radii, 0), d2 + radii)
        is_open = (shares < np.minimum(most[owners], 1) - _DOUBT) & (halves > _BLUR)
        np.minimum.at(least, owners[~is_open], shares[~is_open])
        owners, halves = owners[is_open].repeat(4), halves[is_open].repeat(4) / 2
        corners = np.tile([(-1, -1), (-1, 1), (1, -1), (1, 1)], (is_open.sum(), 1))
        centres = centres[is_open].repeat(4, axis=0) + halves[:, None] * corners
    return least, most


def _share(d1: Floats, d2: Floats) -> Floats:
    return np.asarray(np.divide(d1, d1 + d2, out=np.full(len(d1), np.inf), where=d2 > 0))


class _Outline:
    def __init__(self, ground: shapely.Geometry) -> None:
        rings = map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(ground)))
        edges = np.concatenate([np.stack([ring[:-1], ring[1:]], axis=1) for ring in rings])
        self._ground, self._edges = ground, shapely.STRtree(shapely.linestrings(edges), node_capacity=4)
        shapely.prepare(ground)

    def depth(self, points: Shapes) -> Floats:
        """How far inside the ground each lies; negative outside it."""
        metres = self._edges.query_nearest(points, return_distance=True, all_matches=False)[1]
        return np.asarray(np.where(shapely.intersects(self._ground, points), metres, -metres))
