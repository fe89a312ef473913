"""An evacuation plan in words: a timetable for each truck, and with --trace every road driven."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...core.results import Result
from ...domains.evacuation.driving import road_map_of
from ...domains.evacuation.rules import MILLISECONDS, EvacuationProblem, Plan
from ...domains.evacuation.time_words import time_after, time_of, when
from ...domains.evacuation.timetable import Day, Entry, minutes_until_closed, timetable
from ...domains.evacuation.titles import binding_fire, place_title, title
from .text import PAGE_WIDTH, counted, counted_people, printable, table
from .words import View

_HEADINGS = (
    "Turn",
    "Arrive",
    "Leave",
    "Stop",
    "People",
    "Load",
    "Chairs",
    "Spare",
    "Road",
    "Moved",
    "Fire",
    "Road fire",
    "Where",
)
_OPTIONAL = {
    "Chairs": "Chairs: so many of the people are wheelchair users.",
    "Spare": "Spare: minutes left until the group's deadline.",
    "Road": "Road: minutes left on the tightest closing road on the way there.",
    "Moved": "Moved: metres from the given position to the stop on the road.",
    "Fire": "Fire: the one that comes first to the stop.",
    "Road fire": "Road fire: the one that closes the tightest road.",
}
_STEPS = {
    "group": "pick up {} on turn {}",
    "shelter": "unload at {} on turn {}",
    "halt": "{} until turn {}",
    "breakdown": "{} on turn {}",
}
_MOST_SHELTERS_TOLD = 12  # past these, only those that receive somebody
_INDENT = " " * 6
_NO_BREAK = "\N{NO-BREAK SPACE}"


def _plan_lines(problem: EvacuationProblem, plan: Plan) -> Iterator[str]:
    days = timetable(problem, plan)
    cells = [_cells(problem, entry) for day in days for entry in day]
    shown = [key for key in _HEADINGS if key not in _OPTIONAL or any(row[key] != "-" for row in cells)]
    right = [at for at, key in enumerate(shown) if key not in ("Stop", "Where")]
    rows = table([shown, *([row[key] for key in shown] for row in cells)], right=right)
    headings = next(rows)
    for truck, day in enumerate(days):
        yield _truck_line(problem, truck, day)
        if day:
            yield headings
        for entry in day:
            yield from _street_lines(entry)
            yield next(rows)
        yield ""
    if cells:
        yield _times_line(problem)
        yield from (_OPTIONAL[key] for key in shown if key in _OPTIONAL)
        if problem.binding and {"Fire", "Road fire"} & {*shown}:
            yield from (f"Fire {at} is '{printable(name)}'." for at, name in enumerate(problem.binding.names))
        yield ""


def _times_line(problem: EvacuationProblem) -> str:
    if problem.clock is not None:
        return f"Times are of the day; turn 0 is at {time_of(problem, 0)}."
    return f"Times are {'h:mm:ss' if problem.turn_seconds % 60 else 'h:mm'} after {origin_of_time(problem)}."


def origin_of_time(problem: EvacuationProblem) -> str:
    return "turn 0" if any(truck.ready for truck in problem.trucks) else "the trucks start"


def _truck_line(problem: EvacuationProblem, number: int, day: Day) -> str:
    truck = problem.trucks[number]
    moved = problem.geography.trucks[number].moved_metres if problem.geography else 0
    line = f"Truck {number} starts at {truck.at}" + (f" (moved {moved:,.0f} m)" if round(moved) else "")
    seats = truck.seats is not None and counted(truck.seats, "seat")
    places = truck.wheelchairs > 0 and counted(truck.wheelchairs, "wheelchair place")
    ready = truck.ready > 0 and f"ready {when(problem, truck.ready)}"
    about = ", ".join(fact for fact in (truck.name, seats, places, ready) if fact)
    if not day:
        line += " and is stranded" if number in road_map_of(problem).stranded_trucks else " and stays there"
    return line + (about and f": {about}")


def _cells(problem: EvacuationProblem, entry: Entry) -> dict[str, str]:
    call, moved = entry.call, round(entry.position.moved_metres) if entry.position else 0
    fires = problem.binding.names if problem.binding else ()
    cells = (
        str(call.ends),
        *(time_of(problem, turn).split()[0] for turn in (call.arrives, call.ends)),  # the turn tells the day
        entry.label,
        f"{-entry.people if call.group is None else entry.people:+}" if entry.people else "0",
        str(call.load),
        f"{-entry.wheelchairs if call.group is None else entry.wheelchairs:+}" if entry.wheelchairs else "-",
        _minutes(entry.spare_minutes),
        _minutes(entry.road_spare_minutes),
        str(moved or "-"),
        *(str(fires.index(fire)) if fire else "-" for fire in (entry.fire, entry.road_fire)),
        printable(place_title(problem, call.place) if call.halt else entry.name or call.place),
    )
    return dict(zip(_HEADINGS, cells, strict=True))


def _street_lines(entry: Entry) -> Iterator[str]:
    """Each begins with a word of ours, so that `verify` takes no street for a stop."""
    streets = ", ".join(map(_unbroken, entry.streets))
    if len(entry.streets) > 1 and entry.tightest_road and entry.tightest_road.name:
        streets += "; " + _unbroken(f"tightest: {entry.tightest_road.name}")
    indents: dict[str, Any] = {"initial_indent": f"{_INDENT}via ", "subsequent_indent": f"{_INDENT}... "}
    for line in textwrap.wrap(streets, PAGE_WIDTH, break_on_hyphens=False, **indents):
        yield line.replace(_NO_BREAK, " ")


def _unbroken(text: str) -> str:
    return printable(text).replace(" ", _NO_BREAK)


def _trace_lines(problem: EvacuationProblem, result: Result) -> Iterator[str]:
    for truck, day in enumerate(timetable(problem, result.plan or ()) if result.plan else ()):
        rows = [["Time", "Spare", "Step"]]
        if ready := problem.trucks[truck].ready:
            rows.append([time_after(problem, ready * problem.turn_seconds), "-", f"set out on turn {ready}"])
        for entry in day:
            for stretch in entry.call.way:
                road = problem.roads[stretch.road]
                step = f"drive to {road.start if stretch.is_reversed else road.end}"
                time = time_after(problem, -(-stretch.arrives // MILLISECONDS))
                spare = _minutes(minutes_until_closed(problem, stretch))
                step += f" by {road.name}" if road.name else ""
                fire = binding_fire(problem, "roads", stretch.road)
                rows.append(
                    [time, spare, step + (f"; the fire '{printable(fire)}' closes it" if fire else "")]
                )
            step = _STEPS[entry.noun].format(entry.title, entry.call.ends)
            time = time_after(problem, entry.call.ends * problem.turn_seconds)
            rows.append(
                [
                    time,
                    _minutes(entry.spare_minutes),
                    f"{step}; load {entry.call.load}{in_wheelchairs(entry.call.wheelchairs)}",
                ]
            )
        if day:
            yield f"Every road of {title('truck', truck, problem.trucks[truck].name)}, with minutes to spare"
            yield from table(rows, right=(0, 1))
            yield ""


def _farthest_move(problem: EvacuationProblem) -> Iterator[tuple[str, str]]:
    if geography := problem.geography:
        parts = {"group": geography.groups, "truck": geography.trucks, "shelter": geography.shelters}
        moves = [(one.moved_metres, noun, at) for noun in parts for at, one in enumerate(parts[noun])]
        metres, noun, number = max(moves, default=(0.0, "", 0))
        if round(metres):
            yield "Moved to roads", f"by at most {metres:,.0f} m, for {noun} {number}"


def _end_and_intake(result: Result) -> Iterator[tuple[str, str]]:
    for stops, truck in zip(result.plan or (), result.trucks or (), strict=False):
        times = zip(stops, truck.get("stop_times", ()), strict=False)
        if ends := [time for stop, time in times if stop["turn"] == result.length]:
            yield "Ends at", ends[0]
            break
    shelters = [
        (at, one) for at, one in enumerate(result.shelters or ()) if one["usable"] and "capacity" in one
    ]
    told = [
        f"{title('shelter', at, one['name'] or one['at'])} {_intake(one)}"
        for at, one in shelters
        if one["received"] or len(shelters) <= _MOST_SHELTERS_TOLD
    ]
    if told:
        yield "Intake", printable("; ".join(told))


def _intake(shelter: Mapping[str, Any]) -> str:
    """Of an entry of a result's `shelters`."""
    received, capacity = shelter["received"], shelter["capacity"]
    return (
        f"{received:,}, no limit"
        if capacity is None
        else f"{received:,} of {capacity:,}" + ", full" * (received == capacity)
    )


def in_wheelchairs(count: int) -> str:
    """What follows a count of people."""
    return f", {count:,} in {'a wheelchair' if count == 1 else 'wheelchairs'}" if count else ""


def _minutes(minutes: float | None) -> str:
    return "-" if minutes is None else f"{minutes:.1f}"


def _group_title(number: int, group: Mapping[str, Any]) -> str:
    count = "" if group.get("part") else f", {counted_people(group['count'])}"
    return title(
        "Group", number, f"{group['name'] or group['at']}{count}{in_wheelchairs(group.get('wheelchairs', 0))}"
    )


def _head_count(groups: Sequence[Mapping[str, Any]]) -> str:
    people, users = (sum(group.get(key, 0) for group in groups) for key in ("count", "wheelchairs"))
    among = f" ({counted(users, 'wheelchair user')})" if users else ""
    return f"{counted_people(people)}{among} in {counted(len(groups), 'group')}"


VIEW = View(
    cost_name="distress",
    length_unit="turn",
    plan_lines=_plan_lines,
    trace_lines=_trace_lines,
    figure_facts=_end_and_intake,
    problem_facts=_farthest_move,
    person_title=_group_title,
    head_count=_head_count,
)
