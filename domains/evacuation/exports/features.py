"""A plan as GeoJSON's features, from which every format for maps is written."""

from ....core.results import Result
from ...ground.antimeridian import PLACES, cut_at_antimeridian
from ..geography import Geography, Position
from ..rules import EvacuationProblem
from ..time_words import time_of_day
from ..timetable import Day, line_of, minutes_of, timetable, trips_of, whereabouts
from .rows import BETWEEN_SENTENCES, Row, coordinates_of, moved_cell, optional_cells, stop_rows


def features_of(problem: EvacuationProblem, geography: Geography, result: Result) -> list[Row]:
    """The property `feature` says what each is."""
    days = timetable(problem, result.plan)
    features = [
        _trip(problem, geography, truck, trip) for truck, day in enumerate(days) for trip in trips_of(day)
    ]
    for truck, day in enumerate(days):
        features += [_point("stop", row, at) for row, at in stop_rows(problem, result, truck, day) if at]
    found = whereabouts(problem, days)
    for number, person in enumerate(result.people or ()):
        if person["truck"] is None:
            place, at = found[number]
            row = {"number": number, "name": person["name"], "place": place, "people": person["count"]}
            row |= optional_cells(problem, wheelchairs=person.get("wheelchairs"), fire=person.get("fire"))
            assert at is not None
            features.append(_point("left behind", row | moved_cell(at) | {"reason": person["reason"]}, at))
    for number, (shelter, at) in enumerate(zip(result.shelters or (), geography.shelters, strict=False)):
        if not shelter["usable"]:
            row = {"number": number, "name": shelter["name"], "place": shelter["at"]}
            row |= optional_cells(problem, fire=shelter.get("fire"))
            features.append(_point("unusable shelter", row | moved_cell(at), at))
    # A GIS shows only the features, and passes over the collection's other members.
    for feature in features[:1]:
        feature["properties"]["warnings"] = BETWEEN_SENTENCES.join(result.warnings or ()) or None
    return features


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
        "people": trip[-1].people + trip[-1].call.load,
        "spare_min": min(spares, default=None),
        "road_spare_min": min(road_spares, default=None),
    } | optional_cells(
        problem,
        leave_time=time_of_day(problem, trip[0].call.leaves),
        arrive_time=time_of_day(problem, trip[-1].call.arrives),
        wheelchairs=trip[-1].wheelchairs + trip[-1].call.wheelchairs,
    )
    return {"type": "Feature", "properties": properties, "geometry": line}


def _point(feature: str, row: Row, position: Position) -> Row:
    geometry = {"type": "Point", "coordinates": coordinates_of(position)}
    return {"type": "Feature", "properties": {"feature": feature} | row, "geometry": geometry}
