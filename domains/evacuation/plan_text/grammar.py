"""The grammar of an evacuation plan. The printed timetable and the drivers' sheet are turned into it too.

    plan = {"truck" N {stop}}      a number may be left out where there is only one truck or shelter
    stop = ("group" N | "shelter" N) ["on turn" N | "at" time]

It has no titles: a plan that lacks a mistyped line may well be legal, so nothing strange is passed over.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ....core.errors import IllegalPlanError
from ...answers.tokens import Grammar, Line, Token, require_at_most, words
from ..calls import halt_of
from ..clock import read_time, turn_of
from ..rules import EvacuationProblem, Plan, Stop
from ..ways import Way

MOST_STOPS = 10_000  # the referee searches the roads for each

_END = r"(?![^\W_]|[.:]\d)"
GRAMMAR = Grammar(
    "write a line such as 'truck 0: group 1, group 0, shelter 0'",
    truck=r"(?:truck(?:[ #]*\d{1,9})?|t ?\d{1,9})(?![^\W_]|\.\d)",
    group=rf"(?:group(?:[ #]*\d{{1,9}})?|g ?\d{{1,9}}){_END}",
    shelter=rf"(?:shelter(?:[ #]*\d{{1,9}})?|s ?\d{{1,9}}){_END}",
    turn=rf"(?:(?:at |on )?turn|at|@)[ :=]*\d{{1,9}}{_END}",
    time=rf"(?:(?:at|@) ?)?\d\d?:[0-5]\d(?::[0-5]\d)?(?: ?[ap]m)?{_END}",
    skip=r"^.*\bleft behind\.?$|no stops|" + words("then and to stays none plan"),
)


class Entry(NamedTuple):
    line: Line
    way: Way | None = None  # to which the line's stop is held
    keys: Stop | None = None  # further ones of that stop, or those of a halt


def plan_of(problem: EvacuationProblem, entries: Iterable[Entry], origin: int = 0) -> Plan:
    days: dict[int, list[dict[str, Any]]] = {}
    day: list[dict[str, Any]] | None = None
    for line, way, keys in entries:
        for kind, number in _numbered(problem, line, origin):
            if kind == "truck":
                if not 0 <= number < len(problem.trucks):
                    raise IllegalPlanError(
                        f"truck {number + origin} does not exist; they count from {origin}"
                    )
                day = days.setdefault(number, [])
            elif kind == "turn":
                if not day or "turn" in day[-1]:
                    raise line.error("a turn comes after its stop, as in 'group 1 on turn 5'")
                day[-1]["turn"] = number
            elif day is None and len(problem.trucks) > 1:
                raise line.error(f"no truck is named for this stop; {GRAMMAR.advice}")
            else:
                day = days.setdefault(0, []) if day is None else day
                day.append({kind: number} | ({"way": way} if way else {}))
        if keys and halt_of(keys) and day is not None:
            day.append(keys | ({"way": way} if way else {}))
        elif keys and day:
            day[-1] |= keys
    if not days:
        raise GRAMMAR.no_plan()
    require_at_most(MOST_STOPS, sum(map(len, days.values())), "stops")
    return tuple(tuple(days.get(truck, ())) for truck in range(len(problem.trucks)))


def _numbered(problem: EvacuationProblem, line: Line, origin: int) -> Iterator[tuple[str, int]]:
    """Each truck, group, shelter and turn, with its number."""
    counts = {"truck": len(problem.trucks), "shelter": len(problem.shelters)}
    for token in GRAMMAR.read(line):
        if token.kind in ("turn", "time"):
            yield "turn", token.numbers[0] if token.kind == "turn" else _turn_at(problem, token)
        elif token.numbers or counts.get(token.kind) == 1:
            yield token.kind, token.numbers[0] - origin if token.numbers else 0
        else:
            raise token.error(f"needs its number; {GRAMMAR.advice}")


def _turn_at(problem: EvacuationProblem, token: Token) -> int:
    if (time := read_time(token.text.lstrip("at@ "))) is None:
        raise token.error("is no time of day")
    try:
        return turn_of(time, problem.clock, problem.turn_seconds, rounds_up=True)
    except ValueError as error:
        raise token.line.error(str(error)) from None
