"""The two things that a tree is grown for: to lose less than the best plan, and then to cost less."""

from collections.abc import Sequence, Set
from typing import Generic

import numpy as np

from ...adapters.kernel import Flags
from ...core.claims import Score
from ...domains.pickups import NEVER
from ..routing.columns import LEFT_BEHIND
from ..routing.cuts import Cut
from ..routing.objective import Objective
from ..routing.problem import Plan, Problem, out_of_reach, surely_lost
from ..routing.windows import Windows
from .incumbent import Incumbent

_DOMINANCE = 64  # a unit of weight is charged this many times the greatest cost


class LeastLost(Generic[Plan]):
    """Looks for a first plan, or one that loses less. Costs only break ties, which guides the branching.

    The tables end on `last_turn`. Whoever could be picked up later may be put off, at no loss.
    """

    def __init__(self, problem: Problem[Plan], best: Incumbent[Plan], last_turn: int) -> None:
        self._best, self._curves = best, [person.cost for person in problem.people]
        latest = np.minimum(problem.latest(best.horizon), problem.last_useful_turn)
        is_late = np.maximum(problem.earliest, last_turn + 1) <= latest
        self.root = Windows.between(
            problem.earliest, np.minimum(latest, last_turn), is_late | problem.may_leave_behind
        )
        self.rows: Sequence[Cut] = ()
        self.late: Set[int] = frozenset(np.flatnonzero(is_late).tolist())
        self._put_off = [curve(last_turn + 1) * (p in self.late) for p, curve in enumerate(self._curves)]
        self._greatest_cost = self._most_cost(self.root)
        self._charge = _DOMINANCE * self._greatest_cost + 1
        charges = [
            self._put_off[p] if p in self.late else self._charge * person.weight * problem.may_leave_behind
            for p, person in enumerate(problem.people)
        ]
        self.objective = Objective(self._curves, charges, self.root)

    @staticmethod
    def first_last_turn(problem: Problem[Plan], best: Incumbent[Plan]) -> int:
        """A guess, which is doubled whenever it proves too short."""
        reachable = problem.earliest[~out_of_reach(problem, best.horizon)].tolist()
        return 2 * max([1, *map(int, reachable), *(turn for route in best.routes for _, turn in route.stops)])

    def ceiling(self, windows: Windows) -> int:
        most, score = self.objective.most(windows), self._best.score
        return min(most, self._charge * (score.lost - 1) + self._most_cost(windows)) if score else most

    def least_lost(self, bound: int) -> int:
        return -((self._greatest_cost - bound) // self._charge)

    def _most_cost(self, windows: Windows) -> int:
        ends = zip(self._curves, windows.last_turns, self._put_off, windows.may_be_left.tolist(), strict=True)
        return sum(
            max(0 if turn == LEFT_BEHIND else curve(turn), put_off * may_be_left)
            for curve, turn, put_off, may_be_left in ends
        )


class LeastCost(Generic[Plan]):
    """Looks among the plans that lose no more than `score` for those that cost no more."""

    def __init__(self, problem: Problem[Plan], best: Incumbent[Plan], score: Score) -> None:
        self._best, self._scale = best, problem.scale
        self._cost = int(score.cost * problem.scale)
        self.lost = score.lost
        people, latest = problem.people, problem.latest(best.horizon)
        may_be_left = _may_be_left(problem, best.horizon, score.lost)
        least = _least_costs(problem, may_be_left)

        # Nobody's wait can cost more than this plan's whole excess.
        excess = self._cost - sum(least)
        affordable = [
            min(person.cost.last_turn_within(own + excess), NEVER)
            for person, own in zip(people, least, strict=True)
        ]
        affordable = [max(turn, 0) for turn in affordable]
        self.root = Windows.between(
            problem.earliest, np.minimum(latest, np.array(affordable, int)), may_be_left
        )
        row = Cut.losing_at_most(score.lost, [person.weight for person in people])
        self.rows: Sequence[Cut] = [row] if row.can_bind(self.root.allowed) else []
        self.late: Set[int] = frozenset()
        self.objective = Objective([person.cost for person in people], [0] * len(people), self.root)

    @property
    def cost(self) -> int:
        """The least of any best plan since this stage began."""
        if self._best.score:
            self._cost = min(self._cost, int(self._best.score.cost * self._scale))
        return self._cost

    def ceiling(self, windows: Windows) -> int:
        if self._best.score and self._best.score.lost < self.lost:  # overtaken, so nothing here matters
            return -1
        return min(self.objective.most(windows), self.cost)


def sure_cost(problem: Problem[Plan], horizon: int | None, lost: int) -> int:
    """The grains that no plan avoids if it loses no more than this."""
    return sum(_least_costs(problem, _may_be_left(problem, horizon, lost)))


def _may_be_left(problem: Problem[Plan], horizon: int | None, lost: int) -> Flags:
    spare = lost - surely_lost(problem, horizon)
    is_light = np.array([person.weight <= spare for person in problem.people], np.bool_)
    return out_of_reach(problem, horizon) | is_light


def _least_costs(problem: Problem[Plan], may_be_left: Flags) -> list[int]:
    facts = zip(problem.people, problem.earliest.tolist(), may_be_left, strict=True)
    return [0 if is_optional else person.cost(turn) for person, turn, is_optional in facts]
