"""Dates and times as people and programs spell them."""

import re
import reprlib
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

EPOCH_SECONDS = (315_532_800, 4_102_444_800)  # 1980 to 2100; no fire counts so far from its own start
EXAMPLE = "2024-08-09 14:30"
_PARTS = re.compile(
    r"(?P<day>.+?)"
    r"(?:(?:T|,? +)(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:[.,]\d+)?)?) *(?P<half>[AP]M)?"
    r" *(?:(?P<utc>Z|UTC|GMT)|(?:UTC|GMT)? *(?P<offset>[+-]\d\d(?::?\d\d)?))?)?"
)
_PLAIN_DAYS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_DAY_ORDERS = ("%d %m %Y", "%m %d %Y")
_PACKED = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)?(Z|[+-]\d{4})?)?")
_LONGEST = 60  # characters


class Date(NamedTuple):
    moment: datetime
    has_time: bool = True  # if not, `moment` is the midnight that begins the day

    @property
    def seconds(self) -> float:
        """Since 1970, on its own clock if it has no zone."""
        return self.moment.replace(tzinfo=self.moment.tzinfo or UTC).timestamp()


def read_dates(texts: Iterable[str]) -> dict[str, Date]:
    """Those that are dates. All share one order of day and month: raises ValueError if it cannot be told."""
    distinct = dict.fromkeys(texts)
    day_first, month_first = (
        {text: date for text in distinct if (date := _date(text, order))} for order in _DAY_ORDERS
    )
    if len(day_first) == len(month_first):
        for text, date in day_first.items():
            if date != month_first.get(text):
                raise ValueError(
                    f"{reprlib.repr(text)} may have its day or its month first; write dates as in {EXAMPLE}"
                )
    return max(day_first, month_first, key=len)


def _date(text: str, day_order: str) -> Date | None:
    text = text.strip().upper()
    if packed := _PACKED.fullmatch(text.removesuffix(".0")):
        year, month, day, hour, minute, second, zone = packed.groups("")
        text = f"{year}-{month}-{day}" + (f" {hour}:{minute}:{second or '00'}{zone}" if hour else "")
    with suppress(ValueError):
        return _since_1970(float(text))
    if len(text) > _LONGEST or not (parts := _PARTS.fullmatch(text)):
        return None
    hours = int(parts["hour"] or 0)
    if parts["half"]:
        hours = hours % 12 + 12 * (parts["half"] == "PM")
    clock = f"{hours:02}{parts['rest'] or ':00'}{'Z' if parts['utc'] else parts['offset'] or ''}"
    for form in (*_PLAIN_DAYS, day_order):
        with suppress(ValueError):
            midnight = datetime.strptime(re.sub(r"[-/., ]+", " ", parts["day"]), form)
            return Date(datetime.fromisoformat(f"{midnight.date()}T{clock}"), bool(parts["hour"]))
    return None


def _since_1970(number: float) -> Date | None:
    for seconds in (number, number / 1000):
        if EPOCH_SECONDS[0] <= seconds <= EPOCH_SECONDS[1]:
            return Date(datetime.fromtimestamp(seconds, UTC))
    return None
