"""Reads truck-sorting plans as we print them and as people type them."""

import re
from collections.abc import Sequence

from ....core.errors import ScenarioError
from ...statements import Vocabulary
from ...submissions import Line, PlanReader
from ..rules import ConvoyProblem, Plan
from .typed import MAX_MOVES, TOO_MANY_MOVES, read_typed

_OUR_HEADING = re.compile(r"move\s+truck\s+drives")
_OUR_NO_MOVES = "the trucks already stand in the goal order."


def _from_lines(problem: ConvoyProblem, lines: Sequence[Line], origin: int | None) -> Plan:
    if any(line.text == _OUR_NO_MOVES for line in lines):
        return ()
    return read_typed(problem, _our_table(lines) or lines)


def _our_table(lines: Sequence[Line]) -> list[Line]:
    """The moves in the table that `solve` prints, without the boards above and the summary below."""
    heading = next((at for at, line in enumerate(lines) if _OUR_HEADING.fullmatch(line.text)), len(lines))
    rows = []
    for line in lines[heading + 1 :]:
        if not line.text[0].isdigit():
            break
        rows.append(Line(line.number, line.text.split(maxsplit=1)[-1]))
    return rows


def _from_json(problem: ConvoyProblem, value: object, origin: int | None) -> Plan:
    items = value.splitlines() if isinstance(value, str) else value
    if not isinstance(items, list) or not all(type(item) in (int, str) for item in items):
        raise ScenarioError("'plan' must be a list with the number of each truck that is moved")
    if len(items) > MAX_MOVES:
        raise ScenarioError(TOO_MANY_MOVES)
    if all(isinstance(item, int) for item in items):
        return tuple(items)
    try:
        return read_typed(problem, [Line(at, str(item).lower()) for at, item in enumerate(items, start=1)])
    except ScenarioError as error:
        raise ScenarioError(f"in 'plan': {str(error).replace('line ', 'item ', 1)}") from None


READER = PlanReader(
    vocabulary=Vocabulary(cost_words=("cost",), length_units=("moves", "steps")),
    from_lines=_from_lines,
    from_json=_from_json,
)
