"""Reads evacuation plans as we print and export them, and as people type them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ...core.errors import IllegalPlanError, ScenarioError
from ..answers.lines import Line, require_at_most
from ..answers.statements import Vocabulary
from ..answers.submissions import PlanReader, Submission
from .rules import EvacuationProblem, Plan, Stop

_MOST_STOPS = 10_000  # the referee searches the roads for each
_EXAMPLE = "write a line such as 'truck 0: group 1, group 0, shelter 0'"
_STOP_EXAMPLE = '{"group": 1, "turn": 5} or {"shelter": 0}'

_OUR_TRUCK = re.compile(r"truck (\d+) starts at ")
_OUR_STOP = re.compile(r"(\d+) +[\d:]+ +[\d:]+ +((?:group|shelter) \d+)")
_OUR_TABLE = re.compile(r'\W{0,2}truck"?([,;\t])"?truck_name\b')

_NOUNS = {"t": "truck", "g": "group", "s": "shelter"}
_WORD = re.compile(
    r"(?P<noun>truck|group|shelter|[tgs](?= ?\d))[ #]*(?P<number>\d{1,9})?(?![^\W_]|\.\d)"
    r"|(?:(?:(?:at|on) )?turn|at|@)[ :=]*(?P<turn>\d{1,9})(?![^\W_]|[.:]\d)"
    r"|(?:then|and|to|stays|no stops|none|plan)\b|[\W_]"
)
_REMARK = re.compile(r".*\bleft behind\.?")


def _from_lines(problem: EvacuationProblem, lines: Sequence[Line], origin: int | None) -> Plan:
    if any(_OUR_TRUCK.match(line.text) for line in lines):
        return _typed(problem, list(_printed(lines)), 0)
    return _typed(problem, [line for line in lines if not _REMARK.fullmatch(line.text)], origin or 0)


def _printed(lines: Sequence[Line]) -> Iterator[Line]:
    """What `solve` prints, as it would be typed."""
    for line in lines:
        if truck := _OUR_TRUCK.match(line.text):
            yield line._replace(text=f"truck {truck[1]}")
        elif stop := _OUR_STOP.match(line.text):
            yield line._replace(text=f"{stop[2]} turn {stop[1]}")
        elif re.match(r"[\d: ]*(group|shelter) \d+(?!.* is left behind: )", line.text):
            raise line.error("a row of the timetable begins with its turn and two times")


def _tabled(text: str, delimiter: str) -> Iterator[Line]:
    """The drivers' timetable, as it would be typed."""
    rows = csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter)
    try:
        for row in rows:
            truck, stop, number, turn = (
                (row.get(key) or "").strip().lower() for key in ("truck", "stop", "number", "turn")
            )
            if stop == "start":
                yield Line(rows.line_num, f"truck {truck}")
            elif truck and stop:
                yield Line(rows.line_num, f"truck {truck}: {stop} {number}" + (turn and f", turn {turn}"))
            elif truck or stop or number:
                raise Line(rows.line_num, "").error("a row needs its truck, stop and number")
    except csv.Error as error:
        raise ScenarioError(f"line {rows.line_num}: this is not valid CSV: {error}") from None


def _typed(problem: EvacuationProblem, lines: Sequence[Line], origin: int) -> Plan:
    days: dict[int, list[Stop]] = {}
    day: list[Stop] | None = None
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
                day.append({noun: number})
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
        elif word["noun"]:
            noun = _NOUNS[word["noun"][0]]
            if word["number"] is None and counts.get(noun) != 1:
                raise line.error(f"a {noun} needs its number; {_EXAMPLE}")
            yield noun, int(word["number"] or origin) - origin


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


class _EvacuationReader(PlanReader[EvacuationProblem, Plan]):
    def read(self, problem: EvacuationProblem, text: str, origin: int | None = None) -> Submission[Plan]:
        if table := _OUR_TABLE.match(text):
            return Submission(_typed(problem, list(_tabled(text, table[1])), 0))
        # Stated figures are read as bare numbers.
        return super().read(problem, re.sub(r"(?<=\d),(?=\d{3} turns)", "", text), origin)


READER = _EvacuationReader(
    vocabulary=Vocabulary(cost_words=("distress", "cost"), length_units=("turns",)),
    from_lines=_from_lines,
    from_list=_from_list,
    list_holds="a list of stops for each truck",
)
