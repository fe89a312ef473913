"""Reads the board that a scenario gives min-conflicts to start from."""

import re
import reprlib

from ...core.errors import ScenarioError
from ..answers.tokens import text_lines
from .drawings import drawn_cells
from .rules import Plan

_FORMS = "the column of each row, such as [0, 2, 2, 1], or a drawn board"


def start_board(value: object, size: int | None) -> Plan:
    """Columns may repeat here, so they cannot show where they count from as a plan's do: it is always 0."""
    items = value if isinstance(value, list) else [value]
    if not all(type(item) in (str, int) for item in items):
        raise ScenarioError(f"expected {_FORMS}, not {reprlib.repr(value)}")
    text = "\n".join(map(str, items))
    words = re.findall(r"[^\s,;]+", text)
    is_listed = all(re.fullmatch(r"-?[0-9]{1,9}", word) for word in words)
    rows = [line for line in text.splitlines() if line.strip()]
    is_matrix = len(rows) > 2 and set(text) <= set("01, \n") and len(re.findall("[01]", text)) > len(rows)
    columns = tuple(map(int, words)) if is_listed and not is_matrix else _drawn(text, size)
    if not columns:
        raise ScenarioError(f"it is empty; give {_FORMS}")
    if size not in (None, len(columns)):
        raise ScenarioError(f"it must have a column for each of the {size:,} rows, and has {len(columns):,}")
    for row, column in enumerate(columns):
        if not 0 <= column < len(columns):
            raise ScenarioError(f"row {row} has column {column}; columns count from 0 to {len(columns) - 1}")
    return columns


def _drawn(text: str, size: int | None) -> Plan:
    lines = text_lines(text)
    size = size or len(lines)
    if (cells := drawn_cells(size, lines)) is None:
        raise ScenarioError(f"expected {_FORMS}, not {reprlib.repr(text)}")
    rows = [row for row, _ in cells]
    for row in range(max(size, rows[-1] + 1)):
        if rows.count(row) != 1:
            raise ScenarioError(f"each row must have one CCV, and row {row} has {rows.count(row)}")
    return tuple(column for _, column in cells)
