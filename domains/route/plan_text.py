"""Reads routes.

plan = GeoJSON | GPX | {title} {[label] {row column}} | {title} {[label] {[times] point [times]}}
"""

import math
import re
from collections.abc import Sequence

from ...core.terrain import Cell
from ..answers.statements import Vocabulary
from ..answers.submissions import PlanReader, Submission
from ..answers.tokens import SIGNATURE, WHOLE, Grammar, Line, require_at_most, require_whole, words
from .exports import exported_route
from .rules import Plan, RouteProblem

_MOST_STEPS = 1_000_000
_OUR_CELLS = "cells, as (row, column) from 0:"
_OUR_STEP = re.compile(r"\d+ +(?:[nesw]{1,2}|-) +(\(\d+, \d+\))")
_COLUMN_FIRST = re.compile(r"\b(col\w*|x)\b[\W\d]+(row|y)\b")
_POINT = re.compile(r"(?:([ns])(?:orth|outh)[ -]?(?=east|west))?(north|south|east|west)")
_DOWN, _RIGHT = {"n": -1, "s": 1}, {"w": -1, "e": 1}

_LABEL = r"^(?:step ?\d+[:.)]?|\d+(?::|[.)] ))(?=\D*\d+\D+\d+\D*$|\D*[a-z]\D*$)"
_FILLER = words(
    "(?:row|col|column|cell|plan|solution|answer|route|path|move|step|direction)s? "
    "r c x y start goal from to then and go my the is"
)
_GRAMMAR = Grammar(
    "give cells as (row, column), or moves such as N NE 3E",
    skip=f"{SIGNATURE}|{_LABEL}|{_FILLER}",
    move=r"(?:\d{1,7} ?[x*]? ?)?[nesw]++(?:(?: ?[x*] ?)?\d{1,7}(?![\dnesw])|(?![^\W\d_]))",
    number=WHOLE,
)


def _from_lines(problem: RouteProblem, lines: Sequence[Line], origin: int | None) -> Plan:
    if printed := _printed(lines):
        return _cells(printed)
    lines = [
        Line(line.number, _POINT.sub(lambda point: (point[1] or "") + point[2][0], line.text))
        for line in lines
    ]
    if any({token.kind for token in _GRAMMAR.scan(line)} - {"skip"} == {"move"} for line in lines):
        return _walk(problem, _GRAMMAR.below_titles(lines, "move", "number"))
    cells = _cells(lines)
    shifted = tuple((row - 1, column - 1) for row, column in cells)
    if origin is None:  # a legal route begins on the start
        origin = (
            problem.terrain.from_raster(shifted[0]) == problem.start != problem.terrain.from_raster(cells[0])
        )
    return shifted if origin else cells


def _printed(lines: Sequence[Line]) -> list[Line]:
    """The cells in what `solve` prints: its table of steps, or else the list under its heading."""
    if all(line.text != _OUR_CELLS for line in lines):
        return []
    steps = [Line(line.number, found[1]) for line in lines if (found := _OUR_STEP.match(line.text))]
    listed = steps or [line for line in lines if line.text.startswith("(")]
    require_whole(listed)
    return listed


def _cells(lines: Sequence[Line]) -> Plan:
    numbers: list[int] = []
    for line in lines:
        tokens = _GRAMMAR.read(line) if re.search(r"\d", line.text) else []
        if len(tokens) % 2 or any(token.kind != "number" for token in tokens):
            raise line.error("each cell needs a row and a column, and nothing else")
        numbers += (int(token.text) for token in tokens)
    if not numbers:
        raise _GRAMMAR.no_plan()
    column_first = any(_COLUMN_FIRST.search(line.text) for line in lines)
    return tuple(zip(numbers[column_first::2], numbers[not column_first :: 2], strict=True))


def _walk(problem: RouteProblem, lines: Sequence[Line]) -> Plan:
    cells: list[Cell] = [problem.start]
    for token in _GRAMMAR.read(*lines):
        letters, times = re.sub("[^nesw]", "", token.text), math.prod(token.numbers)
        is_diagonal = re.search("[ns][ew]", letters) is not None
        if token.kind != "move":
            raise token.error("is not a move such as N, NE or 3E")
        if len(letters) > 1 + is_diagonal and (is_diagonal or token.numbers):
            raise token.error("reads two ways; put spaces between moves")
        moves = [letters] if is_diagonal else list(letters)
        require_at_most(_MOST_STEPS, len(cells) + times * len(moves), "steps")
        for move in moves * times:
            cells.append((cells[-1][0] + _DOWN.get(move[0], 0), cells[-1][1] + _RIGHT.get(move[-1], 0)))
    return problem.plan_through(cells)


class _RouteReader(PlanReader[RouteProblem, Plan]):
    def read(self, problem: RouteProblem, text: str, origin: int | None = None) -> Submission[Plan]:
        exported = exported_route(problem, text)
        return super().read(problem, text, origin) if exported is None else Submission(exported)


READER = _RouteReader(
    vocabulary=Vocabulary(cost_words=("cost",), length_units=("steps", "moves")), from_lines=_from_lines
)
