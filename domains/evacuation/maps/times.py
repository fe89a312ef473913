"""Turns the numbers or dates of a fire's file into minutes of the fire."""

import math
import reprlib
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import numpy as np

from ....adapters.kernel import Floats
from ....core.errors import ScenarioError
from ..dates import EPOCH_SECONDS, EXAMPLE, Date, read_dates
from ..fire_keys import MINUTES_IN

_NO_TIME = ("", "none", "null", "<null>", "nat")
_LIKELY_NODATA = (-999, 1e30)
_MOST_DAYS_FROM_DATES = 3  # a `start` farther from every time is taken for a slip
_MOST_DAYS_BEFORE_NUMBERS = 30


class Times(NamedTuple):
    """As the file gives them."""

    title: str  # what a message calls them
    values: Floats  # infinity for never; dates are seconds since 1970
    are_dates: bool = False
    have_zone: bool = False
    lack_hours: bool = False  # some dates have no time of day


def times_in_fields(fields: Mapping[str, Sequence[Any]], nodata: float | None) -> Times:
    """By feature, the earliest of its fields."""
    title = " and ".join(map(reprlib.repr, fields))
    columns = [_column(name, values, nodata) for name, values in fields.items()]
    given = [time for column in columns for time in column if time != math.inf]
    dates = [time for time in given if isinstance(time, Date)]
    if dates and len(dates) < len(given):
        raise _mixed(title, next(time for time in given if not isinstance(time, Date)))
    zoned = {date.moment.tzinfo is not None for date in dates}
    if len(zoned) > 1:
        raise ScenarioError(
            f"some dates in {title} have a time zone and some have none; give all or none one"
        )
    values = np.array([[one.seconds if isinstance(one, Date) else one for one in each] for each in columns])
    _require_no_filler(values[np.isfinite(values)], -math.inf if dates else _LIKELY_NODATA[0])
    return Times(title, values.min(axis=0), bool(dates), any(zoned), not all(one.has_time for one in dates))


def times_in_cells(stored: Floats, scale: float, offset: float) -> Times:
    burns = np.isfinite(stored)
    _require_no_filler(stored[burns], -1)
    values = stored.copy()
    values[burns] = given = stored[burns] * scale + offset
    for per_second in (1, 1000):
        are_dates = (given >= EPOCH_SECONDS[0] * per_second) & (given <= EPOCH_SECONDS[1] * per_second)
        if are_dates.any() and not are_dates.all():
            raise _mixed("the raster", (given[are_dates] if are_dates.mean() < 0.5 else given[~are_dates])[0])
        if are_dates.any():
            return Times("the raster", values / per_second, are_dates=True, have_zone=True)
    return Times("the raster", values)


def in_minutes(
    times: Times, unit: str | None, start: float | datetime, began: datetime | None
) -> tuple[Floats, float]:
    """The times and `start`. Dates count from the first of them, and need no unit."""
    given = times.values[np.isfinite(times.values)]
    if times.are_dates:
        if began:
            raise ScenarioError(f"the times in {times.title} are dates, so it takes no 'began'")
        first = given.min()
        return (times.values - first) / 60, (_dated_start(times, first, given.max(), start) - first) / 60
    start = starting_minute(f"the times in {times.title}", start, began)
    if unit is None:
        raise ScenarioError(f"give the 'unit' of {times.title}: seconds, minutes, hours or days")
    if (days := (given.min() * MINUTES_IN[unit] - start) / MINUTES_IN["days"]) > _MOST_DAYS_BEFORE_NUMBERS:
        raise ScenarioError(
            f"the first time in {times.title} is {days:,.0f} days after 'start'; check 'start' and 'unit'"
        )
    return times.values * MINUTES_IN[unit], start


def starting_minute(times: str, start: float | datetime, began: datetime | None) -> float:
    """Of a fire whose times are not dates."""
    if not isinstance(start, datetime):
        if began:
            raise ScenarioError("'began' goes with a 'start' that is a date")
        return start
    if began is None:
        raise ScenarioError(
            f"{times} are not dates, so 'start' must be a number of minutes, "
            "or this fire needs 'began': the date of its minute 0"
        )
    if (began.tzinfo is None) != (start.tzinfo is None):
        raise ScenarioError("give both 'began' and 'start' a time zone, or neither")
    if (days := abs(start - began) / timedelta(days=1)) > _MOST_DAYS_FROM_DATES:
        raise ScenarioError(f"'began' is {days:,.0f} days from 'start'; check both")
    return (start - began) / timedelta(minutes=1)


def _dated_start(times: Times, first: float, last: float, start: float | datetime) -> float:
    def spelled(seconds: float) -> str:
        moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
        return f"{moment:%Y-%m-%d %H:%M}{'Z' if times.have_zone else ''}"

    span = f"they run from {spelled(first)} to {spelled(last)}"
    if not isinstance(start, datetime):
        raise ScenarioError(f"the times in {times.title} are dates, so 'start' must be a date too; {span}")
    if times.have_zone and start.tzinfo is None:
        raise ScenarioError(
            f"the dates in {times.title} have a time zone, so 'start' needs one, such as Z or +10:00; {span}"
        )
    if start.tzinfo is not None and not times.have_zone:
        raise ScenarioError(
            f"the dates in {times.title} have no time zone, so give 'start' on their clock, with none; {span}"
        )
    seconds = Date(start).seconds
    if (days := max(first - seconds, seconds - last) / 86_400) > _MOST_DAYS_FROM_DATES:
        side = "before" if seconds < first else "after"
        raise ScenarioError(f"'start' is {days:,.0f} days {side} all the dates in {times.title}; {span}")
    return seconds


def _column(field: str, values: Sequence[Any], nodata: float | None) -> list[float | Date]:
    texts = [str(value) for value in values]
    try:
        dates = read_dates(texts)
    except ValueError as error:
        raise ScenarioError(f"{reprlib.repr(field)}: {error}") from None

    def time(feature: int, text: str) -> float | Date:
        try:
            number = math.inf if text.strip().lower() in _NO_TIME else float(text)
        except ValueError:
            if text in dates:
                return dates[text]
            raise ScenarioError(
                f"feature {feature}: {reprlib.repr(field)} must be a number, or a date such as {EXAMPLE}, "
                f"not {reprlib.repr(text)}"
            ) from None
        return dates.get(text, number) if math.isfinite(number) and number != nodata else math.inf

    return [time(feature, text) for feature, text in enumerate(texts, start=1)]


def _mixed(title: str, odd: float) -> ScenarioError:
    return ScenarioError(
        f"the times in {title} mix dates and plain numbers; "
        f"if {odd:.13g} marks ground that never burns, add 'nodata: {odd:.13g}'"
    )


def _require_no_filler(times: Floats, least: float) -> None:
    if (odd := times[(times <= least) | (times >= _LIKELY_NODATA[1])]).size:
        raise ScenarioError(
            f"the time {odd[0]:.9g} may mark ground that never burns; if so, add 'nodata: {odd[0]:.9g}'"
        )
