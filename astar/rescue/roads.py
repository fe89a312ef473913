"""The map as a graph of numbered cells, with driving distances."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from ...adapters.kernel import Floats, Ints, Kernel, SmallInts
from ...core.budget import Budget, Progress
from ...domains.rescue.rules import FIRE, Plan, RescueProblem, spell_moves

FAR = 1 << 28  # the distance to a cell that cannot be reached
NO_CELL = -1

Stop = tuple[int, int]  # a pickup: (person, turn)


class Roads:
    """Cell number `row * width + column`. A *place* is a person or, numbered after them, a truck's start."""

    def __init__(self, problem: RescueProblem, budget: Budget) -> None:
        self.problem = problem
        self.people = len(problem.people)
        self.trucks = len(problem.trucks)
        places = [row * problem.width + column for row, column in problem.people + problem.trucks]
        self.place_cells: Ints = np.array(places, np.int64)
        self.person_cells = self.place_cells[: self.people]
        self.truck_cells = self.place_cells[self.people :]
        self.rates: Floats = np.array(problem.rates, np.float64)

        is_open = np.array([list(row) for row in problem.rows]) != FIRE
        numbers = np.where(is_open, np.arange(is_open.size).reshape(is_open.shape), NO_CELL)
        framed = np.pad(numbers, 1, constant_values=NO_CELL)
        beside = (framed[1:-1, :-2], framed[:-2, 1:-1], framed[2:, 1:-1], framed[1:-1, 2:])
        self.neighbours: SmallInts = np.stack(beside, axis=-1).reshape(-1, 4).astype(np.int32)
        self.neighbours[~is_open.ravel()] = NO_CELL
        self.doors: Ints = numbers[is_open[:, 0], 0]

        # One row for each person, and a last one for the way out.
        self.distances: SmallInts = np.empty((self.people + 1, is_open.size), np.int32)
        self.turns_to_exit = self.distances[-1]
        self.turns_to_exit[:] = self.distances_from(self.doors, budget) + 1
        self.turns_from_trucks = self.distances_from(self.truck_cells, budget)
        self.earliest: Ints = self.turns_from_trucks[self.person_cells].astype(np.int64)
        self.way_out: Ints = self.turns_to_exit[self.place_cells].astype(np.int64)

    def least_length(self, turns: Iterable[int] | None = None) -> int:
        """A length that no plan with these pickup turns, or any, can beat: FAR or more if there is none."""
        finishes = self.way_out.copy()
        finishes[: self.people] += self.earliest if turns is None else np.fromiter(turns, np.int64)
        return int(finishes.max(initial=0))

    def measure_from_people(self, budget: Budget) -> None:
        for person in range(self.people):
            budget.check()
            budget.report(Progress("measuring distances"))
            self.distances[person] = self.distances_from(self.person_cells[person : person + 1], budget)

    @cached_property
    def travel(self) -> Ints:
        """`travel[place, person]` in turns."""
        return np.ascontiguousarray(self.distances[:-1, self.place_cells].T, np.int64)

    def distress(self, turns: Iterable[int]) -> Fraction:
        """The total distress when each person is picked up on their turn."""
        each = (self.problem.distress(person, int(turn)) for person, turn in enumerate(turns))
        return sum(each, Fraction(0))

    def spell(self, paths: Iterable[Sequence[int]]) -> Plan:
        """The plan in which each truck follows its cells, turn by turn, and then exits."""
        return tuple(spell_moves([divmod(cell, self.problem.width) for cell in path]) for path in paths)

    def distances_from(self, sources: Ints, budget: Budget) -> SmallInts:
        cells = len(self.neighbours)
        distances = np.full(cells, FAR, np.int32)
        # Roughly all the work that this map will need: there is no point in starting slowly on a large one.
        steps = 4 * cells * (self.people + 2) + self.people**5
        _breadth_first.sized(steps, budget)(self.neighbours, sources, distances, np.empty(cells, np.int32))
        return distances


@Kernel
def _breadth_first(neighbours: SmallInts, sources: Ints, distances: SmallInts, queue: SmallInts) -> None:
    head = tail = 0
    for source in sources:
        distances[source] = 0
        queue[tail] = source
        tail += 1
    while head < tail:
        cell = queue[head]
        head += 1
        for side in range(4):
            beside = neighbours[cell, side]
            if beside != NO_CELL and distances[beside] == FAR:
                distances[beside] = distances[cell] + 1
                queue[tail] = beside
                tail += 1
