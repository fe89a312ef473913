"""What results and sheets say of each road driven, so that it is found again in an edited scenario.

Roads have no lasting numbers. In the plain form a road is told by its ends and name, and from parallel ones
by its times. A map's places are renamed and its roads cut anew, so there it is told by where it lies.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...adapters.kernel import Floats
from ...core.errors import ScenarioError
from .driving import RoadMap, Stretch
from .geography import Geography
from .rules import MILLISECONDS, Road
from .ways import Directions

_EARTH_RADIUS = 6_371_000.0
_NEAR = 1.0  # metres; rounding, and the joining of lines, move a point by less
_THIRDS = np.array([1 / 3, 2 / 3])


class RoadRecord(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    start: str = Field(alias="from")  # as driven
    end: str = Field(alias="to")
    name: str | None = None
    seconds: float
    closes: float | None = None
    # How many roads, with this one, share its ends and name; also its seconds; and also its closing.
    same_name: int = Field(default=1, ge=1)
    same_seconds: int = Field(default=1, ge=1)
    same_closes: int = Field(default=1, ge=1)
    # On a map: its length, and the points a third and two thirds along it.
    metres: float | None = Field(default=None, ge=0, le=1e9)
    x1: float = 0
    y1: float = 0
    x2: float = 0
    y2: float = 0


def ways_of(roads: RoadMap, ways: Sequence[Sequence[Stretch]]) -> list[list[dict[str, Any]]]:
    """By way, the keys of a RoadRecord for each of its roads."""
    sides = list({stretch.side for way in ways for stretch in way})
    records = {side: _record(roads, side) for side in sides}
    if sides and (geography := roads.problem.geography):
        for side, figures in zip(sides, _whereabouts(geography, sides), strict=True):
            records[side].update(zip(("metres", "x1", "y1", "x2", "y2"), figures, strict=True))
    return [[dict(records[stretch.side]) for stretch in way] for way in ways]


def _record(roads: RoadMap, side: int) -> dict[str, Any]:
    road, start, end = roads.problem.roads[side // 2], roads.far_end(side ^ 1), roads.far_end(side)
    keys: dict[str, Any] = {"from": start, "to": end, "name": road.name}
    keys["seconds"], keys["closes"] = times = _times(road)
    alike = _alike(roads, start, end, road.name, times)
    for key, sides in zip(("same_name", "same_seconds", "same_closes"), alike, strict=True):
        keys[key] = len(sides) if len(sides) > 1 else None
    return {key: value for key, value in keys.items() if value is not None}


def _whereabouts(geography: Geography, sides: Sequence[int]) -> list[list[float]]:
    """By side: its length, and its two points. All are measured along one line that runs through them."""
    line = _Line(geography, sides)
    begins, ends = line.along[line.lasts - line.counts + 1], line.along[line.lasts]
    points = line.points_at((begins[:, None] + np.outer(ends - begins, _THIRDS)).ravel())
    points = _lon_lat(points).round(6) if geography.crs else points.round(2)
    figures: list[list[float]] = np.column_stack([(ends - begins).round(2), points.reshape(-1, 4)]).tolist()
    return figures


def directions_by(roads: RoadMap, written: object) -> Directions:
    """From one of `ways_of`. Raises ScenarioError."""
    if not isinstance(written, list):
        raise ScenarioError("a way must be a list of roads")
    try:
        records = [RoadRecord.model_validate(one) for one in written]
    except ValidationError as error:
        key = "".join(f"{part!r:.40}: " for part in error.errors()[0]["loc"])
        raise ScenarioError(f"a road is not as 'solve' wrote it: {key}{error.errors()[0]['msg']}") from None
    if (geography := roads.problem.geography) and records and None not in (one.metres for one in records):
        return _Landmarks(roads, geography, records)
    return _Listed([_side_of(roads, record) for record in records])


def _times(road: Road) -> tuple[float, float | None]:
    return road.milliseconds / MILLISECONDS, None if road.closes is None else road.closes / MILLISECONDS


def _alike(
    roads: RoadMap, start: str, end: str, name: str | None, times: tuple[float, float | None]
) -> tuple[list[int], list[int], list[int]]:
    """The sides with these ends and name; those with these seconds too; those with this closing too."""
    all_roads = roads.problem.roads
    named = {
        side: _times(all_roads[side // 2])
        for side in (roads.sides_from(start) if start in roads.problem.places else ())
        if roads.far_end(side) == end and (all_roads[side // 2].name or None) == (name or None)
    }
    timed = [side for side in named if named[side][0] == times[0]]
    return [*named], timed, [side for side in timed if named[side] == times]


def _side_of(roads: RoadMap, record: RoadRecord) -> int | None:
    """Where fewer roads are alike than were, the one that is missing may be the one that was driven."""
    named, timed, same = _alike(roads, record.start, record.end, record.name, (record.seconds, record.closes))
    if len(same) >= record.same_closes:
        return max(same)  # which is the one that a search takes
    if len(timed) >= record.same_seconds:  # it may be any of them, so all must be open
        return min(timed, key=roads.closing_of)
    return named[0] if len(named) == record.same_name == 1 else None


@dataclass(frozen=True)
class _Listed:
    sides: Sequence[int | None]  # None: the scenario has no such road
    start = 0

    def after(self, progress: int, side: int) -> Iterator[int]:
        if progress < len(self.sides) and self.sides[progress] == side:
            yield progress + 1

    def ends_at(self, progress: int) -> bool:
        return progress == len(self.sides)


@dataclass(frozen=True)
class _Distance:
    """Ways that reach a place within the same metre count as one."""

    whole: int
    metres: float = field(compare=False)


class _Landmarks:
    """A way fits if it is as long, and passes each recorded point and street after the same distance."""

    start = _Distance(0, 0.0)

    def __init__(self, roads: RoadMap, geography: Geography, records: Sequence[RoadRecord]) -> None:
        self._roads, self._geography, self._names = roads, geography, [one.name or None for one in records]
        lengths = [one.metres or 0.0 for one in records]
        self._ends = list(accumulate(lengths))
        self._along = (np.array(self._ends)[:, None] - np.outer(lengths, _THIRDS[::-1])).ravel().tolist()
        points = np.array([(one.x1, one.y1, one.x2, one.y2) for one in records]).reshape(-1, 2)
        self._points = _in_metres(geography, points)
        # Where the roads are just as recorded, as they mostly are, none has to be measured again.
        sides = [side for one in records if (side := _side_of(roads, one)) is not None]
        names = [roads.problem.roads[side // 2].name or None for side in sides]
        figures = np.column_stack([lengths, points.reshape(-1, 4)]).tolist()
        is_same = names == self._names and _whereabouts(geography, sides) == figures
        steps = zip(sides, [0.0, *self._ends], self._ends, strict=False) if is_same else ()
        self._unchanged = {(side, before): after for side, before, after in steps}

    def after(self, progress: _Distance, side: int) -> Iterator[_Distance]:
        if (known := self._unchanged.get((side, progress.metres))) is not None:
            yield _Distance(round(known), known)
            return
        line, before = _Line(self._geography, [side]), progress.metres
        after = before + line.metres
        if after > self._ends[-1] + _NEAR:
            return
        name = self._names[min(bisect_left(self._ends, (before + after) / 2), len(self._names) - 1)]
        if line.metres > 2 * _NEAR and name != (self._roads.problem.roads[side // 2].name or None):
            return
        # The points on this road must lie where they did, and the next one must still be within reach.
        marks = slice(bisect_left(self._along, before), bisect_right(self._along, after) + 1)
        along = np.array(self._along[marks])
        gaps = np.linalg.norm(line.points_at(along - before) - self._points[marks], axis=1)
        if (gaps <= _NEAR + np.maximum(along - after, 0)).all():
            yield _Distance(round(after), after)

    def ends_at(self, progress: _Distance) -> bool:
        return abs(progress.metres - self._ends[-1]) <= _NEAR


class _Line:
    """Sides of roads in a row, in metres. On the globe these count from its centre, with no projection."""

    def __init__(self, geography: Geography, sides: Sequence[int]) -> None:
        self._is_on_globe = geography.crs is not None
        lines = [geography.lines[side // 2][:: -1 if side % 2 else 1] for side in sides]
        self.counts = np.array([len(line) for line in lines])  # by side: its points, and the last of them
        self.lasts = self.counts.cumsum() - 1
        self._points = _in_metres(geography, np.concatenate(lines))
        self.along = np.append(0, np.linalg.norm(np.diff(self._points, axis=0), axis=1).cumsum())
        self.metres = float(self.along[-1])

    def points_at(self, along: Floats) -> Floats:
        points: Floats = np.column_stack([np.interp(along, self.along, axis) for axis in self._points.T])
        if self._is_on_globe:  # a long chord runs under the ground
            points *= _EARTH_RADIUS / np.linalg.norm(points, axis=1, keepdims=True)
        return points


def _in_metres(geography: Geography, points: Floats) -> Floats:
    if geography.crs is None:
        return points
    lon, lat = np.radians(points).T
    directions: Floats = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    return _EARTH_RADIUS * directions


def _lon_lat(points: Floats) -> Floats:
    x, y, z = points.T
    degrees: Floats = np.degrees(np.column_stack([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))]))
    return degrees
