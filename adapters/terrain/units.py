"""Units of length, as rasters spell them."""

import re

FOOT, SURVEY_FOOT = 0.3048, 1200 / 3937

_METRE = "met(re|er)s?"
_UNITS = {
    f"m|{_METRE}|metros?|m(asl|a?msl|ahd|nap|a?od)": 1.0,
    f"dm|deci{_METRE}": 0.1,
    f"cm|centi{_METRE}": 0.01,
    f"mm|milli{_METRE}": 0.001,
    f"km|kilo{_METRE}": 1000.0,
    "(us|i|intl?|international)?(survey)?f(oo|ee)?t(us)?": FOOT,
    "inch(es)?|in": 0.0254,
    "yd|yards?": 0.9144,
    "fathoms?": 1.8288,
}
_NO_UNIT = {"", "no", "none", "unknown", "unspecified", "undefined", "n/a", "elevation", "height", "altitude"}


def names_a_unit(text: str) -> bool:
    return text.strip().lower() not in _NO_UNIT


def in_metres(unit: str) -> float | None:
    """The length of 'cm', 'Foot_US' or 'metres above sea level'. None for anything else, such as '0.1 m'."""
    unit = unit.strip().lower()
    if re.search(r"^[\d.]|[/*^]|\b(tenths?|hundredths?|tens|hundreds|thousands)\b", unit):
        return None
    words = [word for word in re.findall(r"[^\W_]+", unit) if word != "in" or unit == "in"]
    lengths = {length for name, length in _UNITS.items() if any(re.fullmatch(name, word) for word in words)}
    if lengths == {FOOT} and re.search("us|survey", unit):
        return SURVEY_FOOT
    return lengths.pop() if len(lengths) == 1 else None
