"""Reads one fire: timed polygons or perimeters, a raster of arrival times, or a wildfire scenario."""

import math
import reprlib
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely

from ....adapters.kernel import Floats
from ....adapters.maps.files import LAYER_FORMATS, LAYER_SUFFIXES, require, with_parts, wrong_format
from ....adapters.maps.layers import Layer, Shapes, laid_on, read_layer
from ....adapters.maps.systems import Plane, System, in_words, named_system, require_possible, stored_system
from ....adapters.scenarios.documents import Document, parse_document
from ....adapters.scenarios.sources import read_source
from ....adapters.terrain.coordinates import part_of, to_grid
from ....adapters.terrain.files import with_sidecars
from ....adapters.terrain.grids import Frame, Mask, require_few_cells
from ....adapters.terrain.rasters import equals, open_raster
from ....core.budget import Budget
from ....core.errors import FieldError, ScenarioError
from ...schema import Schema
from ..fire_keys import MINUTES_IN, FireKeys, unit_of_time
from ..forecast import ArrivalGrid, Forecast, TimedPolygons
from ..geography import from_turn_0
from .layout import Layout
from .outlines import as_polygons
from .times import in_minutes, starting_minute, times_in_cells, times_in_fields

_RASTER_SUFFIXES = (".tif", ".tiff", ".asc")
_SCENARIO_SUFFIXES = (".yaml", ".yml")
_NEAR = 5_000  # metres past the clearance; a fire that stays farther from the town is taken for a slip
_LONGEST_EDGE = 0.01  # degrees; a longer edge would bend when it is projected
_USUAL_FIELDS = ("time", "timestamp", "begin")  # the last two hold KML's time stamps and spans
_CELLS_READ_WHOLE = 4_000_000  # of a larger raster, the part near the town gives the first and last times
_MISSES = "the fire misses the town"


class FireReading(NamedTuple):
    forecast: Forecast
    start: float  # the fire's minute at turn 0
    last: float | None  # the minute after which nothing is known; None if the fire is known to be over
    notes: list[str]  # what was assumed


class _Town(NamedTuple):
    plane: Plane
    points: Floats  # of its roads and places
    reach: float  # metres from its box, within which some of the fire must lie

    @property
    def box(self) -> shapely.Polygon:
        return shapely.box(*self.points.min(axis=0), *self.points.max(axis=0))


def read_fire(
    file: Path, keys: FireKeys, layout: Layout, clearance: float, start: float | datetime
) -> FireReading:
    points = np.vstack([*(one.line for one in layout.streets), *(one.point for one in layout.snapped)])
    suffix, town = file.suffix.lower(), _Town(layout.plane, points, clearance + _NEAR)
    if suffix in LAYER_SUFFIXES:
        _require_only(keys, "a layer of polygons", "time", "unit", "layer", "nodata", "between")
        layer = read_layer(file, ("Polygon", "Line"), layer=keys.layer, crs=keys.crs)
        return _from_layer(layer, keys, town, start)
    if suffix in _RASTER_SUFFIXES:
        _require_only(keys, "a raster", "unit", "band", "nodata")
        return _from_raster(file, keys, town, start)
    if suffix in _SCENARIO_SUFFIXES:
        _require_only(keys, "a wildfire scenario", "wind")
        return _from_wildfire(file, keys, town, start)
    raise wrong_format(file, f"a wildfire scenario (.yaml), a raster (.tif, .asc), {LAYER_FORMATS}")


def fire_files(file: Path) -> list[Path]:
    if file.suffix.lower() in _SCENARIO_SUFFIXES:
        return [file, *_wildfire_keys(parse_document(read_source(str(file)))).named_files(file.parent)]
    return with_sidecars(file) if file.suffix.lower() in _RASTER_SUFFIXES else with_parts(file)


def _require_only(keys: FireKeys, source: str, *allowed: str) -> None:
    for key, value in keys:
        if value is not None and key not in ("file", "crs", "speed", "name", "began", *allowed):
            raise ScenarioError(f"'{key}' does not go with {source}")


def _from_layer(layer: Layer, keys: FireKeys, town: _Town, start: float | datetime) -> FireReading:
    fields = _time_fields(layer, keys)
    times = times_in_fields(fields, keys.nodata)
    if not (burns := np.isfinite(times.values) & layer.have_shapes).any():
        raise ScenarioError(f"no polygon has a time in {times.title}, so nothing would burn")
    named = {str(unit_of_time(field)) for field in fields}
    unit = keys.unit or (named.pop() if len(named) == 1 and named <= MINUTES_IN.keys() else None)
    minutes, start = in_minutes(times._replace(values=times.values[burns]), unit, start, keys.began)
    shapes = layer.shapes[burns]
    _require_near(shapes, layer.system, town)
    if layer.system is not None and layer.system.is_geographic:
        is_long = shapely.length(shapes) > _LONGEST_EDGE
        shapes[is_long] = shapely.segmentize(shapes[is_long], _LONGEST_EDGE)
    shapes = laid_on(town.plane, shapes, layer.system)
    polygons, minutes = as_polygons(shapes, minutes / keys.speed, np.flatnonzero(burns) + 1)
    notes = [f"dates in {times.title} that have no time of day count from the midnight that begins them"]
    forecast = TimedPolygons(polygons, minutes, is_stepped=keys.between == "step")
    return FireReading(forecast, start, float(minutes.max()), notes if times.lack_hours else [])


def _time_fields(layer: Layer, keys: FireKeys) -> dict[str, list[Any]]:
    names = (
        keys.time
        or [name for name in _USUAL_FIELDS if any(one is not None for one in layer.field(name) or ())][:1]
    )
    missing = [name for name in names if layer.field(name) is None]
    if missing or not names:
        fault = (
            f"there is no field {reprlib.repr(missing[0])}"
            if missing
            else "name the field of times with 'time'"
        )
        raise ScenarioError(f"{fault}; the fields are: {', '.join(layer.fields) or 'none'}")
    return {name: layer.field(name) or [] for name in names}


def _require_near(shapes: Shapes, system: System, town: _Town) -> None:
    plane, area, reach = town.plane, town.box, town.reach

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


def _system_of(frame: Frame, keys: FireKeys, town: _Town) -> System:
    """Of a grid, which must lie near the town."""
    system = named_system(keys.crs) if keys.crs else stored_system(frame.crs) if frame.crs else None
    outline = np.array(frame.outline())
    require_possible(outline, system)
    _require_near(np.array([shapely.multipoints(outline)]), system, town)
    return system


def _from_raster(file: Path, keys: FireKeys, town: _Town, start: float | datetime) -> FireReading:
    with open_raster(file, band=keys.band) as raster:
        if (transform := (frame := raster.frame).transform) is None:
            raise ScenarioError("the raster does not say where it lies")
        system = _system_of(frame, keys, town)
        around = town.plane.back(shapely.get_coordinates(town.box.buffer(town.reach)), system)
        down, across = np.array([to_grid(transform, x, y) for x, y in around]).T
        near = _span(down, frame.rows), _span(across, frame.columns)
        require_few_cells(len(near[0]), len(near[1]), "coarsen the raster")
        if not all(near):
            raise ScenarioError(f"{_MISSES}: the raster covers no ground near the roads")
        is_small = frame.rows * frame.columns <= _CELLS_READ_WHOLE
        rows, columns = (range(frame.rows), range(frame.columns)) if is_small else near
        stored, missing = raster.read(rows, columns)
    burns = ~missing & np.isfinite(stored) & ~equals(stored, math.nan if keys.nodata is None else keys.nodata)
    part = np.ix_(np.array(near[0]) - rows.start, np.array(near[1]) - columns.start)
    values = np.full(stored.shape, np.inf)
    values[burns] = _as_typed(stored[burns])
    times = times_in_cells(values, raster.scale, raster.offset)
    if not burns[part].any():
        raise ScenarioError(f"{_MISSES}: no cell within {in_words(town.reach)} of the roads ever burns")
    unit = keys.unit or (str(unit_of_time(raster.unit_name)) if raster.unit_name else None)
    if unit and unit not in MINUTES_IN and not times.are_dates:
        raise ScenarioError(f"its values are in {reprlib.repr(unit)}; if they are times, give their 'unit'")
    minutes, start = in_minutes(times, unit, start, keys.began)
    arrival = minutes / keys.speed
    read = ArrivalGrid(arrival, part_of(transform, (rows.start, columns.start)), system, town.plane)
    grid = replace(read, arrival=arrival[part], transform=part_of(transform, (near[0].start, near[1].start)))
    notes = _past_the_edge(read, np.zeros(arrival.shape, np.bool_), town, start)
    return FireReading(grid, start, float(arrival[burns].max()), notes)


def _past_the_edge(grid: ArrivalGrid, unknown: Mask, town: _Town, start: float) -> list[str]:
    """A note, if the fire leaves the ground that is known while some of the town lies off it."""
    off = np.pad(unknown, 1, constant_values=True)
    matrix = np.reshape(grid.transform, (2, 3))
    places = (town.plane.back(town.points, grid.system) - matrix[:, 2]) @ np.linalg.inv(matrix[:, :2]).T
    columns, rows = np.clip(np.floor(places) + 1, 0, np.array(off.shape[::-1]) - 1).astype(int).T
    at_the_edge = off[:-2, 1:-1] | off[2:, 1:-1] | off[1:-1, :-2] | off[1:-1, 2:]
    if not off[rows, columns].any() or (minute := grid.arrival[at_the_edge].min()) == math.inf:
        return []
    return [
        f"the fire reaches the edge of its map {from_turn_0(minute - start)}, and some roads or places lie "
        "beyond it: nothing is known of the fire there, and they count as never burning"
    ]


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


def _from_wildfire(file: Path, keys: FireKeys, town: _Town, start: float | datetime) -> FireReading:
    from ...wildfire.simulation import left_to_burn

    require("rasterio")
    document = parse_document(read_source(str(file)))
    if isinstance(keys.wind, dict):
        document = _with_wind(document, keys.wind)
    try:
        problem: Any = _wildfire_keys(document).build(file.parent)
    except FieldError as error:
        raise ScenarioError(document.locate(error.place, str(error))) from None
    terrain, place = problem.terrain, problem.terrain.georeference
    if place is None and town.plane.is_on_the_globe:
        raise ScenarioError(
            "its terrain has no CRS, so it cannot be laid over the roads; take it from a raster"
        )
    height = terrain.cell_height
    transform = place.transform if place else (problem.cell_width, 0, 0, 0, -height, terrain.rows * height)
    frame = Frame(rows=terrain.rows, columns=terrain.columns, transform=transform, crs=place and place.crs)
    system = _system_of(frame, keys, town)
    start = starting_minute("a wildfire's times", start, keys.began)
    grid = ArrivalGrid(left_to_burn(problem, Budget()) / keys.speed, transform, system, town.plane)
    return FireReading(grid, start, None, _past_the_edge(grid, np.isnan(terrain.heights), town, start))
