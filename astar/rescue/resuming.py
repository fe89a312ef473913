"""A* from the states that people's plans reach. The searches of one map share all that they work out."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from ...core.budget import Budget
from ...core.claims import Score
from ...domains.rescue.opening import Opening
from ...domains.rescue.state import State
from ...domains.rescue.task import Paths, RescueTask
from ..search import AStar
from ..taught import STEPS
from .choice_of_tours import tours_for
from .guided import GuidedMoves
from .moves import Moves

_MOST_STATES = 1_000_000
_STATES_REMEMBERED = 200_000


class Resumer:
    def __init__(self, task: RescueTask, horizon: int | None) -> None:
        self._task, self._horizon = task, horizon
        self._space: _Remembering | None = None

    def __call__(self, opening: Opening, within: Score | None, budget: Budget) -> Paths | None:
        if self._space is None:
            self._space = _Remembering(Moves(self._task, self._horizon, budget))
        moves = self._space.moves
        moves.budget = budget
        plans = []
        for state in moves.states_after(opening):
            states = self._space.search(state, self._most_to_come(moves, opening, state, within))
            if states is not None:
                plans.append(opening.followed_by(moves.paths_along(states, True, opening.trucks)))
        return min(plans, key=self._task.score) if len(plans) > 1 else next(iter(plans), None)

    def _most_to_come(self, moves: Moves, opening: Opening, state: State, within: Score | None) -> int:
        """As a cost of the search. Length is free."""
        people, costs = self._task.people, moves.costs
        if within is None:
            return (1 + sum(person.weight for person in people)) * costs.loss
        lost, grains = within.lost, int(within.cost * self._task.scale)
        for number, (person, turn) in enumerate(zip(people, opening.pickup_turns, strict=True)):
            if turn is not None:
                grains -= person.cost(turn)
            elif not state.waiting >> number & 1:
                lost -= person.weight
        return lost * costs.loss + (grains - costs.accrued(state.waiting, opening.turn) + 1) * STEPS - 1


class _Remembering:
    """The space of `a-star`, in which a state on an earlier best path has that way on and no other."""

    def __init__(self, moves: Moves) -> None:
        self.moves, self.start, self.is_goal = moves, moves.start, moves.is_goal
        self._best_step: dict[State, tuple[State, int]] = {}
        self._to_come: dict[State, int] = {}
        guided = GuidedMoves(moves, tours_for(moves))
        self._steps = lru_cache(_STATES_REMEMBERED)(lambda state: list(guided.successors(state)))
        self._estimate = lru_cache(_STATES_REMEMBERED)(guided.estimate)

    def search(self, start: State, most: int) -> list[State] | None:
        self.start = start
        states = AStar(self, self.moves.budget, _MOST_STATES, lambda g, f: f > most).run()
        for following, state in pairwise(reversed(states or ())):
            if state not in self._best_step:
                step = min(cost for after, cost in self._steps(state) if after == following)
                self._best_step[state] = following, step
                self._to_come[state] = step + self._to_come.get(following, 0)
        return states

    def successors(self, state: State) -> Iterable[tuple[State, int]]:
        return [self._best_step[state]] if state in self._best_step else self._steps(state)

    def estimate(self, state: State) -> int:
        return self._to_come[state] if state in self._to_come else self._estimate(state)

    def report(self, bound: int, expanded: int) -> None:
        """A bound on the rest of somebody's plan would tell the user nothing."""
