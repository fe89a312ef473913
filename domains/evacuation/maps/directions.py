"""Which way a road may be driven. Some codes can be read only from the rest of their column."""

import re
import reprlib
from collections import Counter
from collections.abc import Sequence, Sized

from ....core.errors import ScenarioError
from .classes import classes_of
from .tags import Tags, words

ALONG, AGAINST, BOTH, NEITHER = (True, False), (False, True), (True, True), (False, False)
Directions = tuple[bool, bool]  # whether it is open along the line, and against it

# A later field knows better, since `ONEWAY` may say only that a road is one-way, and `ONEWAY_DIR` which way.
_FIELDS = ["oneway", "isoneway", "onewayvehicle", "onewaymotorvehicle", "onewaymotorcar", "onewaycode"]
_FIELDS += ["onewaydir", "onewaydirection", "dirtravel", "traveldir", "traveldirection", "trafdir"]
_FIELDS += ["trafficdir", "trafficdirection"]
_LOOSE_FIELDS = (
    "dir",
    "direction",
    "flow",
)  # as often the N of N Main Street, so they count only with FT or TF
DIRECTION_FIELDS = (*_FIELDS, *_LOOSE_FIELDS)

_CODES = (
    dict.fromkeys(("yes", "y", "true", "1", "ft", "fromto", "forward", "with"), ALONG)
    | dict.fromkeys(("-1", "tf", "tofrom", "reverse", "backward", "against"), AGAINST)
    | dict.fromkeys(("no", "false", "0", "b", "both", "tw", "twoway", "alternating"), BOTH)
    | dict.fromkeys(("reversible", "nv"), NEITHER)  # by the time of day, so not to be counted on; no vehicles
)


class DirectionReader:
    def __init__(self, layer: Sequence[tuple[Tags, Sized]]) -> None:
        """`layer` has each set of tags, and the lines that have it."""
        present = {key for tags, _ in layer for key in tags}
        self._codes: dict[str, dict[str, Directions]] = {}
        for key in filter(present.__contains__, DIRECTION_FIELDS):
            used = Counter[str]()
            for tags, lines in layer:
                used.update(dict.fromkeys(map(_code, tags.get(key, [""])), len(lines)))
            if key not in _LOOSE_FIELDS or used.keys() & {"ft", "tf"}:
                self._codes[key] = _codes_among(used, is_from_to="fclass" in present or key == "dirtravel")

    def stated(self, tags: Tags) -> Directions | None:
        found = None
        for key, codes in self._codes.items():
            if unknown := [word for word in tags.get(key, ()) if _code(word) not in codes]:
                raise ScenarioError(_refusal(key, unknown[0]))
            if members := [codes[_code(word)] for word in tags.get(key, ())]:
                here = all(one[0] for one in members), all(one[1] for one in members)
                if found is None or (here != BOTH and found != NEITHER):
                    found = here
        return found

    def of(self, tags: Tags) -> Directions:
        is_implied = "motorway" in classes_of(tags) or {"roundabout", "circular"} & {*words(tags, "junction")}
        return self.stated(tags) or (ALONG if is_implied else BOTH)


def _code(word: str) -> str:
    return re.sub(r"(?<=[a-z])[-_ ]", "", word.lower())


def _codes_among(used: Counter[str], *, is_from_to: bool) -> dict[str, Directions]:
    codes = dict(_CODES)
    if is_from_to or "b" in used:  # otherwise T and F may be true and false
        codes |= {"f": ALONG, "t": AGAINST}
    if used.keys() & {"y", "yes"} or not used.keys() & {"ft", "tf", "b"}:
        codes["n"] = BOTH
    elif used["n"] <= sum(count for code, count in used.items() if _CODES.get(code or "b") == BOTH):
        # Two-way roads are more often written another way, so N is Esri's "no travel".
        codes["n"] = NEITHER
    return codes


def _refusal(key: str, word: str) -> str:
    doubts = {
        "n": "not one-way, or no travel",
        "t": "true, or against the line",
        "f": "false, or along the line",
    }
    doubt = f", which here could mean {doubts[word.lower()]}" if word.lower() in doubts else ""
    return f"'{key}' must be yes, no or -1, or FT, TF or B, not {reprlib.repr(word)}{doubt}"
