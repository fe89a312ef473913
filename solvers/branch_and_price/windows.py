"""The default search's state: for each person, the turns on which the pickup may still happen."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from ...adapters.kernel import Flags, Ints
from ...astar.rescue.roads import Roads, Stop
from ...core.budget import OutOfBudgetError

MAX_ENTRIES = 8_000_000  # the heuristic keeps about ten tables of this size, at 8 bytes an entry


@dataclass(frozen=True)
class Windows:
    roads: Roads
    allowed: Flags  # by person and turn

    @staticmethod
    def until(roads: Roads, latest: Ints) -> "Windows":
        """From each person's earliest possible turn to their `latest`."""
        turns = np.arange(latest.max(initial=0) + 1)
        if len(turns) * roads.people > MAX_ENTRIES:
            raise OutOfBudgetError("the drives are too long for the heuristic's tables to fit in memory")
        return Windows(roads, (roads.earliest[:, np.newaxis] <= turns) & (turns <= latest[:, np.newaxis]))

    @cached_property
    def sizes(self) -> Ints:
        sizes: Ints = self.allowed.sum(axis=1)
        return sizes

    @cached_property
    def first_turns(self) -> tuple[int, ...]:
        return tuple(self.allowed.argmax(axis=1).tolist())

    @cached_property
    def least_distress(self) -> Fraction:
        """A*'s g: the distress that is already certain."""
        return self.roads.distress(self.first_turns)

    @cached_property
    def most_distress(self) -> Fraction:
        return self.roads.distress(self.allowed.shape[1] - 1 - self.allowed[:, ::-1].argmax(axis=1))

    def round_up(self, bound: Fraction) -> Fraction:
        """The least distress from `bound` upward that whole turns can add up to."""
        steps = max(0, math.ceil((bound - self.least_distress) * self._denominator))
        return self.least_distress + Fraction(steps, self._denominator)

    def within(self, horizon: int | None) -> "Windows":
        """Without the pickups after which no truck can exit in time, and without unused late turns."""
        allowed = self.allowed
        if horizon is not None:
            latest = horizon - self.roads.way_out[: self.roads.people, np.newaxis]
            allowed = allowed & (np.arange(allowed.shape[1]) <= latest)
        return Windows(self.roads, allowed[:, : np.flatnonzero(allowed.any(axis=0)).max(initial=0) + 1])

    def split(self, stop: Stop) -> tuple["Windows", "Windows"]:
        """The two successors: the person is picked up after this turn, or by it."""
        person, turn = stop
        later, sooner = self.allowed.copy(), self.allowed.copy()
        later[person, : turn + 1] = False
        sooner[person, turn + 1 :] = False
        return Windows(self.roads, later), Windows(self.roads, sooner)

    def middle_of_widest(self) -> Stop:
        person = int(self.sizes.argmax())
        return person, int(np.flatnonzero(self.allowed[person])[(self.sizes[person] - 1) // 2])

    @cached_property
    def _denominator(self) -> int:
        undecided = np.flatnonzero(self.sizes > 1).tolist()
        return math.lcm(*(self.roads.problem.rates[person].denominator for person in undecided))
