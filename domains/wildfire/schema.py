"""The keys of a wildfire scenario."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field

from ...adapters.terrain.files import blaming
from ...adapters.terrain.grids import Frame, Mask
from ...adapters.terrain.ground import Ground
from ...core.errors import FieldError, ScenarioError
from ...core.terrain import Cell
from ..ground.points import Coordinates, RowAndColumn, locate, require_open
from ..ground.schema import GroundSchema
from .fuel_schema import fuel_files, read_fuel
from .rules import (
    MAX_CELLS,
    MAX_IGNITIONS,
    MAX_MINUTES,
    NO_FUEL,
    Ignition,
    Moisture,
    Weather,
    WildfireProblem,
)
from .team_schema import TeamKeys
from .weather_schema import MoistureKeys, read_wind, turn_onto_grid


class _IgnitionKeys(Coordinates):
    minute: float = Field(default=0.0, ge=0)


def _one_or_more(value: object) -> object:
    """One point may stand without the brackets of the list."""
    if isinstance(value, dict) or (isinstance(value, list) and value and isinstance(value[0], str)):
        return [value]
    if isinstance(value, list) and not 1 <= len(value) <= MAX_IGNITIONS:
        raise ValueError(f"give from 1 to the limit of {MAX_IGNITIONS}, not {len(value):,}")
    return value


class WildfireSchema(GroundSchema):
    fuel: Any
    wind: Any = None
    moisture: MoistureKeys | None = None
    wind_limit: bool = False
    ignitions: Annotated[list[Annotated[_IgnitionKeys, RowAndColumn]], BeforeValidator(_one_or_more)]
    team: TeamKeys | None = None
    minutes: int = Field(default=WildfireProblem.minutes, ge=1, le=MAX_MINUTES)

    def build(self, folder: Path) -> WildfireProblem:
        if self.horizon is not None:
            raise FieldError("a wildfire scenario has no 'horizon'; 'minutes' limits its run", ("horizon",))
        speed, bearing = read_wind(self.wind)
        ground = self.read_ground(folder)
        with blaming("fuel"):
            cover = read_fuel(self.fuel, ground, folder)
        # Ground of unknown fuel is off the map, lest it pass for a firebreak.
        terrain, unknown = ground.terrain, ground.coarsened(cover.unknown)
        if unknown.any():
            terrain = replace(terrain, heights=np.where(unknown, np.nan, terrain.heights))
        off_map = {"on ground for which the fuel raster has no data": cover.unknown}
        barren = np.isnan(terrain.heights)
        if ground.blocked is not None:
            off_map["blocked on the map"] = ground.blocked
            barren |= ground.coarsened(ground.blocked)
        fuel = np.where(barren, np.int8(NO_FUEL), cover.models)
        impassable = barren | ground.coarsened(cover.water)
        ignitions = self._ignitions(ground, off_map, fuel == NO_FUEL)
        stand = partial(_outside, off_map | {"in open water": cover.water}, ground=ground)
        alight = [ignition.cell for ignition in ignitions]
        team = self.team.build(stand, terrain, impassable, alight) if self.team else None
        weather = Weather(
            wind_speed=speed,
            wind_from=bearing,
            grid_turn=turn_onto_grid(bearing, ground),
            moisture=Moisture(**dict(self.moisture or ())),
            wind_limit=self.wind_limit,
        )
        return WildfireProblem(
            terrain=terrain,
            fuel=fuel,
            impassable=impassable,
            weather=weather,
            ignitions=ignitions,
            team=team,
            minutes=self.minutes,
        )

    def named_files(self, folder: Path) -> tuple[Path, ...]:
        return (*super().named_files(folder), *fuel_files(self.fuel, folder))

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

    def _ignitions(self, ground: Ground, off_map: dict[str, Mask], barren: Mask) -> tuple[Ignition, ...]:
        ignitions = []
        for position, point in enumerate(self.ignitions):
            with blaming("ignitions", position):
                cell = _outside(off_map, point, ground)
                if barren[cell]:
                    block = ", as most of its block has no fuel" if ground.stride > 1 else ""
                    raise ScenarioError(f"{point} is on ground that cannot burn{block}")
                if point.minute >= self.minutes:
                    raise ScenarioError(
                        f"minute {point.minute:g} is too late, as the run ends at 'minutes: {self.minutes}'"
                    )
            ignitions.append(Ignition(cell, point.minute))
        return tuple(ignitions)


def _outside(areas: dict[str, Mask], point: Coordinates, ground: Ground) -> Cell:
    """The cell under a point, which must lie in none of these areas."""
    cell = locate(point, ground)
    for reason, area in areas.items():
        require_open(point, ground, area, reason)
    return cell
