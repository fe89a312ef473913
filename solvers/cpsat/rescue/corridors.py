"""Chooses the places and turns that a restricted model's traffic has to hold."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ....core.budget import Budget
from ....domains.rescue.task import Paths
from ....models.partition import Route
from ....models.rescue.routes import Leg
from ....models.rescue.traffic import Node
from ..engine import require_room
from .distances import Distances, DistanceTable
from .time_expanded import VARIABLES_PER_NODE

Legs = Mapping[Leg, int]  # with the last turn on which each may lead to its pickup


class Trip(NamedTuple):
    """A truck leaves a stop no sooner than `departure`, and meets its target no later than `deadline`."""

    origin: int
    departure: int
    to_target: Distances
    deadline: int


def windows_of(table: DistanceTable, legs: Legs) -> list[list[int]]:
    turns: list[set[int]] = [set() for _ in table.people]
    for leg, deadline in legs.items():
        turns[leg.person].update(range(leg.arrival, deadline + 1))
    return [sorted(window) for window in turns]


def trips_along(table: DistanceTable, legs: Legs, horizon: int | None) -> list[Trip]:
    """Every drive of a plan that uses only these legs. Without a horizon, the drives out are left off."""
    earliest = dict.fromkeys(table.trucks, 0)
    deadlines: dict[tuple[int, int], int] = {}
    for (stop, _, person, arrival), deadline in legs.items():
        earliest[person] = min(arrival, earliest.get(person, arrival))
        for origin in table.starts_for(stop):
            deadlines[origin, person] = max(deadline, deadlines.get((origin, person), deadline))
    trips = [
        Trip(origin, earliest[origin], table.to_person[person], deadline)
        for (origin, person), deadline in deadlines.items()
    ]
    if horizon is not None:
        trips += (Trip(stop, turn, table.to_exit, horizon) for stop, turn in earliest.items())
    return trips


def trips_of(table: DistanceTable, routes: Iterable[Route], delay: int) -> Iterator[Trip]:
    """Their drives, each up to `delay` turns late."""
    for route in routes:
        stops, turns = (table.trucks[route.truck], *route.people), (0, *route.turns, route.length)
        targets = [*(table.to_person[person] for person in route.people), table.to_exit]
        yield from map(Trip, stops, turns, targets, (turn + delay for turn in turns[1:]))


def nodes_on(table: DistanceTable, trips: Iterable[Trip], budget: Budget) -> list[Node]:
    """The starts, and wherever a truck can be on one of the trips."""
    size = table.task.places
    codes = set(table.task.starts)  # turn * size + place
    for trip in trips:
        budget.check()
        first = np.maximum(trip.departure + table.from_stop[trip.origin], table.earliest)
        last = np.minimum(trip.deadline - trip.to_target, table.latest)
        places = np.flatnonzero(first <= last)
        require_room("its cells and turns", int((last - first + 1)[places].sum()) * VARIABLES_PER_NODE)
        for place, start, end in zip(
            places.tolist(), first[places].tolist(), last[places].tolist(), strict=True
        ):
            codes.update(range(start * size + place, (end + 1) * size, size))
        require_room("its cells and turns", len(codes) * VARIABLES_PER_NODE)
    return [(code % size, code // size) for code in sorted(codes)]


def nodes_behind(table: DistanceTable, paths: Paths, delay: int) -> list[Node]:
    """Wherever a truck can be that keeps to one of the paths, up to `delay` turns late."""
    nodes = {
        (place, turn)
        for path in paths
        for first, place in enumerate(path)
        for turn in range(first, min(first + delay, table.latest.item(place)) + 1)
    }
    require_room("its cells and turns", len(nodes) * (VARIABLES_PER_NODE if delay else 2))
    return sorted(nodes, key=lambda node: node[::-1])
