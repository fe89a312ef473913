"""An evacuation plan in words: a timetable for each truck, and with --trace every road driven."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...core.results import Result
from ...domains.evacuation.driving import road_map_of
from ...domains.evacuation.rules import MILLISECONDS, EvacuationProblem, Plan
from ...domains.evacuation.timetable import Day, Entry, minutes_until_closed, timetable
from ...domains.evacuation.titles import title
from .text import PAGE_WIDTH, counted, counted_people, printable, table
from .view import View

_HEADINGS = ("Turn", "Arrive", "Leave", "Stop", "People", "Load", "Spare", "Road", "Moved", "Where")
_OPTIONAL = {
    "Spare": "Spare: minutes left until the group's deadline.",
    "Road": "Road: minutes left on the tightest closing road on the way there.",
    "Moved": "Moved: metres from the given position to the stop on the road.",
}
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
        yield f"Times are {'h:mm:ss' if problem.turn_seconds % 60 else 'h:mm'} after the trucks start."
        yield from (_OPTIONAL[key] for key in shown if key in _OPTIONAL)
        yield ""


def _truck_line(problem: EvacuationProblem, number: int, day: Day) -> str:
    truck = problem.trucks[number]
    moved = problem.geography.trucks[number].moved_metres if problem.geography else 0
    line = f"Truck {number} starts at {truck.at}" + (f" (moved {moved:,.0f} m)" if round(moved) else "")
    about = ", ".join(filter(None, (truck.name, counted(truck.seats, "seat") if truck.seats else None)))
    if not day:
        line += " and is stranded" if number in road_map_of(problem).stranded_trucks else " and stays there"
    return line + (about and f": {about}")


def _cells(problem: EvacuationProblem, entry: Entry) -> dict[str, str]:
    call, moved = entry.call, round(entry.position.moved_metres) if entry.position else 0
    cells = (
        str(call.ends),
        clock_of(problem, call.arrives),
        clock_of(problem, call.ends),
        f"{entry.noun} {entry.number}",
        f"{-entry.people if call.group is None else entry.people:+}" if entry.people else "0",
        str(call.load),
        _minutes(entry.spare_minutes),
        _minutes(entry.road_spare_minutes),
        str(moved or "-"),
        printable(entry.name or call.place),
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
        for entry in day:
            for stretch in entry.call.way:
                road = problem.roads[stretch.road]
                step = f"drive to {road.start if stretch.is_reversed else road.end}"
                time = _clock(-(-stretch.arrives // MILLISECONDS))
                spare = _minutes(minutes_until_closed(problem, stretch))
                rows.append([time, spare, step + (f" by {road.name}" if road.name else "")])
            verb = "unload at" if entry.call.group is None else "pick up"
            step = f"{verb} {title(entry.noun, entry.number, entry.name)} on turn {entry.call.ends}"
            time = _clock(entry.call.ends * problem.turn_seconds)
            rows.append([time, _minutes(entry.spare_minutes), f"{step}; load {entry.call.load}"])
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


def clock_of(problem: EvacuationProblem, turn: int) -> str:
    return _clock(turn * problem.turn_seconds, with_seconds=problem.turn_seconds % 60 > 0)


def _clock(seconds: int, with_seconds: bool = True) -> str:
    minutes, rest = divmod(seconds, 60)
    return f"{minutes // 60}:{minutes % 60:02}" + (f":{rest:02}" if with_seconds else "")


def _minutes(minutes: float | None) -> str:
    return "-" if minutes is None else f"{minutes:.1f}"


def _group_title(number: int, group: Mapping[str, Any]) -> str:
    return title("Group", number, f"{group['name'] or group['at']}, {counted_people(group['count'])}")


def _head_count(groups: Sequence[Mapping[str, Any]]) -> str:
    return f"{counted_people(sum(group['count'] for group in groups))} in {counted(len(groups), 'group')}"


VIEW = View(
    cost_name="distress",
    length_unit="turn",
    plan_lines=_plan_lines,
    trace_lines=_trace_lines,
    problem_facts=_farthest_move,
    person_title=_group_title,
    head_count=_head_count,
)
