"""The roads, groups, trucks and shelters that a scenario lists, itself or in the files that it names."""

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from ...adapters import spreadsheets
from ...adapters.maps.files import LAYER_FORMATS, LAYER_SUFFIXES, require, wrong_format
from ...adapters.spreadsheets import Spreadsheet, known_columns
from ...adapters.terrain.files import blaming, local_file
from ...core.errors import FieldError, ScenarioError
from .keys import FileKeys, PlaceKeys, RoadKeys, as_file, road_of
from .rules import MAX_GROUPS, MAX_ROADS, MAX_SECONDS, MAX_SHELTERS, MAX_TRUCKS, Road

MAP_SUFFIXES = (".graphml", ".xml", *LAYER_SUFFIXES)
_LIMITS = {"roads": MAX_ROADS, "people": MAX_GROUPS, "trucks": MAX_TRUCKS, "shelters": MAX_SHELTERS}
_NUMBERS = ("lon", "lat", "x", "y", "count", "priority", "deadline", "seats", "seconds", "closes")
_OTHER_HEADINGS = {
    "lon": ("longitude", "long", "lng"),
    "lat": ("latitude",),
    "x": ("easting",),
    "y": ("northing",),
    "count": ("people", "persons"),
    "one_way": ("oneway",),
}
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_FILE_SUFFIXES = (*spreadsheets.SUFFIXES, *LAYER_SUFFIXES, ".xlsx", ".xls", ".ods")

Keys = TypeVar("Keys", bound=PlaceKeys, covariant=True)


@dataclass(frozen=True)
class Entry(Generic[Keys]):
    """A group, truck or shelter, and where it was written."""

    keys: Keys
    place: tuple[str | int, ...]  # in the scenario
    origin: str  # for messages
    file: FileKeys | None = None
    system: Any = None  # of a layer's points; otherwise x and y are in the file's `crs`, or else the roads'

    def fault(self, cause: object) -> FieldError:
        name = f" ({reprlib.repr(self.keys.name)})" if self.keys.name else ""
        return FieldError(f"{self.origin}{name}: {cause}", self.place)


def file_under(key: str, value: object) -> FileKeys | None:
    """None if the value lists its items itself. A lone truck or shelter may be just a place's name."""
    if isinstance(value, str):
        is_file = key in ("roads", "people") or value.lower().endswith(_FILE_SUFFIXES)
    else:
        is_file = isinstance(value, dict) and "file" in value
    return FileKeys.read(as_file(value), key) if is_file else None


@contextmanager
def reading(key: str, named: FileKeys, folder: Path) -> Iterator[Path]:
    """The file, at which any bad input is laid."""
    with blaming(key):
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
            raise wrong_format(file, f"a CSV file, GraphML, {LAYER_FORMATS}")
        if named.crs or named.layer:
            raise ScenarioError("a table of roads takes no 'crs' or 'layer'")
        sheet = _sheet("roads", file, RoadKeys, [("from", "to", "seconds")])
        return _some(tuple(_road_in(row, line) for line, row in sheet.rows()))


def entries(
    key: str, value: object, section: type[Keys], folder: Path, notes: list[str]
) -> list[Entry[Keys]]:
    if (named := file_under(key, value)) is None:
        return [
            Entry(section.read(item, key, number), (key, number), f"'{key}[{number}]'")
            for number, item in enumerate(_items(key, value))
        ]
    with reading(key, named, folder) as file:
        if file.suffix.lower() in spreadsheets.SUFFIXES:
            sheet = _sheet(key, file, section, [("at",), ("lon", "lat"), ("x", "y")])
            rows, system = [(f"line {line}", _one_place(row)) for line, row in sheet.rows()], None
        elif file.suffix.lower() in LAYER_SUFFIXES:
            rows, system = _points(key, file, named, section)
        else:
            raise wrong_format(file, f"a CSV file, {LAYER_FORMATS}")
        return [
            Entry(_read(section, row, where), (key,), f"'{key}': {named.file}: {where}", named, system)
            for where, row in _some(rows)
        ]


def _items(key: str, value: object) -> list[object]:
    items = [] if value is None else list(value) if isinstance(value, list | tuple) else [value]
    with blaming(key):
        require_few(key, len(items))
        if not items:
            raise ScenarioError("give at least one")
    return items


_Rows = TypeVar("_Rows", list[tuple[str, dict[str, Any]]], tuple[Road, ...])
_Section = TypeVar("_Section", bound=PlaceKeys | RoadKeys)


def _some(rows: _Rows) -> _Rows:
    if not rows:
        raise ScenarioError("there are no rows below the headings")
    return rows


def _spellings(section: type[PlaceKeys | RoadKeys]) -> dict[str, str]:
    keys = [field.alias or name for name, field in section.model_fields.items()]
    return {heading: key for key in keys for heading in (key, *_OTHER_HEADINGS.get(key, ()))}


def _sheet(
    key: str, file: Path, section: type[PlaceKeys | RoadKeys], needed: list[tuple[str, ...]]
) -> Spreadsheet:
    spellings = _spellings(section)
    sheet = Spreadsheet(file, spellings, [name for name in _NUMBERS if name in spellings])
    if not any(sheet.columns.keys() >= set(columns) for columns in needed):
        wanted = ", or ".join(" and ".join(f"'{name}'" for name in columns) for columns in needed)
        found = ", ".join(map(reprlib.repr, sheet.headings[:20]))
        raise ScenarioError(f"the first row must name the columns {wanted}, but it has {found}")
    require_few(key, _LIMITS[key] + sheet.is_longer_than(_LIMITS[key]))
    return sheet


def _one_place(row: dict[str, str]) -> dict[str, Any]:
    """A table from a GIS often has both pairs of coordinates, of which only degrees need no CRS."""
    return {key: cell for key, cell in row.items() if key not in ("x", "y") or "lon" not in row}


def _read(section: type[_Section], row: dict[str, Any], where: str) -> _Section:
    try:
        keys: Any = section.read(row)
    except FieldError as error:
        raise ScenarioError(f"{where}: {error}") from None
    return keys  # type: ignore[no-any-return]


def _road_in(row: dict[str, str], line: int) -> Road:
    """Half a million rows would take pydantic long, so it sees only those that are not plainly right."""
    with suppress(KeyError, ValueError):
        seconds, closes = float(row["seconds"]), float(row["closes"]) if "closes" in row else None
        if 0 <= seconds <= MAX_SECONDS and abs(closes or 0) <= MAX_SECONDS:
            one_way = _TRUTHS[row.get("one_way", "no").lower()]
            return road_of(row["from"], row["to"], seconds, closes, one_way, row.get("name"))
    return _read(RoadKeys, row, f"line {line}").road()


def _points(
    key: str, file: Path, named: FileKeys, section: type[PlaceKeys]
) -> tuple[list[tuple[str, dict[str, Any]]], Any]:
    require("shapely", "pyproj")
    import shapely

    from ...adapters.maps.layers import read_layer

    layer = read_layer(file, "Point", layer=named.layer, crs=named.crs)
    require_few(key, len(layer.shapes))
    placing = ("at", "lon", "lat", "x", "y")
    columns = known_columns(
        layer.fields, {word: to for word, to in _spellings(section).items() if to not in placing}
    )
    rows = []
    for number, shape in enumerate(layer.shapes):
        if len(points := shapely.get_coordinates(shape).tolist()) != 1:
            raise ScenarioError(f"feature {number + 1}: it is not one point")
        row = {name: layer.fields[heading][number] for name, heading in columns.items()}
        row = {name: value for name, value in row.items() if value not in (None, "")}
        rows.append((f"feature {number + 1}", row | {"x": points[0][0], "y": points[0][1]}))
    return rows, layer.system
