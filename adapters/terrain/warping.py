"""Another raster's values on a terrain's grid, reprojected if the two differ."""

import math
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.errors import ScenarioError
from .coordinates import Transform, cell_at, part_of, project, to_grid, to_map
from .grids import Frame, Mask, bands, require_few_cells
from .ground import Ground
from .overlap import overlapped, reach
from .rasters import Raster, equals

_WIDEST_RIM = 2000
_UNPLACED = "this raster and the terrain must both have map coordinates"
_CROP = "crop the terrain with 'window', or use a coarser raster"


def aligned(raster: Raster, ground: Ground) -> Frame:
    """The ground's window, to read this raster onto. Without map coordinates the two go cell for cell."""
    whole = ground.frame
    if raster.frame.transform and whole.transform:
        require_overlap(raster.frame, whole)
        return ground.window
    if (raster.frame.rows, raster.frame.columns) != (whole.rows, whole.columns):
        raise ScenarioError(
            "unless both have map coordinates, this raster needs the terrain's size, "
            f"{whole.rows} rows and {whole.columns} columns"
        )
    shared = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)
    raster.frame = replace(raster.frame, transform=shared, crs=None)
    return replace(ground.window, transform=part_of(shared, ground.fine.corner), crs=None)


def cells_holding(raster: Raster, values: Collection[float] | None, onto: Frame) -> Mask:
    """The cells that any part of such a value covers. None means any value but 0 and nodata."""

    def holds(stored: NDArray[Any], missing: Mask) -> Mask:
        if values is None:
            return np.asarray((stored != 0) & ~missing & ~np.isnan(stored))
        found = np.zeros(stored.shape, np.bool_)
        for value in values:
            found |= equals(stored, value)
        return found

    return _cells_where(holds, raster, onto)


def cells_reached(raster: Raster, minute: float, onto: Frame) -> Mask:
    """The cells that fire reaches any part of by this minute, in a raster of its arrival."""

    def is_reached(stored: NDArray[Any], missing: Mask) -> Mask:
        with np.errstate(over="ignore"):  # compared at the precision of the values
            in_time = stored * raster.scale + raster.offset <= minute
        return np.asarray(in_time & np.isfinite(stored) & ~missing)

    return _cells_where(is_reached, raster, onto)


def _cells_where(test: Callable[[NDArray[Any], Mask], Mask], raster: Raster, onto: Frame) -> Mask:
    source = raster.frame
    if source.transform is None or onto.transform is None:
        raise ScenarioError(_UNPLACED)
    down, across = reach(source, onto)
    rows, columns = _span(down, source.rows), _span(across, source.columns)
    if not (rows and columns):
        return np.zeros((onto.rows, onto.columns), np.bool_)
    require_few_cells(len(rows), len(columns), _CROP)
    found = np.zeros((len(rows), len(columns)), np.bool_)
    for band in bands(len(rows), len(columns)):
        found[band] = test(*raster.read(rows[band], columns))
    transform = part_of(source.transform, (rows[0], columns[0]))
    if _share_crs(source, onto) and (copy := _cell_for_cell(found, transform, onto, 0)) is not None:
        return copy
    return overlapped(found, replace(source, rows=len(rows), columns=len(columns), transform=transform), onto)


def categories(raster: Raster, onto: Frame, *, missing: int) -> NDArray[np.int32]:
    """The commonest code in each cell, as for fuel models; `missing` where the raster has none."""
    rows, columns = _overlap(raster.frame, onto)
    codes = np.full((len(rows), len(columns)), missing, np.int32)
    for band in bands(len(rows), len(columns)) if codes.size else ():
        stored, absent = raster.read(rows[band], columns)
        values = np.where(absent | ~(np.abs(stored.astype(np.float64)) < 2**31), np.float64(missing), stored)
        codes[band] = values
        if (blended := values[codes[band] != values]).size:
            raise ScenarioError(
                f"this raster holds {blended[0]:g}, and codes are whole numbers; "
                "if it was resampled, do that again by nearest neighbour"
            )
    return _warped(codes, raster.frame, rows, columns, onto, missing)


def require_overlap(source: Frame, terrain: Frame) -> None:
    if not all(_spans(source, terrain)):
        raise ScenarioError("this raster lies wholly outside the terrain; is it the right file and CRS?")


def _overlap(source: Frame, onto: Frame) -> tuple[range, range]:
    rows, columns = _spans(source, onto)
    require_few_cells(len(rows), len(columns), _CROP)
    return rows, columns


def _spans(source: Frame, onto: Frame) -> tuple[range, range]:
    """The rows and columns of `source` that `onto` may need."""
    rows, columns = _outline_in(source, onto)
    return _span(rows, source.rows), _span(columns, source.columns)


def _outline_in(source: Frame, onto: Frame) -> tuple[Collection[float], Collection[float]]:
    if source.transform is None or onto.transform is None:
        raise ScenarioError(_UNPLACED)
    outline = onto.outline()
    if source.georeference and onto.crs and source.crs != onto.crs:
        outline = project(outline, onto.crs, source.georeference)
    rows, columns = zip(*(to_grid(source.transform, x, y) for x, y in outline), strict=True)
    return rows, columns


def _span(places: Collection[float], size: int) -> range:
    return range(max(0, math.floor(min(places)) - 1), min(size, math.ceil(max(places)) + 1))


def _share_crs(source: Frame, onto: Frame) -> bool:
    """A raster without a CRS is taken to share the other's."""
    return not source.crs or not onto.crs or source.crs == onto.crs


def _cell_for_cell(values: NDArray[Any], transform: Transform, onto: Frame, fill: int) -> NDArray[Any] | None:
    """None unless the two grids meet, and have the same cells."""
    assert onto.transform
    top, left = cell_at(transform, *to_map(onto.transform, 0.5, 0.5))
    part = values[max(top, 0) : max(top + onto.rows, 0), max(left, 0) : max(left + onto.columns, 0)]
    if not (part.size and np.allclose(part_of(transform, (top, left)), onto.transform, 1e-12, 1e-12)):
        return None
    result = np.full((onto.rows, onto.columns), fill, values.dtype)
    result[max(-top, 0) :, max(-left, 0) :][: part.shape[0], : part.shape[1]] = part
    return result


def _warped(
    values: NDArray[Any], source: Frame, rows: range, columns: range, onto: Frame, fill: int
) -> NDArray[Any]:
    from rasterio import Affine
    from rasterio.warp import Resampling, reproject

    result = np.full((onto.rows, onto.columns), fill, values.dtype)
    if not (values.size and source.transform and onto.transform):
        return result
    transform = part_of(source.transform, (rows[0], columns[0]))
    is_shared = _share_crs(source, onto)  # between equals, any CRS will do
    if is_shared and (copy := _cell_for_cell(values, transform, onto, fill)) is not None:
        return copy
    # GDAL skips a cell that the source covers only in part, so the source gets a rim wider than a cell.
    extent = math.hypot(*(max(places) - min(places) for places in _outline_in(source, onto)))
    rim = min(_WIDEST_RIM, 1 + math.ceil(2 * extent / max(onto.rows, onto.columns)))
    reproject(
        np.pad(values, rim, constant_values=fill),
        result,
        src_transform=Affine(*part_of(transform, (-rim, -rim))),
        src_crs="EPSG:3857" if is_shared else source.crs,
        src_nodata=fill,
        dst_transform=Affine(*onto.transform),
        dst_crs="EPSG:3857" if is_shared else onto.crs,
        resampling=Resampling.mode,
    )
    return result
