"""Textbook A* as a solver, with a built-in heuristic or a user's own."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, Generic, Protocol

from ..core.budget import Budget, OutOfBudgetError
from ..core.claims import Claim, Outcome, PlanT, Score
from ..core.errors import ScenarioError
from ..core.search_log import SearchLog, Worth
from .recording import Recorder
from .search import AStar, Space, State

# A cost is grains * STEPS + steps, so that one integer orders by cost and then by length.
STEPS = 1 << 32
_TOLERANCE = 1e-9  # of an estimate's size; what floating point may add by accident
_HOPELESS = 1e30  # stands for infinity, so that such states come last but are not lost


class TaughtSpace(Space[State], Protocol[State, PlanT]):
    """A space whose costs are packed as above, and whose states can be shown to a user's function."""

    @property
    def grains(self) -> int:
        """How many whole grains make one unit of cost."""

    def score(self, cost: int) -> Score: ...

    def view(self, state: State) -> object: ...

    def plan_along(self, states: list[State]) -> PlanT: ...


class Guided(Generic[State]):
    """The space, with the user's estimates."""

    def __init__(self, space: TaughtSpace[State, Any], heuristic: Callable[[Any], float]) -> None:
        self._space, self._heuristic = space, heuristic
        self.start = space.start
        self.is_goal = space.is_goal
        self.successors = space.successors
        self.report = space.report

    def estimate(self, state: State) -> int:
        if self._space.is_goal(state):
            return 0
        estimate = self._heuristic(self._space.view(state))
        return whole_grains(min(max(one_number(estimate), 0.0), _HOPELESS), self._space.grains) * STEPS


def one_number(estimate: Any) -> float:
    if isinstance(estimate, tuple):
        raise ScenarioError(f"your heuristic must return a number here, but gave {estimate!r:.60}")
    return float(estimate)


def whole_grains(estimate: float | Fraction, grains: int) -> int:
    """True costs are whole grains, so rounding up keeps an admissible estimate admissible."""
    if isinstance(estimate, float):
        estimate -= _TOLERANCE * (1 + abs(estimate))
        if -_TOLERANCE * 2 < estimate < 0:
            return 0
    numerator, denominator = estimate.as_integer_ratio()
    return -(-numerator * grains // denominator)


def in_units(count: int, per_unit: int) -> float:
    """A whole number stays one, and so is written without a point."""
    return count / per_unit if count % per_unit else count // per_unit


def prove(
    space: TaughtSpace[State, PlanT],
    user_heuristic: Callable[[Any], float] | None,
    budget: Budget,
    *,
    most_cost: int | None = None,
    most_states: int | None = None,
    log: SearchLog | None = None,
) -> Claim[PlanT]:
    """Run A* with the space's own heuristic, or with the user's, whose bounds prove nothing."""

    def is_too_dear(g: int, f: int) -> bool:
        return most_cost is not None and (g if user_heuristic else f) // STEPS > most_cost * space.grains

    def worth(g: int, f: int) -> Worth:
        so_far, to_come, in_all = (in_units(cost // STEPS, space.grains) for cost in (g, f - g, f))
        return (
            Worth(so_far, math.inf, math.inf) if to_come > _HOPELESS / 2 else Worth(so_far, to_come, in_all)
        )

    guided = Guided(space, user_heuristic) if user_heuristic else space
    search = AStar(guided, budget, most_states, is_too_dear, Recorder(log, worth) if log else None)
    try:
        states = search.run()
        plan = None if states is None else space.plan_along(states)
    except OutOfBudgetError as stop:
        bound = None if user_heuristic else space.score(search.bound).cost
        return Claim(Outcome.UNKNOWN, lower_bound=bound, expanded=search.expanded, reason=str(stop))
    if plan is None:
        return Claim(Outcome.INFEASIBLE, expanded=search.expanded, proof="A* ran out of states.")
    if user_heuristic:
        reason = "the search ran to its end, but the plan is best only if your heuristic is admissible"
        return Claim(Outcome.FEASIBLE, plan, expanded=search.expanded, reason=reason, best_on_trust=True)
    score = space.score(search.bound)
    proof = "A* reached a goal with an admissible heuristic."
    return Claim(Outcome.OPTIMAL, plan, score, score.cost, search.expanded, proof=proof)
