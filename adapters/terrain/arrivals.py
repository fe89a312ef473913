"""Rasters of the minute at which fire reaches each cell, where 0 is the ignition and nodata is unburned."""

import math
from pathlib import Path

ARRIVAL_BAND = "simulated arrival of fire"  # stored files are known by this description
LAST_MINUTE_TAG = "STILL_BURNING_AT_MINUTE"


def is_exported_arrival(file: Path, band: int | None) -> bool:
    """For a file that `open_raster` has open."""
    import rasterio

    if file.suffix.lower() not in (".tif", ".tiff"):
        return False
    with rasterio.open(file, driver="GTiff") as dataset:
        return bool(dataset.descriptions[(band or 1) - 1] == ARRIVAL_BAND)


def last_known_minute(file: Path) -> float:
    """Of an exported arrival: when its run ended, or infinity if the fire was over by then."""
    import rasterio

    with rasterio.open(file, driver="GTiff") as dataset:
        return float(dataset.tags().get(LAST_MINUTE_TAG, math.inf))
