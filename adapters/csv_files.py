"""Writes tables that a spreadsheet can open safely."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from .result_files import write_text

_STARTS_OF_FORMULAS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(file: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """None is an empty cell. Text that a spreadsheet would run gets an apostrophe in front."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *(map(_as_text, row) for row in rows)])
    write_text(file, text.getvalue())


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_STARTS_OF_FORMULAS) else cell
