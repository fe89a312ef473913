"""Chooses where trucks stop: as near to each place as they may, on roads that they can drive to and from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.ops import substring

from ....adapters.maps.layers import Shapes
from .joining import Indices, Mask
from .network import Street
from .reach import SAME_POINT, Reach, Spot, Stretches

_LEAST_TOWN = 500.0  # metres of road; less is a car park, if a larger network is near


class Place(NamedTuple):
    point: shapely.Point
    spot: Spot  # the nearest where a truck may stop
    is_fixed: bool  # given by a node's id


class Stops(NamedTuple):
    groups: list[Spot | None]  # None if no road will do
    trucks: list[Spot]
    shelters: list[Spot]


class Kerbs:
    """The parts of some streets on which a truck may stop."""

    def __init__(self, shapes: Shapes, may_stop: Mask, stretches: Stretches | None = None) -> None:
        self._shapes, self._lengths = shapes, shapely.length(shapes)
        stretches = stretches or Stretches(np.zeros(len(shapes)), self._lengths)
        self._first, self._last = stretches.first, stretches.last
        parts = shapes.copy()
        parts[~may_stop | (self._first > self._last)] = None
        is_partial = shapely.is_geometry(parts) & ((self._first > 0) | (self._last < self._lengths))
        for street in np.flatnonzero(is_partial):
            parts[street] = substring(shapes[street], self._first[street], self._last[street])
        self._tree = shapely.STRtree(parts)

    def nearest(self, point: shapely.Point, limit: float | None = None) -> Spot | None:
        found = self._tree.query_nearest(point, max_distance=limit)
        if not len(found):
            return None
        street = int(found.min())
        part, length = self._tree.geometries[street], self._lengths[street]
        along = min(self._first[street] + (part.project(point) if part.length else 0), self._last[street])
        return Spot(street, 0.0 if along <= SAME_POINT else length if along >= length - SAME_POINT else along)


class StopChooser:
    def __init__(self, streets: Sequence[Street], shapes: Shapes, limit: float) -> None:
        self._shapes, self._lengths, self._limit = shapes, shapely.length(shapes), limit + SAME_POINT
        self._may_stop = np.array([street.may_stop for street in streets])
        self._reach = Reach(streets, self._lengths)

    def choose(self, groups: Sequence[Place], trucks: Sequence[Place], shelters: Sequence[Place]) -> Stops:
        """Trucks and shelters leave islands and stubs for the town, unless fewer groups are then served."""
        reach, kinds = self._reach, (groups, trucks, shelters)
        nearest = [place.spot for place in trucks], [place.spot for place in shelters]
        streets = [place.spot.street for kind in kinds for place in kind]
        longest = np.bincount(reach.circuits, self._lengths).argmax()
        if (reach.is_in_circuit & (reach.circuits == longest))[streets].all():
            return Stops([place.spot for place in groups], *nearest)

        nearby = [self._streets_near(kind) for kind in kinds]
        towns = self._towns(reach.pieces, kinds, nearby)
        in_towns = (
            self._moved(trucks, nearest[0], self._whole(towns)),
            self._moved(shelters, nearest[1], self._whole(towns)),
        )
        # A truck need only get to a town's circuit, but from a shelter it must also get back.
        cores = self._towns(reach.circuits, kinds, [near & towns for near in nearby]) & reach.is_in_circuit
        one_of_each = np.flatnonzero(cores)[np.unique(reach.circuits[cores], return_index=True)[1]]
        in_cores = (
            self._moved(trucks, in_towns[0], reach.leading_to([Spot(street, 0) for street in one_of_each])),
            self._moved(shelters, in_towns[1], self._whole(cores)),
        )
        tried = []
        for spots in (in_cores, in_towns, nearest):
            tried.append(self._connected(groups, trucks, shelters, spots))
            if None not in tried[-1].groups:
                break
        return min(tried, key=lambda stops: stops.groups.count(None))

    def _connected(
        self,
        groups: Sequence[Place],
        trucks: Sequence[Place],
        shelters: Sequence[Place],
        spots: tuple[list[Spot], list[Spot]],
    ) -> Stops:
        """Moves trucks to where they reach a shelter, shelters to where a truck does, and groups between."""
        starts = self._moved(trucks, spots[0], self._reach.leading_to(spots[1]))
        reached = self._reach.onward_from(starts)
        goals = self._moved(shelters, spots[1], reached)
        served = reached & self._reach.leading_to(goals)
        pickups = self._moved(groups, [place.spot for place in groups], served)
        return Stops([spot if served.hold(spot) else None for spot in pickups], starts, goals)

    def why_unserved(self, group: Place, stops: Stops) -> str:
        reach = self._reach
        for kind, spots in (("truck", stops.trucks), ("shelter", stops.shelters)):
            if reach.pieces[group.spot.street] not in {reach.pieces[spot.street] for spot in spots}:
                count = len(np.unique(reach.pieces))
                return f"the roads are in {count:,} pieces, and no {kind} is on this group's"
        if not reach.onward_from(stops.trucks).hold(group.spot):
            return "one-way roads keep every truck from its road"
        return "one-way roads lead from its road to no shelter"

    def _whole(self, streets: Mask) -> Stretches:
        return Stretches(np.where(streets, 0, np.inf), self._lengths)

    def _moved(self, places: Sequence[Place], spots: Sequence[Spot], onto: Stretches) -> list[Spot]:
        """A place stays if it is fixed, is there already, or is too far away."""
        stays = [place.is_fixed or onto.hold(spot) for place, spot in zip(places, spots, strict=True)]
        if all(stays):
            return list(spots)
        kerbs = Kerbs(self._shapes, self._may_stop, onto)
        return [
            spot if is_staying else kerbs.nearest(place.point, self._limit) or spot
            for place, spot, is_staying in zip(places, spots, stays, strict=True)
        ]

    def _streets_near(self, places: Sequence[Place]) -> Mask:
        """Those on which one of the places could stop."""
        is_near = np.zeros(len(self._shapes), dtype=bool)
        free = shapely.STRtree([place.point for place in places if not place.is_fixed])
        is_near[free.query_nearest(self._shapes, max_distance=self._limit, all_matches=False)[0]] = True
        is_near &= self._may_stop
        is_near[[place.spot.street for place in places if place.is_fixed]] = True
        return is_near

    def _towns(self, parts: Indices, kinds: Sequence[Sequence[Place]], nearby: Sequence[Mask]) -> Mask:
        """The streets of those parts of the network that have a group, a truck and a shelter near them,
        and are either the longest such near some group, or the very nearest to one of each."""
        lengths = np.bincount(parts, self._lengths)
        possible = set.intersection(*(set(parts[near].tolist()) for near in nearby))
        nearest = set.intersection(*({int(parts[place.spot.street]) for place in kind} for kind in kinds))
        towns = [part for part in nearest if lengths[part] >= _LEAST_TOWN]
        waiting, near_groups = np.array([place.point for place in kinds[0]]), np.flatnonzero(nearby[0])
        for part in sorted(possible, key=lambda part: (-lengths[part], part)):
            streets = shapely.STRtree(self._shapes[near_groups[parts[near_groups] == part]])
            if len(served := streets.query_nearest(waiting, max_distance=self._limit)[0]):
                towns.append(part)
                if not len(waiting := np.delete(waiting, served)):
                    break
        return np.isin(parts, towns)
