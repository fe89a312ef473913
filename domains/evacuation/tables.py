"""The rows of a spreadsheet or a point layer, as keys. Messages leave the file's name to the caller."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ...adapters.maps.files import require
from ...adapters.tables.spreadsheets import Spreadsheet, quoted
from ...core.errors import ScenarioError
from ..schema import Section
from .columns import PLACING, Vocabulary
from .keys import FileKeys

# A total adds these up, and a merged cell may mean each row or all together.
_AMOUNTS = ("count", "seats", "wheelchairs", "capacity")
_NUMBERS = ("x", "y", "priority", "deadline", "boarding", "ready", "parts", "seconds", "closes", *_AMOUNTS)
_TOTAL = re.compile(
    r"((grand|sub)[- ]?)?(totals?|sum)( (people|persons|residents|seats|capacity))?\W*", re.IGNORECASE
)
_REMARK = re.compile(r"[#*] |(notes?|sources?):", re.IGNORECASE)

Row = tuple[str, dict[str, Any]]  # where it is, and its values by key


class SheetRows:
    system = None

    def __init__(
        self, file: Path, named: FileKeys, section: type[Section], needed: Sequence[tuple[str, ...]]
    ) -> None:
        """The table has all the keys of at least one of `needed`."""
        vocabulary = Vocabulary(section, named)
        self._needed = [set(keys) for keys in needed]

        def fit(cells: Sequence[str]) -> int:
            keys = vocabulary.keys_among(cells)
            return len(keys) if self._is_whole(keys) else 0

        if named.sheet and named.layer:
            raise ScenarioError("'sheet' and 'layer' mean the same here; keep one")
        self._sheet = Spreadsheet(file, named.sheet or named.layer, fit)
        self.columns = vocabulary.columns(self._sheet.headings)
        if not self._is_whole(set(self.columns.found)):
            wanted = ", or ".join(" and ".join(f"'{key}'" for key in keys) for keys in needed)
            raise ScenarioError(
                f"a row of headings must name the columns {wanted}, "
                f"but it has {quoted(self._sheet.headings)}; 'columns' maps other names"
            )
        self._left_out = 0

    def is_longer_than(self, rows: int) -> bool:
        return self._sheet.is_longer_than(rows)

    def __iter__(self) -> Iterator[Row]:
        sheet, columns = self._sheet, self.columns
        numbers = [key for key in _NUMBERS if key in columns.found]
        sums = {key: 0.0 for key in (*_AMOUNTS, "lat", "y") if key in columns.found}
        for line, cells in sheet.lines():
            row, where = columns.row(cells), f"{sheet.line_word} {line}"
            if self._is_no_item(row, cells, sums):
                self._left_out += 1
                continue
            columns.pass_over(cells)
            for key in numbers:
                if key in row:
                    row[key] = sheet.with_point(row[key], key, line)
            for key in sums:
                if key in _AMOUNTS and (line, columns.found[key]) in sheet.merged:
                    raise ScenarioError(f"{where}: '{key}' is merged with the row above; give each its own")
                sums[key] += _amount(row.get(key, ""))
            if "lon" in row:  # a table from a GIS often has both pairs, of which only degrees need no CRS
                row = {key: cell for key, cell in row.items() if key not in ("x", "y")}
            yield where, row | columns.details(sheet.as_shown(line, cells)) if columns.kept else row

    def notes(self) -> list[str]:
        rows = "row of totals or remarks was" if self._left_out == 1 else "rows of totals or remarks were"
        return self.columns.notes() + ([f"{self._left_out} {rows} passed over"] if self._left_out else [])

    def _is_whole(self, keys: set[str]) -> bool:
        return any(keys >= needed for needed in self._needed)

    def _is_no_item(self, row: dict[str, str], cells: list[str], sums: dict[str, float]) -> bool:
        """Only a row that says so: one that merely lacks its place may be somebody."""
        first = next(filter(None, cells))
        if _REMARK.match(first):
            return sum(map(bool, cells)) == 1
        if not _TOTAL.fullmatch(first):
            return False
        if not self._is_whole(set(row)):
            return True
        # A place may be called Total, so its figures must add up too.
        return any(
            sums.get(key) and math.isclose(sums[key], _amount(row.get(key, "")))
            for key in (_AMOUNTS if row.get("at") == first else ("lat", "y"))
        )


class PointRows:
    def __init__(self, file: Path, named: FileKeys, section: type[Section]) -> None:
        require("shapely", "pyproj")
        from ...adapters.maps.layers import read_layer

        if named.sheet:
            raise ScenarioError("'sheet' is only for a workbook")
        self._layer = read_layer(file, "Point", layer=named.layer, crs=named.crs)
        self.system: Any = self._layer.system
        self.columns = Vocabulary(section, named).columns(list(self._layer.fields), unread=PLACING)

    def is_longer_than(self, rows: int) -> bool:
        return len(self._layer.shapes) > rows

    def __iter__(self) -> Iterator[Row]:
        import shapely

        for number, (shape, *values) in enumerate(
            zip(self._layer.shapes, *self._layer.fields.values(), strict=True), 1
        ):
            if len(points := shapely.get_coordinates(shape).tolist()) != 1:
                raise ScenarioError(f"feature {number}: it is not one point")
            cells = [_text(value) for value in values]
            self.columns.pass_over(cells)
            row = self.columns.row(cells) | (self.columns.details(cells) if self.columns.kept else {})
            yield f"feature {number}", {**row, "x": points[0][0], "y": points[0][1]}

    def notes(self) -> list[str]:
        return self.columns.notes()


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return "" if value is None else str(value).strip()


def _amount(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return 0.0
