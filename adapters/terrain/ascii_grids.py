"""What GDAL overlooks in an ESRI ASCII grid: it reads a word as 0, and lets surplus values shift the rows."""

import codecs
import re
import reprlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...core.errors import ScenarioError
from .files import with_sidecars

_HEADER_LINE = re.compile(rb"\s*(ncols|nrows|[xy]ll|cellsize|d[xy]|nodata)", re.IGNORECASE)
_PLAIN = b"0123456789.+-eE \t\r\n\x1a"
_PLACEHOLDERS = {mark * count for mark in (b"-", b".") for count in (1, 2, 3)}  # typed for "no value"
_VALUE = re.compile(rb"[+-]?((\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?|nan|inf)|null", re.IGNORECASE)


def require_whole_grid(file: Path, rows: int, columns: int) -> None:
    count = 0
    with file.open("rb") as stream:
        lines = (line for piece in stream for line in piece.splitlines())  # a lone CR ends a line too
        for number, line in enumerate(lines, start=1):
            if not count and _HEADER_LINE.match(line) and len(line.split()) <= 2:
                continue
            words = line.rstrip(b"\x1a").split()
            if line.translate(None, _PLAIN) or not _PLACEHOLDERS.isdisjoint(words):
                for word in words:
                    if not _VALUE.fullmatch(word):
                        shown = reprlib.repr(word.decode(errors="replace"))
                        raise ScenarioError(
                            f"{file.name} has {shown} on line {number}, which is not a number"
                        )
            count += len(words)
    if count != rows * columns:
        raise ScenarioError(f"{file.name} has {count:,} values, but its header says {rows} rows of {columns}")


@contextmanager
def without_byte_order_mark(file: Path) -> Iterator[Path]:
    """The file or, since GDAL does not recognise one that begins with the mark, a copy."""
    with file.open("rb") as stream:
        if stream.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
            yield file
            return
        with tempfile.TemporaryDirectory() as folder:
            for sidecar in with_sidecars(file)[1:]:
                shutil.copy(sidecar, folder)
            with Path(folder, file.name).open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            yield Path(folder, file.name)
