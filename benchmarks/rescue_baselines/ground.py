"""Distances, integer rates and a greedy plan, for the baselines. They assume that a plan exists."""

from collections import deque
from collections.abc import Iterable, Iterator
from math import ceil, lcm

from emberplan.domains.rescue.rulebook import rulebook_of
from emberplan.domains.rescue.rules import Cell, RescueProblem

_SLACK_OVER_GREEDY = 1.25


class Ground:
    def __init__(self, problem: RescueProblem) -> None:
        self.problem = problem
        self.rules = rulebook_of(problem)
        self.rates = [self.rules.rate(person, 1) for person in range(len(problem.people))]
        self.to_person = [self.distances([person]) for person in problem.people]
        exits = filter(self.rules.is_open, ((row, 0) for row in range(problem.height)))
        self.turns_to_exit = {cell: steps + 1 for cell, steps in self.distances(exits).items()}
        self.scale = lcm(*(rate.denominator for rate in self.rates))
        self.weights = [int(rate * self.scale) for rate in self.rates]

    def distances(self, starts: Iterable[Cell]) -> dict[Cell, int]:
        steps = dict.fromkeys(starts, 0)
        queue = deque(steps)
        while queue:
            cell = queue.popleft()
            for near in self.rules.neighbours(cell):
                if near not in steps:
                    steps[near] = steps[cell] + 1
                    queue.append(near)
        return steps

    def guessed_horizons(self) -> Iterator[int]:
        """A little more than a greedy plan's length, and then ever longer ones."""
        horizon = max((turn + self.turns_to_exit[cell] for turn, cell in self.greedy_ends()), default=0)
        while True:
            yield (horizon := ceil(_SLACK_OVER_GREEDY * horizon))

    def greedy_ends(self) -> list[tuple[int, Cell]]:
        """Each truck's last (turn, cell) if the earliest possible pickup is always next. No collisions."""
        ends = [(0, cell) for cell in self.problem.trucks]
        waiting = set(range(len(self.problem.people)))
        while waiting:
            turn, truck, person = min(
                (turn + self.to_person[person][cell], truck, person)
                for truck, (turn, cell) in enumerate(ends)
                for person in waiting
                if cell in self.to_person[person]
            )
            ends[truck] = (turn, self.problem.people[person])
            waiting.remove(person)
        return ends
