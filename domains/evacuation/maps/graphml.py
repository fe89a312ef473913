"""Streets from GraphML, as OSMnx saves it. Its edges meet at its nodes and nowhere else."""

import math
import warnings
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ....adapters.kernel import Floats
from ....adapters.maps.archives import unpacked
from ....adapters.maps.files import require
from ....adapters.maps.systems import named_system, require_possible, stored_system
from ....core.errors import ScenarioError
from ..keys import FileKeys
from .network import Network, Street, plane_for, stated_length, streets_along
from .ways import WayReader

_Edge = tuple[str, str, dict[str, Any]]


def read_graphml(file: Path, named: FileKeys, speeds: Mapping[str, float]) -> Network:
    graph = _graph_in(file)
    try:
        nodes = {name: (float(node["x"]), float(node["y"])) for name, node in graph.nodes(data=True)}
    except (KeyError, ValueError):
        raise ScenarioError("each node needs the numbers x and y, as OSMnx saves them") from None
    own = graph.graph.get("crs")
    system = named_system(named.crs) if named.crs else stored_system(str(own)) if own else None
    edges: list[_Edge] = list(graph.edges(data=True))
    for number, (start, end, edge) in enumerate([] if graph.is_directed() else edges):
        if (str(edge.get("from")), str(edge.get("to"))) == (end, start):
            edges[number] = end, start, edge
    keys = dict.fromkeys(key for *_, edge in edges for key in edge)
    reader = WayReader(
        {key: [edge.get(key) for *_, edge in edges] for key in keys}, range(len(edges)), speeds
    )
    ways = reader.ways("edge", are_directed=graph.is_directed(), are_edges=True)
    notes = reader.notes()
    lines = {number: _line_of(*edges[number], nodes) for number in ways}

    if graph.is_directed():
        # OSMnx gives each direction its own edge, unless `all_oneway` is set: then no edge has a twin.
        two_way = set() if _has_twins(edges, nodes) else reader.two_way_lines() & ways.keys()
        ways |= {number: way._replace(backward=0) for number, way in ways.items() if number not in two_way}
        if two_way:
            notes.append(
                f"edges taken as two-way: {len(two_way):,}, "
                "since they are not tagged one-way and no edge of the graph has a twin"
            )

    points = np.concatenate(list(lines.values()))
    require_possible(points, system)
    plane = plane_for(points, system, named)
    laid = np.split(plane.onto(points, system), np.cumsum([len(line) for line in lines.values()])[:-1])
    streets = []
    for (number, way), line in zip(ways.items(), laid, strict=True):
        start, end, edge = edges[number]
        if math.isnan(metres := stated_length(edge.get("length"))):
            metres = float(np.hypot(*np.diff(line, axis=0).T).sum())
        if way.forward or way.backward:
            streets += streets_along(start, end, metres, way, line)
    if not streets:
        raise ScenarioError("it has no road that a truck can use")
    return Network(_paired(streets), plane, notes, reader.unknown_classes())


def _has_twins(edges: list[_Edge], nodes: dict[str, tuple[float, float]]) -> bool:
    """Two of OSMnx's edges with different lines are not twins, but the halves of a loop."""
    between: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
    for start, end, edge in edges:
        for other in between.get((end, start), []) if start != end else []:
            one, two = (shapely.LineString(_line_of(start, end, each, nodes)) for each in (edge, other))
            if "osmid" not in edge or one.hausdorff_distance(two) <= one.length / 1000:
                return True
        between[start, end].append(edge)
    return False


def _graph_in(file: Path) -> Any:
    require("networkx")
    import networkx

    with unpacked(file, (".graphml",)) as members:
        plain = next(iter(members.values()))
        try:
            with plain.open("rb") as stream, warnings.catch_warnings(action="ignore"):
                return networkx.read_graphml(stream, force_multigraph=True, edge_key_type=_OwnKey)
        except (SyntaxError, networkx.NetworkXError, LookupError, TypeError, ValueError) as error:
            raise ScenarioError(f"cannot be read as GraphML: {error}") from None


class _OwnKey:
    """Two edges between the same nodes both count, even if the file gives them one id."""

    def __init__(self, stored: str) -> None:
        self.stored = stored


def _line_of(start: str, end: str, edge: dict[str, Any], nodes: dict[str, tuple[float, float]]) -> Floats:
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
        start, end, seconds, one_way, name, line, may_stop = street
        alike = round(seconds, 3), name, may_stop
        if one_way and (twin := unpaired.pop((end, start, alike, line[::-1].tobytes()), None)) is not None:
            kept[twin] = kept[twin]._replace(one_way=False)
        else:
            unpaired[start, end, alike, line.tobytes()] = len(kept)
            kept.append(street)
    return kept
