"""Between a terrain's own cells, map coordinates, and longitude and latitude in WGS 84."""

import math
import re
import reprlib
from collections.abc import Iterable, Sequence

from ...core.errors import ScenarioError
from ...core.terrain import Cell, Georeference, Terrain
from .files import require_rasterio

WGS84 = "EPSG:4326"

Pair = tuple[float, float]
Transform = tuple[float, ...]  # x = a column + b row + c, and y = d column + e row + f


def cell_centres(terrain: Terrain, cells: Iterable[Cell]) -> list[Pair]:
    """(x, y) in the terrain's CRS or, without one, in metres from its bottom left corner."""
    if terrain.georeference:
        transform = terrain.georeference.transform
    else:
        width, height = terrain.cell_widths.item(0), terrain.cell_height
        transform = (width, 0.0, 0.0, 0.0, -height, terrain.rows * height)
    return [to_map(transform, row + 0.5, column + 0.5) for row, column in cells]


def to_lon_lat(terrain: Terrain, cells: Iterable[Cell]) -> list[Pair]:
    points = reproject(cell_centres(terrain, cells), _georeference(terrain).crs, WGS84)
    return [(math.remainder(lon, 360), lat) for lon, lat in points]


def true_north(terrain: Terrain) -> float:
    """Degrees clockwise from the grid's up to true north, at the centre; 0 without a georeference."""
    if (place := terrain.georeference) is None:
        return 0.0
    centre = (terrain.rows // 2, terrain.columns // 2)
    ((lon, lat),) = to_lon_lat(terrain, [centre])
    ends = project([(lon, max(lat - 1e-4, -90)), (lon, min(lat + 1e-4, 90))], WGS84, place)
    south, north = (to_grid(place.transform, x, y) for x, y in ends)
    right = (north[1] - south[1]) * terrain.cell_widths.item(centre[0])
    return math.degrees(math.atan2(right, (south[0] - north[0]) * terrain.cell_height))


def to_map(transform: Transform, row: float, column: float) -> Pair:
    a, b, c, d, e, f = transform
    return a * column + b * row + c, d * column + e * row + f


def to_grid(transform: Transform, x: float, y: float) -> Pair:
    """(row, column), with fractions."""
    a, b, c, d, e, f = transform
    area = a * e - b * d
    return (a * (y - f) - d * (x - c)) / area, (e * (x - c) - b * (y - f)) / area


def cell_at(transform: Transform, x: float, y: float) -> Cell:
    row, column = to_grid(transform, x, y)
    return math.floor(row), math.floor(column)


def part_of(transform: Transform, corner: Cell, stride: int = 1) -> Transform:
    """The transform of the grid that begins at `corner`, with cells `stride` times as large."""
    a, b, _, d, e, _ = transform
    x, y = to_map(transform, *corner)
    return a * stride, b * stride, x, d * stride, e * stride, y


def project(points: Sequence[Pair], source: str, onto: Georeference) -> list[Pair]:
    """Into a grid's map coordinates. A grid in degrees may count its longitudes past 180."""
    projected = reproject(points, source, onto.crs)
    from rasterio.crs import CRS

    if not CRS.from_user_input(onto.crs).is_geographic:
        return projected
    edge = onto.transform[2]
    return [(x + 360 if x < edge - 180 else x, y) for x, y in projected]


def reproject(points: Sequence[Pair], source: str, target: str) -> list[Pair]:
    require_rasterio()
    import rasterio
    from rasterio._err import CPLE_BaseError
    from rasterio.warp import transform

    if not points:
        return []
    fault = ScenarioError("the coordinates lie outside what the map projection covers")
    try:
        with rasterio.Env():
            xs, ys = transform(source, target, *zip(*points, strict=True))
    except CPLE_BaseError:
        raise fault from None
    if not all(map(math.isfinite, (*xs, *ys))):
        raise fault
    return list(zip(xs, ys, strict=True))


def named_crs(name: str) -> str:
    """The WKT of an EPSG code. GDAL would take other text for a file or an address."""
    require_rasterio()
    import rasterio
    from rasterio.crs import CRS

    if code := re.fullmatch(r"(?:(?:urn:ogc:def:crs:)?EPSG:(?:[\d.]*:)? ?)?(\d{4,6})", name, re.IGNORECASE):
        try:
            with rasterio.Env():
                return str(CRS.from_epsg(int(code[1])).to_wkt())
        except rasterio.errors.CRSError:
            pass
    raise ScenarioError(f"the CRS must be a known EPSG code, such as EPSG:32612, not {reprlib.repr(name)}")


def _georeference(terrain: Terrain) -> Georeference:
    if terrain.georeference is None:
        raise ScenarioError("the terrain has no coordinate reference system, so no longitude and latitude")
    return terrain.georeference
