"""Ground as a grid of heights in metres, wherever it came from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, int]

MAX_CELLS = 100_000_000


@dataclass(frozen=True)
class Georeference:
    crs: str  # as WKT
    transform: tuple[float, ...]  # GDAL's affine (a, b, c, d, e, f), from a (column, row) corner of this grid


@dataclass(frozen=True, eq=False, kw_only=True)
class Terrain:
    """The grid that is left after cropping and coarsening. Users count cells in the whole raster instead."""

    heights: NDArray[np.floating]  # NaN for nodata; float32 only where that loses nothing
    cell_widths: NDArray[
        np.float64
    ]  # metres between neighbours in each row; they differ on a grid in degrees
    cell_height: float  # metres between rows
    corner: Cell = (0, 0)  # where the grid begins in the whole raster
    stride: int = 1  # the whole raster's cells along each side of one cell here
    georeference: Georeference | None = None

    @property
    def rows(self) -> int:
        return int(self.heights.shape[0])

    @property
    def columns(self) -> int:
        return int(self.heights.shape[1])

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.rows and 0 <= cell[1] < self.columns

    def to_raster(self, cell: Cell) -> Cell:
        """The whole raster's cell that stands for this one: the first of its block."""
        return self.corner[0] + cell[0] * self.stride, self.corner[1] + cell[1] * self.stride

    def from_raster(self, cell: Cell) -> Cell:
        """The cell here that covers one of the whole raster. It may lie outside."""
        return (cell[0] - self.corner[0]) // self.stride, (cell[1] - self.corner[1]) // self.stride
