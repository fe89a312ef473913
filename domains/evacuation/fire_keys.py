"""The mappings under the key `fire`, and the key `start`."""

import reprlib
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainValidator, SkipValidation

from ..schema import AnyCase, AsList
from .dates import EXAMPLE, read_dates
from .keys import FileKeys, Name

MOST_MINUTES = 10**9
MINUTES_IN = {"seconds": 1 / 60, "minutes": 1.0, "hours": 60.0, "days": 1440.0}
_UNIT_SPELLINGS = {
    "s": "seconds",
    "sec": "seconds",
    "min": "minutes",
    "h": "hours",
    "hr": "hours",
    "d": "days",
}


def unit_of_time(word: object) -> object:
    """The plain name of a unit, or else what was given."""
    stem = str(word).strip().lower()
    stem = stem.removesuffix("s") or stem
    return f"{stem}s" if f"{stem}s" in MINUTES_IN else _UNIT_SPELLINGS.get(stem, word)


def _minute_or_date(value: object) -> float | datetime:
    text = str(value)
    if date := read_dates([text]).get(text):
        if not date.has_time:
            raise ValueError(f"give its time of day too, as in {EXAMPLE}")
        return date.moment
    with suppress(ValueError):
        if abs(minute := float(text)) <= MOST_MINUTES:
            return minute
    raise ValueError(f"give a number of minutes, or a date such as {EXAMPLE}, not {reprlib.repr(value)}")


def _date(value: object) -> datetime:
    with suppress(ValueError):
        if isinstance(moment := _minute_or_date(value), datetime):
            return moment
    raise ValueError(f"give a date and its time of day, such as {EXAMPLE}, not {reprlib.repr(value)}")


Start = Annotated[float | datetime, PlainValidator(_minute_or_date, json_schema_input_type=float | str)]


class FireKeys(FileKeys):
    name: Name | None = Field(
        default=None,
        description="What the outputs call it. By default its file's name, with any wind that tells it apart",
    )
    began: Annotated[datetime, PlainValidator(_date, json_schema_input_type=str)] | None = Field(
        default=None, description="The date of its minute 0, where 'start' is a date and its times are not"
    )
    time: (
        Annotated[list[Name], Field(min_length=1), BeforeValidator(AsList.func, list[Name] | Name)] | None
    ) = Field(default=None, description="The field of times, or several, of which the earliest counts")
    between: Annotated[Literal["interpolate", "step"], AnyCase] | None = Field(
        default=None, description="With step, the ground between two perimeters burns at the later one's time"
    )
    unit: Annotated[Literal["seconds", "minutes", "hours", "days"], BeforeValidator(unit_of_time)] | None = (
        Field(default=None, description="Of times that are numbers. A raster's band may state it instead")
    )
    band: int | None = Field(default=None, ge=1, description="Chooses among a raster's bands")
    nodata: float | None = Field(default=None, description="The time that stands for ground that never burns")
    speed: float = Field(default=1, ge=0.001, le=1000, description="2 halves every time of the fire")
    wind: SkipValidation[dict[str, Any] | list[dict[str, Any]] | None] = Field(
        default=None, description="Replaces keys of a wildfire's wind. Any list gives a fire for each item"
    )
