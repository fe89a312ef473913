"""Routes as GeoJSON and GPX in WGS 84, for maps and GPS receivers, and back again for `verify`."""

import json
import math
import re
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ...adapters.outputs import gpx_files
from ...adapters.outputs.result_files import write_text
from ...adapters.terrain.coordinates import Pair, to_lon_lat
from ...adapters.terrain.grids import Frame
from ...adapters.terrain.overlap import cells_under
from ...core.errors import ScenarioError
from ...core.results import Result
from ...core.terrain import Cell, Terrain
from ..ground.antimeridian import PLACES, Point, cut_at_antimeridian
from .rules import Plan, RouteProblem

_GEOJSON = re.compile(r'"type"\s*:\s*"(Multi)?LineString"')
_NEEDS = "a raster with a coordinate system, and this terrain has none"


def exporter(file: Path, problem: RouteProblem) -> Callable[[Result], None]:
    """Refuses now what it could not write after a long solve."""
    as_text = _FORMATS.get(file.suffix.lower())
    if as_text is None:
        raise ScenarioError(f"{file}: end the name of an export in {' or '.join(_FORMATS)}")
    if problem.terrain.georeference is None:
        raise ScenarioError(f"{file}: an export needs {_NEEDS}; --out writes the cells as JSON")
    _points(problem, problem.plan_through([problem.start, problem.goal]))
    return lambda result: write_text(file, as_text(result, _points(problem, result.plan)) + "\n")


def _points(problem: RouteProblem, plan: Plan) -> list[Point]:
    terrain = problem.terrain
    cells = [terrain.from_raster(cell) for cell in plan]
    return [
        (round(float(lon), PLACES), round(float(lat), PLACES), round(float(terrain.heights[cell]), 3))
        for cell, (lon, lat) in zip(cells, to_lon_lat(terrain, cells), strict=True)
    ]


def _geojson(result: Result, points: Sequence[Point]) -> str:
    summary = result.to_dict()
    properties = {key: summary[key] for key in ("name", "solver", "status", "cost", "length")}
    # A line needs two positions, even where the start is the goal.
    parts = cut_at_antimeridian(points if len(points) > 1 else [*points, *points])
    line: dict[str, object] = {"type": "LineString", "coordinates": parts[0]}
    if len(parts) > 1:
        line = {"type": "MultiLineString", "coordinates": parts}
    feature = {"type": "Feature", "properties": properties | summary["route"], "geometry": line}
    return json.dumps({"type": "FeatureCollection", "features": [feature]})


def _gpx(result: Result, points: Sequence[Point]) -> str:
    gpx = gpx_files.new_gpx()
    segment = gpx_files.add(gpx_files.add(gpx, "trk", name=result.name), "trkseg")
    for lon, lat, height in points:
        gpx_files.add_point(segment, "trkpt", (lon, lat), ele=f"{height:.3f}")
    return gpx_files.as_text(gpx)


_FORMATS = {".geojson": _geojson, ".gpx": _gpx}


def exported_route(problem: RouteProblem, text: str) -> Plan | None:
    """The cells under a track's points, or None if the text is in neither format."""
    if text.lstrip().startswith("<"):
        name, read = "GPX", _gpx_positions
    elif text.lstrip().startswith("{") and _GEOJSON.search(text):
        name, read = "GeoJSON", _geojson_positions
    else:
        return None
    terrain = problem.terrain
    if (place := terrain.georeference) is None:
        raise ScenarioError(f"a route in {name} needs {_NEEDS}")
    try:
        points = [(float(lon), float(lat)) for lon, lat, *_ in read(text.strip())]
    except (ElementTree.ParseError, ValueError, TypeError, KeyError, OverflowError, RecursionError):
        points = []
    if not points:
        raise ScenarioError(f"this is not valid {name} with one line of points")
    if not all(abs(lon) <= 360 and abs(lat) <= 90 for lon, lat in points):
        raise ScenarioError(f"the points of {name} must be longitudes and latitudes, in degrees")
    frame = Frame(rows=terrain.rows, columns=terrain.columns, transform=place.transform, crs=place.crs)
    cells = cells_under(frame, points)
    cuts = {
        at + end for at in range(1, len(points) - 2) if _is_cut(terrain, points, cells, at) for end in (0, 1)
    }
    return problem.plan_through(
        cell for cell, _ in groupby(c for at, c in enumerate(cells) if at not in cuts)
    )


def _is_cut(terrain: Terrain, points: Sequence[Pair], cells: Sequence[Cell], at: int) -> bool:
    """Whether this point and the next only cut a step, and so may lie in a cell that the step passes by."""
    lon, lat = points[at]
    if abs(lon) != 180 or points[at + 1] != (-lon, lat) or math.dist(cells[at - 1], cells[at + 2]) >= 2:
        return False
    ((centre_lon, centre_lat),) = to_lon_lat(terrain, [cells[at]])
    return math.dist((abs(centre_lon), centre_lat), (180, lat)) > math.pow(10, -PLACES)


def _gpx_positions(text: str) -> Any:
    gpx = ElementTree.fromstring(text)
    points = gpx.findall(".//{*}trkpt") or gpx.findall(".//{*}rtept")
    return [(point.get("lon"), point.get("lat")) for point in points]


def _geojson_positions(text: str) -> Any:
    lines = []

    def note_line(found: dict[str, Any]) -> dict[str, Any]:
        if found.get("type") == "LineString":
            lines.append(found["coordinates"])
        elif found.get("type") == "MultiLineString":  # the referee finds any gap between its parts
            lines.append([position for part in found["coordinates"] for position in part])
        return found

    json.loads(text, object_hook=note_line)
    return lines[0] if len(lines) == 1 else []
