"""Schedules: who is fetched by which truck and when, with collisions ignored."""

from collections.abc import Iterable

from ....domains.rescue.task import Paths
from ....models.partition import Route
from ....models.rescue.routes import Leg
from .distances import DistanceTable

Schedule = list[Leg]  # one leg to each person who is fetched


def route_along(table: DistanceTable, truck: int, people: Iterable[int]) -> Route:
    """It loses no time, and passes over those whom it cannot save. Trucks count from 0."""
    stop, turn, pickups = table.trucks[truck], 0, {}
    for person in people:
        if (arrival := table.arrival(stop, turn, person)) <= table.last_pickup[person]:
            stop, turn, pickups[person] = person, arrival, arrival
    cost = sum(table.task.people[person].cost(turn) for person, turn in pickups.items())
    return Route(truck, tuple(pickups), tuple(pickups.values()), cost, table.out_by(stop, turn))


def routes_of(table: DistanceTable, schedule: Schedule) -> list[Route]:
    following = {leg.origin: leg.person for leg in schedule}
    tours = [[truck] for truck in table.trucks]
    for tour in tours:
        while tour[-1] in following:
            tour.append(following[tour[-1]])
    return [route_along(table, truck, tour[1:]) for truck, tour in enumerate(tours)]


def routes_on(table: DistanceTable, paths: Paths) -> list[Route]:
    """The same trucks fetch the same people in the same order."""
    person_at = {(turn, table.stops[p]): p for p, turn in enumerate(table.task.pickup_turns(paths))}
    tours = ([person_at[node] for node in enumerate(path) if node in person_at] for path in paths)
    return [route_along(table, truck, tour) for truck, tour in enumerate(tours)]


def schedule_length(table: DistanceTable, schedule: Schedule) -> int:
    return max((route.length for route in routes_of(table, schedule)), default=0)
