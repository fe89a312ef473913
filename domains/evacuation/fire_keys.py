"""The mapping under the key `fire`."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from .keys import FileKeys, Name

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


class FireKeys(FileKeys):
    time: Name | None = None
    unit: Annotated[Literal["seconds", "minutes", "hours", "days"], BeforeValidator(unit_of_time)] | None = (
        None
    )
    band: int | None = Field(default=None, ge=1)
    nodata: float | None = None
    speed: float = Field(default=1, ge=0.001, le=1000, description="2 halves every time of the fire")
    wind: dict[str, Any] | None = Field(default=None, description="Replaces keys of a wildfire's wind")
