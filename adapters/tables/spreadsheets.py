"""Finds the table in a CSV file or a workbook, as spreadsheets save them and people lay them out.

Messages leave the file's name to the caller.
"""

import csv
import io
import re
import reprlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from ...core.errors import ScenarioError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES)
MAX_MEGABYTES = 100
NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,:]*(e[-+]?\d+)?", re.IGNORECASE)  # or a time of day
# Given more to choose from, a few accents are too little to go by: Peña becomes Polish, or Chinese.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 50
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+(e[-+]?\d+)?", re.IGNORECASE)
_DECIMAL_POINT = re.compile(r"\d\.(?!\d{3}\b)\d|\b0\.\d|\d{4}\.\d")
_MAYBE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}([,.])\d{3}")

Line = tuple[int, list[str]]  # its number, and its cells
Fit = Callable[[Sequence[str]], int]  # how well a row would serve as the headings; 0 if not at all


@dataclass(frozen=True)
class _Grid:
    """A worksheet, or a CSV file by one separator."""

    lines: Callable[[], Iterator[Line]]  # those that hold something
    most_lines: int
    name: str = ""
    separator: str = ""
    text: str = ""
    copies: Collection[tuple[int, int]] = ()


class Spreadsheet:
    """If no row fits, the widest near the top stands as the headings, for the caller to quote."""

    def __init__(self, file: Path, sheet: str | None, fit: Fit) -> None:
        if file.stat().st_size > MAX_MEGABYTES * 2**20:
            raise ScenarioError(f"the file is larger than the limit of {MAX_MEGABYTES} MB")
        is_workbook = file.suffix.lower() in WORKBOOK_SUFFIXES
        if sheet is not None and not is_workbook:
            raise ScenarioError("a CSV file has no sheets or layers to choose from")
        grids = _worksheets(file, sheet) if is_workbook else _separated(file)
        tops = [(grid, top) for grid in grids if (top := _down_to_headings(grid, fit))]
        if not tops:
            list(islice(grids[0].lines(), 1))  # it may be malformed instead
            raise ScenarioError("the file is empty")
        fitting = [grid.name for grid, top in tops if fit(top[-1][1])]
        if is_workbook and len(fitting) > 1:
            raise ScenarioError(f"choose a sheet with 'sheet'; these could be meant: {', '.join(fitting)}")
        self._grid, top = max(tops, key=lambda one: (fit(one[1][-1][1]), len(one[1][-1][1])))
        self._file = file
        self._skipped, self._heading_cells = len(top), top[-1][1]
        self.headings = _headings(top, fit)
        self.line_word = "row" if is_workbook else "line"
        self.merged = self._grid.copies
        for line, cells in top[:-1] if fitting else ():
            if sum(bool(NUMBER.fullmatch(cell)) for cell in cells) > 1:
                raise ScenarioError(f"{self.line_word} {line} looks like data, but stands above the headings")
        separator, text = self._grid.separator, self._grid.text
        self._has_decimal_commas = separator != "," and (
            bool(re.search(r"\d,\d", text)) or (separator == ";" and not _DECIMAL_POINT.search(text))
        )

    def is_longer_than(self, rows: int) -> bool:
        return self._grid.most_lines > rows and any(islice(self._grid.lines(), self._skipped + rows, None))

    def lines(self) -> Iterator[Line]:
        """Those below the headings, each with a cell under every one."""
        width = len(self.headings)
        for line, cells in islice(self._grid.lines(), self._skipped, None):
            if cells == self._heading_cells:  # as where two lists were joined
                continue
            if len(cells) != width:
                if any(cells[width:]):
                    raise ScenarioError(
                        f"line {line}: there are more cells than the {width} headings; "
                        f"a cell with {self._grid.separator!r} in it needs quotes"
                    )
                cells = (cells + [""] * width)[:width]
            yield line, cells

    def as_shown(self, line: int, cells: Sequence[str]) -> list[str]:
        """With numbers as a workbook's formats show them."""
        if self._file.suffix.lower() not in WORKBOOK_SUFFIXES:
            return list(cells)
        tops = [line] * len(cells)
        for at in range(len(cells)):
            while (tops[at], at) in self.merged:
                tops[at] -= 1
        return [self._shown.get((tops[at], at), cell) for at, cell in enumerate(cells)]

    @cached_property
    def _shown(self) -> dict[tuple[int, int], str]:
        from .shown_numbers import shown_numbers

        return shown_numbers(self._file, self._grid.name)

    def with_point(self, cell: str, key: str, line: int) -> str:
        """A number, with any decimal comma made a point."""
        if "," not in cell and not self._has_decimal_commas:
            return cell
        grouped = _MAYBE_THOUSANDS.fullmatch(cell)
        if grouped and grouped[1] == ",."[self._has_decimal_commas]:
            raise ScenarioError(
                f"{self.line_word} {line}: '{key}' is {cell}, which may be thousands or decimals; "
                "save the numbers without a thousands separator"
            )
        return cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell


def _worksheets(file: Path, sheet: str | None) -> list[_Grid]:
    from .workbooks import worksheets

    def lines(rows: list[list[str]]) -> Iterator[Line]:
        return ((line, cells) for line, cells in enumerate(rows, 1) if any(cells))

    return [
        _Grid(partial(lines, one.rows), len(one.rows), one.name, copies=one.copies)
        for one in worksheets(file, sheet)
    ]


def table_text(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # With a sample of one byte, no table is so untidy that valid UTF-8 loses to another reading.
    match = from_bytes(
        data, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise ScenarioError("this is not text in UTF-8, UTF-16 or Windows-1252; save the file as UTF-8")
    return text.replace("\xa0", " ")


def _separated(file: Path) -> list[_Grid]:
    text = table_text(file.read_bytes())
    most_lines = text.count("\n") + text.count("\r") + 1
    return [
        _Grid(partial(_csv_lines, text, one), most_lines, separator=one, text=text) for one in _SEPARATORS
    ]


def _csv_lines(text: str, separator: str) -> Iterator[Line]:
    stream = io.StringIO(text, newline=None)
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for raw in reader:
            if any(cells := [cell.strip() for cell in raw]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise ScenarioError(f"line {reader.line_num}: this is not valid CSV: {error}") from None


def _down_to_headings(grid: _Grid, fit: Fit) -> list[Line]:
    top: list[Line] = []
    try:
        for line in islice(grid.lines(), _MOST_TITLE_ROWS):
            top.append(line)
            if fit(line[1]):
                return top
    except ScenarioError:  # by a wrong separator, quotes seem misplaced
        pass
    widths = [sum(map(bool, cells)) for _, cells in top]
    return top[: widths.index(max(widths)) + 1] if top else []


def _headings(top: list[Line], fit: Fit) -> list[str]:
    """A blank one takes a known heading from the row above, or else goes by its number."""
    own, above = top[-1][1], dict(enumerate(top[-2][1])) if len(top) > 1 else {}
    return [
        heading or (above[at] if at in above and fit([*own, above[at]]) > fit(own) else f"column {at + 1}")
        for at, heading in enumerate(own)
    ]


def quoted(headings: Sequence[str]) -> str:
    return ", ".join(map(reprlib.repr, headings[:20])) + (", ..." if len(headings) > 20 else "")
