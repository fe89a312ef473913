"""Schedules: who is fetched by which truck and when, with collisions ignored."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from ....domains.rescue.task import Paths
from ....models.rescue.routes import Leg
from .bounds import Value, value_of
from .distances import DistanceTable

Schedule = list[Leg]  # one leg to each person who is fetched


def schedule_along(table: DistanceTable, routes: Iterable[Sequence[int]]) -> Schedule:
    """Each route is a truck's start and then its people."""
    schedule = []
    for stops in routes:
        turn = 0
        for origin, person in pairwise(stops):
            schedule.append(Leg(origin, turn, person, table.arrival(origin, turn, person)))
            turn = schedule[-1].arrival
    return schedule


def routes_of(table: DistanceTable, schedule: Schedule) -> list[list[int]]:
    """For each truck, its start and then its people."""
    following = {leg.origin: leg.person for leg in schedule}
    routes = [[truck] for truck in table.trucks]
    for route in routes:
        while route[-1] in following:
            route.append(following[route[-1]])
    return routes


def pickup_turns(table: DistanceTable, schedule: Schedule) -> list[int | None]:
    turns = {leg.person: leg.arrival for leg in schedule}
    return [turns.get(person) for person in table.people]


def last_stops(table: DistanceTable, schedule: Schedule) -> list[tuple[int, int]]:
    """The stop and the turn from which each truck heads for the exit."""
    left = {leg.origin for leg in schedule}
    visits = [*((leg.person, leg.arrival) for leg in schedule), *((truck, 0) for truck in table.trucks)]
    return [(stop, turn) for stop, turn in visits if stop not in left]


def schedule_length(table: DistanceTable, schedule: Schedule) -> int:
    return max((table.out_by(stop, turn) for stop, turn in last_stops(table, schedule)), default=0)


def schedule_value(table: DistanceTable, schedule: Schedule) -> Value:
    return value_of(table.task, pickup_turns(table, schedule), schedule_length(table, schedule))


def schedule_of(table: DistanceTable, paths: Paths) -> Schedule:
    """The same trucks fetch the same people in the same order, but lose no time."""
    turns = table.task.pickup_turns(paths)
    person_at = {(table.stops[person], turn): person for person, turn in enumerate(turns)}
    schedule = []
    for origin, path in zip(table.trucks, paths, strict=True):
        departure = 0
        for turn, place in enumerate(path):
            if (person := person_at.get((place, turn))) is not None:
                schedule.append(Leg(origin, departure, person, table.arrival(origin, departure, person)))
                origin, departure = person, schedule[-1].arrival
    return schedule
