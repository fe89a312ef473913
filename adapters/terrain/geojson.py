"""The cells that the polygons, lines and points of a GeoJSON file touch."""

import json
import math
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ...core.errors import ScenarioError
from .coordinates import WGS84, Pair, named_crs, project, reproject
from .grids import Frame, Mask

MAX_MEGABYTES = 100
_PIECES_ACROSS_TERRAIN = 64  # a long edge bends when it is reprojected, so it is cut up first
_MOST_PIECES = 1000
_FEWEST_POINTS = {"Point": 1, "LineString": 2, "Polygon": 3}

_Box = tuple[float, float, float, float]  # least x, least y, most x, most y


@dataclass(frozen=True)
class _Shape:
    type: str
    paths: list[list[Pair]]  # a polygon's outline and holes; otherwise just one

    @property
    def box(self) -> _Box:
        return _box(self.paths[0])


def cells_touched(file: Path, crs: str | None, whole: Frame, window: Frame) -> Mask:
    """`crs` overrides the file's, which is WGS 84 unless it says otherwise."""
    place = window.georeference
    if place is None or whole.crs is None:
        raise ScenarioError("GeoJSON needs a terrain with a coordinate reference system; 'crs' names one")
    from rasterio import Affine
    from rasterio.features import rasterize

    shapes, own_crs = _read(file)
    source = named_crs(name) if (name := crs or own_crs) else WGS84
    _require_plausible(shapes, _extent(whole, source), in_degrees=source == WGS84, name=file.name)
    near = _extent(window, source)
    longest = max(near[2] - near[0], near[3] - near[1]) / _PIECES_ACROSS_TERRAIN
    shapes = [
        _Shape(shape.type, [_cut_up(path, longest) for path in shape.paths])
        for shape in shapes
        if _meet(shape.box, near)
    ]
    points = iter(
        project([point for shape in shapes for path in shape.paths for point in path], source, place)
    )
    geometries = []
    for shape in shapes:
        paths = [[next(points) for _ in path] for path in shape.paths]
        coordinates = {"Point": paths[0][0], "LineString": paths[0], "Polygon": paths}[shape.type]
        geometries.append({"type": shape.type, "coordinates": coordinates})
    touched = np.zeros((window.rows, window.columns), np.uint8)
    if geometries:
        rasterize(geometries, out=touched, transform=Affine(*place.transform), all_touched=True)
    return touched.view(np.bool_)


def _read(file: Path) -> tuple[list[_Shape], str | None]:
    if file.stat().st_size > MAX_MEGABYTES * 2**20:
        raise ScenarioError(f"{file.name} is larger than the limit of {MAX_MEGABYTES} MB")
    try:
        document = json.loads(file.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ScenarioError(f"{file.name} is not JSON: {error}") from None
    try:
        shapes = list(_shapes(document))
        name = str(document["crs"]["properties"]["name"]) if document.get("crs") else None
    except ScenarioError as error:
        raise ScenarioError(f"{file.name}: {error}") from None
    except (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError) as error:
        fault = f"the member {error} is missing" if isinstance(error, KeyError) else "its parts are malformed"
        raise ScenarioError(f"{file.name} is not GeoJSON: {fault}") from None
    return shapes, None if name is None or name.endswith(("CRS84", ":4326")) else name


def _shapes(node: Any) -> Iterator[_Shape]:
    kind = node["type"]
    if kind in ("FeatureCollection", "GeometryCollection"):
        for member in node["features" if kind == "FeatureCollection" else "geometries"]:
            yield from _shapes(member)
    elif kind == "Feature":
        yield from _shapes(node["geometry"]) if node["geometry"] else ()
    elif (single := kind.removeprefix("Multi")) in _FEWEST_POINTS:
        for part in filter(None, [node["coordinates"]] if single == kind else node["coordinates"]):
            paths = {"Point": [[part]], "LineString": [part], "Polygon": part}[single]
            yield _Shape(single, [_path(single, path) for path in paths])
    else:
        raise ScenarioError(f"GeoJSON has no type {reprlib.repr(kind)}")


def _path(kind: str, positions: Any) -> list[Pair]:
    path = [(float(position[0]), float(position[1])) for position in positions]
    if len(path) < _FEWEST_POINTS[kind] or not np.isfinite(path).all():
        raise ScenarioError(f"a {kind} needs at least {_FEWEST_POINTS[kind]} finite position(s)")
    return [*path, path[0]] if kind == "Polygon" else path  # closed, whether or not the file closed it


def _require_plausible(shapes: list[_Shape], terrain: _Box, *, in_degrees: bool, name: str) -> None:
    """A file that misses the terrain by a slip would close nothing, and nobody would notice."""
    boxes = [shape.box for shape in shapes]
    if any(_meet(box, terrain) for box in boxes):
        return
    if any(_meet((box[1], box[0], box[3], box[2]), terrain) for box in boxes):
        raise ScenarioError(
            f"{name} misses the terrain; are its coordinates swapped? Longitude or x is first"
        )
    if in_degrees and any(max(-box[0], box[2]) > 360 or max(-box[1], box[3]) > 90 for box in boxes):
        raise ScenarioError(f"{name} is not in longitude and latitude; name its CRS with 'crs' in this entry")


def _extent(frame: Frame, crs: str) -> _Box:
    outline = reproject(frame.outline(), frame.crs or crs, crs)
    return _box([(math.remainder(x, 360), y) for x, y in outline] if crs == WGS84 else outline)


def _box(points: list[Pair]) -> _Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _meet(one: _Box, other: _Box) -> bool:
    return one[0] <= other[2] and other[0] <= one[2] and one[1] <= other[3] and other[1] <= one[3]


def _cut_up(path: list[Pair], longest: float) -> list[Pair]:
    points = path[:1]
    for (x, y), end in pairwise(path):
        pieces = math.ceil(min(_MOST_PIECES, math.dist((x, y), end) / longest))
        points += [(x + (end[0] - x) * k / pieces, y + (end[1] - y) * k / pieces) for k in range(1, pieces)]
        points.append(end)
    return points
