"""Schedules: who is fetched by which truck and when, with collisions ignored."""

from ....domains.rescue.rules import Cell
from ....models.rescue.routes import Leg
from .atlas import Atlas

Schedule = list[Leg]  # one leg to each person
Paths = list[list[Cell]]  # each truck's cell after each turn


def pickup_turns(schedule: Schedule) -> list[int]:
    return [leg.arrival for leg in sorted(schedule, key=lambda leg: leg.person)]


def last_stops(atlas: Atlas, schedule: Schedule) -> list[tuple[int, int]]:
    """The stop and the turn from which each truck heads for the exit."""
    left = {leg.origin for leg in schedule}
    turns = pickup_turns(schedule) + [0] * len(atlas.trucks)
    return [(stop, turn) for stop, turn in enumerate(turns) if stop not in left]


def schedule_length(atlas: Atlas, schedule: Schedule) -> int:
    return max((turn + atlas.stop_to_exit[stop] for stop, turn in last_stops(atlas, schedule)), default=0)


def first_visits(atlas: Atlas, paths: Paths) -> list[int]:
    """The turn on which each person is really picked up."""
    first: dict[Cell, int] = {}
    for path in paths:
        for turn, cell in enumerate(path):
            first[cell] = min(turn, first.get(cell, turn))
    return [first[cell] for cell in atlas.problem.people]


def schedule_of(atlas: Atlas, paths: Paths) -> Schedule:
    """The same trucks fetch the same people in the same order, but lose no time."""
    pickups = zip(atlas.problem.people, first_visits(atlas, paths), strict=True)
    person_at = {place: person for person, place in enumerate(pickups)}
    schedule = []
    for origin, path in zip(atlas.trucks, paths, strict=True):
        departure = 0
        for turn, cell in enumerate(path):
            if (person := person_at.get((cell, turn))) is not None:
                schedule.append(
                    Leg(origin, departure, person, departure + int(atlas.between[origin, person]))
                )
                origin, departure = person, schedule[-1].arrival
    return schedule
