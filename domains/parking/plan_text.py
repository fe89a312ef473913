"""Reads parking plans. Lines without numbers are titles.

plan = drawing | {column} | {cell} | a line "row column" for each CCV
"""

import re
from collections.abc import Sequence
from typing import Any

from ...core.errors import IllegalPlanError
from ..answers.statements import Vocabulary
from ..answers.submissions import PlanReader
from ..answers.tokens import SIGNATURE, WHOLE, Grammar, Line, require_whole, words
from .drawings import drawn_cells
from .rules import ParkingProblem, Plan

_OUR_COLUMNS = "columns by row, from 0:"
_SIZE = r"\b(?:n|size) ?[=:]? ?\d+|\b\d+ ?x ?\d+|\b\d+-(?:queens|ccvs)|^\d+ (?:queens|ccvs)"
_LABEL = r"^(?:(?:ccv|queen|vehicle) ?#?\d+|\d+[.)] )(?=\D+\d+\D+\d+\D*$)"
_FILLER = words(
    "(?:r|c|row|col|column|cell|plan|solution|answer|ccv|queen|vehicle|position|placement|result|board)s? "
    "parking final my the is are to and at in on of for by each"
)
_GRAMMAR = Grammar(
    "give the column of each row, the cells, or a drawn board",
    column_first=rf"col[a-z]*\W*?{WHOLE}\W+row\W*?{WHOLE}(?=\D*$)",
    skip=f"{SIGNATURE}|{_LABEL}|{_FILLER}",
    cell=rf"""[(\[] *{WHOLE}[ ,;]+{WHOLE} *[)\]]|{WHOLE}["']? ?: ?{WHOLE}""",
    numbers=rf"{WHOLE}(?:[ ,]+{WHOLE})*+",
)


def _from_list(problem: ParkingProblem, items: list[Any], origin: int | None) -> Plan | None:
    return _from_zero(items, problem.size, origin) if set(map(type, items)) == {int} else None


def _from_lines(problem: ParkingProblem, lines: Sequence[Line], origin: int | None) -> Plan:
    size = problem.size
    if printed := [line for line in lines if line.text.startswith(_OUR_COLUMNS)][-1:]:
        require_whole(printed)
        return tuple(
            number for token in _GRAMMAR.read(printed[0].sub(_OUR_COLUMNS)) for number in token.numbers
        )
    if (cells := drawn_cells(size, lines)) is not None:
        return _from_cells(size, [number for cell in cells for number in cell], origin=0)
    bare = (line.sub(_SIZE) for line in lines)
    rows = [tokens for line in bare if re.search(r"\d", line.text) and (tokens := _GRAMMAR.read(line))]
    if not rows:
        raise _GRAMMAR.no_plan()
    by_line = [
        [n for token in row for n in token.numbers[:: -1 if token.kind == "column_first" else 1]]
        for row in rows
    ]
    numbers = [number for found in by_line for number in found]
    are_marked = all(token.kind != "numbers" for row in rows for token in row)
    if (are_marked or all(len(found) == 2 for found in by_line)) and (len(numbers) > 2 or size == 1):
        return _from_cells(size, numbers, origin)
    if len(numbers) == 1 and re.fullmatch(rf"\d{{{size}}}", digits := rows[0][0].text):
        numbers = list(map(int, digits))  # as in 15863724
    return _from_zero(numbers, size, origin)


def _from_cells(size: int, numbers: Sequence[int], origin: int | None) -> Plan:
    """`numbers` are rows and columns by turns."""
    parked: dict[int, int] = {}
    for row, column in zip(*(_from_zero(numbers[at::2], size, origin) for at in (0, 1)), strict=True):
        if not 0 <= row < size:
            raise IllegalPlanError(f"the CCV at {row, column} is outside the board, counting from 0")
        if row in parked:
            raise IllegalPlanError(
                f"the CCVs at {row, parked[row]} and {row, column} share a row, counting from 0"
            )
        parked[row] = column
    if (empty := next((row for row in range(size) if row not in parked), None)) is not None:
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
)
