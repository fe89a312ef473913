"""The entries of `avoid`, each of which closes an area of the terrain."""

import math
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from ...adapters.terrain.arrivals import is_exported_arrival, last_known_minute
from ...adapters.terrain.files import local_file, with_sidecars
from ...adapters.terrain.geojson import cells_touched
from ...adapters.terrain.grids import Mask
from ...adapters.terrain.ground import Ground
from ...adapters.terrain.rasters import open_raster
from ...adapters.terrain.warping import aligned, cells_holding, cells_reached
from ...core.errors import ScenarioError
from ..schema import AsList, Section
from .schema import TwoWholeNumbers

_GOES_WITH = {"values": ("raster",), "minute": ("raster",), "band": ("raster",), "crs": ("raster", "geojson")}
_MOST_VALUES = 1000


class Area(Section):
    cells: list[TwoWholeNumbers] | None = Field(default=None, description="Each as [row, col]")
    geojson: str | None = Field(
        default=None,
        description="A file of up to 100 MB. Every cell that its shapes touch is closed, and holes stay open",
    )
    raster: str | None = Field(
        default=None,
        description="A file on any grid. Alone it closes all but 0 and nodata or, if simulate wrote it, all"
        " that burned. Ground that it does not cover stays open",
    )
    values: Annotated[list[float], Field(min_length=1, max_length=_MOST_VALUES), AsList] | None = Field(
        default=None, description="Close only where the raster holds one of these"
    )
    minute: float | None = Field(
        default=None,
        ge=0,
        allow_inf_nan=False,
        description="The raster holds a fire's arrival minutes. Close what it has reached by this one",
    )
    band: int | None = Field(default=None, ge=1, description="Of the raster")
    crs: str | None = Field(
        default=None,
        description="An EPSG code, for a raster without one, or for GeoJSON that is not in WGS 84",
    )

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        given = [key for key in ("cells", "geojson", "raster") if getattr(self, key) is not None]
        if len(given) != 1:
            raise ValueError("give one of cells, geojson and raster in each entry")
        for key, sources in _GOES_WITH.items():
            if getattr(self, key) is not None and given[0] not in sources:
                raise ValueError(f"'{key}' goes with {' or '.join(sources)}, not with {given[0]}")
        if self.values is not None and self.minute is not None:
            raise ValueError("give 'values' for a raster of codes or 'minute' for one of arrivals, not both")
        return self

    def __str__(self) -> str:
        return self.geojson or self.raster or "cells"

    def named_files(self, folder: Path) -> list[Path]:
        if self.raster:
            return with_sidecars(folder / self.raster)
        return [folder / self.geojson] if self.geojson else []

    def cells_of(self, ground: Ground, folder: Path) -> Mask:
        """On the fine grid."""
        if self.geojson is not None:
            return cells_touched(local_file(folder, self.geojson), self.crs, ground.frame, ground.window)
        if self.raster is not None:
            return self._from_raster(local_file(folder, self.raster), ground)
        frame, fine = ground.frame, ground.fine
        closed = np.zeros(fine.heights.shape, np.bool_)
        for cell in self.cells or ():
            if not frame.contains(cell):
                size = f"{frame.rows} rows and {frame.columns} columns"
                raise ScenarioError(f"the cell {list(cell)} is outside the raster, which has {size}")
            if fine.contains(own := fine.from_raster(cell)):
                closed[own] = True
        return closed

    def _from_raster(self, file: Path, ground: Ground) -> Mask:
        with open_raster(file, band=self.band, crs=self.crs) as raster:
            onto = aligned(raster, ground)
            is_arrival = is_exported_arrival(file, self.band)
            if self.minute is not None:
                if is_arrival and self.minute > (last := last_known_minute(file)):
                    raise ScenarioError(
                        f"the simulation ended at minute {last:g} with the fire still burning, so it cannot "
                        f"say what has burned by minute {self.minute:g}; simulate longer, or on wider terrain"
                    )
                return cells_reached(raster, self.minute, onto)
            if self.values is None and is_arrival:
                return cells_reached(raster, math.inf, onto)
            return cells_holding(raster, self.values, onto)
