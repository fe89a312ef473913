"""An evacuation plan as GeoJSON for a map, and as CSV for the drivers."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ...adapters.outputs.csv_files import write_csv
from ...adapters.outputs.result_files import write_text
from ...core.errors import ScenarioError
from ...core.results import Result
from ..ground.antimeridian import PLACES, cut_at_antimeridian
from .driving import road_map_of
from .geography import Geography, Position
from .rules import EvacuationProblem
from .sheet_cells import cells_of, road_cells
from .time_words import time_of_day
from .timetable import Day, Entry, line_of, minutes_of, timetable, trips_of
from .titles import road_title, title
from .used_keys import UsedKeys

Row = dict[str, Any]

COLUMNS = (
    *("truck", "truck_name", "trip", "stop", "number", "name", "place", "arrive_min", "leave_min", "turn"),
    *("people", "load", "spare_min", "road_spare_min", "tightest_road", "streets", "moved_m"),
)
_LATER_COLUMNS = ("stranded", "left_behind", "warnings", "roads")  # after the coordinates
# By the key that calls for them, after all others. A feature has those that apply to it.
_OPTIONAL_COLUMNS = {
    "clock": ("arrive_time", "leave_time"),
    "wheelchairs": ("wheelchairs", "wheelchair_load"),
    "capacity": ("received", "capacity"),
    "fires": ("fire", "road_fire"),
}
_BETWEEN_SENTENCES = " | "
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
    rows = []
    for truck, day in enumerate(timetable(problem, result.plan)):
        ways: list[list[Row]] = [[], *(result.trucks or ())[truck]["ways"]]
        streets = [(), *(entry.streets for entry in day)]
        stops = _stops(problem, result, truck, day)
        for (row, position), way, names in zip(stops, ways, streets, strict=True):
            row |= zip(axes, _rounded(position) if position else (), strict=True)
            row["stranded"] = "yes" if row.get("stranded") else None
            rows.append(row | cells_of("streets", names) | road_cells(way))
    left = (
        f"{title('group', number, group['name'])} at {group['at']}, count {group['count']}"
        + (f", wheelchairs {group['wheelchairs']}" if group.get("wheelchairs") else "")
        + f": {group['reason']}"
        for number, group in enumerate(result.people or ())
        if group["truck"] is None
    )
    rows[0] |= cells_of("left_behind", left, _BETWEEN_SENTENCES)
    rows[0] |= cells_of("warnings", result.warnings or (), _BETWEEN_SENTENCES)
    fixed = [*COLUMNS, *axes, *_LATER_COLUMNS, *_optional_columns(problem)]
    columns = [*dict.fromkeys([*fixed, *(key for row in rows for key in row)])]
    write_csv(file, columns, ([*map(row.get, columns)] for row in rows))


def _optional_columns(problem: EvacuationProblem) -> list[str]:
    used = UsedKeys.of(problem)
    return [column for key, columns in _OPTIONAL_COLUMNS.items() if getattr(used, key) for column in columns]


def _optional_cells(problem: EvacuationProblem, **cells: object) -> Row:
    return {column: cells[column] for column in _optional_columns(problem) if column in cells}


def _stops(
    problem: EvacuationProblem, result: Result, truck: int, day: Day
) -> Iterator[tuple[Row, Position | None]]:
    """The truck's start comes first."""
    whose = {"truck": truck, "truck_name": problem.trucks[truck].name}
    position = problem.geography.trucks[truck] if problem.geography else None
    place, ready = problem.trucks[truck].at, problem.trucks[truck].ready
    start: Row = {
        "stop": "start",
        "place": place,
        "leave_min": minutes_of(problem, ready),
        "turn": ready,
        "load": 0,
    }
    start |= _optional_cells(problem, leave_time=time_of_day(problem, ready), wheelchair_load=0)
    start["stranded"] = truck in road_map_of(problem).stranded_trucks
    yield whose | start | _moved(position), position
    for entry in day:
        shelter = result.shelters[entry.number] if entry.call.group is None and result.shelters else {}
        optional = _optional_cells(
            problem,
            arrive_time=time_of_day(problem, entry.call.arrives),
            leave_time=time_of_day(problem, entry.call.ends),
            wheelchairs=entry.wheelchairs,
            wheelchair_load=entry.call.wheelchairs,
            received=shelter.get("received"),
            capacity=shelter.get("capacity"),
            fire=entry.fire,
            road_fire=entry.road_fire,
        )
        yield whose | _stop(problem, entry) | _moved(entry.position) | optional, entry.position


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
        features += [_point("stop", row, at) for row, at in _stops(problem, result, truck, day) if at]
    for number, person in enumerate(result.people or ()):
        if person["truck"] is None:
            row = {"number": number, "name": person["name"], "place": person["at"], "people": person["count"]}
            row |= _optional_cells(problem, wheelchairs=person.get("wheelchairs"), fire=person.get("fire"))
            at = geography.groups[number]
            features.append(_point("left behind", row | _moved(at) | {"reason": person["reason"]}, at))
    for number, (shelter, at) in enumerate(zip(result.shelters or (), geography.shelters, strict=False)):
        if not shelter["usable"]:
            row = {"number": number, "name": shelter["name"], "place": shelter["at"]}
            row |= _optional_cells(problem, fire=shelter.get("fire"))
            features.append(_point("unusable shelter", row | _moved(at), at))
    # A GIS shows only the features, and passes over the collection's other members.
    for feature in features[:1]:
        feature["properties"]["warnings"] = _BETWEEN_SENTENCES.join(result.warnings or ()) or None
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
    } | _optional_cells(
        problem,
        leave_time=time_of_day(problem, trip[0].call.leaves),
        arrive_time=time_of_day(problem, trip[-1].call.arrives),
        wheelchairs=trip[-1].wheelchairs,
    )
    return {"type": "Feature", "properties": properties, "geometry": line}


def _point(feature: str, row: Row, position: Position) -> Row:
    geometry = {"type": "Point", "coordinates": _rounded(position)}
    return {"type": "Feature", "properties": {"feature": feature} | row, "geometry": geometry}
