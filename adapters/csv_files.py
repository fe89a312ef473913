"""Writes tables that a spreadsheet can open safely."""

import csv
import io
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..core.errors import ScenarioError
from .result_files import write_text

_STARTS_OF_FORMULAS = ("=", "+", "-", "@", "\t", "\r")
_TELLING_COLUMNS = 3  # later ones may differ between versions


def write_csv(file: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """None is an empty cell. Text that a spreadsheet would run gets an apostrophe in front."""
    check_replaceable(file, header)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *(map(_as_text, row) for row in rows)])
    write_text(file, text.getvalue())


def check_replaceable(file: Path, header: Sequence[str]) -> None:
    """Only an earlier table is replaced, since `--csv class/*` puts somebody's work in the table's place."""
    if not os.path.isfile(file):
        return
    if file.suffix.lower() != ".csv":
        raise ScenarioError(f"{file}: this exists and is not named .csv; write the table to another file")
    if os.path.getsize(file) and not is_table(file, header):
        raise ScenarioError(
            f"{file}: this exists and is no earlier table of this command; write the table to another file"
        )


def is_table(file: str | Path, header: Sequence[str]) -> bool:
    """Whether a .csv file begins with these columns, even after a spreadsheet has saved it again."""
    if Path(file).suffix.lower() != ".csv" or not os.path.isfile(file):
        return False
    try:
        with open(file, encoding="utf-8-sig", errors="replace") as text:
            headings = re.findall(r'[^,;\t"\n]+', text.readline(1_000))
    except OSError:
        return False
    return headings[:_TELLING_COLUMNS] == list(header[:_TELLING_COLUMNS])


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_STARTS_OF_FORMULAS) else cell
