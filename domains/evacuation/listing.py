"""The roads, groups, trucks and shelters that a scenario lists, itself or in the files that it names."""

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from ...adapters.maps.files import LAYER_FORMATS, LAYER_SUFFIXES, wrong_format
from ...adapters.tables import spreadsheets
from ...adapters.terrain.files import blaming, local_file
from ...core.errors import FieldError, ScenarioError
from .columns import Columns
from .keys import FileKeys, PlaceKeys, RoadKeys, as_file, road_of
from .rules import MAX_GROUPS, MAX_ROADS, MAX_SECONDS, MAX_SHELTERS, MAX_TRUCKS, Road
from .tables import PointRows, Row, SheetRows

MAP_SUFFIXES = (".graphml", ".xml", *LAYER_SUFFIXES)
_LIMITS = {"roads": MAX_ROADS, "people": MAX_GROUPS, "trucks": MAX_TRUCKS, "shelters": MAX_SHELTERS}
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_BLANKS = {"count": "one person", "wheelchairs": "none", "boarding": "the scenario's", "ready": "turn 0"}
_FILE_SUFFIXES = (*spreadsheets.SUFFIXES, *LAYER_SUFFIXES)

Keys = TypeVar("Keys", bound=PlaceKeys, covariant=True)


@dataclass(frozen=True)
class Entry(Generic[Keys]):
    """A group, truck or shelter, and where it was written."""

    keys: Keys
    place: tuple[str | int, ...]  # in the scenario
    origin: str  # for messages
    file: FileKeys | None = None
    system: Any = None  # of a layer's points; otherwise x and y are in the file's `crs`, or else the roads'
    blank: frozenset[str] = frozenset()  # the keys whose column it leaves empty
    columns: Columns | None = None  # of its table or layer

    def fault(self, cause: object) -> FieldError:
        name = f" ({reprlib.repr(self.keys.name)})" if self.keys.name else ""
        return FieldError(f"{self.origin}{name}: {cause}", self.place)


def file_under(key: str, value: object) -> FileKeys | None:
    """None if the value lists its items itself. A lone truck or shelter may be just a place's name."""
    if isinstance(value, str):
        is_file = key in ("roads", "people") or value.lower().endswith(_FILE_SUFFIXES)
    else:
        is_file = isinstance(value, dict) and "file" in value
    if not is_file:
        return None
    named = FileKeys.read(as_file(value), key)
    if named.details and key != "people":
        raise FieldError(f"'{key}': only 'people' has 'details'; use 'ignore'", (key, "details"))
    if key == "roads" and named.file.lower().endswith(MAP_SUFFIXES):
        for unused in ("sheet", "columns", "ignore"):
            if getattr(named, unused):
                raise FieldError(f"'roads': '{unused}' is for a table of roads, not a map", (key, unused))
    return named


@contextmanager
def reading(key: str, named: FileKeys, folder: Path, *position: int) -> Iterator[Path]:
    """The file, at which any bad input is laid."""
    with blaming(key, *position):
        file = local_file(folder, named.file)
        try:
            yield file
        except ScenarioError as error:
            raise ScenarioError(f"{named.file}: {error}") from None


def require_few(key: str, count: int) -> None:
    if count > _LIMITS[key]:
        raise ScenarioError(
            f"there are more than the limit of {_LIMITS[key]:,} {key.replace('people', 'groups')}"
        )


def plain_roads(value: object, folder: Path, notes: list[str]) -> tuple[Road, ...]:
    if (named := file_under("roads", value)) is None:
        items = _items("roads", value)
        return tuple(RoadKeys.read(item, "roads", number).road() for number, item in enumerate(items))
    with reading("roads", named, folder) as file:
        if file.suffix.lower() not in spreadsheets.SUFFIXES:
            raise wrong_format(file, f"a CSV file, a workbook, GraphML, {LAYER_FORMATS}")
        if named.crs:
            raise ScenarioError("a table of roads takes no 'crs'")
        table = SheetRows(file, named, RoadKeys, [("from", "to", "seconds")])
        return tuple(_road_in(row, where) for where, row in _rows("roads", named, table, notes))


def entries(
    key: str, value: object, section: type[Keys], folder: Path, notes: list[str]
) -> list[Entry[Keys]]:
    if (named := file_under(key, value)) is None:
        return [
            Entry(section.read(item, key, number), (key, number), f"'{key}[{number}]'")
            for number, item in enumerate(_items(key, value))
        ]
    with reading(key, named, folder) as file:
        table: SheetRows | PointRows
        if file.suffix.lower() in spreadsheets.SUFFIXES:
            table = SheetRows(file, named, section, [("at",), ("lon", "lat"), ("x", "y")])
        elif file.suffix.lower() in LAYER_SUFFIXES:
            table = PointRows(file, named, section)
        else:
            raise wrong_format(file, f"a CSV file, a workbook, {LAYER_FORMATS}")
        listed = [
            Entry(
                _read(section, row, where),
                (key,),
                f"'{key}': {named.file}: {where}",
                named,
                table.system,
                frozenset(table.columns.found.keys() - row.keys()),
                table.columns,
            )
            for where, row in _rows(key, named, table, notes)
        ]
    for column, default in _BLANKS.items():
        if unknown := sum(column in entry.blank for entry in listed):
            notes.append(
                f"{named.file}: a blank '{column}' is taken for {default}, in {unknown} of {len(listed)} rows"
            )
    _require_usable_told(listed)
    return listed


def _require_usable_told(listed: list[Entry[Keys]]) -> None:
    """Beside a no, a blank means yes. Beside nothing but yes, it may well mean no."""
    told = [getattr(entry.keys, "usable", None) for entry in listed if "usable" not in entry.blank]
    for entry in listed:
        if "usable" in entry.blank and told and all(told):
            raise entry.fault("'usable' is blank where others say yes; write yes or no")


def _items(key: str, value: object) -> list[object]:
    items = [] if value is None else list(value) if isinstance(value, list | tuple) else [value]
    with blaming(key):
        require_few(key, len(items))
        if not items:
            raise ScenarioError("give at least one")
    return items


_Section = TypeVar("_Section", bound=PlaceKeys | RoadKeys)


def _rows(key: str, named: FileKeys, table: SheetRows | PointRows, notes: list[str]) -> Iterator[Row]:
    if table.is_longer_than(_LIMITS[key]):
        require_few(key, _LIMITS[key] + 1)
    rows = iter(table)
    if (first := next(rows, None)) is None:
        raise ScenarioError("there are no rows below the headings")
    yield first
    yield from rows
    notes += [f"{named.file}: {note}" for note in table.notes()]


def _read(section: type[_Section], row: dict[str, Any], where: str) -> _Section:
    try:
        keys: Any = section.read(row)
    except FieldError as error:
        raise ScenarioError(f"{where}: {error}") from None
    return keys  # type: ignore[no-any-return]


def _road_in(row: dict[str, str], where: str) -> Road:
    """Half a million rows would take pydantic long, so it sees only those that are not plainly right."""
    with suppress(KeyError, ValueError):
        seconds, closes = float(row["seconds"]), float(row["closes"]) if "closes" in row else None
        if 0 <= seconds <= MAX_SECONDS and abs(closes or 0) <= MAX_SECONDS:
            one_way = _TRUTHS[row.get("one_way", "no").lower()]
            return road_of(row["from"], row["to"], seconds, closes, one_way, row.get("name"))
    return _read(RoadKeys, row, where).road()
