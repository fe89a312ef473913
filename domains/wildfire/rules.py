"""A wildfire scenario: the ground, the weather, the ignitions and the team. Cells are the terrain's own."""

from bisect import bisect
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...core.terrain import Cell, Terrain

NO_FUEL = 0
VEGETATION = {"ground plants": 1, "humus": 8, "trees": 10, "sticks": 11}  # the fuel model of each
HAND_CREW_FLAME_LIMIT = 1.2  # metres
TACTICS = ("flanks", "head-on")
ROUTERS = ("astar", "greedy", "annealing")

MAX_CELLS = 4_000_000
MAX_WORKERS = 64
MAX_IGNITIONS = 100
MAX_PLACES = 1000
MAX_WINDS = 1000
MAX_MINUTES = 10_080


@dataclass(frozen=True, kw_only=True)
class Moisture:
    """Water as a fraction of dry weight."""

    dead_1h: float = 0.06
    dead_10h: float = 0.07
    dead_100h: float = 0.08
    live_herb: float = 0.9
    live_woody: float = 0.9


@dataclass(frozen=True, kw_only=True)
class Weather:
    """From the minute `since` on. The first of a scenario holds those that follow it."""

    wind_speed: float = 0.0  # metres a second
    wind_height: str = "midflame"  # at which that is measured; or "20 ft" or "10 m" above the vegetation
    wind_adjustment: float | None = None  # the midflame wind for a 20-ft wind of 1; None for each fuel's own
    wind_from: float = 0.0  # a true compass bearing
    grid_turn: float = 0.0  # added to that bearing, it gives degrees clockwise from the grid's up
    moisture: Moisture = Moisture()
    wind_limit: bool = False  # Rothermel's cap on the wind that a weak fire can use
    since: float = 0.0
    later: tuple["Weather", ...] = ()  # in order of time

    def at(self, minute: float) -> "Weather":
        passed = bisect(self.later, minute, key=lambda weather: weather.since)
        return self.later[passed - 1] if passed else self

    @property
    def wind_in_words(self) -> str:
        height = "" if self.wind_height == "midflame" else f" at {self.wind_height}"
        return (
            f"wind {self.wind_speed:.3g} m/s{height} from {self.wind_from:g}°"
            if self.wind_speed
            else "no wind"
        )

    @property
    def downwind(self) -> tuple[float, float]:
        """Where the wind blows to, as a unit vector down the rows and along the columns."""
        bearing = np.radians(self.wind_from + self.grid_turn)
        return float(np.cos(bearing)), float(-np.sin(bearing))


@dataclass(frozen=True)
class Ignition:
    cell: Cell
    minute: float = 0.0
    # The other cells of a line or a polygon, each as a row and a column.
    rest: NDArray[np.int64] | None = field(default=None, compare=False)

    @property
    def cells(self) -> NDArray[np.int64]:
        return np.array([self.cell]) if self.rest is None else np.vstack((self.cell, self.rest))


@dataclass(frozen=True, kw_only=True)
class Worker:
    start: Cell
    router: str = "astar"


@dataclass(frozen=True, kw_only=True)
class Team:
    leader: Cell
    workers: tuple[Worker, ...]
    tactic: str = "flanks"
    sight: float = 150.0  # metres
    pocket_size: int = 32  # the most cells along a side of the pocket map
    crew_size: int = 1  # the people who build line with each worker, the worker included


@dataclass(frozen=True, eq=False, kw_only=True)
class WildfireProblem:
    terrain: Terrain
    fuel: NDArray[np.int16]  # the number of a fuel model, or NO_FUEL, which nodata has too
    impassable: NDArray[np.bool_]  # nodata and open water
    weather: Weather
    ignitions: tuple[Ignition, ...]
    team: Team | None  # None leaves the fire alone
    minutes: int = 480  # the longest run
    places: tuple[tuple[str, Cell], ...] = ()  # by name; they only watch for the fire

    @cached_property
    def cell_width(self) -> float:
        """The fire takes all rows as equally wide."""
        return float(self.terrain.cell_widths.mean())

    @property
    def hectares_per_cell(self) -> float:
        return self.cell_width * self.terrain.cell_height / 10_000
