"""A legal plan as its drivers need it: trips, streets, loads, and the time that is to spare."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Floats
from .calls import Call, deadline_of
from .driving import Stretch
from .geography import Geography, Position
from .referee import replay
from .rules import MILLISECONDS, EvacuationProblem, Plan, Road
from .titles import binding_fire, group_name, title


class Entry(NamedTuple):
    """A stop, and the drive that leads to it."""

    trip: int  # from 0; each ends at a shelter
    noun: str  # "group", "shelter", "halt" or "breakdown"
    number: int  # -1 for the last two
    name: str | None
    position: Position | None
    call: Call
    people: int  # who board, or get off
    wheelchairs: int  # so many of them
    streets: tuple[str, ...]  # the named ones, in order
    spare_minutes: float | None  # until the group's deadline
    tightest_road: Road | None  # the one that closes soonest after the truck has passed
    road_spare_minutes: float | None
    fire: str | None  # of several, the one that comes first to the stop
    road_fire: str | None  # and to the tightest road

    @property
    def label(self) -> str:
        return self.call.halt or f"{self.noun} {self.number}"

    @property
    def title(self) -> str:
        halt = self.call.halt
        return f"{halt} at {self.call.place}" if halt else title(self.noun, self.number, self.name)


Day = tuple[Entry, ...]


def timetable(problem: EvacuationProblem, plan: Plan) -> tuple[Day, ...]:
    """By truck."""
    return tuple(tuple(entries_of(problem, calls)) for calls in replay(problem, plan))


def trips_of(day: Day) -> list[Day]:
    return [tuple(entries) for _, entries in groupby(day, lambda entry: entry.trip)]


def whereabouts(problem: EvacuationProblem, days: Sequence[Day]) -> list[tuple[str, Position | None]]:
    """By group: where it is if it reaches no shelter. Once it has boarded, that is where its truck stands."""
    geography = problem.geography
    found = [
        (group.at, geography.groups[at] if geography else None) for at, group in enumerate(problem.groups)
    ]
    pickups = [(entry, day[-1]) for day in days for entry in day if entry.noun == "group"]
    for pickup, last in sorted(pickups, key=lambda pair: pair[0].call.ends):
        found[pickup.number] = last.call.place, last.position
    return found


def minutes_of(problem: EvacuationProblem, turns: int) -> float:
    return round(turns * problem.turn_seconds / 60, 2)


def minutes_until_closed(problem: EvacuationProblem, stretch: Stretch) -> float | None:
    closes = problem.roads[stretch.road].closes
    return None if closes is None else _minutes_to_spare(closes - stretch.arrives)


def line_of(geography: Geography, trip: Day) -> Floats:
    """The points along the roads driven. There are two at least, even if the truck never moves."""
    stretches = [stretch for entry in trip for stretch in entry.call.way]
    lines = [geography.lines[one.road][:: -1 if one.is_reversed else 1] for one in stretches]
    end = np.array([geography.places[trip[-1].call.place]])
    return np.concatenate([*(line[:-1] for line in lines), end] if lines else [end, end])


def entries_of(problem: EvacuationProblem, calls: Sequence[Call]) -> Iterator[Entry]:
    trip = load = wheelchairs = 0
    for call in calls:
        noun, number, name, position = _stop_of(problem, call)
        deadline = None if call.group is None else deadline_of(problem, number, call.place, call.source)
        is_listed = not call.halt and call.source is None
        spare = None if deadline is None else (deadline - call.ends) * problem.turn_seconds * MILLISECONDS
        spares = ((minutes_until_closed(problem, stretch), stretch.road) for stretch in call.way)
        road_spare, road = min((pair for pair in spares if pair[0] is not None), default=(None, None))
        names = filter(None, (problem.roads[stretch.road].name for stretch in call.way))
        yield Entry(
            trip=trip,
            noun=noun,
            number=number,
            name=name,
            position=position,
            call=call,
            people=abs(call.load - load),
            wheelchairs=abs(call.wheelchairs - wheelchairs),
            streets=tuple(street for street, _ in groupby(names)),
            spare_minutes=None if spare is None else _minutes_to_spare(spare),
            tightest_road=None if road is None else problem.roads[road],
            road_spare_minutes=road_spare,
            fire=binding_fire(problem, "shelters" if call.group is None else "groups", number)
            if is_listed
            else None,
            road_fire=None if road is None else binding_fire(problem, "roads", road),
        )
        trip, load, wheelchairs = trip + (call.shelter is not None), call.load, call.wheelchairs


def _stop_of(problem: EvacuationProblem, call: Call) -> tuple[str, int, str | None, Position | None]:
    """Its noun, number, name and position."""
    geography = problem.geography
    junction = Position(geography.places[call.place]) if geography else None
    if (number := call.shelter) is not None:
        position = geography.shelters[number] if geography else None
        return "shelter", number, problem.shelters[number].name, position
    if (number := call.group) is None:
        return str(call.halt), -1, None, junction
    name = group_name(problem.groups[number])
    if call.source is None:
        return "group", number, name, geography.groups[number] if geography else None
    return "group", number, f"{name or call.place}, from truck {call.source}", junction


def _minutes_to_spare(milliseconds: int) -> float:
    """In tenths, rounded down, so that no margin is overstated."""
    return milliseconds // (6 * MILLISECONDS) / 10
