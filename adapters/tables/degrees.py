"""Longitudes and latitudes as people type them."""

import re
import reprlib

_NUMBER = r"\d+(?:[.,]\d+)?"
_SIDE = r"north|south|east|west|[nsew]"
_ANGLE = re.compile(
    rf"""(?P<before>{_SIDE})? \s* (?P<sign>[-+])? \s* (?P<degrees>{_NUMBER})
    (?: (?:\s*(?:°|deg|d|:|-)\s*|\s+) (?P<minutes>{_NUMBER})
        (?: (?:\s*(?:'|(?P<lettered>min|m)|:|-)\s*|\s+) (?P<seconds>{_NUMBER})
            \s* (?:"|''|sec|(?(lettered)(?-i:s)|"))?
        | \s* (?:'|min|m)? )
    | \s* (?:°|deg|d)? )
    \s* (?P<after>{_SIDE})?""",
    re.IGNORECASE | re.VERBOSE,
)
_LOOK_ALIKES = {
    "°": "\xba\u02da*",
    "'": "\u2032\u2018\u2019\xb4`\u02b9",
    '"': "\u2033\u201c\u201d",
    "-": "\u2212\u2013",
}
_PLAIN_MARKS = {ord(other): mark for mark, others in _LOOK_ALIKES.items() for other in others}


def degrees_in(text: str, sides: str) -> float:
    """`sides` is NS or EW. Raises ValueError."""
    found = _ANGLE.fullmatch(re.sub(r"\s+", " ", text.translate(_PLAIN_MARKS)).strip())
    if found is None or (found["before"] and found["after"]):
        raise ValueError(
            f"{reprlib.repr(text)} is not in degrees; write as in 39.7438 or 39°44'38\"{sides[0]}"
        )
    parts = [float(part.replace(",", ".")) for part in found.group("degrees", "minutes", "seconds") if part]
    if any(part >= 60 for part in parts[1:]) or not all(part.is_integer() for part in parts[:-1]):
        raise ValueError(
            f"in {text!r}, minutes and seconds must be under 60, with decimals in the last alone"
        )
    side = (found["before"] or found["after"] or "")[:1].upper()
    if side not in sides:
        raise ValueError(f"{text!r} is not {' or '.join(sides)}; longitude and latitude look swapped")
    if (found["sign"], side) in (("-", sides[0]), ("+", sides[1])):
        raise ValueError(f"in {text!r}, the sign and the letter disagree")
    size = sum(part / 60**place for place, part in enumerate(parts))
    return -size if found["sign"] == "-" or side == sides[1] else size
