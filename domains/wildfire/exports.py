"""The minutes at which fire arrived, as a GeoTIFF on the terrain's own grid."""

from pathlib import Path

import numpy as np

from ...adapters.outputs.result_files import write_bytes
from ...adapters.terrain.arrivals import ARRIVAL_BAND, LAST_MINUTE_TAG
from ...core.errors import ScenarioError
from ...core.terrain import Georeference, Terrain
from .record import Record

_SUFFIXES = (".tif", ".tiff")
_UNBURNED = -9999.0


def require_exportable(file: Path, terrain: Terrain) -> Georeference:
    if file.suffix.lower() not in _SUFFIXES:
        raise ScenarioError(f"{file}: end the name of an export in {' or '.join(_SUFFIXES)}")
    if terrain.georeference is None:
        raise ScenarioError(
            f"{file}: a GeoTIFF needs terrain from a raster with a coordinate reference system, "
            "and this has none; --plot draws the arrival times"
        )
    return terrain.georeference


def write_arrival(file: Path, terrain: Terrain, record: Record) -> None:
    """GDAL writes to memory, since it would take some names for addresses."""
    place = require_exportable(file, terrain)
    from rasterio import Affine, MemoryFile

    minutes = np.where(record.arrival <= record.minutes, record.arrival, _UNBURNED).astype(np.float32)
    with MemoryFile() as memory:
        with memory.open(
            driver="GTiff",
            height=terrain.rows,
            width=terrain.columns,
            count=1,
            dtype="float32",
            crs=place.crs,
            transform=Affine(*place.transform),
            nodata=_UNBURNED,
            compress="deflate",
        ) as dataset:
            dataset.write(minutes, 1)
            dataset.descriptions, dataset.units = (ARRIVAL_BAND,), ("minutes",)
            if not record.contained:
                dataset.update_tags(**{LAST_MINUTE_TAG: record.minutes})
        write_bytes(file, memory.read())
