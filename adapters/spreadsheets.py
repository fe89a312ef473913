"""Reads tables as spreadsheets save them: any usual separator, decimal commas, blank rows, loose headings."""

import csv
import io
import re
import reprlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path

from ..core.errors import ScenarioError
from .sources import decode

SUFFIXES = (".csv", ".tsv", ".txt")
MAX_MEGABYTES = 100
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+(e[-+]?\d+)?", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}([,.])\d{3}")
_MISSED_ALOUD = ("name", "at", "lon", "lat", "x", "y")  # their absence shows by itself
_NEVER_THOUSANDS = ("lon", "lat")


def known_columns(headings: Iterable[str], spellings: Mapping[str, str]) -> dict[str, str]:
    """The heading of each key. `spellings` gives the key of each known heading; the rest are passed over."""
    found: dict[str, str] = {}
    words = {heading: "_".join(re.findall(r"\w+", heading.lower())) for heading in headings}
    for heading, word in words.items():
        if key := spellings.get(word):
            if key in found:
                raise ScenarioError(f"the columns {found[key]!r} and {heading!r} both give '{key}'; keep one")
            found[key] = heading
    # A slip would silently lose a deadline, and so would "deadline (min)".
    for heading, word in words.items():
        close = get_close_matches(word, spellings, n=1, cutoff=0.85) or [word.split("_")[0]]
        is_meant = word in spellings or word == "county"
        if not is_meant and (key := spellings.get(close[0])) and key not in (*found, *_MISSED_ALOUD):
            raise ScenarioError(
                f"unknown column {reprlib.repr(heading)}; call it '{key}' if it is that, "
                "and otherwise something less alike"
            )
    return found


class Spreadsheet:
    """Its messages leave the file's name to the caller."""

    def __init__(self, file: Path, spellings: Mapping[str, str], numbers: Collection[str]) -> None:
        if file.stat().st_size > MAX_MEGABYTES * 2**20:
            raise ScenarioError(f"the file is larger than the limit of {MAX_MEGABYTES} MB")
        self._text, self._numbers = decode(file.read_bytes()), numbers
        first = re.search(r"^.*\w.*$", self._text, re.MULTILINE)
        if first is None:
            raise ScenarioError("the file is empty")
        self._separator = max(",;\t", key=first[0].count)
        self._has_decimal_commas = self._separator != "," and bool(re.search(r"\d,\d", self._text))
        self._skipped = 2 if re.fullmatch(r'"?sep=.\W*', first[0]) else 1  # Excel's note of the separator
        self.headings = next((cells for _, cells in self._lines(self._skipped - 1)), [])
        if repeated := [
            one for one in self.headings if one.lower() in spellings and self.headings.count(one) > 1
        ]:
            raise ScenarioError(f"the column {repeated[0]!r} is repeated")
        named = known_columns(self.headings, spellings)
        self.columns = {key: self.headings.index(heading) for key, heading in named.items()}

    def is_longer_than(self, rows: int) -> bool:
        may_be = self._text.count("\n") + self._text.count("\r") > rows
        return may_be and any(count >= rows for count, _ in enumerate(self._lines(self._skipped)))

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each with its line, and with only those known cells that hold something."""
        width = len(self.headings)
        for line, cells in self._lines(self._skipped):
            if any(cells[width:]):
                raise ScenarioError(
                    f"line {line}: there are more cells than the {width} headings; "
                    f"a cell with {self._separator!r} in it needs quotes"
                )
            row = {key: cells[at] for key, at in self.columns.items() if at < len(cells) and cells[at]}
            for key in self._numbers:
                if key in row and ("," in row[key] or self._has_decimal_commas):
                    row[key] = self._with_point(row[key], key, line)
            yield line, row

    def _lines(self, skipped: int) -> Iterator[tuple[int, list[str]]]:
        text = io.StringIO(self._text, newline=None)
        reader = csv.reader(text, delimiter=self._separator, skipinitialspace=True, strict=True)
        try:
            for raw in reader:
                if any(cells := [cell.strip() for cell in raw]) and (skipped := skipped - 1) < 0:
                    yield reader.line_num, cells
        except csv.Error as error:
            raise ScenarioError(f"line {reader.line_num}: this is not valid CSV: {error}") from None

    def _with_point(self, cell: str, key: str, line: int) -> str:
        grouped = _MAYBE_THOUSANDS.fullmatch(cell)
        if grouped and key not in _NEVER_THOUSANDS and grouped[1] == ",."[self._has_decimal_commas]:
            raise ScenarioError(
                f"line {line}: '{key}' is {cell}, which may be thousands or decimals; "
                "save the numbers without a thousands separator"
            )
        return cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell
