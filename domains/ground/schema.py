"""The keys that give a scenario its terrain, for every kind that has one."""

import reprlib
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, model_validator

from ...adapters.terrain.coordinates import Transform, part_of
from ...adapters.terrain.files import blaming, local_file, with_sidecars
from ...adapters.terrain.grids import Frame, Heights, Mask, require_few_cells
from ...adapters.terrain.ground import Ground
from ...adapters.terrain.heights import Encoding, clear_fillers, read_heights
from ...adapters.terrain.measuring import (
    LARGEST_CELL,
    SMALLEST_CELL,
    Sizes,
    cell_sizes,
    looks_like_degrees,
    require_usable,
)
from ...adapters.terrain.rasters import Raster, open_raster
from ...adapters.terrain.text_grids import parse_heights, read_moving_ai
from ...adapters.terrain.units import FOOT, SURVEY_FOOT
from ...core.errors import FieldError, ScenarioError
from ...core.terrain import MAX_CELLS, Georeference, Terrain
from ..schema import Schema, Section
from .landscapes import USUAL_CELL_SIZE, landscape

_UNITS = {
    "metres": 1.0,
    "feet": FOOT,
    "us_survey_feet": SURVEY_FOOT,
    "mm": 0.001,
    "cm": 0.01,
    "dm": 0.1,
    "km": 1000.0,
}
_SPELLINGS = dict.fromkeys(("m", "metre", "meter", "meters"), "metres") | {"ft": "feet", "foot": "feet"}
_MAX_GENERATED_SIDE = 100_000


def _plain_word(value: object) -> object:
    return _SPELLINGS.get(value.lower(), value.lower()) if isinstance(value, str) else value


def _two(value: object) -> object:
    if not isinstance(value, list) or len(value) != 2:
        raise ValueError(f"expected two numbers in brackets, not {reprlib.repr(value)}")
    return value


AnyCase = BeforeValidator(_plain_word)
TwoWholeNumbers = Annotated[tuple[int, int], BeforeValidator(_two)]
_Metres = Annotated[float, Field(ge=SMALLEST_CELL, le=LARGEST_CELL)]
_Side = Annotated[int, Field(ge=1, le=_MAX_GENERATED_SIDE)]


class Generated(Section):
    generate: Annotated[Literal["plains", "mountains"], AnyCase]
    seed: int = Field(default=0, ge=0)
    size: _Side = 128
    rows: _Side | None = None
    cols: _Side | None = None


class CellSize(Section):
    width: _Metres
    height: _Metres


class Window(Section):
    """The part of the raster to read. `rows: [100, 450]` is rows 100 to 449, as far as there are any."""

    rows: TwoWholeNumbers | None = None
    cols: TwoWholeNumbers | None = None

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        for name, span in (("rows", self.rows), ("cols", self.cols)):
            if span and not 0 <= span[0] < span[1]:
                raise ValueError(f"{name} must be [first, past the last], counted from 0, not {list(span)}")
        return self

    def within(self, frame: Frame) -> tuple[range, range]:
        rows = range(frame.rows)[slice(*self.rows or (None,))]
        columns = range(frame.columns)[slice(*self.cols or (None,))]
        if not (rows and columns):
            size = f"{frame.rows} rows and {frame.columns} columns"
            raise FieldError(f"'window' lies outside the raster, which has {size}", ("window",))
        require_few_cells(len(rows), len(columns), "crop the raster with 'window'")
        return rows, columns


def _square(value: object) -> object:
    return {"width": value, "height": value} if isinstance(value, str | float | int) else value


def _yaml_nan(value: object) -> object:
    return "nan" if isinstance(value, str) and value.lower() == ".nan" else value


class GroundSchema(Schema):
    terrain: Any = Field(
        description="Rows of heights from the top, with null for none; or {generate: plains or mountains} "
        "with seed, size (128), rows and cols; or a GeoTIFF, an ESRI ASCII grid with its .prj, "
        "an unpacked SRTM tile under its own name such as N43W114.hgt, or a Moving AI .map"
    )
    cell_size: Annotated[CellSize, BeforeValidator(_square)] | None = Field(
        default=None,
        description="In metres, for terrain without map coordinates. Generated terrain has 30 by default, "
        "and keeps its slopes at any size. A Moving AI map has 1",
    )
    nodata: Annotated[float, BeforeValidator(_yaml_nan)] | None = Field(
        default=None,
        description="A stored value that means no height, besides the file's own. Without it, fillers such "
        "as -9999 and 32767 are taken as nodata unless land can have that height, and so is 0 "
        "among ground above 300 m. With nan they are real",
    )
    height_unit: (
        Annotated[Literal["metres", "feet", "us_survey_feet", "mm", "cm", "dm", "km"], AnyCase] | None
    ) = Field(
        default=None,
        description="By default that of the band, the .prj or the vertical CRS, or else metres. It is "
        "required if the map unit is not the metre and the heights declare none",
    )
    crs: str | None = Field(
        default=None,
        description="An EPSG code, for a raster that has no usable CRS. One that looks like degrees needs "
        "this or cell_size",
    )
    band: int | None = Field(
        default=None, ge=1, description="Required if the raster has several. Its scale and offset are applied"
    )
    window: Window | None = None
    resample: int = Field(
        default=1,
        ge=1,
        le=MAX_CELLS,
        description="Joins blocks of so many cells a side, from the window's top left",
    )

    def read_ground(self, folder: Path) -> Ground:
        with blaming("terrain"):
            name = self._file_name()
            file = None if name is None else local_file(folder, name)
            if file and file.suffix.lower() != ".map":
                with open_raster(file, band=self.band, crs=self.crs) as raster:
                    ground = self._from_raster(raster)
            else:
                ground = self._without_rasterio(file)
        with blaming("resample"):
            if self.resample > 1 and ground.suspects:
                stored = ground.suspects[0][0]
                raise ScenarioError(
                    f"{stored:g} looks like nodata, and would close its whole block; add 'nodata: {stored:g}'"
                )
            require_usable((ground.terrain.cell_widths, ground.terrain.cell_height))
        return ground

    def named_files(self, folder: Path) -> tuple[Path, ...]:
        name = self._file_name()
        return () if name is None else tuple(with_sidecars(folder / name))

    def _window_in(self, frame: Frame) -> tuple[range, range]:
        """Called before any height is read or made, so that a kind can refuse a large grid at once."""
        return (self.window or Window()).within(frame)

    def _file_name(self) -> str | None:
        return self.terrain if isinstance(self.terrain, str) and "\n" not in self.terrain else None

    def _without_rasterio(self, file: Path | None) -> Ground:
        for key in ("crs", "band"):
            if getattr(self, key) is not None:
                raise FieldError(f"'{key}' is only for terrain from a raster file", (key,))
        if file:
            blocked, water = read_moving_ai(file)
            ground = self._from_array(np.zeros(blocked.shape, np.float32), 1.0)
            (top, left), fine = ground.fine.corner, ground.fine
            part = np.s_[top : top + fine.rows, left : left + fine.columns]
            return replace(ground, blocked=blocked[part], water=water[part])
        if isinstance(self.terrain, dict):
            recipe = Generated.read(self.terrain, "terrain")
            rows, columns = recipe.rows or recipe.size, recipe.cols or recipe.size
            require_few_cells(rows, columns, "generate a smaller landscape")
            self._window_in(Frame(rows=rows, columns=columns))
            size = min(self.cell_size.width, self.cell_size.height) if self.cell_size else USUAL_CELL_SIZE
            heights = landscape(recipe.generate, seed=recipe.seed, rows=rows, columns=columns, cell_size=size)
            return self._from_array(heights, size)
        if self.terrain is None:
            raise ScenarioError("give a file, rows of heights, or {generate: mountains}")
        return self._from_array(parse_heights(self.terrain), None)

    def _from_array(self, stored: Heights, usual_size: float | None) -> Ground:
        def read(rows: range, columns: range) -> tuple[NDArray[Any], Mask]:
            part = stored[rows.start : rows.stop, columns.start : columns.stop]
            return part, np.isnan(part)

        frame = Frame(rows=stored.shape[0], columns=stored.shape[1])
        rows, columns = self._window_in(frame)
        widths, height = self._given_sizes(len(rows), usual_size)
        encoding = Encoding(nodata=self.nodata, unit=_UNITS[self.height_unit or "metres"])
        heights = read_heights(read, rows, columns, encoding)
        fine = Terrain(heights=heights, cell_widths=widths, cell_height=height, corner=(rows[0], columns[0]))
        return Ground(frame=frame, fine=fine, stride=self.resample)

    def _from_raster(self, raster: Raster) -> Ground:
        frame = raster.frame
        rows, columns = self._window_in(frame)
        corner = (rows[0], columns[0])
        transform = frame.transform and part_of(frame.transform, corner)
        if transform is None:
            sizes = self._given_sizes(len(rows), None)
        else:
            sizes = self._measured_sizes(raster, transform, len(rows))
        encoding = Encoding(
            nodata=self.nodata, scale=raster.scale, offset=raster.offset, unit=self._unit_of(raster)
        )
        heights = read_heights(raster.read, rows, columns, encoding)
        suspects = clear_fillers(heights, encoding) if self.nodata is None else ()
        fine = Terrain(
            heights=heights,
            cell_widths=sizes[0],
            cell_height=sizes[1],
            corner=corner,
            georeference=Georeference(frame.crs, transform) if frame.crs and transform else None,
        )
        return Ground(frame=frame, fine=fine, stride=self.resample, suspects=suspects)

    def _measured_sizes(self, raster: Raster, transform: Transform, rows: int) -> Sizes:
        frame, local = raster.frame, raster.local_unit
        hint = "; the raster has no CRS, so if it is in degrees, add 'crs: EPSG:4326'"
        is_declared = frame.crs or local
        if not is_declared and looks_like_degrees(frame.transform or transform, frame.rows, frame.columns):
            if self.cell_size:
                return self._given_sizes(rows, None)
            raise ScenarioError(
                f"the coordinates look like longitude and latitude{hint}, and otherwise 'cell_size' in metres"
            )
        if self.cell_size:
            raise FieldError("the raster gives the size of its cells; leave 'cell_size' out", ("cell_size",))
        sizes = cell_sizes(transform, frame.crs, rows, local[1] if local else 1.0)
        require_usable(sizes, "" if frame.crs else hint)
        return sizes

    def _given_sizes(self, rows: int, usual: float | None) -> Sizes:
        if self.cell_size:
            return np.full(rows, self.cell_size.width), self.cell_size.height
        if usual is None:
            raise ScenarioError("these heights need 'cell_size', the metres from one cell to the next")
        return np.full(rows, usual), usual

    def _unit_of(self, raster: Raster) -> float:
        from rasterio.crs import CRS

        if unit := _UNITS[self.height_unit] if self.height_unit else raster.height_unit:
            return unit
        system = raster.frame.crs and CRS.from_wkt(raster.frame.crs)
        map_unit = system.linear_units_factor if system and system.is_projected else raster.local_unit
        if map_unit and map_unit[1] != 1:
            raise ScenarioError(
                f"the raster's map unit is the {map_unit[0]}, and its heights have no declared unit; "
                "add 'height_unit: feet' or 'height_unit: metres'"
            )
        return 1.0
