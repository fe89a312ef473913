"""Textbook A*. It sees only a start, a goal test, successors and a heuristic."""

import heapq
from collections.abc import Callable, Hashable, Iterable
from itertools import count
from typing import Generic, Protocol, TypeVar

from ..core.budget import Budget, OutOfBudgetError
from .recording import Recorder

State = TypeVar("State", bound=Hashable)

MAX_STATES = 3_000_000  # about 1.5 GB


class Space(Protocol[State]):
    """A search problem with whole-number costs."""

    @property
    def start(self) -> State: ...

    def is_goal(self, state: State) -> bool: ...

    def successors(self, state: State) -> Iterable[tuple[State, int]]:
        """Each next state, with the cost of the step."""

    def estimate(self, state: State) -> int:
        """The heuristic: at most the cost that remains."""

    def report(self, bound: int, expanded: int) -> None:
        """Hear how far the search has come."""


class AStar(Generic[State]):
    """One search. Its counters stay readable after the budget has stopped it."""

    def __init__(
        self,
        space: Space[State],
        budget: Budget,
        most_states: int | None = None,
        is_too_dear: Callable[[int, int], bool] = lambda g, f: False,
        recorder: Recorder | None = None,
    ) -> None:
        self._recorder = recorder
        self._is_too_dear = is_too_dear
        self._most_states = most_states or MAX_STATES
        self._space = space
        self._budget = budget
        self._reached: dict[State, tuple[int, State | None]] = {space.start: (0, None)}
        self.expanded = 0
        self.bound = 0  # no path to a goal costs less

    def run(self) -> list[State] | None:
        """The states on a cheapest path to a goal, or None if there is no path."""
        space, reached, arrival, recorder = self._space, self._reached, count(), self._recorder
        # Among equal f, the greater g goes first: it is nearer to a goal.
        frontier = [(space.estimate(space.start), 0, next(arrival), space.start)]
        if recorder:
            recorder.pushed(frontier[0], self._is_too_dear(0, frontier[0][0]))
        while frontier:
            f, negative_g, _, state = heapq.heappop(frontier)
            g = -negative_g
            if g > reached[state][0] or self._is_too_dear(g, f):
                continue
            self.bound = max(self.bound, f)
            if recorder:
                recorder.popped(state, frontier, space.is_goal(state))
            if space.is_goal(state):
                return self._path_to(state)
            self.expanded += 1
            space.report(self.bound, self.expanded)
            for successor, step in space.successors(state):
                self._check_limits()
                if successor not in reached or g + step < reached[successor][0]:
                    reached[successor] = (g + step, state)
                    entry = (g + step + space.estimate(successor), -g - step, next(arrival), successor)
                    heapq.heappush(frontier, entry)
                    if recorder:
                        recorder.pushed(entry, self._is_too_dear(g + step, entry[0]))
        return None

    def _check_limits(self) -> None:
        self._budget.check()
        if len(self._reached) > self._most_states:
            raise OutOfBudgetError(f"the search reached its memory limit of {self._most_states:,} states")

    def _path_to(self, goal: State) -> list[State]:
        path = [goal]
        while (parent := self._reached[path[-1]][1]) is not None:
            path.append(parent)
        return path[::-1]
