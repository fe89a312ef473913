"""Lists in the cells of the drivers' sheet, in a form that a spreadsheet keeps."""

from collections.abc import Iterable, Mapping
from itertools import count, starmap, takewhile
from typing import Any
from urllib.parse import parse_qsl, quote_plus

_MOST_LETTERS = 32_000  # Excel cuts a cell at 32,767, and guards and escapes add a few


def cells_of(column: str, items: Iterable[str], separator: str = " > ") -> dict[str, str]:
    """What does not fit goes on in `column_2`, `column_3` and so on."""
    cells: list[str] = []
    for item in items:
        if cells and len(cells[-1]) + len(separator) + len(item) <= _MOST_LETTERS:
            cells[-1] += separator + item
        else:
            cells.append(item)
    return {_heading(column, part): cell for part, cell in enumerate(cells, start=1)}


def text_under(column: str, row: Mapping[str, str | None]) -> str:
    cells = ((row.get(_heading(column, part)) or "").strip() for part in count(1))
    return " > ".join(takewhile(bool, cells))


def road_cells(records: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """A query string is ASCII, holds no separator, and is taken for no number, date or formula."""
    return cells_of("roads", ("&".join(starmap(_query, record.items())) for record in records))


def _query(key: str, value: object) -> str:
    """Quoting is slow, and these numbers need none."""
    return f"{key}={quote_plus(value) if isinstance(value, str) else value}"


def roads_in(text: str) -> list[dict[str, str]]:
    return [dict(parse_qsl(road.strip())) for road in text.split(">")]


def _heading(column: str, part: int) -> str:
    return column if part == 1 else f"{column}_{part}"
