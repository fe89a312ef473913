"""Where an evacuation's parts lie on the ground, for its maps and exports."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from ...adapters.kernel import Floats, Ints

if TYPE_CHECKING:  # these need the extra `geo`
    from ...adapters.maps.systems import Plane
    from .forecast import Forecast

Point = tuple[float, float]

_METRES_IN_A_DEGREE = 111_195


class Position(NamedTuple):
    """Where the scenario puts a group, truck or shelter."""

    point: Point
    moved_metres: float = 0.0  # from there to its place on the roads
    threatened: float | None = None  # the first listed fire's minute, by `clearance`; None for never


class FireFronts(Protocol):
    def burnt_by(self, minute: float) -> Sequence[Sequence[Floats]]:
        """The ground that burns by this minute of the fire, as polygons: an outer ring, then any holes."""


class GivenFire(NamedTuple):
    name: str
    forecast: "Forecast"
    start: float  # its minute at turn 0
    last: float | None  # the minute after which nothing is known; None if it is known to be over
    speed: float = 1.0  # its key, by which the forecast's times have been divided


class Threats(NamedTuple):
    """One fire by itself: its own minute at which it comes within `clearance` of each, or infinity."""

    fire: GivenFire
    groups: Floats
    shelters: Floats
    roads: Floats


@dataclass(frozen=True, kw_only=True, eq=False)
class Evidence:
    """What the scenario and its fires' files say, from which the referee derives every time again."""

    fires: Sequence[GivenFire]
    plane: "Plane"  # the forecasts'; Geography's points are its `shown` ones
    clearance: float  # metres
    margin: float  # minutes
    stated_deadlines: Sequence[int | None]  # by group
    stated_closings: Ints  # by road: the millisecond that `closings` gives it, or STAYS_OPEN
    refuges: Sequence[bool]  # by shelter
    stated_usable: Sequence[bool]  # by shelter


@dataclass(frozen=True, kw_only=True, eq=False)
class Geography:
    """Points are (east, north). With a `crs` they are longitude and latitude; without, metres on a plane."""

    crs: str | None  # "EPSG:4326" or None
    places: Mapping[str, Point]
    lines: Sequence[Floats]  # by road: its points from start to end, a row each
    groups: Sequence[Position]
    trucks: Sequence[Position]
    shelters: Sequence[Position]
    fire: FireFronts | None = None
    start: float = 0.0  # the first listed fire's minute at turn 0; `fire` counts in its minutes
    threats: Sequence[Threats] = ()  # by fire
    start_date: datetime | None = None  # turn 0, if the fire's times are dates
    evidence: Evidence | None = None  # None without a fire

    @property
    def axes(self) -> tuple[str, str]:
        return ("lon", "lat") if self.crs else ("x", "y")

    def metres_from(self, origin: Any, points: Any) -> Floats:
        """East and north. It is equirectangular, which is true enough across a town."""
        offsets: Floats = np.asarray(points, float) - origin
        if self.crs:
            offsets[..., 0] = ((offsets[..., 0] + 180) % 360 - 180) * math.cos(math.radians(origin[1]))
            offsets *= _METRES_IN_A_DEGREE
        return offsets


def from_turn_0(minutes: float) -> str:
    count = f"{minutes:,.0f}"
    return f"{count} minute{'s' * (count != '1')} after turn 0" if minutes > 0 else "by turn 0"
