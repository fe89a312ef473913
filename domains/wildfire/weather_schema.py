"""The keys `wind` and `moisture`."""

import math
import re
import reprlib
from typing import Annotated

from pydantic import BeforeValidator, Field, ValidationInfo, create_model, field_validator

from ...adapters.terrain.coordinates import to_grid, true_north
from ...adapters.terrain.ground import Ground
from ...core.errors import FieldError
from ..schema import Section
from .rules import Moisture

_STRONGEST_WIND = 30  # metres a second
_WETTEST_DEAD, _WETTEST_LIVE = 0.9, 3.0
_COMPASS = (
    "n",
    "nne",
    "ne",
    "ene",
    "e",
    "ese",
    "se",
    "sse",
    "s",
    "ssw",
    "sw",
    "wsw",
    "w",
    "wnw",
    "nw",
    "nnw",
)
_USUAL = Moisture()


def _bearing(value: object) -> object:
    if not isinstance(value, str) or re.search(r"\d", value):
        return value
    letters = re.sub(r"orth|outh|ast|est|[\s_-]", "", value.lower())
    if letters not in _COMPASS:
        raise ValueError(
            f"expected degrees or a compass point such as west or NNE, not {reprlib.repr(value)}"
        )
    return _COMPASS.index(letters) * 360 / len(_COMPASS)


# A class statement cannot have a field called `from`.
_WIND_KEYS: dict[str, object] = {
    "speed": (float, Field(ge=0, le=_STRONGEST_WIND)),
    "from": (Annotated[float, Field(ge=0, le=360), BeforeValidator(_bearing)] | None, None),
}
_Wind: type[Section] = create_model("Wind", __base__=Section, **_WIND_KEYS)  # type: ignore[call-overload]


def read_wind(values: object) -> tuple[float, float]:
    """The speed, and the true bearing that it blows from."""
    if values is None:
        return 0.0, 0.0
    wind = dict(_Wind.read(values, "wind"))
    if wind["speed"] and wind["from"] is None:
        raise FieldError("the key 'wind.from' is missing: the bearing that the wind blows from", ("wind",))
    return wind["speed"], (wind["from"] or 0.0) % 360


def turn_onto_grid(bearing: float, ground: Ground) -> float:
    """What to add to this true bearing to get degrees clockwise from the grid's up."""
    transform, terrain = ground.frame.transform, ground.terrain
    if transform is None:
        return 0.0
    a, b, x, d, e, y = transform
    if terrain.georeference:
        north = true_north(terrain)
    else:  # the map's y is taken to point north
        down, right = to_grid(transform, x, y + 1)
        north = math.degrees(math.atan2(right * terrain.cell_widths.item(0), -down * terrain.cell_height))
    is_mirrored = a * e - b * d > 0  # as a south-up grid is: there, bearings run anticlockwise
    return north - 2 * bearing if is_mirrored else north


def _without_per_cent(value: object) -> object:
    written = isinstance(value, str) and re.fullmatch(r"(\d+\.?\d*) ?%", value)
    return float(written[1] + "e-2") if written else value


_Fraction = Annotated[float, Field(ge=0), BeforeValidator(_without_per_cent)]


class MoistureKeys(Section):
    dead_1h: _Fraction = _USUAL.dead_1h
    dead_10h: _Fraction = _USUAL.dead_10h
    dead_100h: _Fraction = _USUAL.dead_100h
    live_herb: _Fraction = _USUAL.live_herb
    live_woody: _Fraction = _USUAL.live_woody

    @field_validator("*")
    @classmethod
    def _is_a_fraction(cls, value: float, about: ValidationInfo) -> float:
        most = _WETTEST_DEAD if str(about.field_name).startswith("dead") else _WETTEST_LIVE
        if value > most:
            hint = f"; for {value:g} per cent, write {value / 100:g}" if value / 100 <= most else ""
            raise ValueError(f"moisture is a fraction of dry weight, up to {most:g}, not {value:g}{hint}")
        return value
