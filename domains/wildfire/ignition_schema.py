"""The key `ignitions`: points, lines and polygons, each alight from its minute."""

from itertools import pairwise
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from ...adapters.terrain.files import local_file
from ...adapters.terrain.geojson import cells_touched
from ...adapters.terrain.grids import Mask
from ...adapters.terrain.ground import Ground
from ...core.errors import ScenarioError
from ...core.terrain import Cell
from ..ground.points import Coordinates, Point, RowAndColumn, locate
from .rules import MAX_IGNITIONS, Ignition

_MOST_CORNERS = 1000


class IgnitionKeys(Coordinates):
    """A point, whose cell must have fuel; or a line, a polygon or a GeoJSON file, of which some cell must."""

    line: Annotated[list[Point], Field(min_length=2, max_length=_MOST_CORNERS)] | None = Field(
        default=None, description="The cells on straight lines between these points"
    )
    polygon: Annotated[list[Point], Field(min_length=3, max_length=_MOST_CORNERS)] | None = Field(
        default=None, description="That outline, closed, and all inside it"
    )
    geojson: str | None = Field(
        default=None, min_length=1, description="A file. Every cell that its shapes touch is set alight"
    )
    crs: str | None = Field(default=None, description="An EPSG code, for GeoJSON that is not in WGS 84")
    minute: float = Field(default=0.0, ge=0, description="When it is set alight")

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        """It takes the place of the point's own check."""
        if sum(map(bool, (self.form, self.line, self.polygon, self.geojson))) != 1:
            raise ValueError("give one of a point, line, polygon and geojson in each entry")
        if self.form not in ((), ("row", "col"), ("x", "y"), ("lon", "lat")):
            raise ValueError("give row and col, or x and y, or lon and lat")
        if self.crs is not None and not self.geojson:
            raise ValueError("'crs' goes with geojson")
        return self

    def shape_on(self, ground: Ground, barren: Mask, folder: Path) -> Ignition:
        """For an entry that is no point. Its cells without fuel are passed over."""
        if self.geojson:
            file = local_file(folder, self.geojson)
            covered = ground.coarsened(cells_touched(file, self.crs, ground.frame, ground.window))
        else:
            corners = [locate(point, ground) for point in self.line or self.polygon or ()]
            covered = (_line if self.line else _polygon)(corners, barren.shape)
        name = self.geojson or ("the line" if self.line else "the polygon")
        if not covered.any():
            raise ScenarioError(f"{name} touches no cell of the terrain")
        cells = np.argwhere(covered & ~barren)
        if not len(cells):
            raise ScenarioError(f"{name} lies wholly on ground that cannot burn")
        return Ignition(tuple(cells[0].tolist()), self.minute, cells[1:])


def _line(corners: list[Cell], shape: tuple[int, ...]) -> Mask:
    covered = np.zeros(shape, np.bool_)
    for start, end in map(sorted, pairwise(corners)):
        steps = int(np.abs(np.subtract(end, start)).max())
        covered[tuple(np.rint(np.linspace(start, end, steps + 1)).astype(int).T)] = True
    return covered


def _polygon(corners: list[Cell], shape: tuple[int, ...]) -> Mask:
    """The outline, and each cell that has an odd number of its edges to the left."""
    ring, crossings = [*corners, corners[0]], np.zeros(shape, np.bool_)
    for (top, first), (bottom, last) in map(sorted, pairwise(ring)):
        rows = np.arange(top, bottom)
        crossings[rows, first + (last - first) * (rows - top) // max(1, bottom - top)] ^= True
    inside = np.logical_xor.accumulate(crossings, axis=1)
    # A crossing's own cell is at or before the edge, so the change begins one cell later.
    covered = _line(ring, shape)
    covered[:, 1:] |= inside[:, :-1]
    return covered


def _one_or_more(value: object) -> object:
    """One entry may stand without the brackets of the list."""
    if isinstance(value, dict) or (isinstance(value, list) and value and isinstance(value[0], str)):
        return [value]
    if isinstance(value, list) and not 1 <= len(value) <= MAX_IGNITIONS:
        raise ValueError(f"give from 1 to the limit of {MAX_IGNITIONS}, not {len(value):,}")
    return value


Ignitions = Annotated[list[Annotated[IgnitionKeys, RowAndColumn]], BeforeValidator(_one_or_more)]
