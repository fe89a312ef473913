"""The cells of an Excel or OpenDocument workbook, as text. Messages leave the file's name to the caller."""

import reprlib
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from ...core.errors import ScenarioError

_MOST_UNPACKED_MEGABYTES = 500

Merge = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first cell, and of its last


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
            is_ods = file.suffix.lower() == ".ods"
            merges = _ods_merges(file) if is_ods else {}
            for name in names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
                yield _worksheet(sheet, merges.get(name, []) if is_ods else sheet.merged_cell_ranges)
    except (CalamineError, expat.ExpatError, zipfile.BadZipFile, KeyError, ValueError) as error:
        raise ScenarioError(f"cannot be read as a workbook: {error}; save it as CSV") from None


def _ods_merges(file: Path) -> dict[str, list[Merge]]:
    """By sheet. Calamine does not report them for this format."""
    merges: dict[str, list[Merge]] = {}
    sheet, row, next_row, column = "", 0, 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal sheet, row, next_row, column
        if tag == "table:table":
            sheet, next_row = attributes.get("table:name", ""), 0
        elif tag == "table:table-row":
            row, column = next_row, 0
            next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (height := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                merges.setdefault(sheet, []).append(((row, column), (row + height - 1, column)))
            column += int(attributes.get("table:number-columns-repeated", 1))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with zipfile.ZipFile(file) as archive, archive.open("content.xml") as content:
        parser.ParseFile(content)
    return merges


def _worksheet(sheet: CalamineSheet, merged: list[Merge]) -> Worksheet:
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
