"""Times of day, as people type them and workbooks store them. A clock is turn 0's second of the day."""

import re
import reprlib
from datetime import datetime
from typing import Annotated, Any, NamedTuple

from pydantic import Field, GetPydanticSchema, PlainValidator, ValidatorFunctionWrapHandler, WrapValidator

from ...core.errors import FieldError
from .rules import MAX_DEADLINE

_HOUR, _DAY = 3_600, 86_400
_NEAR = 8 * _HOUR  # a time within four hours of the clock is farther than this if its `pm` is left out
_SPELLING = re.compile(
    r"(?:(?:1899-12-3[01]|190[04]-01-01)[ t]|1 day, )?"  # the day that a workbook gives a time alone
    r"(?P<hour>\d\d?)(?:(?P<mark>[:.h]?)(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d{1,9})?))?)?"
    r"\s*(?:(?P<half>[ap])\.? ?m\.?|(?P<unit>h|hrs?))?"
)
_WORDS = {"noon": "12:00 pm", "midnight": "12:00 am"}
_NUMBER = re.compile(r"(?!0\d{3}$)[-+]?[\d_.,]+(?:e[-+]?\d+)?", re.IGNORECASE)  # 0630 is no turn


class TimeOfDay(NamedTuple):
    seconds: int  # after midnight
    may_lack_pm: bool = False


def read_time(value: object) -> TimeOfDay | None:
    text = str(value).strip().lower()
    if not (parts := _SPELLING.fullmatch(_WORDS.get(text, text))):
        return None
    hour, half = int(parts["hour"]), parts["half"]
    if not (1 <= hour <= 12 if half else hour <= 24 and parts["minute"]):
        return None
    if not (half or parts["mark"] in (":", "h") or len(parts["hour"]) == 2):  # as 350 or 3.50
        return None
    may_lack_pm = not half and 1 <= hour < 12 and bool(parts["second"] or len(parts["hour"]) == 1)
    if half:
        hour = hour % 12 + 12 * (half == "p")
    seconds = hour * _HOUR + int(parts["minute"] or 0) * 60 + round(float(parts["second"] or 0))
    return TimeOfDay(seconds % _DAY, may_lack_pm)


def _clock(value: object) -> int:
    # As a number, 15.5 may be hours, and 950 the minutes that YAML 1.1 makes of an unquoted 15:50.
    if isinstance(value, int | float) or (time := read_time(value)) is None:
        raise ValueError(f"give a time of day such as '15:50' or '3:50 pm', not {reprlib.repr(value)}")
    return time.seconds


def _turn_or_time(value: Any, as_turn: ValidatorFunctionWrapHandler) -> Any:
    if value is None or isinstance(value, int | float) or _NUMBER.fullmatch(str(value).strip()):
        return as_turn(value)
    if (time := read_time(value)) is None:
        raise ValueError(f"give a turn, or a time of day such as 15:50, not {reprlib.repr(str(value))}")
    return time


_Turn = Annotated[int, Field(ge=0, le=MAX_DEADLINE)]
Clock = Annotated[int, PlainValidator(_clock, json_schema_input_type=str)]
TurnOrTime = Annotated[
    int | TimeOfDay,
    GetPydanticSchema(lambda _, schema_of: schema_of(_Turn)),
    WrapValidator(_turn_or_time, json_schema_input_type=_Turn | str),
]


def clock_of(stated: int | None, start: float | datetime) -> int | None:
    """A dated `start` implies it, in the zone that it is written in."""
    if not isinstance(start, datetime):
        return stated
    implied = start.hour * _HOUR + start.minute * 60 + start.second
    if stated not in (None, implied):
        raise FieldError(
            f"'clock' is {time_at(stated or 0, 0)}, but 'start' puts turn 0 at {time_at(implied, 0)}; "
            "leave 'clock' out, and write 'start' in the zone that the outputs should use",
            ("clock",),
        )
    return implied


def turn_of(when: int | TimeOfDay, clock: int | None, turn_seconds: int, *, rounds_up: bool) -> int:
    """A time is on the day that puts it nearest to the clock; a past one is turn 0. Raises ValueError."""
    if not isinstance(when, TimeOfDay):
        return when
    spelled = time_at(when.seconds, 0)
    if clock is None:
        raise ValueError(f"{spelled} is a time of day, so the scenario needs a 'clock': the time on turn 0")
    seconds = _after(clock, when.seconds)
    if when.may_lack_pm and abs(seconds) > _NEAR:
        raise ValueError(
            f"{spelled} is far from the clock's {time_at(clock, 0)}; add am or pm, or give a turn"
        )
    return max(0, -(-seconds // turn_seconds) if rounds_up else seconds // turn_seconds)


def require_plain_turn(turn: int, clock: int, turn_seconds: int) -> None:
    """Raises ValueError for a number such as 1620, if it is far off as a turn and near as a time."""
    time = read_time(f"{turn:04}")
    if time and turn * turn_seconds > _DAY // 2 and abs(_after(clock, time.seconds)) <= _NEAR:
        raise ValueError(
            f"{turn} may be a turn or a time of day; write {time_at(time.seconds, 0)} for the time"
        )


def time_at(clock: int, milliseconds: int) -> str:
    """So long after turn 0, as `15:50`, `15:50:30` or `00:10 next day`. Parts of a second are dropped."""
    days, seconds = divmod(clock + milliseconds // 1000, _DAY)
    time = f"{seconds // _HOUR:02}:{seconds // 60 % 60:02}" + (f":{seconds % 60:02}" if seconds % 60 else "")
    near = {-1: " the day before", 0: "", 1: " next day"}
    return time + near.get(days, f" {abs(days):,} days {'later' if days > 0 else 'before'}")


def _after(clock: int, seconds: int) -> int:
    """From 12 hours before the clock to 12 hours after."""
    return _DAY // 2 - (clock + _DAY // 2 - seconds) % _DAY
