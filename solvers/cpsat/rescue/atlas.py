"""Driving distances on a map, and distress as a whole number."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ....core.budget import Budget
from ....domains.rescue.rules import FIRE, Cell, RescueProblem
from ..engine import require_room

Distances = NDArray[np.int32]  # by cell number

FAR = 10**8  # the distance to a cell that cannot be reached
_MAX_DISTANCES = 20_000_000


class Atlas:
    """Stops are the people and then the trucks. Cells are numbered row by row, inside a border of fire.

    A plan's *cost* is the sum of weight * pickup turn. It orders plans exactly as distress does.
    """

    def __init__(self, problem: RescueProblem, budget: Budget) -> None:
        self.problem = problem
        self._budget = budget
        self._stride = problem.width + 1
        border = FIRE * self._stride
        self._letters = border + "".join(row + FIRE for row in problem.rows) + border
        self.size = len(self._letters)
        self.people = range(len(problem.people))
        self.trucks = range(len(problem.people), len(problem.people) + len(problem.trucks))
        self.stops = [self.number(cell) for cell in problem.people + problem.trucks]
        self.scale = math.lcm(*(rate.denominator for rate in problem.rates))
        self.weights = [int(rate * self.scale) for rate in problem.rates]

        self.from_trucks = self._spread(self.stops[truck] for truck in self.trucks)
        self.to_exit = self._spread(self.number((row, 0)) for row in range(problem.height)) + np.int32(1)
        self.first_pickup: list[int] = self.from_trucks[self.stops[: len(self.people)]].tolist()
        self.stop_to_exit: list[int] = self.to_exit[self.stops].tolist()

    def number(self, cell: Cell) -> int:
        return (cell[0] + 1) * self._stride + cell[1]

    def cell(self, number: int) -> Cell:
        return number // self._stride - 1, number % self._stride

    def turns_to_exit(self, cell: Cell) -> int:
        return int(self.to_exit[self.number(cell)])

    @property
    def least_length(self) -> int:
        """No plan is shorter. It is at least FAR exactly when somebody is cut off."""
        first_turns = self.first_pickup + [0] * len(self.trucks)
        return max(map(sum, zip(first_turns, self.stop_to_exit, strict=True)), default=0)

    @cached_property
    def from_stop(self) -> list[Distances]:
        cells = self.problem.height * self.problem.width
        require_room("its table of distances", cells * len(self.stops), "entries", _MAX_DISTANCES)
        tables = []
        for stop in self.stops:
            self._budget.check()
            tables.append(self._spread([stop]))
        return tables

    @cached_property
    def between(self) -> Distances:
        """The turns from a stop to a person. From a person to themself it is FAR, as that is no leg."""
        people = self.stops[: len(self.people)]
        table = np.array([distances[people] for distances in self.from_stop], dtype=np.int32)
        table = table.reshape(len(self.stops), len(people))
        table[self.people, self.people] = FAR
        return table

    def shortest_path(self, start: int, to_target: Distances) -> list[int]:
        """The cell numbers of one way from `start` down to the target."""
        path = [start]
        while True:
            here = path[-1]
            beside = (here - 1, here + 1, here - self._stride, here + self._stride)
            nearer = min(beside, key=to_target.__getitem__)
            if to_target[nearer] >= to_target[here]:
                return path
            path.append(nearer)

    def cost(self, pickup_turns: Sequence[int]) -> int:
        return sum(weight * turn for weight, turn in zip(self.weights, pickup_turns, strict=True))

    def distress(self, cost: int) -> Fraction:
        uncharged = 0 if self.problem.charge_pickup_turn else sum(self.weights)
        return Fraction(cost - uncharged, self.scale)

    def _spread(self, sources: Iterable[int]) -> Distances:
        """Breadth-first search."""
        unseen = [letter != FIRE for letter in self._letters]
        distances = [FAR] * self.size
        frontier, distance, stride = list(sources), 0, self._stride
        while frontier:
            beyond: list[int] = []
            for here in frontier:
                if unseen[here]:
                    unseen[here] = False
                    distances[here] = distance
                    beyond += (here - 1, here + 1, here - stride, here + stride)
            frontier, distance = beyond, distance + 1
        return np.array(distances, dtype=np.int32)
