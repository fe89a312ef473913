"""The cells of an Excel or OpenDocument workbook, as text. Messages leave the file's name to the caller."""

import reprlib
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from ..core.errors import ScenarioError

_MOST_UNPACKED_MEGABYTES = 500


@dataclass(frozen=True)
class Worksheet:
    name: str
    rows: list[list[str]]  # from A1. A cell merged with those below it stands in each of their rows
    copies: set[tuple[int, int]]  # the line and column of each such repeat


def worksheets(file: Path, named: str | None) -> Iterator[Worksheet]:
    """The one that is named, or else all that are not hidden."""
    # An .xls file is no archive, and a damaged one is reported below.
    with suppress(zipfile.BadZipFile, NotImplementedError, UnicodeError), zipfile.ZipFile(file) as archive:
        if sum(one.file_size for one in archive.infolist()) > _MOST_UNPACKED_MEGABYTES * 2**20:
            raise ScenarioError(f"it unpacks to more than the limit of {_MOST_UNPACKED_MEGABYTES} MB")
    try:
        with file.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            names = [one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
            if named is not None:
                names = [name for name in book.sheet_names if name.strip().lower() == named.strip().lower()]
            if not names:
                sheets = ", ".join(book.sheet_names)
                raise ScenarioError(f"there is no sheet {reprlib.repr(named)}; the sheets are: {sheets}")
            tells_merges = file.suffix.lower() != ".ods"
            for name in names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=tells_merges)
                yield _worksheet(sheet, sheet.merged_cell_ranges if tells_merges else [])
    except CalamineError as error:
        raise ScenarioError(f"cannot be read as a workbook: {error}; save it as CSV") from None


def _worksheet(sheet: CalamineSheet, merged: list[tuple[tuple[int, int], tuple[int, int]]]) -> Worksheet:
    rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]
    copies = set()
    for (top, column), (bottom, _) in merged:
        for below in range(top + 1, min(bottom + 1, len(rows))):
            if any(rows[below]) and column < len(rows[below]):
                rows[below][column] = rows[top][column]
                copies.add((below + 1, column))
    return Worksheet(sheet.name, rows, copies)


def _text(cell: object) -> str:
    if isinstance(cell, float):  # as Excel shows it: it stores whole numbers so too, and 0.1 * 30 is 3
        return f"{cell:.15g}"
    return cell.value if isinstance(cell, CellError) else str(cell).replace("\xa0", " ").strip()
