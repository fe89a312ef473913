"""Reads parking plans as we print them and as people type them: columns, cells or a drawing."""

import re
from collections.abc import Sequence
from typing import Any

from ...core.errors import IllegalPlanError, ScenarioError
from ..answers.lines import Line, require_whole
from ..answers.statements import Vocabulary
from ..answers.submissions import PlanReader
from ..answers.words import coordinates, plain_words
from .drawings import Cell, drawn_cells
from .rules import ParkingProblem, Plan

_OUR_COLUMNS = "columns by row, from 0:"
_SIZE = re.compile(r"\b(n|size) ?[=:]? ?\d+|\b\d+ ?x ?\d+|\b\d+-(queens|ccvs)|^\d+ (queens|ccvs)")
_CCV_BEFORE_CELL = re.compile(r"^((ccv|queen|vehicle) ?#?\d+|\d+[.)] )(?=\D+\d+\D+\d+\D*$)")
_COLUMN_FIRST = re.compile(r"\bcol\D*\d+\W+row\D*\d")
_PAIR = re.compile(r"[(\[] *-?\d+[ ,;]+-?\d+ *[)\]]|\d[\"']? ?: ?\d")
_PLAIN_WORDS = plain_words(
    r"(r|c|ccv|queen|vehicle|position|placement|result|board)s?|parking|final|are|at|in|on|of|for|by|each"
)


def _from_lines(problem: ParkingProblem, lines: Sequence[Line], origin: int | None) -> Plan:
    if ours := [line for line in lines if line.text.startswith(_OUR_COLUMNS)]:
        require_whole(ours[-1:])
        return tuple(_numbers(ours[-1].sub(f"^{_OUR_COLUMNS}")))
    if (cells := drawn_cells(problem.size, lines)) is not None:
        return _from_cells(problem.size, cells, origin=0)
    return _from_numbers(problem.size, lines, origin)


def _from_list(problem: ParkingProblem, items: list[Any], origin: int | None) -> Plan | None:
    return _from_zero(items, problem.size, origin) if set(map(type, items)) == {int} else None


def _from_numbers(size: int, lines: Sequence[Line], origin: int | None) -> Plan:
    bare = [line.sub(_SIZE).sub(_CCV_BEFORE_CELL) for line in lines]
    by_line = [(line, numbers) for line in bare if (numbers := _numbers(line))]
    if not by_line:
        raise ScenarioError("no plan was found; give the column of each row, the cells, or a drawn board")
    numbers = [number for _, found in by_line for number in found]
    a_pair_a_line = len(by_line) > 1 and all(len(found) == 2 for _, found in by_line)
    marked_pairs = sum(len(_PAIR.findall(line.text)) for line, _ in by_line)
    if a_pair_a_line or 2 * marked_pairs == len(numbers) > 2 or (size, len(numbers)) == (1, 2):
        cells = list(zip(numbers[::2], numbers[1::2], strict=True))
        return _from_cells(size, cells, origin)
    if len(numbers) == 1 and (digits := re.search(rf"(?<!\d)\d{{{size}}}(?!\d)", by_line[0][0].text)):
        numbers = [int(digit) for digit in digits[0]]  # as in 15863724
    return _from_zero(numbers, size, origin)


def _numbers(line: Line) -> list[int]:
    numbers = coordinates(line, _PLAIN_WORDS, most_digits=18, advice="none is larger than the board")
    return numbers[::-1] if len(numbers) == 2 and _COLUMN_FIRST.search(line.text) else numbers


def _from_cells(size: int, cells: Sequence[Cell], origin: int | None) -> Plan:
    rows = _from_zero([row for row, _ in cells], size, origin)
    columns = _from_zero([column for _, column in cells], size, origin)
    parked: dict[int, int] = {}
    for row, column in zip(rows, columns, strict=True):
        if not 0 <= row < size:
            raise IllegalPlanError(
                f"the CCV at {row, column} is outside the {size} x {size} cells, counting from 0"
            )
        if row in parked:
            raise IllegalPlanError(
                f"the CCVs at {row, parked[row]} and {row, column} share a row, counting from 0"
            )
        parked[row] = column
    if len(parked) < size:
        empty = next(row for row in range(size) if row not in parked)
        raise IllegalPlanError(f"row {empty} has no CCV, counting from 0")
    return tuple(parked[row] for row in range(size))


def _from_zero(numbers: Sequence[int], size: int, origin: int | None) -> tuple[int, ...]:
    """A legal plan uses every row and column, so it holds 0 or else `size`, and that shows its origin."""
    if origin is None:
        origin = int(size in numbers and 0 not in numbers)
    return tuple(number - origin for number in numbers) if origin else tuple(numbers)


READER = PlanReader(
    vocabulary=Vocabulary(
        cost_words=("conflicts", "cost"), length_units=("steps", "repairs", "moves", "restarts", "iterations")
    ),
    from_lines=_from_lines,
    from_list=_from_list,
    list_holds="the column of each row",
    json_types=(list, str, dict),
)
