"""Holds a user's heuristic against true remaining costs: of all reachable states, or of a sample."""

import heapq
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property
from itertools import islice
from typing import Any, Generic, Protocol

from ..core.budget import Budget, OutOfBudgetError, Progress
from ..core.findings import AuditResult, Inconsistency, Overestimate, StateRow
from .search import AStar, State

MAX_STATES = 200_000
MAX_STEPS = 1_500_000
SAMPLED_STATES = 1_000
_SAMPLED_STEPS_PER_STATE = 50
_MOST_WALKS = 1_000
_STATES_SEARCHED_WHEN_SAMPLING = 300_000

Heuristic = Callable[[Any], float]


class AuditedSpace(Protocol[State]):
    @property
    def start(self) -> State: ...

    @property
    def grains(self) -> int:
        """How many whole grains make one unit of cost."""

    def is_goal(self, state: State) -> bool: ...

    def steps(self, state: State) -> Iterator[tuple[State, int | None]]:
        """Each next state, with the step's cost in grains; None for a step that estimates do not cover."""

    def estimated(self, heuristic: Heuristic, state: State) -> float:
        """The cost that remains, by the user's function."""

    def search_with(self, heuristic: Heuristic, most_states: int) -> AStar[State]:
        """The search that `solve` would run."""

    def draw(self, state: State) -> list[str]: ...

    def size(self, state: State) -> int:
        """Smaller states make better examples."""

    def turns_left(self, state: State) -> int | None: ...

    def wander(self, dice: random.Random) -> Iterator[State]:
        """Some reachable states, both near a goal and far from one."""

    def true_cost(self, state: State) -> Fraction | None:
        """The cost that remains, by the kind's best solver; None if no goal can be reached."""


class Auditor(Generic[State]):
    def __init__(self, space: AuditedSpace[State], budget: Budget, rounding: float = 0.0) -> None:
        """`rounding` is the greatest share of a cost that the rules' own rounding can take off it."""
        self._rounding = rounding
        self._space = space
        self._budget = budget

    @property
    def is_sampled(self) -> bool:
        return self._graph is None

    def rows(self, seed: int) -> Iterator[StateRow]:
        for state, cost in self._true_costs(seed).items():
            yield StateRow(self._space.draw(state), self._space.turns_left(state), cost)

    def audit(self, name: str, label: str, heuristic: Heuristic, seed: int, tolerance: float) -> AuditResult:
        space, true_costs = self._space, self._true_costs(seed)
        estimate = cache(lambda state: space.estimated(heuristic, state))

        def exceeds(value: float, limit: float) -> bool:
            return value > limit + (tolerance + self._rounding) * (1 + abs(limit))

        too_high: list[tuple[State, Fraction]] = []
        too_steep: list[tuple[State, State, int]] = []
        checked = 0
        with suppress(OutOfBudgetError):
            for state, cost in true_costs.items():
                if checked:
                    self._budget.check()
                if cost is not None and exceeds(estimate(state), float(cost)):
                    too_high.append((state, cost))
                checked += 1
                for successor, grains in self._steps_from(state):
                    self._budget.check()
                    if exceeds(estimate(state), grains / space.grains + estimate(successor)):
                        too_steep.append((state, successor, grains))

        def simplicity(state: State) -> tuple[int, bool, Fraction]:
            return space.size(state), true_costs[state] is None, true_costs[state] or Fraction(0)

        overestimate = inconsistency = None
        if too_high:
            state, cost = min(too_high, key=lambda found: simplicity(found[0]))
            overestimate = Overestimate(
                state=tuple(space.draw(state)), estimate=estimate(state), true_cost=cost
            )
        if too_steep:
            state, successor, grains = min(too_steep, key=lambda found: simplicity(found[0]))
            inconsistency = Inconsistency(
                state=tuple(space.draw(state)),
                estimate=estimate(state),
                successor=tuple(space.draw(successor)),
                successor_estimate=estimate(successor),
                step_cost=Fraction(grains, space.grains),
            )
        return AuditResult(
            name=name,
            heuristic=label,
            states=checked,
            sampled=self.is_sampled or checked < len(true_costs),
            overestimates=len(too_high),
            overestimate=overestimate,
            inconsistencies=len(too_steep),
            inconsistency=inconsistency,
            expanded=self._nodes_with(heuristic),
            expanded_with_zero=self._nodes_with(lambda view: 0.0),
        )

    @cached_property
    def _graph(self) -> dict[State, list[tuple[State, int]]] | None:
        """Every reachable state with its steps, in grains; None if there are too many."""
        graph: dict[State, list[tuple[State, int]]] = {}
        interned, queue, steps = {self._space.start: self._space.start}, [self._space.start], 0
        patience = self._budget.remaining / 2  # the rest is for a sample
        for state in queue:
            self._budget.report(Progress("listing states", expanded=len(graph)))
            graph[state] = []
            for successor, grains in self._space.steps(state):
                if successor not in interned:
                    interned[successor] = successor
                    queue.append(successor)
                if grains is not None:
                    graph[state].append((interned[successor], grains))
                steps += 1
                if len(queue) > MAX_STATES or steps > MAX_STEPS or self._budget.remaining < patience:
                    return None
        return graph

    def _steps_from(self, state: State) -> list[tuple[State, int]]:
        if self._graph is not None:
            return self._graph[state]
        some = []
        with suppress(OutOfBudgetError):
            for successor, grains in islice(self._space.steps(state), _SAMPLED_STEPS_PER_STATE):
                if grains is not None:
                    some.append((successor, grains))
        return some

    def _true_costs(self, seed: int) -> dict[State, Fraction | None]:
        return self._sample(seed) if self._graph is None else self._costs_backward(self._graph)

    def _costs_backward(self, graph: dict[State, list[tuple[State, int]]]) -> dict[State, Fraction | None]:
        """Dijkstra's algorithm from the goals, against the direction of the steps."""
        number = {state: index for index, state in enumerate(graph)}
        into: list[list[tuple[int, int]]] = [[] for _ in graph]
        for state, steps in graph.items():
            for successor, grains in steps:
                into[number[successor]].append((number[state], grains))
        remaining: dict[int, Fraction] = {}
        frontier = [(0, number[state]) for state in graph if self._space.is_goal(state)]
        while frontier:
            cost, index = heapq.heappop(frontier)
            if index not in remaining:
                remaining[index] = Fraction(cost, self._space.grains)
                for earlier, grains in into[index]:
                    if earlier not in remaining:
                        heapq.heappush(frontier, (cost + grains, earlier))
        return {state: remaining.get(index) for state, index in number.items()}

    def _sample(self, seed: int) -> dict[State, Fraction | None]:
        dice = random.Random(seed)
        sample: dict[State, Fraction | None] = {}
        patience = self._budget.remaining / 4  # the rest is for counting nodes
        with suppress(OutOfBudgetError):
            for state in (state for _ in range(_MOST_WALKS) for state in self._space.wander(dice)):
                if len(sample) == SAMPLED_STATES or self._budget.remaining < patience:
                    break
                if state not in sample:
                    self._budget.report(Progress("solving sampled states", expanded=len(sample)))
                    sample[state] = self._space.true_cost(state)
        return sample

    def _nodes_with(self, heuristic: Heuristic) -> int | None:
        most_states = _STATES_SEARCHED_WHEN_SAMPLING if self.is_sampled else MAX_STATES

        def within_budget(view: Any) -> float:
            self._budget.check()
            return heuristic(view)

        try:
            search = self._space.search_with(within_budget, most_states)
            search.run()
        except OutOfBudgetError:
            return None
        return search.expanded
