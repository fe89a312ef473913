"""Writes tables that a spreadsheet can open safely."""

import csv
import io
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from .output_kinds import OutputKind
from .result_files import write_text

_STARTS_OF_FORMULAS = ("=", "+", "-", "@")
# Controls, line separators, and the marks that reorder text.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_TELLING_COLUMNS = 3  # later ones may differ between versions


class Lines(str):
    """A cell that keeps its line breaks. A spreadsheet may take any line for a cell, so each is guarded."""


def write_csv(file: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """None is an empty cell. Controls are spelled out, and a formula gets an apostrophe in front."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_as_text, row) for row in (header, *rows))
    write_text(file, text.getvalue())


def table_of(header: Sequence[str]) -> OutputKind:
    """Even an empty file must be named .csv, since `--csv class/*` names somebody's work."""

    def recognises(file: Path) -> bool:
        return _begins_with(file, header) if os.path.getsize(file) else file.suffix.lower() == ".csv"

    return OutputKind("table of this command", recognises)


def is_table(file: str | Path, header: Sequence[str]) -> bool:
    """Whether a .csv file begins with these columns, even after a spreadsheet has saved it again."""
    return Path(file).suffix.lower() == ".csv" and os.path.isfile(file) and _begins_with(file, header)


def _begins_with(file: str | Path, header: Sequence[str]) -> bool:
    try:
        with open(file, encoding="utf-8-sig", errors="replace") as text:
            headings = re.findall(r'[^,;\t"\n]+', text.readline(1_000))
    except OSError:
        return False
    return headings[:_TELLING_COLUMNS] == list(header[:_TELLING_COLUMNS])


def _as_text(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    if isinstance(cell, Lines):
        return "\n".join(str(_as_text(line)) for line in str(cell).splitlines())
    text = _CONTROLS.sub(lambda control: repr(control[0])[1:-1], cell)
    return f"'{text}" if text.startswith(_STARTS_OF_FORMULAS) else text
