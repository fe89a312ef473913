"""Rasters of the minute at which fire reaches each cell, where 0 is the ignition and nodata is unburned."""

from pathlib import Path

ARRIVAL_BAND = "simulated arrival of fire"  # stored files are known by this description


def is_exported_arrival(file: Path, band: int | None) -> bool:
    """For a file that `open_raster` has open."""
    import rasterio

    if file.suffix.lower() not in (".tif", ".tiff"):
        return False
    with rasterio.open(file, driver="GTiff") as dataset:
        return bool(dataset.descriptions[(band or 1) - 1] == ARRIVAL_BAND)
