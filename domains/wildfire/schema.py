"""The keys of a wildfire scenario."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field, field_validator

from ...adapters.terrain.files import blaming
from ...adapters.terrain.grids import Frame, Mask
from ...adapters.terrain.ground import Ground
from ...core.errors import FieldError, ScenarioError
from ...core.terrain import Cell
from ..ground.points import Coordinates, Point, locate, require_open
from ..ground.schema import GroundSchema
from .fuel_schema import fuel_files, read_fuel, read_table
from .ignition_schema import Ignitions
from .rules import MAX_CELLS, MAX_MINUTES, MAX_PLACES, NO_FUEL, Ignition, Moisture, WildfireProblem
from .team_schema import TeamKeys
from .weather_schema import MoistureKeys, read_winds, weather_on


class WildfireSchema(GroundSchema):
    fuel: Any = Field(
        description="One model everywhere; {mix: [models], seed: 1} for patches; rows with a model for each"
        " cell; or a raster, as its name or {raster, band, crs}. A model is Anderson's 1 to 13;"
        " one of Scott and Burgan's, as GR2 or 102; or ground plants, humus, trees or sticks "
        "(1, 8, 10 and 11). 0 (none) and 91 to 99 do not burn, and 98 (water) cannot be walked "
        "on. A raster is reprojected, and where it has no data the fire leaves the map"
    )
    fuel_codes: Any = Field(
        default=None, description="A model for each code of your own in a raster or in rows, as in {14: GR2}"
    )
    wind: Any = Field(
        default=None,
        description="{speed, from}, or a list of them that each begin at their minute, the first at 0. "
        "speed is up to 30 m/s, or has its unit: km/h, mph or knots. from is a true bearing, in"
        " degrees or as west or NNE. height is midflame (the default), 20 ft or 10 m. "
        "adjustment is the midflame wind as a share of that at 20 ft, by default from the "
        "fuel's depth. height and adjustment carry on to later entries",
    )
    moisture: MoistureKeys | None = Field(default=None, description="Of the fuel, for the whole run")
    wind_limit: bool = Field(
        default=False,
        description="Rothermel's cap on the effective wind, at 0.9 times the reaction intensity",
    )
    ignitions: Ignitions = Field(description="Where and when fires begin")
    team: TeamKeys | None = Field(default=None, description="Without one the fire is left alone")
    minutes: int = Field(default=WildfireProblem.minutes, ge=1, le=MAX_MINUTES, description="The longest run")
    places: dict[str, Point] | None = Field(
        default=None, description="A point for each name. The result says when the fire gets there"
    )

    @field_validator("places", mode="before", json_schema_input_type=dict[str, Point] | None)
    @classmethod
    def _are_named_and_few(cls, value: object) -> object:
        if not isinstance(value, dict | None):
            raise ValueError("give each a name and a point, as in {school: [12, 40]}")
        if len(value or ()) > MAX_PLACES:
            raise ValueError(f"there are more than the limit of {MAX_PLACES:,}")
        return value

    def build(self, folder: Path) -> WildfireProblem:
        if self.horizon is not None:
            raise FieldError("a wildfire scenario has no 'horizon'; 'minutes' limits its run", ("horizon",))
        winds, table = read_winds(self.wind), read_table(self.fuel_codes)
        ground = self.read_ground(folder)
        with blaming("fuel"):
            cover = read_fuel(self.fuel, table, ground, folder)
        # Ground of unknown fuel is off the map, lest it pass for a firebreak.
        terrain, unknown = ground.terrain, ground.coarsened(cover.unknown)
        if unknown.any():
            terrain = replace(terrain, heights=np.where(unknown, np.nan, terrain.heights))
        off_map = {"on ground for which the fuel raster has no data": cover.unknown}
        barren = np.isnan(terrain.heights)
        if ground.blocked is not None:
            off_map["blocked on the map"] = ground.blocked
            barren |= ground.coarsened(ground.blocked)
        fuel = np.where(barren, np.int16(NO_FUEL), cover.models)
        impassable = barren | ground.coarsened(cover.water)
        ignitions = self._ignitions(ground, off_map, fuel == NO_FUEL, folder)
        stand = partial(_outside, off_map | {"in open water": cover.water}, ground=ground)
        alight = (
            [(row, column) for each in ignitions for row, column in each.cells.tolist()] if self.team else []
        )
        team = self.team.build(stand, terrain, impassable, alight) if self.team else None
        weather = weather_on(ground, winds, Moisture(**dict(self.moisture or ())), wind_limit=self.wind_limit)
        return WildfireProblem(
            terrain=terrain,
            fuel=fuel,
            impassable=impassable,
            weather=weather,
            ignitions=ignitions,
            team=team,
            minutes=self.minutes,
            places=tuple(self._places(ground, off_map)),
        )

    def named_files(self, folder: Path) -> tuple[Path, ...]:
        shapes = [folder / entry.geojson for entry in self.ignitions if entry.geojson]
        return (*super().named_files(folder), *fuel_files(self.fuel, folder), *shapes)

    def _window_in(self, frame: Frame) -> tuple[range, range]:
        spans = super()._window_in(frame)
        rows, columns = (math.ceil(len(span) / self.resample) for span in spans)
        if rows * columns > MAX_CELLS:
            raise FieldError(
                f"{rows:,} x {columns:,} cells are more than a wildfire's limit of {MAX_CELLS:,}; "
                "crop the terrain with 'window', or coarsen it with 'resample'",
                ("terrain",),
            )
        return spans

    def _places(self, ground: Ground, off_map: dict[str, Mask]) -> Iterator[tuple[str, Cell]]:
        for name, point in (self.places or {}).items():
            with blaming("places", name):
                cell = _outside(off_map, point, ground)
            yield name, cell

    def _ignitions(
        self, ground: Ground, off_map: dict[str, Mask], barren: Mask, folder: Path
    ) -> tuple[Ignition, ...]:
        ignitions = []
        for position, point in enumerate(self.ignitions):
            with blaming("ignitions", position):
                if point.minute >= self.minutes:
                    raise ScenarioError(
                        f"minute {point.minute:g} is too late, as the run ends at 'minutes: {self.minutes}'"
                    )
                if not point.form:
                    ignitions.append(point.shape_on(ground, barren, folder))
                    continue
                cell = _outside(off_map, point, ground)
                if barren[cell]:
                    block = ", as most of its block has no fuel" if ground.stride > 1 else ""
                    raise ScenarioError(f"{point} is on ground that cannot burn{block}")
            ignitions.append(Ignition(cell, point.minute))
        return tuple(ignitions)


def _outside(areas: dict[str, Mask], point: Coordinates, ground: Ground) -> Cell:
    """The cell under a point, which must lie in none of these areas."""
    cell = locate(point, ground)
    for reason, area in areas.items():
        require_open(point, ground, area, reason)
    return cell
