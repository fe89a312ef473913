"""An evacuation plan as GeoJSON for a map, and as CSV for the drivers."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ...adapters.csv_files import write_csv
from ...adapters.result_files import write_text
from ...core.errors import ScenarioError
from ...core.results import Result
from ..ground.antimeridian import PLACES, cut_at_antimeridian
from .geography import Geography, Position
from .rules import EvacuationProblem
from .timetable import Day, Entry, line_of, minutes_of, road_title, timetable, trips_of

Row = dict[str, Any]

COLUMNS = (
    *("truck", "truck_name", "trip", "stop", "number", "name", "place", "arrive_min", "leave_min", "turn"),
    *("people", "load", "spare_min", "road_spare_min", "tightest_road", "streets", "moved_m"),
)
_SUMMARY = ("solver", "method", "name", "status", "lost", "cost", "length", "warnings")


def exporter(file: Path, problem: EvacuationProblem) -> Callable[[Result], None]:
    """Refuses now what it could not write after a long solve."""
    suffix, geography = file.suffix.lower(), problem.geography
    if suffix == ".csv":
        return lambda result: _write_timetable(file, problem, result)
    if suffix != ".geojson":
        raise ScenarioError(f"{file}: end the name of an export in .geojson or .csv")
    if geography is None or geography.crs is None:
        raise ScenarioError(
            f"{file}: GeoJSON needs longitudes and latitudes, and these roads have none; "
            "a .csv export writes the timetable"
        )
    return lambda result: write_text(file, _geojson(problem, geography, result) + "\n")


def _write_timetable(file: Path, problem: EvacuationProblem, result: Result) -> None:
    axes = () if problem.geography is None else problem.geography.axes
    rows = (
        [*map(row.get, COLUMNS), *(_rounded(position) if position else ())]
        for truck, day in enumerate(timetable(problem, result.plan))
        for row, position in _stops(problem, truck, day)
    )
    write_csv(file, (*COLUMNS, *axes), rows)


def _stops(problem: EvacuationProblem, truck: int, day: Day) -> Iterator[tuple[Row, Position | None]]:
    """The truck's start comes first."""
    whose = {"truck": truck, "truck_name": problem.trucks[truck].name}
    position = problem.geography.trucks[truck] if problem.geography else None
    start = {"stop": "start", "place": problem.trucks[truck].at, "leave_min": 0.0, "turn": 0, "load": 0}
    yield whose | start | _moved(position), position
    for entry in day:
        yield whose | _stop(problem, entry) | _moved(entry.position), entry.position


def _stop(problem: EvacuationProblem, entry: Entry) -> Row:
    return {
        "trip": entry.trip,
        "stop": entry.noun,
        "number": entry.number,
        "name": entry.name,
        "place": entry.call.place,
        "arrive_min": minutes_of(problem, entry.call.arrives),
        "leave_min": minutes_of(problem, entry.call.ends),
        "turn": entry.call.ends,
        "people": entry.people,
        "load": entry.call.load,
        "spare_min": entry.spare_minutes,
        "road_spare_min": entry.road_spare_minutes,
        "tightest_road": entry.tightest_road and road_title(entry.tightest_road),
        "streets": " > ".join(entry.streets) or None,
    }


def _moved(position: Position | None) -> Row:
    return {} if position is None else {"moved_m": round(float(position.moved_metres), 1)}


def _rounded(position: Position) -> list[float]:
    return [round(float(value), PLACES) for value in position.point]


def _geojson(problem: EvacuationProblem, geography: Geography, result: Result) -> str:
    days, summary = timetable(problem, result.plan), result.to_dict()
    features = [
        _trip(problem, geography, truck, trip) for truck, day in enumerate(days) for trip in trips_of(day)
    ]
    for truck, day in enumerate(days):
        features += [_point("stop", row, at) for row, at in _stops(problem, truck, day) if at]
    for number, person in enumerate(result.people or ()):
        if person["truck"] is None:
            row = {"number": number, "name": person["name"], "place": person["at"], "people": person["count"]}
            at = geography.groups[number]
            features.append(_point("left behind", row | _moved(at) | {"reason": person["reason"]}, at))
    about = {key: summary.get(key) for key in _SUMMARY}
    return json.dumps({"type": "FeatureCollection", "emberplan": about, "features": features})


def _trip(problem: EvacuationProblem, geography: Geography, truck: int, trip: Day) -> Row:
    points = [(round(lon, PLACES), round(lat, PLACES), 0.0) for lon, lat in line_of(geography, trip).tolist()]
    parts = [[point[:2] for point in part] for part in cut_at_antimeridian(points)]
    line: Row = {"type": "LineString", "coordinates": parts[0]}
    if len(parts) > 1:
        line = {"type": "MultiLineString", "coordinates": parts}
    spares = [entry.spare_minutes for entry in trip if entry.spare_minutes is not None]
    road_spares = [entry.road_spare_minutes for entry in trip if entry.road_spare_minutes is not None]
    properties = {
        "feature": "trip",
        "truck": truck,
        "truck_name": problem.trucks[truck].name,
        "trip": trip[0].trip,
        "leave_min": minutes_of(problem, trip[0].call.leaves),
        "arrive_min": minutes_of(problem, trip[-1].call.arrives),
        "people": trip[-1].people,
        "spare_min": min(spares, default=None),
        "road_spare_min": min(road_spares, default=None),
    }
    return {"type": "Feature", "properties": properties, "geometry": line}


def _point(feature: str, row: Row, position: Position) -> Row:
    geometry = {"type": "Point", "coordinates": _rounded(position)}
    return {"type": "Feature", "properties": {"feature": feature} | row, "geometry": geometry}
