"""The streets of a map file, laid on a plane in metres."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely

from ....adapters.kernel import Floats
from ....adapters.maps.files import LAYER_SUFFIXES, require
from ....adapters.maps.layers import Shapes, read_layer, require_small
from ....adapters.maps.systems import (
    Plane,
    System,
    could_be_degrees,
    named_system,
    require_possible,
    stored_system,
)
from ....core.errors import ScenarioError
from ..keys import FileKeys
from ..listing import require_few
from ..rules import MAX_SECONDS, MILLISECONDS, Road
from .tags import TAGS, TagReader, Way

_USUAL_DETOURS = (0.9, 2.0)  # a field `length` is in metres if it is typically this many times the line's


class Street(NamedTuple):
    start: str
    end: str
    seconds: float
    one_way: bool
    name: str | None
    line: Floats  # from start to end

    def road(self, closes: int | None) -> Road:
        takes = round(min(self.seconds, MAX_SECONDS) * MILLISECONDS)
        return Road(self.start, self.end, takes, closes, self.one_way, self.name)


@dataclass
class Network:
    streets: list[Street]
    plane: Plane
    warnings: list[str] = field(default_factory=list)


def read_network(file: Path, named: FileKeys, tags: TagReader) -> Network:
    network = (_from_lines if file.suffix.lower() in LAYER_SUFFIXES else _from_graphml)(file, named, tags)
    require_few("roads", len(network.streets))
    if not network.plane.is_on_the_globe and named.crs is None:
        network.warnings.append(f"{named.file} has no CRS, so its coordinates are read as metres")
    return network


def shapes_of(streets: Sequence[Street]) -> Shapes:
    owners = np.repeat(np.arange(len(streets)), [len(street.line) for street in streets])
    return np.asarray(
        shapely.linestrings(np.concatenate([street.line for street in streets]), indices=owners)
    )


def _plane_for(points: Floats, system: System, named: FileKeys) -> Plane:
    if not len(points):
        raise ScenarioError("it has no road that a truck can use; 'speeds' opens other classes of highway")
    if system is None and named.crs is None and could_be_degrees(points):
        raise ScenarioError(
            "it has no CRS; write {file: ..., crs: EPSG:4326} for longitude and latitude, or 'crs: metres'"
        )
    return Plane(points, system)


def _from_lines(file: Path, named: FileKeys, tags: TagReader) -> Network:
    layer = read_layer(file, "Line", layer=named.layer, crs=named.crs)
    require_few("roads", int(layer.are("Line").sum()))
    columns = {tag: values for tag in TAGS if (values := layer.field(tag))}
    ways: dict[int, Way] = {}
    for feature in np.flatnonzero(layer.are("Line")).tolist():
        try:
            if way := tags.way({tag: values[feature] for tag, values in columns.items()}):
                ways[feature] = way
        except ScenarioError as error:
            raise ScenarioError(f"feature {feature + 1}: {error}") from None
    parts, owners = shapely.get_parts(layer.shapes[list(ways)], return_index=True)
    points, part_of = shapely.get_coordinates(parts, return_index=True)
    plane = _plane_for(points, layer.system, named)
    network, points = Network([], plane), plane.onto(points, layer.system)

    vertex_of = np.unique(points.round(3) @ (1, 1j), return_inverse=True)[1]
    is_new = (np.diff(vertex_of, prepend=-1) != 0) | (np.diff(part_of, prepend=-1) != 0)
    points, part_of, vertex_of = points[is_new], part_of[is_new], vertex_of[is_new]
    is_first, is_last = np.diff(part_of, prepend=-1) != 0, np.diff(part_of, append=-1) != 0
    joints = np.flatnonzero(is_first | is_last | (np.bincount(vertex_of)[vertex_of] > 1))
    begins = ~is_last[joints[:-1]]
    firsts, lasts = joints[:-1][begins], joints[1:][begins]
    require_few("roads", len(firsts))
    if not len(firsts):
        raise ScenarioError("its lines have no length")

    along = np.cumsum(np.hypot(*np.diff(points, axis=0, prepend=points[:1]).T) * ~is_first)
    metres, owner_of = along[lasts] - along[firsts], owners[part_of[firsts]]
    if stated := layer.field("length"):
        drawn = np.bincount(owner_of, metres, len(ways)).astype(np.float64)
        metres *= _detours([_length(stated[feature]) for feature in ways], drawn, network)[owner_of]
    names: dict[int, str] = {}
    by_owner, vertices = list(ways.values()), vertex_of.tolist()
    for first, last, length, owner in zip(
        *(one.tolist() for one in (firsts, lasts, metres, owner_of)), strict=True
    ):
        start, end = (names.setdefault(vertices[at], f"n{len(names)}") for at in (first, last))
        network.streets.append(_street(start, end, length, by_owner[owner], points[first : last + 1]))
    return network


def _detours(stated: list[float], drawn: Floats, network: Network) -> Floats:
    """By line: how many times longer the road is than it is drawn, as in a model's straight links."""
    ratios = np.array(stated) / np.where(drawn > 0, drawn, np.nan)
    is_known = ratios > 0
    if is_known.any() and not _USUAL_DETOURS[0] <= np.median(ratios[is_known]) <= _USUAL_DETOURS[1]:
        network.warnings.append(
            "the roads' field 'length' is not in metres, so their lines are measured instead"
        )
        is_known[:] = False
    return np.where(is_known, ratios, 1.0)


def _length(value: Any) -> float:
    try:
        return metres if 0 <= (metres := float(value)) < math.inf else math.nan
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _street(start: str, end: str, metres: float, way: Way, line: Floats) -> Street:
    if way.direction < 0:
        start, end, line = end, start, line[::-1]
    return Street(start, end, metres / way.speed, way.direction != 0, way.name, line)


def _from_graphml(file: Path, named: FileKeys, tags: TagReader) -> Network:
    graph = _graph_in(file)
    try:
        nodes = {name: (float(node["x"]), float(node["y"])) for name, node in graph.nodes(data=True)}
    except (KeyError, ValueError):
        raise ScenarioError("each node needs the numbers x and y, as OSMnx saves them") from None
    own = graph.graph.get("crs")
    system = named_system(named.crs) if named.crs else stored_system(str(own)) if own else None
    edges, lines = [], []
    for start, end, edge in graph.edges(data=True):
        if graph.is_directed():  # OSMnx has already given each direction that is allowed its own edge
            edge["oneway"] = "yes"
        elif (str(edge.get("from")), str(edge.get("to"))) == (end, start):
            start, end = end, start
        if way := tags.way(edge):
            edges.append((start, end, _length(edge.get("length")), way))
            lines.append(_line_of(edge, start, end, nodes))
    points = np.concatenate(lines or [np.empty((0, 2))])
    require_possible(points, system)
    plane = _plane_for(points, system, named)
    lines = np.split(plane.onto(points, system), np.cumsum([len(line) for line in lines[:-1]], dtype=int))
    streets = []
    for (start, end, stated, way), line in zip(edges, lines, strict=True):
        metres = float(np.hypot(*np.diff(line, axis=0).T).sum()) if math.isnan(stated) else stated
        streets.append(_street(start, end, metres, way, line))
    return Network(_paired(streets), plane)


def _graph_in(file: Path) -> Any:
    require_small(file)
    require("networkx")
    import networkx

    try:
        with file.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            return networkx.read_graphml(stream, force_multigraph=True, edge_key_type=_OwnKey)
    except (SyntaxError, networkx.NetworkXError, LookupError, TypeError, ValueError) as error:
        raise ScenarioError(f"cannot be read as GraphML: {error}") from None


class _OwnKey:
    """Two edges between the same nodes both count, even if the file gives them one id."""

    def __init__(self, stored: str) -> None:
        self.stored = stored


def _line_of(edge: dict[str, Any], start: str, end: str, nodes: dict[str, tuple[float, float]]) -> Floats:
    if not edge.get("geometry"):
        return np.array([nodes[start], nodes[end]])
    line: Floats = shapely.get_coordinates(shapely.from_wkt(str(edge["geometry"]), on_invalid="ignore"))
    if len(line) < 2:
        raise ScenarioError(f"the geometry of the edge from {start} to {end} is not a line")
    return line[::-1] if math.dist(line[-1], nodes[start]) < math.dist(line[0], nodes[start]) else line


def _paired(streets: list[Street]) -> list[Street]:
    """Two one-way streets that differ only in direction become one."""
    kept: list[Street] = []
    unpaired: dict[object, int] = {}
    for street in streets:
        start, end, seconds, one_way, name, line = street
        alike = round(seconds, 3), name
        if one_way and (twin := unpaired.pop((end, start, alike, line[::-1].tobytes()), None)) is not None:
            kept[twin] = kept[twin]._replace(one_way=False)
        else:
            unpaired[start, end, alike, line.tobytes()] = len(kept)
            kept.append(street)
    return kept
