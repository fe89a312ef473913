"""Streets from a line layer, which says where its lines are but not where they meet."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import shapely

from ....adapters.kernel import Floats
from ....adapters.maps.layers import read_layer
from ....core.errors import ScenarioError
from ..keys import FileKeys
from ..listing import require_few
from .joining import Vertices, joined
from .network import Network, plane_for, stated_length, streets_along
from .ways import WayReader

_USUAL_DETOURS = (0.9, 2.0)  # a field `length` is in metres if it is typically this many times the line's


def read_lines(file: Path, named: FileKeys, speeds: Mapping[str, float]) -> Network:
    layer = read_layer(file, "Line", layer=named.layer, crs=named.crs)
    reader = WayReader(layer.fields, np.flatnonzero(layer.are("Line")).tolist(), speeds)
    ways = reader.ways("feature")
    require_few("roads", len(ways))
    parts, owners = shapely.get_parts(layer.shapes[list(ways)], return_index=True)
    points, part_of = shapely.get_coordinates(parts, return_index=True)
    plane = plane_for(points, layer.system, named)
    network = Network([], plane, reader.notes(), reader.unknown_classes())

    by_owner = list(ways.values())
    vertices = joined(
        Vertices.of(plane.onto(points, layer.system), part_of),
        np.array([way.is_off_ground for way in by_owner])[owners],
        np.array([way.layer for way in by_owner])[owners],
        network.notes,
    )
    joints = np.flatnonzero(vertices.is_end | (np.bincount(vertices.nodes)[vertices.nodes] > 1))
    begins = ~vertices.is_last[joints[:-1]]
    firsts, lasts = joints[:-1][begins], joints[1:][begins]
    require_few("roads", len(firsts))

    along = vertices.along
    metres, owner_of = along[lasts] - along[firsts], owners[vertices.lines[firsts]]
    if stated := layer.field("length"):
        drawn = np.bincount(owner_of, metres, len(ways)).astype(np.float64)
        metres *= _detours([stated_length(stated[feature]) for feature in ways], drawn, network)[owner_of]
    nodes = vertices.nodes[np.column_stack([firsts, lasts]).ravel()].tolist()
    names = {node: f"n{number}" for number, node in enumerate(dict.fromkeys(nodes))}
    ends = map(names.__getitem__, nodes)
    for first, last, length, owner in zip(
        *(one.tolist() for one in (firsts, lasts, metres, owner_of)), strict=True
    ):
        line = vertices.points[first : last + 1]
        network.streets += streets_along(next(ends), next(ends), length, by_owner[owner], line)
    if not network.streets:
        raise ScenarioError("its lines have no length")
    return network


def _detours(stated: list[float], drawn: Floats, network: Network) -> Floats:
    """By line: how many times longer the road is than it is drawn, as in a model's straight links."""
    ratios = np.array(stated) / np.where(drawn > 0, drawn, np.nan)
    is_known = ratios > 0
    if is_known.any() and not _USUAL_DETOURS[0] <= np.median(ratios[is_known]) <= _USUAL_DETOURS[1]:
        network.notes.append(
            "the roads' field 'length' is not in metres, so their lines are measured instead"
        )
        is_known[:] = False
    return np.where(is_known, ratios, 1.0)
