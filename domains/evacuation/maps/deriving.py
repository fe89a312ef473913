"""Gives an evacuation its roads, places, deadlines and usable shelters from a town's layout and its fire."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from ....adapters.maps.layers import Shapes
from ..geography import Evidence, Geography, Position, from_turn_0
from ..rules import MAX_DEADLINE, MAX_SECONDS, MILLISECONDS, EvacuationProblem, Group, Shelter
from .layout import Layout
from .network import shapes_of
from .spread import spread_of

_MOST_MILLISECONDS = MAX_SECONDS * MILLISECONDS


def on_the_map(problem: EvacuationProblem, layout: Layout, evidence: Evidence | None) -> EvacuationProblem:
    """Without evidence there is no fire."""
    first_truck, first_shelter = len(problem.groups), len(problem.groups) + len(problem.trucks)
    streets, snapped, plane, notes = layout.streets, layout.snapped, layout.plane, [*layout.notes]

    fire, threats, shelters = None, [math.inf] * (len(snapped) + len(streets)), problem.shelters
    if evidence:
        town = np.concatenate([_walks(layout, trucks=slice(first_truck, first_shelter)), shapes_of(streets)])
        fire = spread_of(evidence.forecast, plane)
        threats = fire.threatens(town, evidence.clearance).tolist()
        if min(threats) == math.inf:
            notes.append("the fire misses the town: it never comes within 'clearance' of a road or place")
        at_shelters = threats[first_shelter : len(snapped)]
        notes += _threatened_shelters(shelters, at_shelters, evidence)
        shelters = tuple(
            shelter._replace(usable=shelter.usable and (is_refuge or minute == math.inf))
            for shelter, minute, is_refuge in zip(shelters, at_shelters, evidence.refuges, strict=True)
        )

    points = plane.shown(np.array([one.point for one in snapped])).tolist()
    positions = [
        Position((east, north), one.moved_metres, None if minute == math.inf else minute)
        for one, (east, north), minute in zip(snapped, points, threats, strict=False)
    ]
    ends = np.cumsum([len(street.line) for street in streets[:-1]], dtype=int)
    places = plane.shown(np.array(list(layout.places.values()))).tolist()
    geography = Geography(
        crs="EPSG:4326" if plane.is_on_the_globe else None,
        places=dict(zip(layout.places, map(tuple, places), strict=True)),
        lines=np.split(plane.shown(np.concatenate([street.line for street in streets])), ends),
        groups=positions[:first_truck],
        trucks=positions[first_truck:first_shelter],
        shelters=positions[first_shelter:],
        fire=fire,
        start=evidence.start if evidence else 0.0,
    )
    at = (one.at for one in snapped)
    return replace(
        problem,
        roads=tuple(
            street.road(_last_safe(minute, evidence))
            for street, minute in zip(streets, threats[len(snapped) :], strict=True)
        ),
        groups=tuple(
            group._replace(
                at=next(at), deadline=_deadline(group, _last_safe(minute, evidence), problem.turn_seconds)
            )
            for group, minute in zip(problem.groups, threats, strict=False)
        ),
        trucks=tuple(truck._replace(at=next(at)) for truck in problem.trucks),
        shelters=tuple(shelter._replace(at=next(at)) for shelter in shelters),
        geography=geography,
        warnings=(*problem.warnings, *notes),
    )


def in_milliseconds(minutes: float) -> int:
    return round(max(-_MOST_MILLISECONDS, min(minutes * 60 * MILLISECONDS, _MOST_MILLISECONDS)))


def _walks(layout: Layout, *, trucks: slice) -> Shapes:
    """By group, truck and shelter: the straight line from its position to its stop. Trucks do not walk."""
    ends = np.array([(one.point, layout.places[one.at]) for one in layout.snapped])
    ends[trucks, 1] = ends[trucks, 0]
    stays = (ends[:, 0] == ends[:, 1]).all(axis=1)
    return np.asarray(np.where(stays, shapely.points(ends[:, 0]), shapely.linestrings(ends)))


def _last_safe(threatened: float, evidence: Evidence | None) -> int | None:
    """In milliseconds from turn 0."""
    if evidence is None or threatened == math.inf:
        return None
    return in_milliseconds(threatened - evidence.margin - evidence.start)


def _deadline(group: Group, last_safe: int | None, turn_seconds: int) -> int | None:
    if last_safe is None:
        return group.deadline
    return min(
        last_safe // (turn_seconds * MILLISECONDS), MAX_DEADLINE if group.deadline is None else group.deadline
    )


def _threatened_shelters(
    shelters: Sequence[Shelter], minutes: Sequence[float], evidence: Evidence
) -> Iterator[str]:
    for number, (shelter, minute) in enumerate(zip(shelters, minutes, strict=True)):
        if shelter.usable and minute < math.inf:
            name = f" ({shelter.name})" if shelter.name else ""
            fate = "but is kept as a refuge" if evidence.refuges[number] else "so it is not used"
            when = from_turn_0(minute - evidence.start)
            yield f"shelter {number}{name} is threatened by the fire {when}, {fate}"
