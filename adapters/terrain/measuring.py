"""The size of a raster's cells on the ground, in metres."""

import math

import numpy as np
from numpy.typing import NDArray

from ...core.errors import ScenarioError
from .coordinates import WGS84, Transform, reproject, to_map

SMALLEST_CELL, LARGEST_CELL = 0.01, 100_000.0

_EQUATOR_RADIUS, _ECCENTRICITY_SQUARED = 6_378_137.0, 0.00669437999014  # of WGS 84
_STRETCHED = ("merc", "webmerc", "eqc", "cea")  # projections whose metres are true on one parallel alone
_MOST_ROW_SPACING_ERROR = 0.05

Sizes = tuple[NDArray[np.float64], float]  # the width in each row, and the distance between rows


def cell_sizes(transform: Transform, crs: str | None, rows: int, local_unit: float = 1.0) -> Sizes:
    """`local_unit` is the map unit in metres where there is no CRS."""
    a, b, _, d, e, _ = transform
    width, height = math.hypot(a, d), math.hypot(b, e)
    if abs(a * b + d * e) > 1e-6 * width * height:
        raise ScenarioError("the raster's grid is sheared; warp it to a north-up grid, as gdalwarp does")
    if crs is None:
        return np.full(rows, width * local_unit), height * local_unit
    from rasterio.crs import CRS

    system = CRS.from_wkt(crs)
    if not system.is_geographic and system.to_dict().get("proj") not in _STRETCHED:
        metres = float(system.linear_units_factor[1])
        return np.full(rows, width * metres), height * metres
    if b or d:
        raise ScenarioError("the raster's grid is rotated against its parallels; warp it to a north-up grid")
    # Down the first column: each row's upper edge and its centre, and the last row's lower edge.
    points = [to_map(transform, half / 2, 0) for half in range(2 * rows + 1)]
    if system.is_geographic:
        radians = float(system.units_factor[1])
        return _on_the_globe(np.array(points)[:, 1] * radians, width * radians)
    *points, beside = reproject([*points, to_map(transform, rows, 1)], crs, WGS84)
    span = abs(math.remainder(beside[0] - points[-1][0], 360))
    return _on_the_globe(np.radians(points)[:, 1], math.radians(span))


def looks_like_degrees(transform: Transform, rows: int, columns: int) -> bool:
    """Whether a grid with no CRS is likelier to be in longitude and latitude than in metres."""
    size = max(math.hypot(transform[0], transform[3]), math.hypot(transform[1], transform[4]))
    corners = [to_map(transform, row, column) for row in (0, rows) for column in (0, columns)]
    if not all(-180 - size <= x <= 360 + size and abs(y) <= 90 + size for x, y in corners):
        return False
    if size > 1:
        west = min(x for x, _ in corners)
        return math.isclose(size * columns, 360, abs_tol=size) and abs(west + 180) <= size
    if all(max(abs(x), abs(y)) > 0.51 * size for x, y in corners):
        return True
    # A survey's own grid begins at (0, 0), and has round cells: not a sixtieth or a twelfth.
    divides_a_degree = math.isclose(size * round(1 / size), 1, rel_tol=1e-3)
    return divides_a_degree and not math.isclose(size, round(size, 4), rel_tol=1e-6)


def _on_the_globe(latitudes: NDArray[np.float64], longitude_span: float) -> Sizes:
    centres = latitudes[1::2]
    if np.abs(centres).max() > math.pi / 2:
        raise ScenarioError("the raster's CRS is in degrees, but its rows pass a pole; is the CRS wrong?")
    flattening = 1 - _ECCENTRICITY_SQUARED * np.sin(centres) ** 2
    widths = _EQUATOR_RADIUS / np.sqrt(flattening) * np.cos(centres) * longitude_span
    heights = (
        _EQUATOR_RADIUS * (1 - _ECCENTRICITY_SQUARED) / flattening**1.5 * np.abs(np.diff(latitudes[::2]))
    )
    height = float(heights.mean())
    if np.abs(heights / height - 1).max() > _MOST_ROW_SPACING_ERROR:
        raise ScenarioError(
            f"the projection stretches some rows over {_MOST_ROW_SPACING_ERROR:.0%} more than others; "
            "crop the raster with 'window', or warp it to a local projection"
        )
    return widths, height


def require_usable(sizes: Sizes, hint: str = "") -> None:
    for size in (sizes[0].min(), sizes[0].max(), sizes[1]):
        if not SMALLEST_CELL <= size <= LARGEST_CELL:
            raise ScenarioError(f"a cell measures {size:g} m, but the limits are 0.01 m and 100 km{hint}")
