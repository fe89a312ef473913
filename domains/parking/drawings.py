"""Reads a board that somebody has drawn, with or without a frame and numbers along its edges."""

import re
from collections.abc import Sequence

from ..answers.tokens import Line

Cell = tuple[int, int]

_CCV = "cqvx*1\u265b\u2655"
_EMPTY = "._-0o \u00b7"
_RULE = re.compile(r"[-=+ ]*\+[-=+ ]*|={3,}")
_ROW_NUMBER = re.compile(r"\d+[ :]+(?=[^\d ,])|\d+(?=\|)")


def drawn_cells(size: int, lines: Sequence[Line]) -> list[Cell] | None:
    """Where the CCVs stand, or None if these lines are not a drawing."""
    drawn = [(line, marks) for line in lines if (marks := _marks(line.text, size))]
    if len(drawn) > size:  # dashes were a frame, and not an empty row
        drawn = [(line, marks) for line, marks in drawn if marks.strip("-")]
    only_digits = not any(marks.strip("01") for _, marks in drawn)
    if only_digits and (size < 3 or sum(len(marks) == size for _, marks in drawn) < 2):
        return None  # these are columns or cells
    if not any(mark in _CCV for _, marks in drawn for mark in marks):
        return None
    for line, marks in drawn:
        if len(marks) != size:
            raise line.error(
                f"each row of the board needs {size} cells, and this has {len(marks)}; "
                "draw a CCV as C or Q, and an empty cell as a dot"
            )
    return [
        (row, column)
        for row, (_, marks) in enumerate(drawn)
        for column, mark in enumerate(marks)
        if mark in _CCV
    ]


def _marks(text: str, size: int) -> str | None:
    """A character for each cell, if the text is a row of a drawing."""
    if _RULE.fullmatch(text):
        return None
    if label := _ROW_NUMBER.match(text):
        text = text[label.end() :]
    inside = text.removeprefix("|").removesuffix("|")
    if "|" in inside:
        marks = "".join(cell.strip() or " " for cell in inside.split("|"))
    elif inside != text and len(inside) == size:
        marks = inside  # in a frame, a space is a cell
    else:
        marks = re.sub(r"""[\s,\[\]'"]""", "", inside)
    return None if marks.strip(_CCV + _EMPTY) else marks
