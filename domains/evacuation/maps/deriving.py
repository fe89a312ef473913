"""Gives an evacuation its roads, places and deadlines from map files."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from ..geography import Evidence, Geography, Position
from ..rules import MAX_DEADLINE, MAX_SECONDS, MILLISECONDS, EvacuationProblem, Group
from .layout import Layout
from .network import shapes_of
from .spread import spread_of

_MOST_MILLISECONDS = MAX_SECONDS * MILLISECONDS


def on_the_map(problem: EvacuationProblem, layout: Layout, evidence: Evidence | None) -> EvacuationProblem:
    first_truck, first_shelter = len(problem.groups), len(problem.groups) + len(problem.trucks)
    streets, snapped, plane, notes = layout.streets, layout.snapped, layout.plane, [*layout.notes]
    points = np.array([one.point for one in snapped])

    fire, threats, keys = None, [math.inf] * (len(points) + len(streets)), evidence
    if evidence:
        town = np.concatenate([shapely.points(points), shapes_of(streets)])
        fire = spread_of(evidence.forecast, plane)
        threats = fire.threatens(town, evidence.clearance).tolist()
        if min(threats) == math.inf:
            notes.append("the fire misses the town: it never comes within 'clearance' of a road or place")

    positions = [
        Position((east, north), one.moved_metres, None if minute == math.inf else minute)
        for one, (east, north), minute in zip(snapped, plane.shown(points).tolist(), threats, strict=False)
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
            street.road(_last_safe(minute, keys))
            for street, minute in zip(streets, threats[len(points) :], strict=True)
        ),
        groups=tuple(
            group._replace(
                at=next(at), deadline=_deadline(group, _last_safe(minute, keys), problem.turn_seconds)
            )
            for group, minute in zip(problem.groups, threats, strict=False)
        ),
        trucks=tuple(truck._replace(at=next(at)) for truck in problem.trucks),
        shelters=tuple(shelter._replace(at=next(at)) for shelter in problem.shelters),
        geography=geography,
        warnings=(*problem.warnings, *notes, *_threatened_shelters(problem, geography)),
    )


def _last_safe(threatened: float, keys: Evidence | None) -> int | None:
    """In milliseconds from turn 0."""
    if keys is None or threatened == math.inf:
        return None
    milliseconds = round((threatened - keys.margin - keys.start) * 60 * MILLISECONDS)
    return max(-_MOST_MILLISECONDS, min(milliseconds, _MOST_MILLISECONDS))


def _deadline(group: Group, last_safe: int | None, turn_seconds: int) -> int | None:
    if last_safe is None:
        return group.deadline
    return min(
        last_safe // (turn_seconds * MILLISECONDS), MAX_DEADLINE if group.deadline is None else group.deadline
    )


def _threatened_shelters(problem: EvacuationProblem, geography: Geography) -> Iterator[str]:
    for number, (shelter, position) in enumerate(zip(problem.shelters, geography.shelters, strict=True)):
        if (minute := position.threatened) is not None:
            name = f" ({shelter.name})" if shelter.name else ""
            after = (
                f"{minute - geography.start:.0f} minutes after turn 0"
                if minute > geography.start
                else "by turn 0"
            )
            yield f"shelter {number}{name} is threatened by the fire {after}, but plans count it as safe"
