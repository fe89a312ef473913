"""ESRI ASCII grids. GDAL is not used: it reads a word as 0, and skips a header line that it does not know."""

import codecs
import math
import re
import reprlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.errors import ScenarioError
from .coordinates import Transform

_BYTES_AT_ONCE = 2**20
_HEADER_BYTES = 2**16
_KEYS = {
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata",
}
_SPELLINGS = {"xllcentre": "xllcenter", "yllcentre": "yllcenter", "nodatavalue": "nodata"}
_ENTRY = re.compile(rb"\s*([a-z][\w-]*)[\s=:]+(\S+)", re.IGNORECASE)
_NUMBER = re.compile(rb"[+-]?((\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?|inf(inity)?)", re.IGNORECASE)
_NO_VALUE = re.compile(rb"[+-]?(nan(\(\w*\))?|1\.#(qnan|ind|inf)0*)|null", re.IGNORECASE)  # as C prints them
_THOUSANDS = re.compile(rb"[+-]?[1-9]\d?,\d{3}")
_PLAIN = b"0123456789.+-eE \t\r\n"
_SINGLE_PRECISION = 5e-7  # a header may give nodata to fewer digits than the values do


class _Piece(NamedTuple):
    """A stretch of the file that splits no value."""

    offset: int
    size: int
    values: range  # counted through the whole grid


class AsciiGrid:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._header, self._body_offset = self._read_header()
        self.rows, self.columns = self._count("nrows"), self._count("ncols")
        self.transform = self._transform()
        self._nodata_word = self._header.get("nodata")
        self.nodata = None if self._nodata_word is None else _number(self._nodata_word)

    def read(self, rows: range, columns: range) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """The values, and where there are none."""
        first, last = rows.start * self.columns, rows.stop * self.columns
        parts = [np.empty(0)]
        for piece in self._pieces:
            if piece.values.start < last and first < piece.values.stop:
                place = np.arange(piece.values.start, piece.values.stop)
                column = place % self.columns
                wanted = (
                    (first <= place) & (place < last) & (columns.start <= column) & (column < columns.stop)
                )
                parts.append(self._values(piece)[wanted])
        values = np.concatenate(parts).reshape(len(rows), len(columns))
        missing = np.isnan(values)
        if self.nodata is not None:
            missing |= np.isclose(values, self.nodata, rtol=_SINGLE_PRECISION, atol=0)
        return values, missing

    def _read_header(self) -> tuple[dict[str, bytes], int]:
        text = self._text(0, _HEADER_BYTES)
        if text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise self._unreadable("it is in UTF-16; save it as UTF-8")
        header: dict[str, bytes] = {}
        offset = len(codecs.BOM_UTF8) if text.startswith(codecs.BOM_UTF8) else 0
        while entry := _ENTRY.match(text, offset):
            word, value = entry.groups()
            if _number(word) is not None or word == header.get("nodata"):
                break
            key = re.sub("[_-]", "", word.decode().lower())
            key = _SPELLINGS.get(key, key)
            if key not in _KEYS:
                raise self._bad_word(word, entry.start(1), "is not a number or a word of the header")
            if header.setdefault(key, value) != value:
                raise self._bad_word(word, entry.start(1), "the header has given already")
            offset = entry.end()
        return header, offset

    def _setting(self, key: str) -> float:
        if key not in self._header:
            raise self._unreadable(f"its header has no '{key}'")
        number = _number(self._header[key])
        if number is None or not math.isfinite(number):
            raise self._unreadable(f"its '{key}' is {_shown(self._header[key])}, which is not a number")
        return number

    def _count(self, key: str) -> int:
        count = self._setting(key)
        if not (1 <= count < 2**31 and count.is_integer()):
            raise self._unreadable(f"its '{key}' is {count:g}, which is no count of cells")
        return int(count)

    def _transform(self) -> Transform:
        is_oblong = "cellsize" not in self._header and self._header.keys() & {"dx", "dy"}
        width, height = map(self._setting, ("dx", "dy") if is_oblong else ("cellsize", "cellsize"))
        if min(width, height) <= 0:
            raise self._unreadable("its cells have no size")
        if any(self._setting(key) != width for key in ("dx", "dy") if key in self._header and not is_oblong):
            raise self._unreadable("its 'cellsize' disagrees with its 'dx' or 'dy'")
        if not any(key.startswith(("xll", "yll")) for key in self._header):
            return width, 0.0, 0.0, 0.0, -height, 0.0
        return width, 0.0, self._edge("x", width), 0.0, -height, self._edge("y", height) + self.rows * height

    def _edge(self, axis: str, size: float) -> float:
        if f"{axis}llcenter" in self._header and f"{axis}llcorner" not in self._header:
            return self._setting(f"{axis}llcenter") - size / 2
        return self._setting(f"{axis}llcorner")

    @cached_property
    def _pieces(self) -> list[_Piece]:
        """Not found on opening, so that a grid past the limit is refused at once."""
        pieces = list(self._cut())
        count = pieces[-1].values.stop if pieces else 0
        if count != self.rows * self.columns:
            for piece in pieces[:1] + pieces[-1:]:  # a title or a footer is the likelier cause
                self._values(piece)
            raise ScenarioError(
                f"{self._file.name} has {count:,} values, "
                f"but its header says {self.rows} rows of {self.columns}"
            )
        return pieces

    def _cut(self) -> Iterator[_Piece]:
        offset, count = self._body_offset, 0
        while text := self._text(offset, _BYTES_AT_ONCE):
            words = text.split()
            if len(text) == _BYTES_AT_ONCE and not text[-1:].isspace() and len(words[-1]) < len(text):
                text = text[: -len(words.pop())]  # it may go on
            yield _Piece(offset, len(text), range(count, count + len(words)))
            offset, count = offset + len(text), count + len(words)

    def _values(self, piece: _Piece) -> NDArray[np.float64]:
        text = self._text(piece.offset, piece.size)
        words = text.split()
        if not text.translate(None, _PLAIN):
            try:
                return np.fromiter(map(float, words), np.float64, len(words))
            except ValueError:
                pass  # the word is found below

        def fault(word: bytes, cause: str) -> ScenarioError:
            offset = next(found.start() for found in re.finditer(rb"\S+", text) if found[0] == word)
            return self._bad_word(word, piece.offset + offset, cause)

        numbers: dict[bytes, float] = {}
        for word in dict.fromkeys(words):
            if (number := _number(word)) is None and word != self._nodata_word:
                raise fault(word, "is not a number")
            numbers[word] = math.nan if number is None else number
        with_comma = [word for word in numbers if b"," in word]
        has_hundreds = any(100 <= number < 1000 and number != self.nodata for number in numbers.values())
        if with_comma and has_hundreds and all(map(_THOUSANDS.fullmatch, with_comma)):
            raise fault(
                with_comma[0], "may have a decimal comma or a thousands separator; write it with neither"
            )
        return np.fromiter(map(numbers.__getitem__, words), np.float64, len(words))

    def _text(self, offset: int, size: int) -> bytes:
        """No-break spaces and DOS's end-of-file mark become as many plain spaces."""
        with self._file.open("rb") as stream:
            stream.seek(offset)
            return stream.read(size).replace(b"\xc2\xa0", b"  ").replace(b"\x1a", b" ")

    def _bad_word(self, word: bytes, offset: int, cause: str) -> ScenarioError:
        with self._file.open(encoding="latin-1", newline="") as lines:
            line = 0
            while offset >= 0:
                line, offset = line + 1, offset - len(next(lines))
        return ScenarioError(f"{self._file.name} has {_shown(word)} on line {line}, which {cause}")

    def _unreadable(self, cause: str) -> ScenarioError:
        return ScenarioError(f"{self._file.name} cannot be read as an ESRI ASCII grid: {cause}")


def _number(word: bytes) -> float | None:
    if _NUMBER.fullmatch(word):
        return float(word.replace(b",", b"."))
    return math.nan if _NO_VALUE.fullmatch(word) else None


def _shown(word: bytes) -> str:
    return reprlib.repr(word.decode(errors="replace"))
