"""The mappings under the keys of an evacuation scenario."""

import math
import reprlib
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, Field, SkipValidation, WithJsonSchema, model_validator

from ...adapters.tables.degrees import degrees_in
from ...core.scenario import MAX_HORIZON
from ..schema import AsList, Section
from .clock import TurnOrTime
from .details import Details
from .rules import (
    MAX_COUNT,
    MAX_GROUPS,
    MAX_PRIORITY,
    MAX_ROOM,
    MAX_SECONDS,
    MILLISECONDS,
    Road,
)

Name = Annotated[str, Field(min_length=1), WithJsonSchema({"type": ["string", "number"]})]
Text = Annotated[str | None, WithJsonSchema({"type": ["string", "number", "boolean", "null"]})]
_Headings = Annotated[list[Name] | None, AsList, WithJsonSchema({"type": ["array", "string"]})]
_ANSWERS = {"yes": 1, "y": 1, "true": 1, "no": 0, "n": 0, "false": 0}
_NO_LIMIT = BeforeValidator(lambda value: None if str(value).lower() in ("no limit", "unlimited") else value)


def road_of(
    start: str, end: str, seconds: float, closes: float | None, one_way: bool, name: str | None
) -> Road:
    """Parts of a millisecond count against the truck."""
    takes = math.ceil(_milliseconds(seconds))
    return Road(
        start, end, takes, None if closes is None else math.floor(_milliseconds(closes)), one_way, name
    )


def _milliseconds(seconds: float) -> Decimal | int:
    return (int(seconds) if seconds.is_integer() else Decimal(repr(seconds))) * MILLISECONDS


class _Named(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class RoadKeys(_Named):
    start: Name = Field(alias="from", description="The place at one end")
    to: Name = Field(description="The place at the other end")
    seconds: float = Field(ge=0, le=MAX_SECONDS, description="The time that it takes to drive")
    closes: float | None = Field(
        default=None,
        ge=-MAX_SECONDS,
        le=MAX_SECONDS,
        description="The second after turn 0 by which a truck must have reached its far end",
    )
    one_way: bool = Field(default=False, description="With true, it leads only from `from` to `to`")
    name: Name | None = Field(default=None, description="Its street, for timetables and `closings`")

    def road(self) -> Road:
        return road_of(self.start, self.to, self.seconds, self.closes, self.one_way, self.name)


def _angle(sides: str) -> BeforeValidator:
    def read(value: object) -> object:
        try:
            return float(value) if isinstance(value, str) else value
        except ValueError:
            return degrees_in(str(value), sides)

    return BeforeValidator(read)


_NUMBER_OR_TEXT = WithJsonSchema({"type": ["number", "string", "null"]})


class PointKeys(_Named):
    lon: Annotated[float | None, _angle("EW"), _NUMBER_OR_TEXT] = Field(
        default=None, description="Degrees east, which may be typed with minutes and seconds"
    )
    lat: Annotated[float | None, _angle("NS"), _NUMBER_OR_TEXT] = Field(
        default=None, description="Degrees north, which may be typed with minutes and seconds"
    )
    x: float | None = Field(default=None, description="The easting, in the roads' coordinate system")
    y: float | None = Field(default=None, description="The northing, in the roads' coordinate system")


class PlaceKeys(PointKeys):
    """The place of a group, a truck or a shelter. Coordinates may stand under `at` or in its stead."""

    # A name, once it has been read.
    at: SkipValidation[Name | PointKeys | None] = Field(
        default=None, description="A place that the roads name or, on a map, {lon, lat} or {x, y}"
    )
    name: Name | None = Field(default=None, description="What the outputs call it")

    @model_validator(mode="before")
    @classmethod
    def _lifts_coordinates(cls, values: Any) -> Any:
        if isinstance(values, str | int):
            return {"at": str(values)}
        if not isinstance(values, dict) or (at := values.get("at")) is None:
            return values
        if isinstance(at, str | int | float):
            return values | {"at": str(at)}
        if not isinstance(at, dict) or not at.keys() <= PointKeys.model_fields.keys() - values.keys():
            raise ValueError(f"'at' is a place's name, {{lon, lat}} or {{x, y}}, not {reprlib.repr(at)}")
        return values | at | {"at": None}

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        given = [key for key in ("at", "lon", "lat", "x", "y") if getattr(self, key) is not None]
        if given not in (["at"], ["lon", "lat"], ["x", "y"]):
            has = f"it has {' and '.join(given)}" if given else "it has no place"
            raise ValueError(f"{has}; give 'at', or lon and lat, or x and y")
        if self.lon is not None and self.lat is not None and (abs(self.lat) > 90 or abs(self.lon) > 360):
            is_swapped = abs(self.lon) <= 90 and abs(self.lat) <= 360
            hint = "longitude and latitude look swapped" if is_swapped else "map coordinates go in x and y"
            raise ValueError(f"lon {self.lon:.10g}, lat {self.lat:.10g} is nowhere on Earth; {hint}")
        return self


class PartKeys(Section):
    group: int = Field(ge=0, lt=MAX_GROUPS, description="The divided group's number, from 0")
    of: int = Field(ge=1, le=MAX_COUNT, description="Its whole count")


class GroupKeys(PlaceKeys):
    count: int = Field(default=1, ge=1, le=MAX_COUNT, description="Its people, who board one truck together")
    priority: int = Field(default=1, ge=1, le=MAX_PRIORITY, description="The weight of each of its people")
    deadline: TurnOrTime | None = Field(
        default=None, description="The turn, or time of day, by which its boarding must end"
    )
    wheelchairs: int = Field(
        default=0, ge=0, le=MAX_COUNT, description="So many of `count` need a wheelchair place"
    )
    boarding: int | None = Field(default=None, ge=1, le=MAX_HORIZON, description="Its own turns for boarding")
    part: PartKeys | None = Field(default=None, description="What `compile` notes of a divided group")
    parts: int | None = Field(default=None, ge=1, le=MAX_GROUPS, description="Divides it into so many groups")
    phone: Text = Field(default=None, repr=False, description="For the drivers' sheets and CSV alone")
    note: Text = Field(default=None, repr=False, description="For the drivers' sheets and CSV alone")
    details: dict[str, Text] | None = Field(
        default=None, repr=False, description="Anything else for the drivers alone, by heading"
    )

    def for_drivers(self) -> Details:
        typed = [(key, text) for key, text in (("phone", self.phone), ("note", self.note)) if text]
        return Details.of([*typed, *(self.details or {}).items()])

    @model_validator(mode="before")
    @classmethod
    def _reads_yes_and_no(cls, values: Any) -> Any:
        """A register of single people may only say whether each has a wheelchair."""
        answer = _ANSWERS.get(str(values.get("wheelchairs")).lower()) if isinstance(values, dict) else None
        if answer and str(values.get("count", 1)) != "1":
            raise ValueError("'wheelchairs' says yes, but not for how many of the group; give their number")
        return values if answer is None else values | {"wheelchairs": answer}

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if self.wheelchairs > self.count:
            raise ValueError(
                f"it has more wheelchairs ({self.wheelchairs}) than people ({self.count}); "
                "'count' includes the wheelchair users"
            )
        if self.parts and self.parts > self.count:
            raise ValueError(f"it has more parts ({self.parts}) than people ({self.count})")
        if self.part and self.part.of < self.count:
            raise ValueError(
                f"it has more people ({self.count}) than the group of {self.part.of} that it is part of"
            )
        return self


class TruckKeys(PlaceKeys):
    seats: int | None = Field(
        default=None,
        ge=0,
        le=MAX_COUNT,
        description="By default it has no limit. It may be 0 if it has wheelchair places",
    )
    wheelchairs: int = Field(default=0, ge=0, le=MAX_COUNT, description="Wheelchair places, beside the seats")
    ready: TurnOrTime = Field(default=0, description="The turn, or time of day, on which it sets out")

    @model_validator(mode="after")
    def _carries_somebody(self) -> Self:
        if self.seats == 0 and not self.wheelchairs:
            raise ValueError("'seats' must be at least 1 in a truck with no wheelchair place")
        return self


class ShelterKeys(PlaceKeys):
    refuge: bool = Field(
        default=False, description="It is built to stand the fire, so it is used even if threatened"
    )
    usable: bool = Field(
        default=True, description="With false it keeps its number, and no plan unloads there"
    )
    capacity: Annotated[Annotated[int, Field(ge=0, le=MAX_ROOM)] | None, _NO_LIMIT] = Field(
        default=None, description="The most people that all trucks together unload there"
    )


class FileKeys(_Named):
    file: str = Field(min_length=1, description="Its path, from the scenario's folder")
    layer: Name | None = Field(default=None, description="Chooses among a file's layers, or KML's folders")
    crs: Name | None = Field(
        default=None,
        description="Overrides the file's coordinate system, as in EPSG:32754. `metres` is your own grid",
    )
    sheet: Name | None = Field(default=None, description="Chooses among a workbook's sheets")
    columns: dict[str, Name] | None = Field(default=None, description="For a table: the heading of each key")
    ignore: _Headings = Field(
        default=None, description="For a table: the headings of columns to pass over, which no output shows"
    )
    details: _Headings = Field(
        default=None, description="For the people's table: columns for the drivers that look like a key"
    )


def as_file(value: object) -> object:
    """A file's name may stand alone."""
    return {"file": value} if isinstance(value, str) else value
