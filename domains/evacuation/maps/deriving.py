"""Gives an evacuation its roads, places, deadlines and usable shelters from a town's layout and its fires."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np
import shapely

from ....adapters.maps.layers import Shapes
from ..clock import time_at
from ..geography import Evidence, FireFronts, Geography, Position, Threats, from_turn_0
from ..rules import MAX_DEADLINE, MAX_SECONDS, MILLISECONDS, BindingFires, EvacuationProblem, Group
from .binding import MISSES, binding_fires, binding_notes
from .layout import Layout
from .network import Street, shapes_of
from .spread import Together, spread_of

_MOST_MILLISECONDS = MAX_SECONDS * MILLISECONDS


def on_the_map(problem: EvacuationProblem, layout: Layout, evidence: Evidence | None) -> EvacuationProblem:
    """Without evidence there is no fire."""
    first_truck, first_shelter = len(problem.groups), len(problem.groups) + len(problem.trucks)
    streets, snapped, plane, notes = layout.streets, layout.snapped, layout.plane, [*layout.notes]

    ground: FireFronts | None = None
    threats, shelters = [math.inf] * (len(snapped) + len(streets)), problem.shelters
    by_fire, binding = [], None
    if evidence:
        town = np.concatenate([_walks(layout, trucks=slice(first_truck, first_shelter)), shapes_of(streets)])
        spreads = [spread_of(fire.forecast, plane) for fire in evidence.fires]
        starts = [fire.start for fire in evidence.fires]
        ground = Together(spreads, starts) if len(spreads) > 1 else spreads[0]
        own = np.array([spread.threatens(town, evidence.clearance) for spread in spreads])
        threats = (own - np.subtract(starts, starts[0])[:, None]).min(axis=0).tolist()
        by_fire = [
            Threats(fire, row[:first_truck], row[first_shelter : len(snapped)], row[len(snapped) :])
            for fire, row in zip(evidence.fires, own, strict=True)
        ]
        binding = binding_fires(problem, by_fire, evidence.margin) if len(by_fire) > 1 else None
        at_shelters = threats[first_shelter : len(snapped)]
        notes += _threatened_shelters(problem, at_shelters, evidence, binding)
        if binding:
            notes += binding_notes(binding, by_fire)
        elif min(threats) == math.inf:
            notes.append(f"the fire {MISSES}")
        shelters = tuple(
            shelter._replace(usable=shelter.usable and (is_refuge or minute == math.inf))
            for shelter, minute, is_refuge in zip(shelters, at_shelters, evidence.refuges, strict=True)
        )

    points = plane.shown(np.array([one.point for one in snapped])).tolist()
    positions = [
        Position((east, north), one.moved_metres, None if minute == math.inf else minute)
        for one, (east, north), minute in zip(snapped, points, threats, strict=False)
    ]
    drawn = plane.shown(np.concatenate([street.line for street in streets]))
    bounds = accumulate((len(street.line) for street in streets), initial=0)
    last_safe = _last_safe(threats, evidence)
    places = plane.shown(np.array(list(layout.places.values()))).tolist()
    geography = Geography(
        crs="EPSG:4326" if plane.is_on_the_globe else None,
        places=dict(zip(layout.places, map(tuple, places), strict=True)),
        lines=[drawn[first:last] for first, last in pairwise(bounds)],
        groups=positions[:first_truck],
        trucks=positions[first_truck:first_shelter],
        shelters=positions[first_shelter:],
        fire=ground,
        start=evidence.fires[0].start if evidence else 0.0,
        threats=by_fire,
    )
    at = (one.at for one in snapped)
    return replace(
        problem,
        roads=tuple(map(Street.road, streets, last_safe[len(snapped) :])),
        groups=tuple(
            group._replace(at=next(at), deadline=_deadline(group, last, problem.turn_seconds))
            for group, last in zip(problem.groups, last_safe, strict=False)
        ),
        trucks=tuple(truck._replace(at=next(at)) for truck in problem.trucks),
        shelters=tuple(shelter._replace(at=next(at)) for shelter in shelters),
        geography=geography,
        binding=binding,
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


def _last_safe(threatened: Sequence[float], evidence: Evidence | None) -> list[int | None]:
    """In milliseconds from turn 0, for minutes of the first listed fire."""
    minutes = (
        np.array(threatened) - evidence.margin - evidence.fires[0].start if evidence else np.array(threatened)
    )
    times = (
        np.clip(minutes * 60 * MILLISECONDS, -_MOST_MILLISECONDS, _MOST_MILLISECONDS).round().astype(np.int64)
    )
    return [
        None if minute == math.inf else time for minute, time in zip(threatened, times.tolist(), strict=True)
    ]


def _deadline(group: Group, last_safe: int | None, turn_seconds: int) -> int | None:
    if last_safe is None:
        return group.deadline
    return min(
        last_safe // (turn_seconds * MILLISECONDS), MAX_DEADLINE if group.deadline is None else group.deadline
    )


def _threatened_shelters(
    problem: EvacuationProblem, minutes: Sequence[float], evidence: Evidence, binding: BindingFires | None
) -> Iterator[str]:
    for number, (shelter, minute) in enumerate(zip(problem.shelters, minutes, strict=True)):
        if shelter.usable and minute < math.inf:
            name = f" ({shelter.name})" if shelter.name else ""
            fate = "but is kept as a refuge" if evidence.refuges[number] else "so it is not used"
            fire = f"the fire '{binding.shelters[number]}'" if binding else "the fire"
            when = from_turn_0(after := minute - evidence.fires[0].start)
            if problem.clock is not None and after > 0:
                when += f" ({time_at(problem.clock, in_milliseconds(round(after)))})"
            yield f"shelter {number}{name} is threatened by {fire} {when}, {fate}"
