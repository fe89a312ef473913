"""The fire's arrival on each cell, by least travel time, while lines are built in its way.

A cell that ignites sends the fire along straight rays: to its eight neighbours, and in between them
as finely as its ellipse needs. Without those, a narrow fire would run slowly between the grid's axes.
"""

import numpy as np

from ....adapters.kernel import Flags, Floats, Ints
from ....core.budget import Budget
from ....core.terrain import Cell
from ..rules import WildfireProblem
from .behaviour import RATE, Behaviour
from .burning import CELL, IGNITION, MINUTE, MOST_RAYS, NEIGHBOUR_RAYS, NEW_WIND, RAY, Fan, Front, Land, burn
from .rays import rays
from .wind_shift import minutes_left

_FEW_EVENTS = 64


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
        self._fan = Fan.empty()
        self._shifts = [
            each.since for each in reversed(problem.weather.later) if each.since > behaviour.since
        ]
        ordered = sorted(
            (each.minute, each.cell[0] * shape[1] + each.cell[1], IGNITION) for each in problem.ignitions
        )
        shapes = [
            _events_on(each.rest @ (shape[1], 1), each.minute, IGNITION)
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
        self._events = np.concatenate((events[events[:, MINUTE].argsort(kind="stable")], np.empty((1024, 3))))

    def _shift_wind(self, minute: float) -> None:
        """Runs under way go on at the new rates, and the front sends the rays that its new ellipses need."""
        if not self._waiting:
            return
        old, self.behaviour = self.behaviour, self.behaviour.at(self._problem, minute)
        burned = np.isfinite(self.arrival)
        self.head_rate = np.where(burned, self.head_rate, self.behaviour.cells[..., RATE])
        is_open = ~burned & ~self.holds
        events = self._events[: self._waiting]
        events = events[is_open.ravel()[events[:, CELL].astype(np.int64)]]
        runs, ignitions = events[events[:, RAY] >= 0], events[events[:, RAY] == IGNITION]
        cells, numbers = runs[:, [CELL, RAY]].astype(np.int64).T
        runs[:, MINUTE] = minute + minutes_left(
            runs[:, MINUTE] - minute,
            np.column_stack(np.divmod(cells, burned.shape[1])),
            numbers,
            old.cells,
            self.behaviour.cells,
            (self._problem.terrain.cell_height, self._problem.cell_width),
        )
        self._soonest.fill(np.inf)
        np.minimum.at(self._soonest.ravel(), cells, runs[:, MINUTE])
        framed = np.pad(is_open, 1)
        front = burned & (framed[:-2, 1:-1] | framed[2:, 1:-1] | framed[1:-1, :-2] | framed[1:-1, 2:])
        self._schedule(runs, ignitions, _events_on(np.flatnonzero(front), minute, NEW_WIND))

    def _burn_until(self, minute: float) -> None:
        height, width = float(self._problem.terrain.cell_height), self._problem.cell_width
        land = Land(self.behaviour.cells, self.holds, height, width, rays())
        while self._waiting and self._events[0, MINUTE] <= minute:
            self._budget.check()
            if self._waiting + MOST_RAYS >= len(self._events):
                self._events = np.concatenate((self._events, np.empty_like(self._events)))
            front = Front(self.arrival, self._soonest, self.flame, self._events)
            self._waiting = burn.sized(500 * self.arrival.size, self._budget)(
                land, front, self._fan, self._waiting, float(minute)
            )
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
        cells, ray = events[:, CELL].astype(np.int64), events[:, RAY]
        is_open = np.isinf(self.arrival.ravel()[cells]) & ~self.holds.ravel()[cells]
        # A longer ray gets through only where a chain of short ones does.
        is_open &= ray < NEIGHBOUR_RAYS
        rows, columns = np.divmod(cells[is_open], self.holds.shape[1])
        numbers = ray[is_open].astype(np.int64)
        down, right = np.where(numbers == IGNITION, 0, rays().offsets[numbers].T)
        return bool((self.holds[rows - down, columns] & self.holds[rows, columns - right]).all())

    @property
    def has_reached_the_edge(self) -> bool:
        """Of the map or of its data, beyond which nothing is known."""
        unknown = np.pad(np.isnan(self._problem.terrain.heights), 1, constant_values=True)
        beside_unknown = unknown[:-2, 1:-1] | unknown[2:, 1:-1] | unknown[1:-1, :-2] | unknown[1:-1, 2:]
        return bool(np.isfinite(self.arrival[beside_unknown]).any())


def _events_on(cells: Ints, minute: float, ray: int) -> Floats:
    return np.column_stack((np.full(len(cells), float(minute)), cells, np.full(len(cells), ray)))
