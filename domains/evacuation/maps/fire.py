"""Reads the key `fire`: timed polygons, a raster of arrival times, or a wildfire scenario."""

import math
import reprlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ....adapters.documents import Document, parse_document
from ....adapters.kernel import Floats
from ....adapters.maps.files import LAYER_FORMATS, LAYER_SUFFIXES, require, with_parts, wrong_format
from ....adapters.maps.layers import Layer, Shapes, laid_on, read_layer
from ....adapters.maps.systems import Plane, System, in_words, named_system, require_possible, stored_system
from ....adapters.sources import read_source
from ....adapters.terrain.coordinates import part_of, to_grid
from ....adapters.terrain.files import with_sidecars
from ....adapters.terrain.grids import Frame, require_few_cells
from ....adapters.terrain.rasters import equals, open_raster
from ....core.budget import Budget
from ....core.errors import FieldError, ScenarioError
from ...schema import Schema
from ..fire_keys import MINUTES_IN, FireKeys, unit_of_time
from .forecast import ArrivalGrid, Forecast, TimedPolygons
from .layout import Layout

_RASTER_SUFFIXES = (".tif", ".tiff", ".asc")
_SCENARIO_SUFFIXES = (".yaml", ".yml")
_NEAR = 5_000  # metres past the clearance; a fire that stays farther from the town is taken for a slip
_LONGEST_EDGE = 0.01  # degrees; a longer edge would bend when it is projected
_LIKELY_NODATA = (-999, 1e30)
_MISSES = "the fire misses the town"


def read_fire(file: Path, keys: FireKeys, layout: Layout, clearance: float) -> Forecast:
    plane, town = (
        layout.plane,
        np.vstack([*(one.line for one in layout.streets), *(one.point for one in layout.snapped)]),
    )
    suffix, reach = file.suffix.lower(), clearance + _NEAR
    area = shapely.box(*town.min(axis=0), *town.max(axis=0))
    if suffix in LAYER_SUFFIXES:
        _require_only(keys, "a layer of polygons", "time", "unit", "layer", "nodata")
        return _from_polygons(
            read_layer(file, "Polygon", layer=keys.layer, crs=keys.crs), keys, plane, area, reach
        )
    if suffix in _RASTER_SUFFIXES:
        _require_only(keys, "a raster", "unit", "band", "nodata")
        return _from_raster(file, keys, plane, area, reach)
    if suffix in _SCENARIO_SUFFIXES:
        _require_only(keys, "a wildfire scenario", "wind")
        return _from_wildfire(file, keys, plane, area, reach)
    raise wrong_format(file, f"a wildfire scenario (.yaml), a raster (.tif, .asc), {LAYER_FORMATS}")


def fire_files(file: Path) -> list[Path]:
    if file.suffix.lower() in _SCENARIO_SUFFIXES:
        return [file, *_wildfire_keys(parse_document(read_source(str(file)))).named_files(file.parent)]
    return with_sidecars(file) if file.suffix.lower() in _RASTER_SUFFIXES else with_parts(file)


def _require_only(keys: FireKeys, source: str, *allowed: str) -> None:
    for key, value in keys:
        if value is not None and key not in ("file", "crs", "speed", *allowed):
            raise ScenarioError(f"'{key}' does not go with {source}")


def _from_polygons(layer: Layer, keys: FireKeys, plane: Plane, area: Any, reach: float) -> Forecast:
    field = keys.time or "time"
    if (values := layer.field(field)) is None:
        fault = (
            f"there is no field {reprlib.repr(field)}" if keys.time else "name the field of times with 'time'"
        )
        raise ScenarioError(f"{fault}; the fields are: {', '.join(layer.fields) or 'none'}")
    if (unit := keys.unit or unit_of_time(field)) not in MINUTES_IN:
        raise ScenarioError(f"give the 'unit' of {reprlib.repr(field)}: seconds, minutes, hours or days")
    times = np.array([_time(value, number, field) for number, value in enumerate(values)])
    burns = np.isfinite(times) & layer.have_shapes & (times != keys.nodata)
    if (others := np.flatnonzero(burns & ~layer.are("Polygon"))).size:
        raise ScenarioError(f"feature {others[0] + 1}: it has a time, but is not a polygon")
    if not burns.any():
        raise ScenarioError(f"no polygon has a time in {reprlib.repr(field)}, so nothing would burn")
    _require_no_filler(times[burns], _LIKELY_NODATA[0])
    shapes = layer.shapes[burns]
    _require_near(shapes, layer.system, plane, area, reach)
    is_invalid = ~shapely.is_valid(shapes)
    shapes[is_invalid] = shapely.make_valid(shapes[is_invalid], method="structure")
    if layer.system is not None and layer.system.is_geographic:
        shapes = shapely.segmentize(shapes, _LONGEST_EDGE)
    minutes = times[burns] * MINUTES_IN[str(unit)] / keys.speed
    return TimedPolygons(laid_on(plane, shapes, layer.system), minutes)


def _time(value: Any, feature: int, field: str) -> float:
    if value is None or str(value).strip().lower() in ("", "null"):
        return math.inf
    try:
        return float(str(value))
    except ValueError:
        raise ScenarioError(
            f"feature {feature + 1}: {reprlib.repr(field)} must be a number, counted from the fire's start, "
            f"not {reprlib.repr(str(value))}"
        ) from None


def _require_no_filler(times: Floats, least: float) -> None:
    if (odd := times[(times <= least) | (times >= _LIKELY_NODATA[1])]).size:
        raise ScenarioError(
            f"the time {odd[0]:.9g} may mark ground that never burns; if so, add 'nodata: {odd[0]:.9g}'"
        )


def _require_near(shapes: Shapes, system: System, plane: Plane, area: Any, reach: float) -> None:
    def distance(outlines: Shapes) -> float:
        return float(shapely.distance(laid_on(plane, outlines, system), area).min())

    boxes = shapely.envelope(shapes)
    if (metres := distance(boxes)) <= reach:
        return
    hint = "check its file and its 'crs'"
    with suppress(ScenarioError):
        if distance(shapely.transform(boxes, lambda points: points[:, ::-1])) <= reach:
            hint = "its longitude and latitude, or x and y, look swapped"
    raise ScenarioError(f"{_MISSES}: it stays {in_words(metres)} from the roads; {hint}")


def _system_of(frame: Frame, keys: FireKeys, plane: Plane, area: Any, reach: float) -> System:
    """Of a grid, which must lie near the town."""
    system = named_system(keys.crs) if keys.crs else stored_system(frame.crs) if frame.crs else None
    outline = np.array(frame.outline())
    require_possible(outline, system)
    _require_near(np.array([shapely.multipoints(outline)]), system, plane, area, reach)
    return system


def _from_raster(file: Path, keys: FireKeys, plane: Plane, area: Any, reach: float) -> Forecast:
    with open_raster(file, band=keys.band) as raster:
        if (transform := raster.frame.transform) is None:
            raise ScenarioError("the raster does not say where it lies")
        system = _system_of(raster.frame, keys, plane, area, reach)
        around = plane.back(shapely.get_coordinates(area.buffer(reach)), system)
        down, across = np.array([to_grid(transform, x, y) for x, y in around]).T
        rows, columns = _span(down, raster.frame.rows), _span(across, raster.frame.columns)
        require_few_cells(len(rows), len(columns), "coarsen the raster")
        if not (rows and columns):
            raise ScenarioError(f"{_MISSES}: the raster covers no ground near the roads")
        stored, missing = raster.read(rows, columns)
        if (unit := keys.unit or unit_of_time(raster.unit_name or "minutes")) not in MINUTES_IN:
            raise ScenarioError(
                f"its values are in {reprlib.repr(unit)}; if they are times, give their 'unit'"
            )
    burns = ~missing & np.isfinite(stored) & ~equals(stored, math.nan if keys.nodata is None else keys.nodata)
    times = _as_typed(stored[burns])
    _require_no_filler(times, -1)
    arrival = np.full(stored.shape, np.inf)
    arrival[burns] = (times * raster.scale + raster.offset) * MINUTES_IN[str(unit)] / keys.speed
    if not burns.any():
        raise ScenarioError(f"{_MISSES}: no cell within {in_words(reach)} of the roads ever burns")
    return ArrivalGrid(arrival, part_of(transform, (rows.start, columns.start)), system, plane)


def _as_typed(values: Any) -> Floats:
    """Single precision holds seven digits, and 0.35 hours must not fall short of 21 minutes."""
    exact: Floats = values.astype(np.float64)
    if values.dtype != np.float32:
        return exact
    scale = 10 ** (6 - np.floor(np.log10(np.maximum(np.abs(exact), 1e-9))))
    short = np.round(exact * scale) / scale
    with np.errstate(over="ignore"):
        return np.where(short.astype(np.float32) == values, short, exact)


def _span(places: Floats, size: int) -> range:
    first, last = np.clip([places.min() - 1, places.max() + 2], 0, size)
    return range(int(first), int(last))


def _wildfire_keys(document: Document) -> Schema:
    from ...wildfire.schema import WildfireSchema

    if str(document.values.get("kind")).lower() != "wildfire":
        raise ScenarioError("a scenario that gives the fire must be of 'kind: wildfire'")
    return WildfireSchema.read(document.values, is_planned=False)


def _with_wind(document: Document, wind: dict[str, Any]) -> Document:
    """These keys replace those of each of its winds, so that its lines no longer tell where a fault is."""

    def changed(own: object) -> object:
        return own | wind if isinstance(own, dict) else wind

    own = document.values.get("wind")
    winds = list(map(changed, own)) if isinstance(own, list) else changed(own)
    lines = {place: line for place, line in document.lines.items() if place[0] != "wind"}
    return replace(document, values=document.values | {"wind": winds}, lines=lines)


def _from_wildfire(file: Path, keys: FireKeys, plane: Plane, area: Any, reach: float) -> Forecast:
    from ...wildfire.simulation import run

    require("rasterio")
    document = parse_document(read_source(str(file)))
    if keys.wind:
        document = _with_wind(document, keys.wind)
    try:
        problem: Any = _wildfire_keys(document).build(file.parent)
    except FieldError as error:
        raise ScenarioError(document.locate(error.place, str(error))) from None
    terrain, place = problem.terrain, problem.terrain.georeference
    if place is None and plane.is_on_the_globe:
        raise ScenarioError(
            "its terrain has no CRS, so it cannot be laid over the roads; take it from a raster"
        )
    height = terrain.cell_height
    transform = place.transform if place else (problem.cell_width, 0, 0, 0, -height, terrain.rows * height)
    frame = Frame(rows=terrain.rows, columns=terrain.columns, transform=transform, crs=place and place.crs)
    system = _system_of(frame, keys, plane, area, reach)
    record = run(replace(problem, team=None), {}, 0, Budget())
    arrival = np.where(record.arrival <= record.minutes, record.arrival, np.inf)
    return ArrivalGrid(arrival / keys.speed, transform, system, plane)
