"""The two things that a tree is grown for: to lose less than the best plan, and then to cost less."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic

import numpy as np

from ...core.claims import Score
from ...domains.pickups import NEVER
from ..routing.columns import LEFT_BEHIND
from ..routing.cuts import Counted, Cut
from ..routing.objective import Objective
from ..routing.windows import Windows
from .incumbent import Incumbent
from .problem import Plan, Problem

_DOMINANCE = 64  # a unit of weight is charged at least this many times the greatest cost


@dataclass(frozen=True, eq=False, kw_only=True)
class LostRow(Cut):
    """Limits the weight lost among the undecided alone, so that a great weight cannot swamp it."""

    given_up: dict[int, int]  # the weights of those who are surely left behind


class Stage(ABC):
    """Values are in the grains of its objective."""

    root: Windows
    objective: Objective
    loss = 0  # the objective's charge for each unit of weight that is left behind

    @abstractmethod
    def ceiling(self, windows: Windows) -> int:
        """No timetable of interest in these windows has a greater value."""

    def restricted(self, windows: Windows) -> tuple[Windows, list[Cut]]:
        """The windows without what this stage rules out, and the rows that hold in them."""
        return windows, []


class LeastLost(Stage, Generic[Plan]):
    """Looks for a first plan, or one that loses less. Costs only break ties, which guides the branching."""

    def __init__(self, problem: Problem[Plan], best: Incumbent[Plan], put_off: int) -> None:
        self._best, curves = best, [person.cost for person in problem.people]
        weights = [person.weight * problem.may_leave_behind for person in problem.people]
        latest = np.minimum(problem.latest(best.horizon), problem.last_useful_turn)
        may_be_left = np.full(len(curves), problem.may_leave_behind)
        self.root = Windows.between(problem.earliest, latest, may_be_left, put_off)
        self._greatest_cost = sum(c(t) for c, t in zip(curves, self.root.last_turns, strict=True) if t)
        self._everybody = sum(weights)
        self.loss = 1 << (_DOMINANCE * self._greatest_cost).bit_length()  # whole in machine units too
        self.objective = Objective(curves, [self.loss * weight for weight in weights], self.root, put_off)

    def ceiling(self, windows: Windows) -> int:
        most_lost = self._best.score.lost - 1 if self._best.score else self._everybody
        return self.loss * most_lost + self.objective.most_cost(windows)

    def least_lost(self, bound: int) -> int:
        return -((self._greatest_cost - bound) // self.loss)


class LeastCost(Stage, Generic[Plan]):
    """Looks among the plans that lose no more than `score` for those that cost no more."""

    def __init__(self, problem: Problem[Plan], best: Incumbent[Plan], score: Score, put_off: int) -> None:
        self._best, self._scale = best, problem.scale
        self._cost = int(score.cost * problem.scale)
        self.lost, people = score.lost, problem.people
        # A plan of least cost never goes for `last_useful_turn` without a pickup.
        last = min(len(people) * problem.last_useful_turn, NEVER)
        latest = np.minimum(problem.affordable(best.horizon, self.lost, self._cost), last)
        may_be_left = problem.may_be_left(best.horizon, self.lost)
        self.root = Windows.between(problem.earliest, latest, may_be_left, put_off)
        self._weights = [person.weight for person in people]
        self.objective = Objective([person.cost for person in people], [0] * len(people), self.root, put_off)

    @property
    def cost(self) -> int:
        """The least of any best plan since this stage began."""
        if self._best.score:
            self._cost = min(self._cost, int(self._best.score.cost * self._scale))
        return self._cost

    def ceiling(self, windows: Windows) -> int:
        if self._best.score and self._best.score.lost < self.lost:  # overtaken, so nothing here matters
            return -1
        return min(self.objective.most_cost(windows), self.cost)

    def restricted(self, windows: Windows) -> tuple[Windows, list[Cut]]:
        optional = {p: self._weights[p] for p in np.flatnonzero(windows.may_be_left).tolist()}
        given_up = {p: weight for p, weight in optional.items() if windows.sizes[p] == 1}
        spare, allowed = self.lost - sum(given_up.values()), windows.allowed.copy()
        undecided = {p: weight for p, weight in optional.items() if p not in given_up and weight <= spare}
        allowed[:, LEFT_BEHIND] = [
            spare >= 0 and (p in given_up or p in undecided) for p in range(len(allowed))
        ]
        if sum(undecided.values()) <= max(spare, 0):
            return Windows(allowed), []
        stops, heaviest = frozenset((p, LEFT_BEHIND) for p in undecided), max(undecided.values())
        weights = [undecided.get(p, heaviest) for p in range(len(allowed))]
        return Windows(allowed), [LostRow(Counted.STOPS, stops, spare, weights=weights, given_up=given_up)]


def first_put_off(problem: Problem[Plan], best: Incumbent[Plan]) -> int:
    """Where the tables end: a guess, which is doubled whenever it proves too short."""
    reachable = problem.earliest[~problem.out_of_reach(best.horizon)].tolist()
    return 1 + 2 * max([1, *map(int, reachable), *(turn for route in best.routes for _, turn in route.stops)])
