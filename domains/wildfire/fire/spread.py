"""The fire's arrival on each cell, by least travel time, while lines are built in its way.

A cell that ignites sends the fire along straight rays: to its eight neighbours, and in between them
as finely as its ellipse needs. Without those, a narrow fire would run slowly between the grid's axes.
"""

import math

import numpy as np

from ....adapters.kernel import Flags, Floats, Ints, Kernel
from ....core.budget import Budget
from ....core.terrain import Cell
from ..rules import WildfireProblem
from .behaviour import (
    ECCENTRICITY,
    FLAME,
    FLAME_EXPONENT,
    HEADING_DOWN,
    HEADING_RIGHT,
    RATE,
    SLOPE_DOWN,
    SLOPE_RIGHT,
    Behaviour,
)
from .rays import REACH, rays
from .wind_shift import minutes_left

_NEIGHBOUR_RAYS = 8
_AROUND = (0, 5, 2, 7, 3, 6, 1, 4)  # their numbers, clockwise
_MOST_RAYS = 128
_COSINE_OF_WIDEST_ARC = math.cos(math.radians(27))  # a chord then falls under 3% short of the arc
_EVENTS_PER_SLICE = 200_000
_FEW_EVENTS = 64
_IGNITION, _NEW_WIND = -1, -2  # in place of a ray; the second has a burned cell send rays again
_MINUTE, _CELL, _RAY = range(3)  # an event in the heap: fire reaches this cell along this ray


class Fire:
    """All arrays are by row and column, and hold infinity for "not yet"."""

    def __init__(self, problem: WildfireProblem, behaviour: Behaviour, budget: Budget) -> None:
        self._problem, self._budget = problem, budget
        self.behaviour = behaviour
        shape = problem.fuel.shape
        self.minute = 0.0
        self.arrival: Floats = np.full(shape, np.inf)
        self.line_built: Floats = np.full(shape, np.inf)
        self.flame: Floats = np.zeros(shape)  # metres, as the front arrived
        self.holds: Flags = behaviour.cells[..., RATE] <= 0  # a line, or nothing that can burn
        self._soonest = self.arrival.copy()
        self.head_rate = behaviour.cells[..., RATE].copy()  # on a burned cell, as when the fire came
        self._chosen, self._arcs = np.arange(_MOST_RAYS), np.empty((_MOST_RAYS + 1, 2), np.int64)
        self._on_circle = np.empty((_MOST_RAYS, 2))
        self._shifts = [
            each.since for each in reversed(problem.weather.later) if each.since > behaviour.since
        ]
        ordered = sorted(
            (each.minute, each.cell[0] * shape[1] + each.cell[1], _IGNITION) for each in problem.ignitions
        )
        shapes = [
            _events_on(each.rest @ (shape[1], 1), each.minute, _IGNITION)
            for each in problem.ignitions
            if each.rest is not None
        ]
        self._schedule(np.reshape(ordered, (-1, 3)), *shapes)

    def advance(self, minute: float) -> None:
        """Burn on until this minute. Raises OutOfBudgetError."""
        while self._shifts and self._shifts[-1] <= minute:
            self._burn_until(self._shifts[-1])
            self._budget.check()
            self._shift_wind(self._shifts.pop())
        self._burn_until(minute)

    def _schedule(self, *parts: Floats) -> None:
        """These take the place of all events. In order of time, they are a heap."""
        events = np.concatenate(parts)
        self._waiting = len(events)
        self._events = np.concatenate(
            (events[events[:, _MINUTE].argsort(kind="stable")], np.empty((1024, 3)))
        )

    def _shift_wind(self, minute: float) -> None:
        """Runs under way go on at the new rates, and the front sends the rays that its new ellipses need."""
        if not self._waiting:
            return
        old, self.behaviour = self.behaviour, self.behaviour.at(self._problem, minute)
        burned = np.isfinite(self.arrival)
        self.head_rate = np.where(burned, self.head_rate, self.behaviour.cells[..., RATE])
        is_open = ~burned & ~self.holds
        events = self._events[: self._waiting]
        events = events[is_open.ravel()[events[:, _CELL].astype(np.int64)]]
        runs, ignitions = events[events[:, _RAY] >= 0], events[events[:, _RAY] == _IGNITION]
        cells, numbers = runs[:, [_CELL, _RAY]].astype(np.int64).T
        runs[:, _MINUTE] = minute + minutes_left(
            runs[:, _MINUTE] - minute,
            np.column_stack(np.divmod(cells, burned.shape[1])),
            numbers,
            old.cells,
            self.behaviour.cells,
            (self._problem.terrain.cell_height, self._problem.cell_width),
        )
        self._soonest.fill(np.inf)
        np.minimum.at(self._soonest.ravel(), cells, runs[:, _MINUTE])
        framed = np.pad(is_open, 1)
        front = burned & (framed[:-2, 1:-1] | framed[2:, 1:-1] | framed[1:-1, :-2] | framed[1:-1, 2:])
        self._schedule(runs, ignitions, _events_on(np.flatnonzero(front), minute, _NEW_WIND))

    def _burn_until(self, minute: float) -> None:
        table, width, height = rays(), self._problem.cell_width, float(self._problem.terrain.cell_height)
        while self._waiting and self._events[0, _MINUTE] <= minute:
            self._budget.check()
            if self._waiting + _MOST_RAYS >= len(self._events):
                self._events = np.concatenate((self._events, np.empty_like(self._events)))
            self._waiting = _burn.sized(500 * self.arrival.size, self._budget)(
                self.behaviour.cells, height, width,
                table.numbers, table.offsets, table.firsts, table.pieces, table.shares,
                self.holds, self.arrival, self._soonest, self.flame, self._events, self._waiting,
                self._chosen, self._on_circle, self._arcs, float(minute),
            )  # fmt: skip
        self.minute = minute

    def build_line(self, cell: Cell) -> bool:
        """False if the fire got there first. A line holds even where its cells touch only at corners."""
        if self.arrival[cell] <= self.minute:
            return False
        self.holds[cell], self.line_built[cell] = True, min(self.minute, self.line_built[cell])
        return True

    def burned_out(self) -> Floats:
        """A cell burns until the fire has reached each side that it can, or a line has taken that side."""
        ends = np.where(self.holds, self.line_built, self.arrival)
        ends[self.head_rate <= 0] = 0
        framed = np.pad(ends, 1)
        with np.errstate(divide="ignore"):
            burned_out: Floats = self.arrival + self._problem.cell_width / 2 / self.head_rate
        for side in (framed[:-2, 1:-1], framed[2:, 1:-1], framed[1:-1, :-2], framed[1:-1, 2:]):
            np.maximum(burned_out, side, out=burned_out)
        return burned_out

    @property
    def is_stopped(self) -> bool:
        """Whether no further cell can ever ignite. The first few events mostly show that one can."""
        events = self._events[: self._waiting]
        return self._are_spent(events[:_FEW_EVENTS]) and self._are_spent(events[_FEW_EVENTS:])

    def _are_spent(self, events: Floats) -> bool:
        cells, ray = events[:, _CELL].astype(np.int64), events[:, _RAY]
        is_open = np.isinf(self.arrival.ravel()[cells]) & ~self.holds.ravel()[cells]
        # A longer ray gets through only where a chain of short ones does.
        is_open &= ray < _NEIGHBOUR_RAYS
        rows, columns = np.divmod(cells[is_open], self.holds.shape[1])
        numbers = ray[is_open].astype(np.int64)
        down, right = np.where(numbers == _IGNITION, 0, rays().offsets[numbers].T)
        return bool((self.holds[rows - down, columns] & self.holds[rows, columns - right]).all())

    @property
    def has_reached_the_edge(self) -> bool:
        """Of the map or of its data, beyond which nothing is known."""
        unknown = np.pad(np.isnan(self._problem.terrain.heights), 1, constant_values=True)
        beside_unknown = unknown[:-2, 1:-1] | unknown[2:, 1:-1] | unknown[1:-1, :-2] | unknown[1:-1, 2:]
        return bool(np.isfinite(self.arrival[beside_unknown]).any())


def _events_on(cells: Ints, minute: float, ray: int) -> Floats:
    return np.column_stack((np.full(len(cells), float(minute)), cells, np.full(len(cells), ray)))


@Kernel
def _burn(
    ground: Floats,
    cell_height: float,
    cell_width: float,
    numbers: Ints,
    offsets: Ints,
    firsts: Ints,
    pieces: Ints,
    shares: Floats,
    holds: Flags,
    arrival: Floats,
    soonest: Floats,
    flames: Floats,
    events: Floats,
    waiting: int,
    chosen: Ints,
    on_circle: Floats,
    arcs: Ints,
    until: float,
) -> int:
    """Play a slice of the events up to a minute. Returns how many are left in the heap.

    `chosen`, `on_circle` and `arcs` are room for one cell's rays. Those to its neighbours are always chosen.
    """
    rows, columns = holds.shape

    def is_cut(row: int, column: int, ray: int) -> bool:
        last_row, last_column = row, column
        for piece in range(firsts[ray], firsts[ray + 1]):
            r, c = row + pieces[piece, 0], column + pieces[piece, 1]
            if holds[r, c] or (holds[last_row, c] and holds[r, last_column]):
                return True
            last_row, last_column = r, c
        return False

    def alignment(row: int, column: int, along: float, across: float) -> float:
        """The cosine between a ray and a cell's heading."""
        ahead: float = ground[row, column, HEADING_DOWN] * along + ground[row, column, HEADING_RIGHT] * across
        return ahead / math.sqrt(along * along + across * across)

    def place_on_circle(row: int, column: int, index: int) -> None:
        """Where a chosen ray meets the cell's ellipse, once that is squeezed into a unit circle."""
        eccentricity, ray = ground[row, column, ECCENTRICITY], chosen[index]
        along, across = offsets[ray, 0] * cell_height, offsets[ray, 1] * cell_width
        heading_down, heading_right = ground[row, column, HEADING_DOWN], ground[row, column, HEADING_RIGHT]
        ahead, aside = (
            heading_down * along + heading_right * across,
            heading_right * along - heading_down * across,
        )
        length = math.sqrt(along * along + across * across)
        scale = 1 / (length - eccentricity * ahead)
        on_circle[index, 0] = (ahead - eccentricity * length) * scale
        on_circle[index, 1] = math.sqrt(1 - eccentricity**2) * aside * scale

    def end_of_run(row: int, column: int, ray: int, start: float, latest: float) -> float:
        """Infinity, unless the fire gets to the ray's end before the latest minute."""
        along, across, minutes = offsets[ray, 0] * cell_height, offsets[ray, 1] * cell_width, 0.0
        last_row, last_column = row, column
        for piece in range(firsts[ray], firsts[ray + 1]):
            r, c = row + pieces[piece, 0], column + pieces[piece, 1]
            if holds[r, c] or (holds[last_row, c] and holds[r, last_column]):
                return math.inf
            rise = ground[r, c, SLOPE_DOWN] * along + ground[r, c, SLOPE_RIGHT] * across
            metres = shares[piece] * math.sqrt(along * along + across * across + rise * rise)
            eccentricity = ground[r, c, ECCENTRICITY]
            share_of_head_rate = (1 - eccentricity) / (1 - eccentricity * alignment(r, c, along, across))
            minutes += metres / (ground[r, c, RATE] * share_of_head_rate)
            if start + minutes >= latest:
                return math.inf
            last_row, last_column = r, c
        return start + minutes

    def move(source: int, target: int) -> None:
        events[target, _MINUTE] = events[source, _MINUTE]
        events[target, _CELL], events[target, _RAY] = events[source, _CELL], events[source, _RAY]

    for _ in range(_EVENTS_PER_SLICE):
        if not waiting or events[0, _MINUTE] > until or waiting + _MOST_RAYS >= len(events):
            break
        minute, cell, ray = events[0, _MINUTE], int(events[0, _CELL]), int(events[0, _RAY])
        waiting, slot = waiting - 1, 0
        while 2 * slot + 1 < waiting:
            child = 2 * slot + 1
            # Without a branch, which the processor would guess wrong half of the time.
            child += int((child + 1 < waiting) & (events[child + 1, _MINUTE] < events[child, _MINUTE]))
            if events[child, _MINUTE] >= events[waiting, _MINUTE]:
                break
            move(child, slot)
            slot = child
        move(waiting, slot)

        row, column = cell // columns, cell % columns
        first = _NEIGHBOUR_RAYS  # under a new wind, those to the neighbours are on their way already
        if ray != _NEW_WIND:
            if arrival[row, column] < math.inf or holds[row, column]:
                continue
            first, ahead, eccentricity = 0, 1.0, ground[row, column, ECCENTRICITY]
            if ray != _IGNITION:
                if is_cut(row - offsets[ray, 0], column - offsets[ray, 1], ray):
                    soonest[row, column] = math.inf  # a line has cut the ray since it set out
                    continue
                ahead = alignment(row, column, offsets[ray, 0] * cell_height, offsets[ray, 1] * cell_width)
            # Flames follow the rate at right angles to the front: on a flank, less than along the ray.
            normal_share = (1 - eccentricity) / math.sqrt(1 - 2 * eccentricity * ahead + eccentricity**2)
            arrival[row, column] = minute
            flames[row, column] = ground[row, column, FLAME] * normal_share**FLAME_EXPONENT

        # Wherever two rays leave too wide an arc of the ellipse between them, add their sum.
        count = depth = _NEIGHBOUR_RAYS
        for index in range(depth):
            arcs[index, 0], arcs[index, 1] = _AROUND[index - 1], _AROUND[index]
            place_on_circle(row, column, index)
        while depth and count < _MOST_RAYS:
            depth -= 1
            one, other = arcs[depth, 0], arcs[depth, 1]
            cosine = on_circle[one, 0] * on_circle[other, 0] + on_circle[one, 1] * on_circle[other, 1]
            down = offsets[chosen[one], 0] + offsets[chosen[other], 0]
            right = offsets[chosen[one], 1] + offsets[chosen[other], 1]
            if cosine < _COSINE_OF_WIDEST_ARC and max(abs(down), abs(right)) <= REACH:
                chosen[count] = numbers[down + REACH, right + REACH]
                place_on_circle(row, column, count)
                arcs[depth, 1], arcs[depth + 1, 0], arcs[depth + 1, 1] = count, count, other
                count, depth = count + 1, depth + 2

        for index in range(first, count):
            ray = chosen[index]
            r, c = row + offsets[ray, 0], column + offsets[ray, 1]
            if not (0 <= r < rows and 0 <= c < columns) or arrival[r, c] < math.inf:
                continue
            # The rays to neighbours always go, in case a line cuts the sooner one.
            due = end_of_run(row, column, ray, minute, math.inf if ray < _NEIGHBOUR_RAYS else soonest[r, c])
            if due < math.inf:
                soonest[r, c] = min(due, soonest[r, c])
                slot, waiting = waiting, waiting + 1
                while slot and events[(slot - 1) // 2, _MINUTE] > due:
                    move((slot - 1) // 2, slot)
                    slot = (slot - 1) // 2
                events[slot, _MINUTE], events[slot, _CELL], events[slot, _RAY] = due, r * columns + c, ray
    return waiting
