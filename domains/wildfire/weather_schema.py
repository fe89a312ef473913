"""The keys `wind` and `moisture`."""

import math
import re
import reprlib
from dataclasses import replace
from typing import Annotated

from pydantic import BeforeValidator, Field, ValidationInfo, create_model, field_validator

from ...adapters.terrain.coordinates import to_grid, true_north
from ...adapters.terrain.ground import Ground
from ...core.errors import FieldError
from ..schema import Section
from .rules import MAX_WINDS, Moisture, Weather

_STRONGEST_WIND = 30  # metres a second
_SPEED_UNITS = {
    **dict.fromkeys(("m/s", "mps"), 1.0),
    **dict.fromkeys(("km/h", "km/hr", "kmh", "kph", "kmph"), 1 / 3.6),
    **dict.fromkeys(("mph", "mi/h", "mi/hr"), 0.44704),
    **dict.fromkeys(("knots", "knot", "kn", "kt", "kts"), 1852 / 3600),
}
_HEIGHTS = {"midflame": "midflame", "20 ft": r"20(ft|feet|foot|')|6\.1m", "10 m": r"10(m|met(re|er)s?)"}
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


def _metres_a_second(value: object) -> object:
    written = isinstance(value, str) and re.fullmatch(r"(-?[\d.]+)\s*([a-z][a-z/]*)", value.strip().lower())
    if not written:
        return value
    if written[2] not in _SPEED_UNITS or not re.fullmatch(r"\d+\.?\d*|\.\d+", written[1]):
        raise ValueError(f"expected a speed in m/s, km/h, mph or knots, not {reprlib.repr(value)}")
    speed = float(written[1]) * _SPEED_UNITS[written[2]]
    if round(speed, 9) > _STRONGEST_WIND:
        raise ValueError(f"{reprlib.repr(value)} is {speed:.3g} m/s, past the limit of {_STRONGEST_WIND}")
    return min(speed, _STRONGEST_WIND)


def _height(value: object) -> str:
    for height, spellings in _HEIGHTS.items():
        if re.fullmatch(spellings, re.sub(r"[\s_-]", "", str(value).lower())):
            return height
    raise ValueError(f"expected midflame, 20 ft or 10 m, not {reprlib.repr(value)}")


# A class statement cannot have a field called `from`.
_WIND_KEYS: dict[str, object] = {
    "speed": (Annotated[float, Field(ge=0, le=_STRONGEST_WIND), BeforeValidator(_metres_a_second)], ...),
    "from": (Annotated[float, Field(ge=0, le=360), BeforeValidator(_bearing)] | None, None),
    "height": (Annotated[str, BeforeValidator(_height)] | None, None),
    "adjustment": (float | None, Field(default=None, gt=0, le=1)),
    "minute": (float, Field(default=0.0, ge=0)),
}
_Wind: type[Section] = create_model("Wind", __base__=Section, **_WIND_KEYS)  # type: ignore[call-overload]


def read_winds(values: object) -> list[Weather]:
    """In order of time from minute 0, with true bearings. An entry's height holds until another is given."""
    if values is None:
        return [Weather()]
    if not isinstance(values, list):
        entries = [_Wind.read(values, "wind")]
    elif 1 <= len(values) <= MAX_WINDS:
        entries = [_entry(value, position) for position, value in enumerate(values)]
    else:
        raise FieldError(f"'wind': give from 1 to the limit of {MAX_WINDS:,}, not {len(values):,}", ("wind",))
    winds: list[Weather] = []
    for position, wind in enumerate(map(dict, entries)):
        place = ("wind", position) if isinstance(values, list) else ("wind",)
        last = winds[-1] if winds else Weather()
        height = wind["height"] or last.wind_height
        if wind["speed"] and wind["from"] is None:
            raise FieldError("the key 'wind.from' is missing: the bearing that the wind blows from", place)
        if not winds and wind["minute"]:
            raise FieldError("'wind': the first wind must begin at minute 0", place)
        if winds and wind["minute"] <= last.since:
            raise FieldError(f"'wind': this entry needs a 'minute' later than {last.since:g}", place)
        if wind["adjustment"] and height == "midflame":
            raise FieldError("'wind': 'adjustment' goes with a 'height' of 20 ft or 10 m", place)
        winds.append(
            Weather(
                since=wind["minute"],
                wind_speed=wind["speed"],
                wind_from=(last.wind_from if wind["from"] is None else wind["from"]) % 360,
                wind_height=height,
                wind_adjustment=wind["adjustment"] or last.wind_adjustment,
            )
        )
    return winds


def _entry(values: object, position: int) -> Section:
    try:
        return _Wind.read(values, f"wind[{position}]")
    except FieldError as error:
        raise FieldError(str(error), ("wind", position)) from None


def weather_on(ground: Ground, winds: list[Weather], moisture: Moisture, *, wind_limit: bool) -> Weather:
    turns = {bearing: _turn_onto_grid(bearing, ground) for bearing in {wind.wind_from for wind in winds}}
    first, *later = (
        replace(wind, grid_turn=turns[wind.wind_from], moisture=moisture, wind_limit=wind_limit)
        for wind in winds
    )
    return replace(first, later=tuple(later))


def _turn_onto_grid(bearing: float, ground: Ground) -> float:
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
    """Fractions of dry weight, or such as `6%`: up to 0.9 for dead fuel, and up to 3 for live."""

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
