"""The words on one driver's sheet."""

from collections.abc import Iterator
from typing import NamedTuple

from ....core.replans import ReplanResult, done_until
from ....core.results import Result
from ....domains.evacuation.calls import deadline_of
from ....domains.evacuation.driving import Stretch, road_map_of
from ....domains.evacuation.geography import Position
from ....domains.evacuation.road_words import RoadWords
from ....domains.evacuation.rules import MILLISECONDS, EvacuationProblem, Road
from ....domains.evacuation.time_words import time_after, time_of
from ....domains.evacuation.timetable import Day, Entry, minutes_until_closed
from ....domains.evacuation.titles import binding_fire, group_name, place_title, road_title, title
from ..evacuation import origin_of_time
from ..replans import changes_for
from ..text import counted, counted_people

_LEAST_WALK_TOLD = 25  # metres
_MOST_PLACES_LISTED = 20  # on one drive


class Passage(NamedTuple):
    """Of a road that closes."""

    closes: int
    order: int  # of the stop that the truck is bound for
    stretch: Stretch


class StopRow(NamedTuple):
    order: int  # from 1, as on the map
    kind: str
    is_done: bool
    arrive: str
    leave: str
    what: str
    name: str
    facts: list[str]
    details: dict[str, str]
    people: str
    wheelchairs: str  # so many of them
    load: str
    wheelchair_load: str
    streets: tuple[str, ...]
    road: str  # the tightest on the way there


class Sheet(NamedTuple):
    title: str
    about: str
    start: str
    leaves: str
    idle: str  # why it has no stops
    ending: str  # if it is not at a shelter
    changes: str  # since the sheet that this one replaces
    closings: list[tuple[str, str]]
    stops: list[StopRow]


def sheet_of(problem: EvacuationProblem, result: Result, number: int, day: Day, words: RoadWords) -> Sheet:
    truck, now = problem.trucks[number], done_until(result)
    seats = truck.seats is not None and counted(truck.seats, "seat")
    places = truck.wheelchairs > 0 and counted(truck.wheelchairs, "wheelchair place")
    start = problem.geography.trucks[number] if problem.geography else None
    return Sheet(
        title=title("Truck", number, truck.name),
        about=", ".join(fact for fact in (seats, places) if fact),
        start=place_words(problem, truck.at, start),
        leaves=time_of(problem, truck.ready),
        idle="" if day else why_idle(problem, number),
        ending=_ending(problem, day[-1]) if day else "",
        changes=_changes(problem, result, number, day),
        closings=list(_closings(problem, day, now, words)),
        stops=[
            _row(problem, order, entry, entry.call.ends <= now) for order, entry in enumerate(day, start=1)
        ],
    )


def why_idle(problem: EvacuationProblem, truck: int) -> str:
    if truck in road_map_of(problem).stranded_trucks:
        return "Stranded: no open road leads from its start to a usable shelter."
    return "No stops: it stays at the shelter where it starts."


def times_note(problem: EvacuationProblem, now: int) -> str:
    """It tells a new sheet from the one that it replaces."""
    note = f"Times are of the day; the plan begins at {time_of(problem, 0)}."
    if problem.clock is None:
        note = (
            f"Times are {'h:mm:ss' if problem.turn_seconds % 60 else 'h:mm'} after {origin_of_time(problem)}."
        )
    return note if now < 0 else f"{note} Replanned at {time_of(problem, now)}."


def first_to_close(problem: EvacuationProblem, day: Day, now: int) -> Passage | None:
    """The truck's last passage of that road."""
    return min(_passages(problem, day, now), key=lambda one: (one.closes, -one.stretch.arrives), default=None)


def _passages(problem: EvacuationProblem, day: Day, now: int) -> Iterator[Passage]:
    """Those that are still to come after the turn `now`."""
    past = now * problem.turn_seconds * MILLISECONDS
    for order, entry in enumerate(day, start=1):
        for stretch in entry.call.way:
            if (closes := problem.roads[stretch.road].closes) is not None and stretch.arrives > past:
                yield Passage(closes, order, stretch)


def closing_time(problem: EvacuationProblem, road: Road) -> str:
    """Rounded down, so that no margin is overstated."""
    seconds = max(road.closes or 0, 0) // MILLISECONDS
    return time_after(problem, seconds, with_seconds=bool(problem.turn_seconds % 60))


def _road_name(problem: EvacuationProblem, road: Road) -> str:
    """On a map a street is many roads, and its junctions' made-up names would tell a driver nothing."""
    if problem.geography is None:
        return road_title(road)
    return f"part of {road.name}" if road.name else "an unnamed road"


def place_words(problem: EvacuationProblem, place: str, position: Position | None) -> str:
    if position is None:
        return f"at {place}"
    east, north = position.point
    if problem.geography and problem.geography.crs:
        return f"{abs(north):.5f}°{'S' if north < 0 else 'N'} {abs(east):.5f}°{'W' if east < 0 else 'E'}"
    return f"x {east:.0f}, y {north:.0f}"


def _ending(problem: EvacuationProblem, last: Entry) -> str:
    if last.call.halt is None:
        return ""
    aboard = f", with {counted_people(last.call.load)} aboard" if last.call.load else ""
    if last.noun == "breakdown":
        return f"This truck broke down at {time_of(problem, last.call.ends)}{aboard}."
    return f"This truck is cut off{aboard}: the plan takes it to no shelter."


def _changes(problem: EvacuationProblem, result: Result, truck: int, day: Day) -> str:
    if not isinstance(result, ReplanResult):
        return ""
    return "; ".join(changes_for(problem, result, truck, day)) or "none" * (truck not in result.broken)


def _closings(problem: EvacuationProblem, day: Day, now: int, words: RoadWords) -> Iterator[tuple[str, str]]:
    """The road that closes first may be long behind the truck when a later one is tight."""
    if (first := first_to_close(problem, day, now)) is None:
        return
    least = min(_passages(problem, day, now), key=lambda one: one.closes - one.stretch.arrives)
    labels = {least: "Least to spare", first: "Closes first"}
    for passage in dict.fromkeys((first, least)):
        road = passage.stretch.road
        fire = binding_fire(problem, "roads", road)
        yield (
            labels[passage],
            (
                f"{words.of(road)}, at {closing_time(problem, problem.roads[road])}"
                + (f", by the fire '{fire}'" if fire else "")
                + f". Last driven before stop {passage.order}"
                + f"{_spare(minutes_until_closed(problem, passage.stretch))}."
            ),
        )


def _row(problem: EvacuationProblem, order: int, entry: Entry, is_done: bool) -> StopRow:
    call, is_group = entry.call, entry.noun == "group"
    what = {"group": "Pick up", "shelter": "Unload" if entry.people else "End", "halt": "Wait"}
    name = entry.name or ("" if problem.geography else call.place)
    if call.source is not None:  # the name is where to drive, and these people are not at home
        broken = title("truck", call.source, problem.trucks[call.source].name)
        name = f"from {broken}, broken down at {place_title(problem, call.place)}"
    road = None if is_done else entry.tightest_road
    return StopRow(
        order=order,
        kind=entry.noun,
        is_done=is_done,
        arrive=time_of(problem, call.ends if entry.noun == "breakdown" else call.arrives),
        leave="" if entry.noun == "breakdown" else time_of(problem, call.ends),
        what=what.get(entry.noun, "Broken down"),
        name=name,
        facts=list(_facts(problem, entry)),
        details=problem.groups[entry.number].details.filled if is_group else {},
        people=_change(entry.people, is_group) or "0",
        wheelchairs=_change(entry.wheelchairs, is_group),
        load=f"{call.load:,}",
        wheelchair_load=f"{call.wheelchairs:,}" if call.wheelchairs else "",
        streets=entry.streets if problem.geography else _every_road(problem, entry),
        road=""
        if road is None
        else f"Tightest: {_road_name(problem, road)} closes at {closing_time(problem, road)}"
        + _spare(entry.road_spare_minutes),
    )


def _change(count: int, is_boarding: bool) -> str:
    return ("+" if is_boarding else "\N{MINUS SIGN}") + f"{count:,}" if count else ""


def _every_road(problem: EvacuationProblem, entry: Entry) -> tuple[str, ...]:
    """Where places have the user's own names, a road with none goes by the place that it leads to."""
    steps: list[str] = []
    was_named = True
    for stretch in entry.call.way:
        road = problem.roads[stretch.road]
        step = road.name or f"to {road.start if stretch.is_reversed else road.end}"
        if not (road.name or was_named or len(entry.call.way) <= _MOST_PLACES_LISTED):
            steps[-1] = step
        elif steps[-1:] != [step]:
            steps.append(step)
        was_named = bool(road.name)
    return tuple(steps)


def _facts(problem: EvacuationProblem, entry: Entry) -> Iterator[str]:
    if entry.call.source is not None:
        yield title("group", entry.number, group_name(problem.groups[entry.number]))
    elif entry.number >= 0:
        yield f"{entry.noun} {entry.number}"
    position = entry.position
    if position or entry.name:
        yield place_words(problem, entry.call.place, position)
    if position and position.moved_metres >= _LEAST_WALK_TOLD:
        yield f"{position.moved_metres:,.0f} m from the road"
    call = entry.call
    if (
        call.group is not None
        and (deadline := deadline_of(problem, call.group, call.place, call.source)) is not None
    ):
        yield f"deadline {time_of(problem, deadline)}"


def _spare(minutes: float | None) -> str:
    """What is already done may have been overtaken by the fire since."""
    return "" if minutes is None or minutes < 0 else f", {minutes:,.1f} min to spare"
