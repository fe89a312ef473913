"""Which lines of a layer are roads for a truck, and how fast it drives each of them either way."""

import re
import reprlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ....core.errors import ScenarioError
from .classes import CLASS_FIELDS, USUAL_SPEEDS, classes_of, is_well_known, lineage
from .directions import BOTH, DIRECTION_FIELDS, DirectionReader
from .tags import Tags, affirms, distinct_tags, key_of, words

_SIDES = ("forward", "backward")
_ACCESS = ("motorcar", "motorvehicle", "vehicle", "access")  # the most specific first
_ALLOWED = {"yes", "designated", "permissive", "official", "destination", "private"}
_OTHER_THINGS = ["railway", "waterway", "aerialway", "aeroway", "power", "barrier", "manmade", "pipeline"]
_OTHER_THINGS += ["natural", "boundary"]
_KIND_FIELDS = ("type", "class", "roadtype", "roadclass", "featuretype", "ftype")  # of cities' own classes
_NAME_FIELDS = ["name", "fullname", "streetname", "stname", "strname", "roadname", "rdname", "fullstreet"]
_NAME_FIELDS += ["fullstreetname", "street", "ref"]
_CITY_LIMITS = ("speedlimit", "spdlimit", "speedlim", "postedspeed", "speedkmh", "speedlimitkmh")
_CITY_LIMITS_IN_MPH = ("speedmph", "speedlimitmph", "maxspeedmph", "mph")
# Not "trail", "path" or "walk" alone: the same fields hold the last word of a street's name.
_NO_ROAD_KIND = re.compile(
    r"\b(foot ?(path|way)|side ?walk|walking|hiking|pedestrian|stair(s|way)|cycle ?(way|path)"
    r"|bike (path|trail)|rail(road|way)|proposed|planned)\b"
)
_UNBUILT = {"proposed", "planned", "unbuilt", "under construction"}
_WANTED = {
    *("status", "construction"),
    *(*CLASS_FIELDS, *DIRECTION_FIELDS, *_OTHER_THINGS, *_KIND_FIELDS, *_NAME_FIELDS),
    *(key + side for key in (*_ACCESS, "maxspeed") for side in ("", *_SIDES)),
    *("speedkph", "junction", "reversed", "route", "ferry", "area", "emergency", "smoothness", "impassable"),
    *("bridge", "tunnel", "layer", "merged", "closes", *_CITY_LIMITS, *_CITY_LIMITS_IN_MPH),
}

_SPEED = re.compile(r"(?<![-\d.])(\d+(?:[.,]\d+)?) *(mph|knots)?")
_KILOMETRES_IN = {"": 1.0, "mph": 1.609344, "knots": 1.852}
_WALKING_SPEED = 6.0
_MOST_CAUSES = 8


class Way(NamedTuple):
    forward: float  # metres a second along the line; 0 if it may not be driven so
    backward: float
    name: str | None
    may_stop: bool
    is_off_ground: bool  # on a bridge or in a tunnel
    layer: int


class WayReader:
    """Reads a layer as a whole, since what one line's tags mean may depend on the others'."""

    def __init__(
        self, fields: Mapping[str, Sequence[Any]], lines: Iterable[int], speeds: Mapping[str, float]
    ):
        self._given = {name.lower(): speed for name, speed in speeds.items()}
        ids = next((values for name, values in fields.items() if key_of(name) == "osmid"), None)
        merged = {"merged": [str(one).startswith("[") for one in ids]} if ids else {}
        self._distinct = distinct_tags({**fields, **merged}, lines, _WANTED)
        layer = [tags for tags, _ in self._distinct.values()]
        self._fields = set(map(key_of, fields)).union(*layer)
        self._directions = DirectionReader(list(self._distinct.values()))
        self._classes = {name for tags in layer for name in classes_of(tags)}
        self._posted_classes = {name for tags in layer if "maxspeed" in tags for name in classes_of(tags)}
        self._has_classes = not self._fields.isdisjoint(CLASS_FIELDS)
        counts = Counter[bool]()
        for tags, alike in self._distinct.values():
            counts[_is_posted_without_class(tags)] += len(alike)
        self._limits_mark_roads = counts[True] > counts[False]
        self._left_out = Counter[str]()
        self._taken_without_class = 0

    def ways(self, item: str, *, are_directed: bool = False, are_edges: bool = False) -> dict[int, Way]:
        """By line, in order. An edge may be drawn against its way, and a directed one is one direction."""
        ways: dict[int, Way] = {}
        for first, (tags, alike) in self._distinct.items():
            try:
                way = self._against(tags) or self._way(tags, are_directed, are_edges)
            except ScenarioError as error:
                raise ScenarioError(f"{item} {first + 1}: {error}") from None
            if isinstance(way, str):
                self._left_out[way] += len(alike)
            else:
                ways |= dict.fromkeys(alike, way)
                self._taken_without_class += len(alike) * (self._has_classes and not classes_of(tags))
        if not ways:
            causes = f" ({self._causes()})" if self._left_out else ""
            raise ScenarioError(f"it has no road that a truck can use{causes}; 'speeds' opens other classes")
        return dict(sorted(ways.items()))

    def two_way_lines(self) -> set[int]:
        """Those tagged so, or that have a class and nothing to make them one-way."""
        lines: set[int] = set()
        for tags, alike in self._distinct.values():
            try:
                if self._directions.of(tags) == BOTH and (classes_of(tags) or self._directions.stated(tags)):
                    lines.update(alike)
            except ScenarioError:  # an unknown code leaves an edge its own direction
                continue
        return lines

    def unknown_classes(self) -> list[str]:
        """Those in `speeds` that are neither usual nor on any line."""
        used = {name for own in self._classes for name in lineage(own)}
        return [name for name in self._given if name not in used and not is_well_known(name)]

    def notes(self) -> list[str]:
        notes = []
        if self._left_out:
            notes.append(f"lines left out as no roads: {self._left_out.total():,} ({self._causes()})")
        if self._taken_without_class:
            notes.append(
                f"lines with no class taken as roads: {self._taken_without_class:,}, "
                "since they have a speed limit and are most of the layer"
            )
        if "mtfcc" in self._fields and self._fields.isdisjoint(DIRECTION_FIELDS):
            notes.append("TIGER gives no directions, so all its roads are taken as two-way")
        return notes

    def _causes(self) -> str:
        causes = self._left_out.most_common(_MOST_CAUSES)
        if rest := self._left_out.total() - sum(count for _, count in causes):
            causes.append(("other", rest))
        return ", ".join(f"{count:,} {cause}" for cause, count in causes)

    def _against(self, tags: Tags) -> str | None:
        """Why it is no road, if it is none."""
        classes = classes_of(tags)
        if "ferry" in words(tags, "route"):
            return "ferry"
        if not classes:
            if thing := _other_thing(tags):
                return thing
            if self._has_classes and not (self._limits_mark_roads and _is_posted_without_class(tags)):
                return "with no class"
        for name in classes or ["default"]:
            if not self._class_speed(name):
                return f"of class {reprlib.repr(name)}"
        if _UNBUILT.intersection(words(tags, "status")) or "yes" in words(tags, "construction"):
            return "not yet built"
        if "yes" in words(tags, "area"):
            return "around an area"
        if "impassable" in words(tags, "smoothness") or affirms(tags, "impassable"):
            return "impassable"
        return None

    def _way(self, tags: Tags, is_directed: bool, is_edge: bool) -> Way | str:
        if "closes" in tags:
            raise ScenarioError(
                "a map's roads close only by 'fire' and 'closings', so the field 'closes' would be lost; "
                "remove the field, or give the roads as a table"
            )
        caps = _city_limits(tags)
        sides = [min([self._speed(tags, side), *caps]) * _is_open(tags, side) / 3.6 for side in _SIDES]
        is_reversed = set(words(tags, "reversed"))  # OSMnx: whether the edge runs against its way
        is_one_way = not {"true", "yes", "-1"}.isdisjoint(words(tags, "oneway"))
        if len(is_reversed) > 1 or (is_edge and (is_one_way or not is_directed or not is_reversed)):
            sides = [min(sides)] * 2  # which side is which is lost
        elif affirms(tags, "reversed"):
            sides.reverse()
        if is_directed:
            directions = ("reversible" not in words(tags, "oneway"),) * 2
        else:
            directions = self._directions.of(tags)
        forward, backward = (speed * is_open for speed, is_open in zip(sides, directions, strict=True))
        if not (forward or backward):
            return "closed to vehicles" if any(directions) else "open in no fixed direction"
        names = next((tags[key] for key in _NAME_FIELDS if key in tags), ())
        is_motorway = any(lineage(name)[-1] == "motorway" for name in classes_of(tags))
        is_tunnel = affirms(tags, "tunnel")
        layers = [int(word) for word in words(tags, "layer") if re.fullmatch(r"[-+]?[0-9]{1,3}", word)]
        return Way(
            forward,
            backward,
            " / ".join(sorted(names)) or None,
            may_stop=not (is_motorway or is_tunnel),
            is_off_ground=affirms(tags, "bridge")
            or (is_tunnel and words(tags, "tunnel") != ["building_passage"]),
            layer=max(layers, key=abs, default=0),
        )

    def _speed(self, tags: Tags, side: str) -> float:
        classes = classes_of(tags) or ["default"]
        posted = _speeds(tags, "maxspeed" + side) or _speeds(tags, "maxspeed")
        imputed, by_class = _speeds(tags, "speedkph"), min(map(self._class_speed, classes))
        if len(classes) > 1:  # a limit may belong to a few metres of the fastest class
            return min([by_class, *(posted or imputed)])
        if posted or not imputed or self._given_speed(classes[0]) is not None:
            return min(posted, default=by_class)
        # For a class with no posted limit anywhere, OSMnx imputes the mean of the other classes.
        is_borrowed = self._posted_classes and classes[0] not in self._posted_classes
        return min([*imputed, by_class] if is_borrowed else imputed)

    def _given_speed(self, name: str) -> float | None:
        return next((self._given[one] for one in lineage(name) if one in self._given), None)

    def _class_speed(self, name: str) -> float:
        given = self._given_speed(name)
        return USUAL_SPEEDS.get(lineage(name)[-1], 0) if given is None else given


def _other_thing(tags: Tags) -> str | None:
    kinds = " ".join(word for key in _KIND_FIELDS for word in words(tags, key))
    if affirms(tags, "ferry") or "ferry" in kinds:
        return "ferry"
    if no_road := _NO_ROAD_KIND.search(kinds):
        return f"of kind {no_road[0]!r}"
    is_other_route = not {"pipeline", "power", "railway", "train", "piste"}.isdisjoint(words(tags, "route"))
    if is_other_route or any(affirms(tags, key) for key in _OTHER_THINGS):
        return "railway, waterway or the like"
    return None


def _is_posted_without_class(tags: Tags) -> bool:
    return not classes_of(tags) and bool(_speeds(tags, "maxspeed")) and not _other_thing(tags)


def _is_open(tags: Tags, side: str) -> bool:
    rules = [words(tags, key) for general in _ACCESS for key in (general + side, general) if key in tags]
    if (emergency := words(tags, "emergency")) and {*emergency} <= {*_ALLOWED, "no"}:
        rules.insert(0, emergency)
    # On a merged edge, an exception may belong to another of its ways than the ban.
    is_merged = affirms(tags, "merged") or len(classes_of(tags)) > 1
    return not any("no" in rule for rule in (rules if is_merged else rules[:1]))


def _city_limits(tags: Tags) -> list[float]:
    """With no unit in the field's name or its value, km/h is the slower reading."""
    limits = [speed for key in _CITY_LIMITS for speed in _speeds(tags, key)]
    for key in filter(tags.__contains__, _CITY_LIMITS_IN_MPH):
        limits += _speeds({key: tuple(f"{value} mph" for value in tags[key])}, key)
    return limits


def _speeds(tags: Tags, key: str) -> list[float]:
    """Words such as `signals` and `DE:urban` give none. The last unit holds for all, as in `25;35 mph`."""
    if key not in tags:
        return []
    text = " ; ".join(words(tags, key))
    found = _SPEED.findall(text)
    speeds = [
        float(number.replace(",", ".")) * _KILOMETRES_IN[unit or found[-1][1]] for number, unit in found
    ]
    return [speed for speed in speeds if speed >= 1] + [_WALKING_SPEED] * ("walk" in text)
