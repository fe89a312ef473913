"""Gives an evacuation its roads, places and deadlines from map files."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import numpy as np
import shapely

from ..fire_keys import FireKeys
from ..geography import Geography, Position
from ..keys import FileKeys, PlaceKeys
from ..listing import Entry, reading
from ..rules import MAX_DEADLINE, MAX_SECONDS, MILLISECONDS, EvacuationProblem, Group
from .fire import read_fire
from .layout import lay_out
from .network import shapes_of

_MOST_MILLISECONDS = MAX_SECONDS * MILLISECONDS


class MapKeys(Protocol):
    @property
    def speeds(self) -> Mapping[str, float]: ...
    @property
    def fire(self) -> FireKeys | None: ...

    snap_limit: float
    start: float
    clearance: float
    margin: float


def on_the_map(
    problem: EvacuationProblem,
    entries: Sequence[Entry[PlaceKeys]],
    roads: FileKeys,
    keys: MapKeys,
    folder: Path,
) -> EvacuationProblem:
    """`entries` are the problem's groups, then its trucks, then its shelters."""
    first_truck, first_shelter = len(problem.groups), len(problem.groups) + len(problem.trucks)
    parts = entries[:first_truck], entries[first_truck:first_shelter], entries[first_shelter:]
    layout = lay_out(roads, folder, *parts, speeds=keys.speeds, snap_limit=keys.snap_limit)
    streets, snapped, plane, notes = layout.streets, layout.snapped, layout.plane, [*layout.notes]
    points = np.array([one.point for one in snapped])

    fire, threats = None, [math.inf] * (len(points) + len(streets))
    if keys.fire:
        town = np.concatenate([shapely.points(points), shapes_of(streets)])
        with reading("fire", keys.fire, folder) as file:
            fire = read_fire(file, keys.fire, plane, town, keys.clearance)
            threats = fire.threatens(town, keys.clearance).tolist()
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
        start=keys.start,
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
        warnings=(*problem.warnings, *notes, *_threatened_shelters(problem, geography, keys)),
    )


def _last_safe(threatened: float, keys: MapKeys) -> int | None:
    """In milliseconds from turn 0."""
    if threatened == math.inf:
        return None
    milliseconds = round((threatened - keys.margin - keys.start) * 60 * MILLISECONDS)
    return max(-_MOST_MILLISECONDS, min(milliseconds, _MOST_MILLISECONDS))


def _deadline(group: Group, last_safe: int | None, turn_seconds: int) -> int | None:
    if last_safe is None:
        return group.deadline
    return min(
        last_safe // (turn_seconds * MILLISECONDS), MAX_DEADLINE if group.deadline is None else group.deadline
    )


def _threatened_shelters(problem: EvacuationProblem, geography: Geography, keys: MapKeys) -> Iterator[str]:
    for number, (shelter, position) in enumerate(zip(problem.shelters, geography.shelters, strict=True)):
        if (minute := position.threatened) is not None:
            name = f" ({shelter.name})" if shelter.name else ""
            after = f"{minute - keys.start:.0f} minutes after turn 0" if minute > keys.start else "by turn 0"
            yield f"shelter {number}{name} is threatened by the fire {after}, but plans count it as safe"
