"""Moves places to the nearest point of the roads, and cuts the roads there."""

import reprlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np
import shapely

from ....adapters.kernel import Floats
from ....adapters.maps.systems import LON_LAT, System, in_words, named_system, require_possible
from ....core.errors import ScenarioError
from ..keys import PlaceKeys
from ..listing import Entry
from .network import Network, Street, shapes_of

_SAME_POINT = 0.1  # metres; coordinates with six decimals are no finer


class Snapped(NamedTuple):
    at: str
    point: Floats  # where the scenario put it, on the plane
    moved_metres: float


class Snapper:
    def __init__(self, network: Network, limit: float) -> None:
        self._streets, self._plane, self._limit = network.streets, network.plane, limit
        self._shapes = shapes_of(self._streets)
        self._tree = shapely.STRtree(self._shapes)
        self._cuts: dict[int, list[tuple[float, str]]] = defaultdict(
            list
        )  # by street: metres along, and name
        self.places = {one.start: one.line[0] for one in self._streets}
        self.places |= {one.end: one.line[-1] for one in self._streets}
        self._new_names = (name for number in count(1) if (name := f"p{number}") not in self.places)
        self._nodes = set(self.places)

    def snap(self, entry: Entry[PlaceKeys]) -> Snapped:
        if isinstance(at := entry.keys.at, str):
            if at not in self._nodes:
                raise entry.fault(
                    f"no road begins or ends at a node {reprlib.repr(at)}; a place may be {{lon, lat}}"
                )
            return Snapped(at, self.places[at], 0.0)
        try:
            given, system = self._coordinates(entry)
            require_possible(given, system)
            point = self._plane.onto(given, system)[0]
        except ScenarioError as error:
            raise entry.fault(error) from None
        street, metres = self._nearest(point)
        if metres > self._limit + _SAME_POINT:
            raise entry.fault(
                f"it is {in_words(metres)} from the nearest road; {self._remedy(given, system)}"
            )
        return Snapped(self._place_on(street, shapely.Point(point)), point, metres)

    def cut_streets(self) -> list[Street]:
        return [
            piece
            for number, street in enumerate(self._streets)
            for piece in (
                self._pieces(street, sorted(self._cuts[number])) if number in self._cuts else [street]
            )
        ]

    def _coordinates(self, entry: Entry[PlaceKeys]) -> tuple[Floats, System]:
        keys = entry.keys
        if keys.lon is not None:
            return np.array([[keys.lon, keys.lat]]), LON_LAT
        named = entry.file.crs if entry.file else None
        system = entry.system or (named_system(named) if named else self._plane.roads_system)
        if system is not None and system.is_geographic and max(abs(keys.x or 0), abs(keys.y or 0)) > 360:
            raise ScenarioError(
                "x and y are in the roads' CRS, so in degrees; give lon and lat, or {file: ..., crs: ...}"
            )
        return np.array([[keys.x, keys.y]]), system

    def _nearest(self, point: Floats) -> tuple[int, float]:
        streets, distances = self._tree.query_nearest(shapely.Point(point), return_distance=True)
        return int(streets.min()), float(distances[0])

    def _remedy(self, given: Floats, system: System) -> str:
        try:
            is_swapped = self._nearest(self._plane.onto(given[:, ::-1], system)[0])[1] <= self._limit
        except ScenarioError:
            is_swapped = False
        if is_swapped:
            axes = "longitude and latitude" if system is not None and system.is_geographic else "x and y"
            return f"{axes} look swapped, here or in the roads"
        return f"check its coordinates, or raise 'snap_limit' from {self._limit:g} m"

    def _place_on(self, number: int, point: shapely.Point) -> str:
        street, shape = self._streets[number], self._shapes[number]
        along = shape.project(point)
        for metres, name in ((0.0, street.start), (shape.length, street.end), *self._cuts.get(number, ())):
            if abs(along - metres) <= _SAME_POINT:
                return name
        name, foot = next(self._new_names), shape.interpolate(along)
        self.places[name] = shapely.get_coordinates(foot)[0]
        # The other direction may be a line of its own. A road that only passes over or under stays whole.
        for other in self._tree.query(foot, "dwithin", _SAME_POINT).tolist():
            if set(self._streets[other][:2]) == set(street[:2]):
                self._cuts[other].append((self._shapes[other].project(foot), name))
        return name

    def _pieces(self, street: Street, cuts: Sequence[tuple[float, str]]) -> Iterator[Street]:
        along = np.cumsum(np.hypot(*np.diff(street.line, axis=0, prepend=street.line[:1]).T))
        for (first, start), (last, end) in pairwise([(0.0, street.start), *cuts, (along[-1], street.end)]):
            line = np.vstack(
                [self.places[start], street.line[(along > first) & (along < last)], self.places[end]]
            )
            seconds = street.seconds * max(last - first, 0) / along[-1]
            yield street._replace(start=start, end=end, seconds=float(seconds), line=line)
