"""What OpenStreetMap's tags say of a road, as people and tools really write them."""

import ast
import re
import reprlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ....core.errors import ScenarioError

# In km/h. A link has the speed of its class, and 0 marks a way that is no road for a truck.
USUAL_SPEEDS = {
    "motorway": 100,
    "trunk": 80,
    "primary": 60,
    "secondary": 50,
    "tertiary": 40,
    "unclassified": 40,
    "residential": 30,
    "service": 20,
    "track": 15,
    "living_street": 10,
    "default": 30,
} | dict.fromkeys(("footway", "path", "steps", "cycleway", "bridleway", "pedestrian", "corridor"), 0)
USUAL_SPEEDS |= dict.fromkeys(("platform", "elevator", "construction", "proposed", "abandoned"), 0)
_NOT_ROADS = ("waterway", "railway", "power", "barrier")
TAGS = (
    "highway",
    "fclass",
    "maxspeed",
    "speed_kph",
    "oneway",
    "junction",
    "name",
    "ref",
    "other_tags",
    *_NOT_ROADS,
)

_SPEED = re.compile(r"(?<![-\d.])(\d+(?:[.,]\d+)?) *(mph|knots)?")
_KILOMETRES_IN = {"": 1.0, "mph": 1.609344, "knots": 1.852}
_WALKING_SPEED = 6.0
_DIRECTIONS: dict[str, int | None] = {"reversible": None}  # by the time of day, so not to be counted on
_DIRECTIONS |= dict.fromkeys(("yes", "true", "1", "1.0", "y"), 1) | dict.fromkeys(
    ("-1", "-1.0", "reverse"), -1
)
_DIRECTIONS |= dict.fromkeys(("no", "false", "0", "0.0", "n", "alternating"), 0)
_GEOFABRIK_DIRECTIONS = {"f": 1, "t": -1, "b": 0}


class Way(NamedTuple):
    speed: float  # metres a second
    direction: int  # 1 along the line only, -1 against it only, 0 both
    name: str | None


class TagReader:
    def __init__(self, speeds: Mapping[str, float]) -> None:
        self._given = {highway.lower(): speed for highway, speed in speeds.items()}
        self._known: dict[str, Way | None] = {}
        self._classes = set(USUAL_SPEEDS)

    def way(self, tags: Mapping[str, Any]) -> Way | None:
        """None if trucks cannot use it."""
        given = {tag: tags[tag] for tag in TAGS if tags.get(tag) is not None}
        if (key := repr(given)) not in self._known:
            packed = dict(
                re.findall(r'"(\w+)"=>"([^"]*)"', str(given.get("other_tags")))
            )  # as GDAL reads OSM
            self._known[key] = self._way({tag: _values((packed | given).get(tag)) for tag in TAGS})
        return self._known[key]

    def unknown_classes(self) -> list[str]:
        """Those in `speeds` that are neither usual nor on any road so far."""
        return [name for name in self._given if name.removesuffix("_link") not in self._classes]

    def _way(self, tags: dict[str, list[str]]) -> Way | None:
        classes = [name.lower() for name in tags["highway"] or tags["fclass"]]
        self._classes.update(classes)
        if not classes and any(tags[tag] for tag in _NOT_ROADS):
            return None
        by_class = min(self._class_speed(name, _speeds(tags["speed_kph"])) for name in classes or ["default"])
        direction = _direction(tags, classes)
        if not by_class or direction is None:
            return None
        speed = min(_speeds(tags["maxspeed"]), default=by_class)
        return Way(speed / 3.6, direction, " / ".join(sorted(tags["name"] or tags["ref"])) or None)

    def _class_speed(self, name: str, imputed: list[float]) -> float:
        main = name.removesuffix("_link")
        if (given := self._given.get(name, self._given.get(main))) is not None:
            return given
        usual = USUAL_SPEEDS.get(main, self._given.get("default", USUAL_SPEEDS["default"]))
        return usual and min(imputed, default=usual)


def _values(tag: Any) -> list[str]:
    """OSMnx gives a road that it merged a list, which most formats store as text."""
    if isinstance(tag, str) and tag.startswith("["):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            tag = ast.literal_eval(tag)
    parts = [
        part.strip() for one in (tag if isinstance(tag, list) else [tag]) for part in str(one).split(";")
    ]
    return [part for part in parts if part.lower() not in ("", "none", "nan", "null")]


def _speeds(values: list[str]) -> list[float]:
    """Words such as `signals` and `DE:urban` give none. The last unit holds for all, as in `25;35 mph`."""
    text = " ; ".join(values).lower()
    found = _SPEED.findall(text)
    speeds = [
        float(number.replace(",", ".")) * _KILOMETRES_IN[unit or found[-1][1]] for number, unit in found
    ]
    return [speed for speed in speeds if speed >= 1] + [_WALKING_SPEED] * ("walk" in text)


def _direction(tags: dict[str, list[str]], classes: list[str]) -> int | None:
    if not tags["oneway"]:
        return int("motorway" in classes or bool({"roundabout", "circular"} & set(tags["junction"])))
    known = _DIRECTIONS | (_GEOFABRIK_DIRECTIONS if tags["fclass"] else {})
    for word in tags["oneway"]:
        if word.lower() not in known:
            raise ScenarioError(f"'oneway' must be yes, no or -1, not {reprlib.repr(word)}")
    directions = {known[word.lower()] for word in tags["oneway"]} - {0}
    return None if len(directions) > 1 else next(iter(directions), 0)
