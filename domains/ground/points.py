"""A place in a scenario, as row and column, map coordinates, or longitude and latitude."""

import math
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from ...adapters.terrain.coordinates import WGS84, cell_at, reproject
from ...adapters.terrain.grids import Frame, Mask
from ...adapters.terrain.ground import Ground
from ...adapters.terrain.overlap import cells_under
from ...core.errors import ScenarioError
from ...core.terrain import Cell
from ..schema import Section

_FORMS = (("row", "col"), ("x", "y"), ("lon", "lat"))
_Number = Annotated[float, Field(ge=-1e12, le=1e12)]


class Coordinates(Section):
    """The cell that holds a point, given in one of three ways.

    `row` and `col`, or `[row, col]`, count from 0 at the top left of the whole raster. `x` and `y` are the
    raster's map coordinates. `lon` and `lat` are in WGS 84, and need a raster with a CRS.
    """

    row: int | None = None
    col: int | None = None
    x: _Number | None = None
    y: _Number | None = None
    lon: _Number | None = None
    lat: _Number | None = None

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if self.form not in _FORMS:
            raise ValueError("give row and col, or x and y, or lon and lat")
        return self

    @property
    def form(self) -> tuple[str, ...]:
        return tuple(key for form in _FORMS for key in form if getattr(self, key) is not None)

    def __str__(self) -> str:
        return ", ".join(f"{key} {getattr(self, key)}".removesuffix(".0") for key in self.form)


def _row_and_column(value: object) -> object:
    return {"row": value[0], "col": value[1]} if isinstance(value, list) and len(value) == 2 else value


RowAndColumn = BeforeValidator(_row_and_column)
Point = Annotated[Coordinates, RowAndColumn]


def locate(point: Coordinates, ground: Ground) -> Cell:
    """The cell of `ground.terrain` under a point. Raises ScenarioError if it is outside or on nodata."""
    cell, fine = _in_raster(point, ground.frame), ground.fine
    if not fine.contains(fine.from_raster(cell)):
        (top, left), (bottom, right) = fine.corner, fine.to_raster((fine.rows - 1, fine.columns - 1))
        raise ScenarioError(
            f"{_named(point, cell)} is outside the window, "
            f"which holds rows {top} to {bottom} and columns {left} to {right}"
        )
    height = float(fine.heights[fine.from_raster(cell)])
    for stored, cells in ground.suspects:
        if cells[fine.from_raster(cell)]:
            raise ScenarioError(
                f"{_named(point, cell)} is on the value {stored:g}, which looks like undeclared nodata; "
                f"add 'nodata: {stored:g}' and move the point, or 'nodata: nan' if that height is real"
            )
    own = ground.terrain.from_raster(cell)
    if math.isnan(ground.terrain.heights[own]):
        raise _closed(point, cell, ground, "on nodata", itself=math.isnan(height))
    return own


def require_open(point: Coordinates, ground: Ground, closed: Mask, reason: str) -> None:
    """`closed` is on the fine grid, and `reason` ends the sentence "the point is ..."."""
    cell, stride = _in_raster(point, ground.frame), ground.stride
    top, left = (place * stride for place in ground.terrain.from_raster(cell))
    if closed[top : top + stride, left : left + stride].any():
        raise _closed(point, cell, ground, reason, itself=closed[ground.fine.from_raster(cell)])


def lies_on(point: Coordinates, ground: Ground, area: Mask) -> bool:
    """`area` is on the fine grid."""
    return bool(area[ground.fine.from_raster(_in_raster(point, ground.frame))])


def _closed(point: Coordinates, cell: Cell, ground: Ground, reason: str, *, itself: bool) -> ScenarioError:
    if itself:
        return ScenarioError(f"{_named(point, cell)} is {reason}")
    return ScenarioError(
        f"{_named(point, cell)} shares its block of {ground.stride} x {ground.stride} with a cell that is "
        f"{reason}; move the point or lower 'resample'"
    )


def _named(point: Coordinates, cell: Cell) -> str:
    return str(point) if point.row is not None else f"{point} (row {cell[0]}, col {cell[1]})"


def _in_raster(point: Coordinates, frame: Frame) -> Cell:
    form = point.form
    first, second = (getattr(point, key) for key in form)
    if form == ("x", "y") and frame.transform is None:
        raise ScenarioError("this terrain has no map coordinates; give row and col")
    if form == ("lon", "lat") and frame.georeference is None:
        remedy = "name the raster's with 'crs'" if frame.transform else "give row and col"
        raise ScenarioError(f"lon and lat need a coordinate reference system, and there is none; {remedy}")
    if cell := _cell(form, first, second, frame):
        return cell
    message = f"{point} is outside the raster, which {_extent(form, frame)}"
    if _cell(form, second, first, frame):
        message += f"; are {form[0]} and {form[1]} swapped?"
    elif form == ("x", "y") and _cell(("lon", "lat"), first, second, frame):
        message += "; if these are degrees, call them lon and lat"
    elif form == ("lon", "lat") and _cell(form, -first, second, frame):
        message += "; is the sign of lon wrong? West is negative"
    elif form == ("row", "col") and _cell(("x", "y"), first, second, frame):
        message += "; if these are map coordinates, call them x and y"
    raise ScenarioError(message)


def _cell(form: tuple[str, ...], first: float, second: float, frame: Frame) -> Cell | None:
    """None outside the raster."""
    if max(abs(first), abs(second)) > 1e12:
        return None
    if form == ("lon", "lat"):
        if frame.georeference is None or abs(first) > 360 or abs(second) > 90:
            return None
        try:
            (cell,) = cells_under(frame, [(first, second)])
        except ScenarioError:
            return None
    elif form == ("row", "col"):
        cell = (int(first), int(second))
    elif frame.transform:
        cell = cell_at(frame.transform, first, second)
    else:
        return None
    return cell if frame.contains(cell) else None


def _extent(form: tuple[str, ...], frame: Frame) -> str:
    if form == ("row", "col") or frame.transform is None:
        return f"has rows 0 to {frame.rows - 1} and columns 0 to {frame.columns - 1}"
    corners = frame.outline(1)
    if form == ("lon", "lat") and frame.crs:
        corners = reproject(corners, frame.crs, WGS84)
    spans = zip(form, zip(*corners, strict=True), strict=True)
    return "spans " + " and ".join(
        f"{key} {round(min(values), 4):.12g} to {round(max(values), 4):.12g}" for key, values in spans
    )
