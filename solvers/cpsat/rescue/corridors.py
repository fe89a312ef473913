"""Chooses the cells and turns that a cell-by-turn model has to hold."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ....core.budget import Budget
from ....models.rescue.grid import Place
from ....models.rescue.routes import Leg
from ..engine import require_room
from .atlas import Atlas, Distances
from .schedules import Schedule, last_stops

VARIABLES_PER_PLACE = 5  # one for the cell, and about four moves


class Trip(NamedTuple):
    """A truck leaves a stop no sooner than `departure`, and meets its target no later than `deadline`."""

    origin: int
    departure: int
    to_target: Distances
    deadline: int


def windows_of(atlas: Atlas, legs: Iterable[Leg]) -> list[list[int]]:
    turns: list[set[int]] = [set() for _ in atlas.people]
    for leg in legs:
        turns[leg.person].add(leg.arrival)
    return [sorted(window) for window in turns]


def trips_along(atlas: Atlas, legs: Sequence[Leg], horizon: int | None) -> list[Trip]:
    """Every drive of a plan that uses only these legs. Without a horizon, the drives out are left off."""
    earliest = dict.fromkeys(atlas.trucks, 0)
    deadlines: dict[tuple[int, int], int] = {}
    for origin, _, person, arrival in legs:
        earliest[person] = min(arrival, earliest.get(person, arrival))
        deadlines[origin, person] = max(arrival, deadlines.get((origin, person), arrival))
    trips = [
        Trip(origin, earliest[origin], atlas.from_stop[person], deadline)
        for (origin, person), deadline in deadlines.items()
    ]
    if horizon is not None:
        trips += (Trip(stop, turn, atlas.to_exit, horizon) for stop, turn in earliest.items())
    return trips


def trips_of_schedule(atlas: Atlas, schedule: Schedule, delay: int, horizon: int) -> list[Trip]:
    """The drives of a schedule, each up to `delay` turns late."""
    trips = [
        Trip(leg.origin, leg.departure, atlas.from_stop[leg.person], leg.arrival + delay) for leg in schedule
    ]
    for stop, turn in last_stops(atlas, schedule):
        trips.append(Trip(stop, turn, atlas.to_exit, min(horizon, turn + atlas.stop_to_exit[stop] + delay)))
    return trips


def places_on(atlas: Atlas, trips: Iterable[Trip], budget: Budget, *, one_path: bool = False) -> list[Place]:
    """The starts, and wherever a truck can be on one of the trips; or only on one shortest path for each."""
    codes = {atlas.stops[truck] for truck in atlas.trucks}  # turn * atlas.size + cell number
    for trip in trips:
        budget.check()
        first = trip.departure + atlas.from_stop[trip.origin]
        last = trip.deadline - trip.to_target
        cells = np.flatnonzero(first <= last)
        if one_path:
            cells = np.intersect1d(cells, atlas.shortest_path(atlas.stops[trip.origin], trip.to_target))
        require_room("its cells and turns", int((last - first + 1)[cells].sum()) * VARIABLES_PER_PLACE)
        for cell, start, end in zip(cells.tolist(), first[cells].tolist(), last[cells].tolist(), strict=True):
            codes.update(range(start * atlas.size + cell, (end + 1) * atlas.size, atlas.size))
        require_room("its cells and turns", len(codes) * VARIABLES_PER_PLACE)
    return [(atlas.cell(code % atlas.size), code // atlas.size) for code in sorted(codes)]
