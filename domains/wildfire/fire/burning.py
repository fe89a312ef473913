"""The kernel that plays the fire's events in order of time: a cell ignites, and sends its rays."""

import math
from typing import NamedTuple, Self

import numpy as np

from ....adapters.kernel import Flags, Floats, Ints, Kernel, inlined_helper
from .behaviour import (
    ECCENTRICITY,
    FLAME,
    FLAME_EXPONENT,
    HEADING_DOWN,
    HEADING_RIGHT,
    RATE,
    SLOPE_DOWN,
    SLOPE_RIGHT,
)
from .rays import REACH, Rays

NEIGHBOUR_RAYS = 8
MOST_RAYS = 128
IGNITION, NEW_WIND = -1, -2  # in place of a ray; the second has a burned cell send rays again
MINUTE, CELL, RAY = range(3)  # an event in the heap: fire reaches this cell along this ray

_AROUND = (0, 5, 2, 7, 3, 6, 1, 4)  # the numbers of the rays to neighbours, clockwise
_COSINE_OF_WIDEST_ARC = math.cos(math.radians(27))  # a chord then falls under 3% short of the arc
_EVENTS_PER_SLICE = 200_000


class Land(NamedTuple):
    ground: Floats
    holds: Flags
    cell_height: float
    cell_width: float
    rays: Rays


class Front(NamedTuple):
    arrival: Floats
    soonest: Floats  # of the rays that are on their way to a cell
    flames: Floats
    events: Floats


class Fan(NamedTuple):
    """Room for one cell's rays. Those to its neighbours are always chosen."""

    chosen: Ints
    on_circle: Floats
    arcs: Ints

    @classmethod
    def empty(cls) -> Self:
        return cls(np.arange(MOST_RAYS), np.empty((MOST_RAYS, 2)), np.empty((MOST_RAYS + 1, 2), np.int64))


@Kernel
def burn(land: Land, front: Front, fan: Fan, waiting: int, until: float) -> int:
    """Play a slice of the events up to a minute. Returns how many are left in the heap."""
    arrival, soonest, flames, events = front
    (rows, columns), offsets = arrival.shape, land.rays.offsets
    for _ in range(_EVENTS_PER_SLICE):
        if not waiting or events[0, MINUTE] > until or waiting + MOST_RAYS >= len(events):
            break
        minute, cell, ray = events[0, MINUTE], int(events[0, CELL]), int(events[0, RAY])
        waiting -= 1
        _drop_first(events, waiting)
        row, column = cell // columns, cell % columns
        first = NEIGHBOUR_RAYS  # under a new wind, those to the neighbours are on their way already
        if ray != NEW_WIND:
            if arrival[row, column] < math.inf or land.holds[row, column]:
                continue
            if ray != IGNITION and _is_cut(land, row - offsets[ray, 0], column - offsets[ray, 1], ray):
                soonest[row, column] = math.inf  # a line has cut the ray since it set out
                continue
            first, arrival[row, column], flames[row, column] = 0, minute, _flame(land, row, column, ray)

        for index in range(first, _choose_rays(land, fan, row, column)):
            ray = fan.chosen[index]
            r, c = row + offsets[ray, 0], column + offsets[ray, 1]
            if not (0 <= r < rows and 0 <= c < columns) or arrival[r, c] < math.inf:
                continue
            # The rays to neighbours always go, in case a line cuts the sooner one.
            latest = math.inf if ray < NEIGHBOUR_RAYS else soonest[r, c]
            due = _end_of_run(land, row, column, ray, minute, latest)
            if due < math.inf:
                soonest[r, c] = min(due, soonest[r, c])
                _push(events, waiting, due, r * columns + c, ray)
                waiting += 1
    return waiting


@inlined_helper
def _is_cut(land: Land, row: int, column: int, ray: int) -> bool:
    last_row, last_column = row, column
    for piece in range(land.rays.firsts[ray], land.rays.firsts[ray + 1]):
        r, c = row + land.rays.pieces[piece, 0], column + land.rays.pieces[piece, 1]
        if _is_barred(land.holds, last_row, last_column, r, c):
            return True
        last_row, last_column = r, c
    return False


@inlined_helper
def _is_barred(holds: Flags, last_row: int, last_column: int, row: int, column: int) -> bool:
    """A line holds even where its cells touch only at corners."""
    return bool(holds[row, column] | (holds[last_row, column] & holds[row, last_column]))


@inlined_helper
def _metres_of(land: Land, ray: int) -> tuple[float, float]:
    return land.rays.offsets[ray, 0] * land.cell_height, land.rays.offsets[ray, 1] * land.cell_width


@inlined_helper
def _alignment(ground: Floats, row: int, column: int, along: float, across: float) -> float:
    """The cosine between a ray and a cell's heading."""
    ahead: float = ground[row, column, HEADING_DOWN] * along + ground[row, column, HEADING_RIGHT] * across
    return ahead / math.sqrt(along * along + across * across)


@inlined_helper
def _flame(land: Land, row: int, column: int, ray: int) -> float:
    """Flames follow the rate at right angles to the front: on a flank, less than along the ray."""
    ahead, eccentricity = 1.0, land.ground[row, column, ECCENTRICITY]
    if ray != IGNITION:
        along, across = _metres_of(land, ray)
        ahead = _alignment(land.ground, row, column, along, across)
    normal_share = (1 - eccentricity) / math.sqrt(1 - 2 * eccentricity * ahead + eccentricity**2)
    return float(land.ground[row, column, FLAME] * normal_share**FLAME_EXPONENT)


@inlined_helper
def _choose_rays(land: Land, fan: Fan, row: int, column: int) -> int:
    """Wherever two rays leave too wide an arc of the ellipse between them, add their sum. Gives the count."""
    chosen, on_circle, arcs = fan
    count = depth = NEIGHBOUR_RAYS
    for index in range(depth):
        arcs[index, 0], arcs[index, 1] = _AROUND[index - 1], _AROUND[index]
        on_circle[index, 0], on_circle[index, 1] = _on_circle(land, row, column, chosen[index])
    while depth and count < MOST_RAYS:
        depth -= 1
        one, other = arcs[depth, 0], arcs[depth, 1]
        cosine = on_circle[one, 0] * on_circle[other, 0] + on_circle[one, 1] * on_circle[other, 1]
        down = land.rays.offsets[chosen[one], 0] + land.rays.offsets[chosen[other], 0]
        right = land.rays.offsets[chosen[one], 1] + land.rays.offsets[chosen[other], 1]
        if cosine < _COSINE_OF_WIDEST_ARC and max(abs(down), abs(right)) <= REACH:
            chosen[count] = land.rays.numbers[down + REACH, right + REACH]
            on_circle[count, 0], on_circle[count, 1] = _on_circle(land, row, column, chosen[count])
            arcs[depth, 1], arcs[depth + 1, 0], arcs[depth + 1, 1] = count, count, other
            count, depth = count + 1, depth + 2
    return count


@inlined_helper
def _on_circle(land: Land, row: int, column: int, ray: int) -> tuple[float, float]:
    """Where a ray meets the cell's ellipse, once that is squeezed into a unit circle."""
    along, across = _metres_of(land, ray)
    down, right = land.ground[row, column, HEADING_DOWN], land.ground[row, column, HEADING_RIGHT]
    eccentricity = land.ground[row, column, ECCENTRICITY]
    ahead, aside = down * along + right * across, right * along - down * across
    length = math.sqrt(along * along + across * across)
    scale = 1 / (length - eccentricity * ahead)
    return (ahead - eccentricity * length) * scale, math.sqrt(1 - eccentricity**2) * aside * scale


@inlined_helper
def _end_of_run(land: Land, row: int, column: int, ray: int, start: float, latest: float) -> float:
    """Infinity, unless the fire gets to the ray's end before the latest minute."""
    along, across = _metres_of(land, ray)
    last_row, last_column, minutes = row, column, 0.0
    for piece in range(land.rays.firsts[ray], land.rays.firsts[ray + 1]):
        r, c = row + land.rays.pieces[piece, 0], column + land.rays.pieces[piece, 1]
        if _is_barred(land.holds, last_row, last_column, r, c):
            return math.inf
        rise = land.ground[r, c, SLOPE_DOWN] * along + land.ground[r, c, SLOPE_RIGHT] * across
        metres = land.rays.shares[piece] * math.sqrt(along * along + across * across + rise * rise)
        eccentricity, ahead = land.ground[r, c, ECCENTRICITY], _alignment(land.ground, r, c, along, across)
        minutes += metres / (land.ground[r, c, RATE] * ((1 - eccentricity) / (1 - eccentricity * ahead)))
        if start + minutes >= latest:
            return math.inf
        last_row, last_column = r, c
    return start + minutes


@inlined_helper
def _drop_first(events: Floats, left: int) -> None:
    slot = 0
    while 2 * slot + 1 < left:
        child = 2 * slot + 1
        # Without a branch, which the processor would guess wrong half of the time.
        child += int((child + 1 < left) & (events[child + 1, MINUTE] < events[child, MINUTE]))
        if events[child, MINUTE] >= events[left, MINUTE]:
            break
        _move(events, child, slot)
        slot = child
    _move(events, left, slot)


@inlined_helper
def _push(events: Floats, slot: int, minute: float, cell: int, ray: int) -> None:
    while slot and events[(slot - 1) // 2, MINUTE] > minute:
        _move(events, (slot - 1) // 2, slot)
        slot = (slot - 1) // 2
    events[slot, MINUTE], events[slot, CELL], events[slot, RAY] = minute, cell, ray


@inlined_helper
def _move(events: Floats, source: int, target: int) -> None:
    events[target, MINUTE] = events[source, MINUTE]
    events[target, CELL], events[target, RAY] = events[source, CELL], events[source, RAY]
