"""Reads routes as we print and export them, and as people type them: cells or compass letters."""

import re
from collections.abc import Sequence

from ...core.errors import ScenarioError
from ...core.terrain import Cell
from ..answers.lines import Line, require_whole
from ..answers.statements import Vocabulary
from ..answers.submissions import PlanReader, Submission
from ..answers.words import coordinates, plain_words
from .exports import exported_route
from .rules import Plan, RouteProblem

_MOST_STEPS = 1_000_000
_OUR_CELLS = "cells, as (row, column) from 0:"
_OUR_STEP = re.compile(r"\d+ +(?:[nesw]{1,2}|-) +(\(\d+, \d+\))")
_COST_UNIT = re.compile(r"(?i)(\b(?:cost|total)\b[^\d\n]{1,20}[\d.,]{1,40}) ?(?:m|s|metres|meters|seconds)\b")
_GROUPED_LENGTH = re.compile(r"\b\d{1,3}(?:,\d{3}){1,2}(?= steps)")

_LABEL = re.compile(r"^(step ?\d+[:.)]?|\d+(:|[.)] ))(?=\D*\d+\D+\d+\D*$|\D*[a-z]\D*$)")
_COLUMN_FIRST = re.compile(r"\b(col\w*|x)\b[\W\d]+(row|y)\b")
_PLAIN_WORDS = plain_words(r"(route|path|move|step|direction)s?|r|c|start|goal|from|then|go")
_POINT = re.compile(r"(north|south)[ -]?(east|west)|north|south|east|west")
_MOVES = re.compile(r"(?:(\d{1,7}) ?[x*]? ?)?([nesw]+)(?:(?: ?[x*] ?)?(\d{1,7})(?![\dnesw]))?")
_DOWN, _RIGHT = {"n": -1, "s": 1}, {"w": -1, "e": 1}


def _from_lines(problem: RouteProblem, lines: Sequence[Line], origin: int | None) -> Plan:
    if ours := _our_cells(lines):
        return _cells(ours)
    bare = [line.sub(_LABEL) for line in lines]
    lettered = [line._replace(text=_as_letters(line.text)) for line in bare]
    if any(_is_moves(line.text) for line in lettered):
        return _walk(problem, lettered)
    return _from_zero(problem, _cells(bare), origin)


def _our_cells(lines: Sequence[Line]) -> list[Line]:
    """The cells in what `solve` prints: its table of steps, or else the list under its heading."""
    at = next((at for at, line in enumerate(lines) if line.text == _OUR_CELLS), None)
    if at is None:
        return []
    if steps := [line._replace(text=found[1]) for line in lines if (found := _OUR_STEP.match(line.text))]:
        return steps
    listed = [line for line in lines[at:] if line.text.startswith("(")]
    require_whole(listed)
    return listed


def _cells(lines: Sequence[Line]) -> Plan:
    numbers: list[int] = []
    column_first = False
    for line in lines:
        column_first = column_first or _COLUMN_FIRST.search(line.text) is not None
        bare = line.sub(r"\b[xy]\b|(?<=[)\]])-", " ")  # a dash after a cell is no minus sign
        found = coordinates(bare, _PLAIN_WORDS, most_digits=9, advice="give coordinates as GeoJSON or GPX")
        if len(found) % 2:
            raise line.error("each cell needs a row and a column, and nothing else")
        numbers += found
    if not numbers:
        raise ScenarioError("no route was found; give its cells as (row, column), or moves such as N NE E")
    rows, columns = numbers[column_first::2], numbers[not column_first :: 2]
    return tuple(zip(rows, columns, strict=True))


def _from_zero(problem: RouteProblem, cells: Plan, origin: int | None) -> Plan:
    """A legal route begins on the start, and that shows its origin."""
    shifted = tuple((row - 1, column - 1) for row, column in cells)
    if origin is None:
        starts = [problem.terrain.from_raster(plan[0]) == problem.start for plan in (cells, shifted)]
        origin = int(starts == [False, True])
    return shifted if origin else cells


def _as_letters(text: str) -> str:
    letters = _POINT.sub(lambda point: point[1][0] + point[2][0] if point[1] else point[0][0], text)
    return _PLAIN_WORDS.sub("", letters)


def _is_moves(text: str) -> bool:
    rest, count = _MOVES.subn("", text)
    return count > 0 and not re.search(r"\w", rest)


def _walk(problem: RouteProblem, lines: Sequence[Line]) -> Plan:
    cells: list[Cell] = [problem.start]
    for line in lines:
        if not _is_moves(line.text):
            if re.search(r"\d|(?<![\w'])([ns][ew]?|[ew])\b", line.text):
                raise line.error("among moves such as N, NE or 3E, this is not one; start a remark with #")
            continue
        for before, letters, after in _MOVES.findall(line.text):
            is_diagonal = re.search("[ns][ew]", letters) is not None
            if len(letters) > (2 if is_diagonal else 1) and (is_diagonal or before or after):
                raise line.bad_word(letters.upper(), "reads two ways; put spaces between moves")
            times = int(before or 1) * int(after or 1)
            if len(cells) + times * len(letters) > _MOST_STEPS:
                raise line.error(f"the moves pass the limit of {_MOST_STEPS:,} steps")
            for move in ([letters] if is_diagonal else list(letters)) * times:
                cells.append((cells[-1][0] + _DOWN.get(move[0], 0), cells[-1][1] + _RIGHT.get(move[-1], 0)))
    return problem.plan_through(cells)


class _RouteReader(PlanReader[RouteProblem, Plan]):
    def read(self, problem: RouteProblem, text: str, origin: int | None = None) -> Submission[Plan]:
        if (plan := exported_route(problem, text)) is not None:
            return Submission(plan)
        # Stated figures are read as bare numbers.
        text = _GROUPED_LENGTH.sub(lambda found: found[0].replace(",", ""), _COST_UNIT.sub(r"\1", text))
        return super().read(problem, text, origin)


READER = _RouteReader(
    vocabulary=Vocabulary(cost_words=("cost",), length_units=("steps", "moves")),
    from_lines=_from_lines,
    list_holds="the [row, column] cells from start to goal",
)
