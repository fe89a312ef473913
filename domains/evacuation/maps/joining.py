"""Where the lines of a layer meet: at vertices that they share, and where one ends on another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray

from ....adapters.kernel import Floats
from ..union_find import leaders_of

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

_GAP = 0.5  # metres
_REACH = _GAP + 0.001


@dataclass(frozen=True, eq=False)
class Vertices:
    """Those of all lines, one line after another."""

    points: Floats
    lines: Indices
    nodes: Indices  # the same number wherever lines meet

    @classmethod
    def of(cls, points: Floats, lines: Indices) -> "Vertices":
        return cls(points, lines, np.unique(points.round(3) @ (1, 1j), return_inverse=True)[1]).tidied()

    def tidied(self) -> "Vertices":
        """Without repeated vertices, or lines that are only a point."""
        kept = self.is_first | (np.diff(self.nodes, prepend=-1) != 0)
        kept &= np.bincount(self.lines, kept)[self.lines] > 1
        return Vertices(self.points[kept], self.lines[kept], self.nodes[kept])

    @cached_property
    def is_first(self) -> Mask:
        return np.asarray(np.diff(self.lines, prepend=-1) != 0)

    @cached_property
    def is_last(self) -> Mask:
        return np.asarray(np.diff(self.lines, append=-1) != 0)

    @cached_property
    def is_end(self) -> Mask:
        return self.is_first | self.is_last

    @cached_property
    def along(self) -> Floats:
        """Metres, running on from each line to the next."""
        return np.cumsum(np.hypot(*np.diff(self.points, axis=0, prepend=self.points[:1]).T) * ~self.is_first)


def joined(vertices: Vertices, is_off_ground: Mask, layers: Indices, notes: list[str]) -> Vertices:
    """`is_off_ground` and `layers` are by line."""
    if not len(vertices.points):
        return vertices
    vertices = _parted_at_bridges(vertices, is_off_ground, layers, notes)
    if count := _bridge_ends_that_miss(vertices, is_off_ground):
        notes.append(
            f"ends of bridges or tunnels not joined to a line within {_GAP} m: {count:,}; "
            "they join only at a shared vertex, so snap them to their approaches"
        )
    ends, along, afters = _loose_ends(vertices, is_off_ground, layers)
    if not len(ends):
        return vertices
    points, nodes = vertices.points, vertices.nodes

    # An end joins a vertex of the other line if one is near, and otherwise becomes one.
    nearest = afters - (along - vertices.along[afters - 1] < vertices.along[afters] - along)
    is_near = np.abs(vertices.along[nearest] - along) <= _GAP
    leaders = leaders_of(len(points), nodes[ends[is_near]], nodes[nearest[is_near]])
    new = np.flatnonzero(~is_near)[np.lexsort((along[~is_near], afters[~is_near]))]
    count = len(np.unique(leaders[nodes[ends]]))
    notes.append(f"ends joined to a line within {_GAP} m: {count:,}")

    point_of = np.empty((len(leaders), 2))
    point_of[nodes] = points
    nodes = leaders[np.insert(nodes, afters[new], nodes[ends[new]])]
    lines = np.insert(vertices.lines, afters[new], vertices.lines[afters[new]])
    return Vertices(point_of[nodes], lines, nodes).tidied()


def _parted_at_bridges(
    vertices: Vertices, is_off_ground: Mask, layers: Indices, notes: list[str]
) -> Vertices:
    """The middle of a bridge or tunnel meets only others like it, even at a vertex that it shares."""
    nodes, is_off = vertices.nodes, is_off_ground[vertices.lines]
    levels = np.where(is_off, np.unique(layers, return_inverse=True)[1][vertices.lines] + 1, 0)
    passing, has_ground = np.zeros(len(nodes), dtype=int), np.zeros(len(nodes), dtype=bool)
    nodes = np.unique(nodes, return_inverse=True)[1]
    passing[nodes[is_off & ~vertices.is_end]] = levels[is_off & ~vertices.is_end]
    has_ground[nodes[~is_off]] = True
    lands = vertices.is_end & has_ground[nodes] & (passing[nodes] != levels)
    levels = np.where(lands, 0, np.where(is_off & vertices.is_end, passing[nodes], levels))
    parted = np.unique(nodes * (levels.max() + 1) + levels, return_inverse=True)[1]
    if count := parted.max() - nodes.max():
        notes.append(f"shared vertices not joined, as a bridge or tunnel passes there: {count:,}")
    return Vertices(vertices.points, vertices.lines, parted)


def _bridge_ends_that_miss(vertices: Vertices, is_off_ground: Mask) -> int:
    """Those that meet nothing, though another line is within the gap."""
    is_alone = np.bincount(vertices.nodes)[vertices.nodes] == 1
    ends = np.flatnonzero(vertices.is_end & is_alone & is_off_ground[vertices.lines])
    if not len(ends):
        return 0
    shape_of = np.cumsum(vertices.is_first) - 1
    shapes = shapely.linestrings(vertices.points, indices=shape_of)
    near, tip = shapely.STRtree(shapely.points(vertices.points[ends])).query(shapes, "dwithin", _GAP)
    return len(np.unique(tip[near != shape_of[ends[tip]]]))


def _loose_ends(vertices: Vertices, is_off_ground: Mask, layers: Indices) -> tuple[Indices, Floats, Indices]:
    """For each end and line that should join: the end, its foot's `along`, and the vertex after its foot."""
    nodes, along = vertices.nodes, vertices.along
    firsts, lasts = np.flatnonzero(vertices.is_first), np.flatnonzero(vertices.is_last)
    shape_of = np.cumsum(vertices.is_first) - 1
    shapes = shapely.linestrings(vertices.points, indices=shape_of)
    layer_of, is_on_ground = layers[vertices.lines], ~is_off_ground[vertices.lines]
    ends = np.flatnonzero(vertices.is_end & is_on_ground)
    ends = ends[np.unique(nodes[ends] + 1j * layer_of[ends], return_index=True)[1]]
    tips = vertices.points[ends]
    near, tip = shapely.STRtree(shapely.box(*(tips - _REACH).T, *(tips + _REACH).T)).query(shapes)

    # Lines shorter than the gap already join their ends, and a chain of them must not shrink to a point.
    is_short = along[lasts] - along[firsts] <= _GAP
    knots = leaders_of(len(nodes), nodes[firsts[is_short]], nodes[lasts[is_short]])[nodes]
    on_lines, pairs = np.sort(knots * len(shapes) + shape_of), knots[ends[tip]] * len(shapes) + near
    is_loose = on_lines.take(np.searchsorted(on_lines, pairs), mode="clip") != pairs
    is_loose &= is_on_ground[firsts[near]] & (layer_of[firsts[near]] == layer_of[ends[tip]])
    near, tip, loose = near[is_loose], tip[is_loose], shapely.points(tips[tip[is_loose]])
    is_near = shapely.dwithin(shapes[near], loose, _REACH)
    near, tip = near[is_near], tip[is_near]
    feet = along[firsts[near]] + shapely.line_locate_point(shapes[near], loose[is_near])
    afters = np.clip(np.searchsorted(along, feet), firsts[near] + 1, lasts[near])

    is_ring = np.hypot(*(vertices.points[firsts] - vertices.points[lasts]).T) <= _GAP
    is_ring &= (knots[firsts] != knots[lasts]) & is_on_ground[firsts]
    return (
        np.concatenate([ends[tip], firsts[is_ring]]),
        np.concatenate([feet, along[lasts[is_ring]]]),
        np.concatenate([afters, lasts[is_ring]]),
    )
