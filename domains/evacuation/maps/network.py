"""The streets of a map file, laid on a plane in metres."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import shapely

from ....adapters.kernel import Floats
from ....adapters.maps.layers import Shapes
from ....adapters.maps.systems import Plane, System, could_be_degrees
from ....core.errors import ScenarioError
from ..keys import FileKeys
from ..rules import MAX_SECONDS, MILLISECONDS, Road
from .ways import Way


class Street(NamedTuple):
    start: str
    end: str
    seconds: float
    one_way: bool
    name: str | None
    line: Floats  # from start to end
    may_stop: bool

    def road(self, closes: int | None) -> Road:
        takes = round(min(self.seconds, MAX_SECONDS) * MILLISECONDS)
        return Road(self.start, self.end, takes, closes, self.one_way, self.name)


@dataclass
class Network:
    streets: list[Street]
    plane: Plane
    notes: list[str]  # what was left out or assumed
    unknown_classes: list[str]  # in `speeds`


def shapes_of(streets: Sequence[Street]) -> Shapes:
    owners = np.repeat(np.arange(len(streets)), [len(street.line) for street in streets])
    return np.asarray(
        shapely.linestrings(np.concatenate([street.line for street in streets]), indices=owners)
    )


def plane_for(points: Floats, system: System, named: FileKeys) -> Plane:
    if system is None and named.crs is None and could_be_degrees(points):
        raise ScenarioError(
            "it has no CRS; write {file: ..., crs: EPSG:4326} for longitude and latitude, or 'crs: metres'"
        )
    return Plane(points, system)


def stated_length(value: Any) -> float:
    try:
        return metres if 0 <= (metres := float(value)) < math.inf else math.nan
    except (TypeError, ValueError, OverflowError):
        return math.nan


def streets_along(start: str, end: str, metres: float, way: Way, line: Floats) -> list[Street]:
    """One, or one for each direction if their speeds differ."""
    if way.forward == way.backward:
        return [Street(start, end, metres / way.forward, False, way.name, line, way.may_stop)]
    sides = (start, end, way.forward, line), (end, start, way.backward, line[::-1])
    return [
        Street(first, last, metres / speed, True, way.name, points, way.may_stop)
        for first, last, speed, points in sides
        if speed
    ]
