"""Reads evacuation plans as we print and export them, and as people type them."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ...core.errors import IllegalPlanError, ScenarioError
from ..answers.lines import Line, require_at_most
from ..answers.statements import Vocabulary
from ..answers.submissions import PlanReader, Submission
from .clock import read_time, turn_of
from .driving import road_map_of
from .road_records import directions_by
from .rules import EvacuationProblem, Plan
from .sheet_cells import roads_in, text_under
from .ways import Directions, Streets, Way

_MOST_STOPS = 10_000  # the referee searches the roads for each
_EXAMPLE = "write a line such as 'truck 0: group 1, group 0, shelter 0'"
_STOP_EXAMPLE = '{"group": 1, "turn": 5} or {"shelter": 0}'

_OUR_TRUCK = re.compile(r"truck (\d+) starts at ")
_OUR_STOP = re.compile(r"(\d+) +[\d:]+ +[\d:]+ +((?:group|shelter) \d+)")
_OUR_STREETS = re.compile(r"(?:via|\.\.\.) (.*)")
_OUR_TABLE = re.compile(r'\W{0,2}truck"?([,;\t])"?truck_name\b')

_NOUNS = {"t": "truck", "g": "group", "s": "shelter"}
_WORD = re.compile(
    r"(?P<noun>truck|group|shelter|[tgs](?= ?\d))[ #]*(?P<number>\d{1,9})?(?![^\W_]|\.\d)"
    r"|(?:(?:(?:at|on) )?turn|at|@)[ :=]*(?P<turn>\d{1,9})(?![^\W_]|[.:]\d)"
    r"|(?:(?:at|@) ?)?(?P<time>\d\d?:[0-5]\d(?::[0-5]\d)?(?: ?[ap]m)?)(?![^\W_])"
    r"|(?:then|and|to|stays|no stops|none|plan)\b|[\W_]"
)
_REMARK = re.compile(r".*\bleft behind\.?")


def _from_lines(
    problem: EvacuationProblem, lines: Sequence[Line], origin: int | None, whole_text: str = ""
) -> Plan:
    if any(_OUR_TRUCK.match(line.text) for line in lines):
        return _typed(problem, list(_printed(lines)), 0, dict(_printed_ways(problem, whole_text)))
    return _typed(problem, [line for line in lines if not _REMARK.fullmatch(line.text)], origin or 0, {})


def _printed_ways(problem: EvacuationProblem, text: str) -> Iterator[tuple[int, Way]]:
    """By line of a stop. It takes the whole text, as a street's name may look like a comment."""
    streets: list[str] = []
    for number, line in enumerate(map(str.strip, text.splitlines()), start=1):
        if found := _OUR_STREETS.match(line):
            streets.append(found[1])
        elif _OUR_STOP.match(line.lower()):
            names = re.sub(r"; ?tightest:.*", "", "".join(streets))
            yield (
                number,
                Way([Streets(road_map_of(problem), names, ",")], f"type the stops alone: {_EXAMPLE}"),
            )
            streets = []


def _printed(lines: Sequence[Line]) -> Iterator[Line]:
    """What `solve` prints, as it would be typed."""
    is_summary = False  # whose wrapped lines may begin like a stop
    for line in lines:
        is_summary |= line.text.startswith("scenario:")
        if truck := _OUR_TRUCK.match(line.text):
            yield line._replace(text=f"truck {truck[1]}")
        elif stop := _OUR_STOP.match(line.text):
            yield line._replace(text=f"{stop[2]} turn {stop[1]}")
        elif not is_summary and re.match(r"[\d: ]*(group|shelter) \d+(?!.* is left behind: )", line.text):
            raise line.error("a row of the timetable begins with its turn and two times")


def _from_sheet(problem: EvacuationProblem, text: str, delimiter: str) -> Plan:
    reader = csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter)
    try:
        rows = {reader.line_num: row for row in reader}  # noqa: B035 (it advances)
    except csv.Error as error:
        raise ScenarioError(f"line {reader.line_num}: this is not valid CSV: {error}") from None
    return _typed(problem, list(_tabled(rows)), 0, dict(_tabled_ways(problem, rows)))


def _tabled(rows: Mapping[int, Mapping[str, str]]) -> Iterator[Line]:
    """The drivers' timetable, as it would be typed."""
    for line, row in rows.items():
        truck, stop, number, turn = (
            text_under(key, row).lower() for key in ("truck", "stop", "number", "turn")
        )
        if stop == "start":
            yield Line(line, f"truck {truck}")
        elif truck and stop:
            yield Line(line, f"truck {truck}: {stop} {number}" + (turn and f", turn {turn}"))
        elif truck or stop or number:
            raise Line(line, "").error("a row needs its truck, stop and number")


def _tabled_ways(
    problem: EvacuationProblem, rows: Mapping[int, Mapping[str, str]]
) -> Iterator[tuple[int, Way]]:
    """Drivers read `streets`, so those must hold even beside `roads`."""
    roads = road_map_of(problem)
    names_streets = any(text_under("streets", row) for row in rows.values())
    for line, row in rows.items():
        streets, listed = text_under("streets", row), text_under("roads", row)
        cells = "turn, streets and roads" if "roads" in row else "turn and streets"
        remedy = f"empty the cells {cells} on line {line}"
        if "?" in streets and not listed:
            remedy += " (a '?' there may be a letter that a spreadsheet lost; save the sheet as UTF-8)"
        directions: list[Directions] = []
        try:
            directions += [directions_by(roads, roads_in(listed))] if listed else []
        except ScenarioError as error:
            raise Line(line, "").error(f"{error}; {remedy}") from None
        # Where a sheet has only streets, an untouched row with none was driven on unnamed roads.
        if streets or (names_streets and "roads" not in row and text_under("turn", row)):
            directions.append(Streets(roads, streets, ">", is_rough=bool(listed)))
        if directions:
            yield line, Way(directions, remedy)


def _typed(problem: EvacuationProblem, lines: Sequence[Line], origin: int, ways: Mapping[int, Way]) -> Plan:
    """`ways` are by line."""
    days: dict[int, list[dict[str, Any]]] = {}
    day: list[dict[str, Any]] | None = None
    for line in lines:
        for noun, number in _words(problem, line, origin):
            if noun == "truck":
                if not 0 <= number < len(problem.trucks):
                    raise IllegalPlanError(
                        f"truck {number + origin} does not exist; they count from {origin}"
                    )
                day = days.setdefault(number, [])
            elif noun == "turn":
                if not day or "turn" in day[-1]:
                    raise line.error("a turn comes after its stop, as in 'group 1 on turn 5'")
                day[-1]["turn"] = number
            elif day is None and len(problem.trucks) > 1:
                raise line.error(f"no truck is named for this stop; {_EXAMPLE}")
            else:
                day = days.setdefault(0, []) if day is None else day
                day.append({noun: number} | ({"way": ways[line.number]} if line.number in ways else {}))
    if not days:
        raise ScenarioError(f"no plan was found; {_EXAMPLE}")
    require_at_most(_MOST_STOPS, sum(map(len, days.values())), "stops")
    return tuple(tuple(days.get(truck, ())) for truck in range(len(problem.trucks)))


def _words(problem: EvacuationProblem, line: Line, origin: int) -> Iterator[tuple[str, int]]:
    """Each truck, group, shelter and turn, with its number."""
    counts = {"truck": len(problem.trucks), "shelter": len(problem.shelters)}
    position = 0
    while position < len(line.text):
        word = _WORD.match(line.text, position)
        if word is None:
            raise line.bad_word(line.text[position:].split()[0], f"is not understood; {_EXAMPLE}")
        position = word.end()
        if word["turn"]:
            yield "turn", int(word["turn"])
        elif word["time"]:
            yield "turn", _turn_at(problem, line, word["time"])
        elif word["noun"]:
            noun = _NOUNS[word["noun"][0]]
            if word["number"] is None and counts.get(noun) != 1:
                raise line.error(f"a {noun} needs its number; {_EXAMPLE}")
            yield noun, int(word["number"] or origin) - origin


def _turn_at(problem: EvacuationProblem, line: Line, text: str) -> int:
    if (time := read_time(text)) is None:
        raise line.bad_word(text, "is no time of day")
    try:
        return turn_of(time, problem.clock, problem.turn_seconds, rounds_up=True)
    except ValueError as error:
        raise line.error(str(error)) from None


def _from_list(problem: EvacuationProblem, days: list[Any], origin: int | None) -> Plan | None:
    if days and all(isinstance(day, str) for day in days):
        return None
    for truck, day in enumerate(days):
        if not isinstance(day, list):
            raise ScenarioError(f"truck {truck} needs a list of stops, such as {_STOP_EXAMPLE}")
        if not all(map(_is_stop, day)):
            raise ScenarioError(f"truck {truck} has a stop that is not like {_STOP_EXAMPLE}")
    require_at_most(_MOST_STOPS, sum(map(len, days)), "stops")
    shifts = {"group": origin or 0, "shelter": origin or 0, "turn": 0}
    return tuple(
        tuple({key: value - shifts[key] for key, value in stop.items()} for stop in day) for day in days
    )


def _is_stop(stop: object) -> bool:
    return (
        isinstance(stop, dict)
        and set(stop) - {"turn"} in ({"group"}, {"shelter"})
        and all(type(value) is int for value in stop.values())
    )


def _with_ways(problem: EvacuationProblem, plan: Plan, trucks: object) -> Plan:
    """A result has them beside its plan, under `trucks`."""
    days: list[Any] = list(plan)
    for number, truck in enumerate(trucks[: len(plan)] if isinstance(trucks, list) else ()):
        if not isinstance(truck, dict) or (ways := truck.get("ways")) is None or not plan[number]:
            continue
        remedy = f"remove trucks[{number}].ways, or give the 'plan' alone"
        if not isinstance(ways, list) or len(ways) != len(plan[number]):
            raise ScenarioError(f"truck {number} does not have a way for each of its stops; {remedy}")
        try:
            days[number] = tuple(
                stop
                if way is None
                else stop | {"way": Way([directions_by(road_map_of(problem), way)], remedy)}
                for stop, way in zip(plan[number], ways, strict=True)
            )
        except ScenarioError as error:
            raise ScenarioError(f"{error}; {remedy}") from None
    return tuple(days)


class _EvacuationReader(PlanReader[EvacuationProblem, Plan]):
    def read(self, problem: EvacuationProblem, text: str, origin: int | None = None) -> Submission[Plan]:
        if table := _OUR_TABLE.match(text):
            return Submission(_from_sheet(problem, text, table[1]))
        from_lines: Any = partial(_from_lines, whole_text=text)
        reader = replace(self, from_lines=from_lines)
        # Stated figures are read as bare numbers.
        answer = PlanReader.read(reader, problem, re.sub(r"(?<=\d),(?=\d{3} turns)", "", text), origin)
        return replace(
            answer, plan=answer.plan and _with_ways(problem, answer.plan, answer.claims.get("trucks"))
        )


READER = _EvacuationReader(
    vocabulary=Vocabulary(cost_words=("distress", "cost"), length_units=("turns",)),
    from_lines=_from_lines,
    from_list=_from_list,
    list_holds="a list of stops for each truck",
)
