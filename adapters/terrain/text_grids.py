"""Grids that need no library: heights written in the scenario, and Moving AI maps."""

import math
import re
import reprlib
from pathlib import Path
from typing import Any

import numpy as np

from ...core.errors import FieldError, ScenarioError
from .grids import Heights, Mask, require_few_cells

_HEADER = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*type\s+[\w-]+\s+"
    rb"(?=(?:width\s+\d+\s+)?height\s+(\d{1,9})\s)(?=(?:height\s+\d+\s+)?width\s+(\d{1,9})\s)"
    rb"(?:\w+\s+\d+\s+){2}map\s",
    re.IGNORECASE,
)
_OPEN = b".GSER"  # ground and swamp; a warehouse's service points, endpoints and robots' homes
_WATER = b"W"
_BLOCKED = b"@OT#" + _WATER  # out of bounds, trees and walls
_NO_HEIGHT = frozenset((None, ".nan", ".NaN", "null"))


def parse_heights(value: str | list[object]) -> Heights:
    """From lists of numbers, or lines of them. Null and nan are nodata."""
    lines = value.splitlines() if isinstance(value, str) else value
    rows: list[Heights] = []
    for position, line in enumerate(lines):
        if isinstance(line, str) and not line.strip():
            continue
        try:
            rows.append(_row(line, len(rows[0]) if rows else None))
        except ScenarioError as error:
            raise FieldError(f"'terrain': row {len(rows)} {error}", ("terrain", position)) from None
    if not rows:
        raise ScenarioError("there are no heights")
    return np.array(rows, np.float64)


def _row(line: object, width: int | None) -> Heights:
    words: Any = line
    if isinstance(line, str):
        words = re.split(r",\s+|\s+(?:,\s+)?", line.strip().rstrip(",")) if "," in line else line.split()
    if isinstance(words, list) and len(words) == 1 and isinstance(line, str):
        words = words[0].split(",")  # among spaces, a comma within a word may be a decimal mark
    if not isinstance(words, list) or not words:
        raise ScenarioError("must be a list of heights")
    if width is not None and len(words) != width:
        raise ScenarioError(f"has {len(words)} heights, but row 0 has {width}")
    try:
        return np.array([_height(word) for word in words], np.float64)
    except (TypeError, ValueError):
        column = next(column for column, word in enumerate(words) if not _is_height(word))
        raise ScenarioError(f"has {reprlib.repr(words[column])} in column {column}, not a height") from None


def _height(word: Any) -> float:
    return math.nan if word in _NO_HEIGHT else float(word)


def _is_height(word: Any) -> bool:
    try:
        _height(word)
    except (TypeError, ValueError):
        return False
    return True


def read_moving_ai(file: Path) -> tuple[Mask, Mask]:
    """The cells that are blocked from land, and the water among them."""
    with file.open("rb") as stream:
        if not (header := _HEADER.match(stream.read(200))):
            raise ScenarioError(f"{file.name} lacks a Moving AI map's header: type, height, width and map")
        rows, columns = int(header[1]), int(header[2])
        require_few_cells(rows, columns, "use a smaller map")
        stream.seek(header.end())
        symbols = stream.read()
    if b"e" in symbols or b"r" in symbols:  # a warehouse in small letters, where w is a workstation
        symbols = symbols.replace(b"w", b".")
    lines = symbols.upper().split()
    if len(lines) != rows or not rows:
        raise ScenarioError(f"{file.name} has {len(lines)} rows, but its header says {rows}")
    for row, line in enumerate(lines):
        if strange := line.translate(None, _OPEN + _BLOCKED):
            raise ScenarioError(f"{file.name}: row {row} has the unknown symbol {chr(strange[0])!r}")
        if len(line) != columns:
            raise ScenarioError(
                f"{file.name}: row {row} has {len(line)} cells, but the header says {columns}"
            )
    cells = np.frombuffer(b"".join(lines), np.uint8).reshape(rows, columns)
    return np.isin(np.arange(256), list(_BLOCKED))[cells], cells == ord(_WATER)
