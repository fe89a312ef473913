"""Where an evacuation's parts lie on the ground, for its maps and exports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ...adapters.kernel import Floats

Point = tuple[float, float]


class Position(NamedTuple):
    """Where the scenario puts a group, truck or shelter."""

    point: Point
    moved_metres: float = 0.0  # from there to its place on the roads
    threatened: float | None = None  # the fire's minute, by `clearance`; None for never


class FireFronts(Protocol):
    def burnt_by(self, minute: float) -> Sequence[Sequence[Floats]]:
        """The ground that burns by this minute of the fire, as polygons: an outer ring, then any holes."""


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
    start: float = 0.0  # the fire's minute at turn 0

    @property
    def axes(self) -> tuple[str, str]:
        return ("lon", "lat") if self.crs else ("x", "y")
