"""The cells of a route, with what an audit needs: samples of them, and their true costs."""

import random
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from ...core.budget import Budget, OutOfBudgetError
from ...core.claims import Claim, Options, Outcome
from ...core.terrain import Cell
from ...domains.route.rules import Plan, RouteProblem
from ...domains.route.state import State
from ..audit import Auditor, Heuristic
from ..search import AStar
from ..taught import STEPS, Guided, one_number
from . import solve
from .cells import Cells
from .heuristic import zero

_LONGEST_WALK = 200


def auditor(problem: RouteProblem, horizon: int | None, budget: Budget, solve: object) -> Auditor[State]:
    """A heuristic is not told of a horizon, and routes have one exact native solver, so both are ignored."""
    bounds = zero(problem)
    cheapest_step = bounds.cheapest_metre * min(bounds.narrowest, problem.terrain.cell_height)
    # Rounding takes up to half a millionth off a step, which must not count against an exact distance.
    return Auditor(AuditedRoute(problem, budget), budget, rounding=0.5 / max(cheapest_step, 1))


class AuditedRoute(Cells):
    def __init__(self, problem: RouteProblem, budget: Budget) -> None:
        super().__init__(problem, lambda cell: 0, None, budget)

    def steps(self, state: State) -> Iterator[tuple[State, int]]:
        return ((following, cost // STEPS) for following, cost in self.successors(state))

    def estimated(self, heuristic: Heuristic, state: State) -> float:
        return one_number(heuristic(self.view(state)))

    def search_with(self, heuristic: Heuristic, most_states: int) -> AStar[State]:
        return AStar(Guided(self, heuristic), self._budget, most_states)

    def draw(self, state: State) -> list[str]:
        return [str(self._problem.terrain.to_raster(state[0]))]

    def size(self, state: State) -> int:
        return 1

    def turns_left(self, state: State) -> None:
        return None

    def wander(self, dice: random.Random) -> Iterator[State]:
        """Where an aimless walk from the best route ends."""
        state: State = (dice.choice(self._best_route), None)
        for _ in range(dice.randrange(_LONGEST_WALK)):
            state = dice.choice([following for following, _ in self.successors(state)] or [state])
        yield state

    def true_cost(self, state: State) -> Fraction | None:
        return self._solved_from(state[0]).lower_bound

    @cached_property
    def _best_route(self) -> list[Cell]:
        plan = self._solved_from(self._problem.start).plan
        return list(map(self._problem.terrain.from_raster, plan)) if plan else [self._problem.start]

    def _solved_from(self, cell: Cell) -> Claim[Plan]:
        claim = solve(replace(self._problem, start=cell), Options(), self._budget)
        if claim.outcome is Outcome.UNKNOWN:
            raise OutOfBudgetError(claim.reason)
        return claim
