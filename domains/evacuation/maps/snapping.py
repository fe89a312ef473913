"""Moves places to their stops on the roads, and cuts the roads there."""

import reprlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, count, pairwise
from typing import NamedTuple

import numpy as np
import shapely

from ....adapters.kernel import Floats
from ....adapters.maps.systems import LON_LAT, System, in_words, named_system, require_possible
from ....core.errors import ScenarioError
from ..keys import PlaceKeys
from ..listing import Entry
from .network import Network, Street, shapes_of
from .reach import SAME_POINT, Spot
from .stops import Kerbs, Place, StopChooser

Entries = Sequence[Entry[PlaceKeys]]

_FAR = 100  # metres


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
        self._kerbs = Kerbs(self._shapes, np.array([street.may_stop for street in self._streets]))

    @cached_property
    def _nodes(self) -> dict[str, Spot]:
        ends = enumerate(zip(self._streets, shapely.length(self._shapes).tolist(), strict=True))
        nodes = {one.end: Spot(number, length) for number, (one, length) in ends}
        return nodes | {one.start: Spot(number, 0.0) for number, one in enumerate(self._streets)}

    def snap(self, groups: Entries, trucks: Entries, shelters: Entries) -> list[Snapped]:
        kinds = [[self._place(entry) for entry in entries] for entries in (groups, trucks, shelters)]
        chooser = StopChooser(self._streets, self._shapes, self._limit)
        stops = chooser.choose(*kinds)
        snapped = []
        for entry, place, spot in zip(
            chain(groups, trucks, shelters), chain(*kinds), chain(*stops), strict=True
        ):
            point = shapely.get_coordinates(place.point)[0]
            if isinstance(entry.keys.at, str):
                snapped.append(Snapped(entry.keys.at, point, 0.0))
            elif spot is None:
                raise entry.fault(
                    f"{chooser.why_unserved(place, stops)}; no road that trucks can drive both to and from "
                    f"is within the 'snap_limit' of {self._limit:g} m"
                )
            else:
                snapped.append(
                    Snapped(self._name_of(spot), point, place.point.distance(self._point_at(spot)))
                )
        return snapped

    def notes(self, snapped: Sequence[Snapped]) -> Iterator[str]:
        if far := [one.moved_metres for one in snapped if round(one.moved_metres) > _FAR]:
            yield f"places moved more than {_FAR} m to a road: {len(far):,}, by up to {in_words(max(far))}"
        if past := [
            one.moved_metres for one in snapped if one.moved_metres > self._metres_to_road(one.point) + 1
        ]:
            yield (
                "places moved past a nearer road, which trucks cannot stop on, reach or leave: "
                f"{len(past):,}, by up to {in_words(max(past))}"
            )

    def cut_streets(self) -> list[Street]:
        return [
            piece
            for number, street in enumerate(self._streets)
            for piece in (
                self._pieces(street, sorted(self._cuts[number])) if number in self._cuts else [street]
            )
        ]

    def _place(self, entry: Entry[PlaceKeys]) -> Place:
        if isinstance(at := entry.keys.at, str):
            if at not in self._nodes:
                raise entry.fault(
                    f"no road begins or ends at a node {reprlib.repr(at)}; a place may be {{lon, lat}}"
                )
            return Place(shapely.Point(self.places[at]), self._nodes[at], is_fixed=True)
        try:
            given, system = self._coordinates(entry)
            require_possible(given, system)
            point = self._plane.onto(given, system)[0]
        except ScenarioError as error:
            raise entry.fault(error) from None
        if spot := self._kerbs.nearest(shapely.Point(point), self._limit + SAME_POINT):
            return Place(shapely.Point(point), spot, is_fixed=False)
        if (metres := self._metres_to_road(point)) > self._limit + SAME_POINT:
            raise entry.fault(
                f"it is {in_words(metres)} from the nearest road; {self._remedy(given, system)}"
            )
        raise entry.fault(
            f"the only roads within the 'snap_limit' of {self._limit:g} m are motorways, their ramps "
            "or tunnels, where no truck may stop"
        )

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

    def _metres_to_road(self, point: Floats) -> float:
        return float(self._tree.query_nearest(shapely.Point(point), return_distance=True)[1][0])

    def _point_at(self, spot: Spot) -> shapely.Point:
        return self._shapes[spot.street].interpolate(spot.along)

    def _remedy(self, given: Floats, system: System) -> str:
        try:
            is_swapped = self._metres_to_road(self._plane.onto(given[:, ::-1], system)[0]) <= self._limit
        except ScenarioError:
            is_swapped = False
        if is_swapped:
            axes = "longitude and latitude" if system is not None and system.is_geographic else "x and y"
            return f"{axes} look swapped, here or in the roads"
        return f"check its coordinates, or raise 'snap_limit' from {self._limit:g} m"

    def _name_of(self, spot: Spot) -> str:
        number, along = spot
        street, shape = self._streets[number], self._shapes[number]
        for metres, name in ((0.0, street.start), (shape.length, street.end), *self._cuts.get(number, ())):
            if abs(along - metres) <= SAME_POINT:
                return name
        name, foot = next(self._new_names), shape.interpolate(along)
        self.places[name] = shapely.get_coordinates(foot)[0]
        # The other direction may be a line of its own. A road that only passes over or under stays whole.
        for other in self._tree.query(foot, "dwithin", SAME_POINT).tolist():
            if set(self._streets[other][:2]) == set(street[:2]):
                self._cuts[other].append(
                    (along if other == number else self._shapes[other].project(foot), name)
                )
        return name

    def _pieces(self, street: Street, cuts: Sequence[tuple[float, str]]) -> Iterator[Street]:
        along = np.cumsum(np.hypot(*np.diff(street.line, axis=0, prepend=street.line[:1]).T))
        for (first, start), (last, end) in pairwise([(0.0, street.start), *cuts, (along[-1], street.end)]):
            line = np.vstack(
                [self.places[start], street.line[(along > first) & (along < last)], self.places[end]]
            )
            seconds = street.seconds * max(last - first, 0) / along[-1]
            yield street._replace(start=start, end=end, seconds=float(seconds), line=line)
