"""A worker's route, planned with its router on its own chart."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ....adapters.kernel import Flags, Kernel, SmallInts
from ....core.budget import Budget
from ....core.claims import Claim, Options
from ....core.terrain import Cell, Terrain
from ...route.rules import Plan, RouteProblem
from .knowledge import Chart
from .windows import Window, steps_between
from .world import CREW_PACE

Router = Callable[[RouteProblem, Options, Budget], Claim[Plan]]

_MARGINS = (16, 128)  # cells of room for a detour: a little at first, and more if that fails
_SMALL_WINDOW = 20_000  # cells; A* searches so few in about the time that fitting its heuristic takes
_LONGEST_HOP = 8  # steps; so near a goal is walked to straight, if nothing is in the way


class Navigator:
    def __init__(self, router: Router, terrain: Terrain, seed: int, budget: Budget) -> None:
        self._router, self._terrain, self._seed = router, terrain, seed
        self._budget = _Unreported(budget)

    def route(self, chart: Chart, start: Cell, goal: Cell) -> list[Cell] | None:
        """The cells after the start, or None if the chart shows no way. Raises OutOfBudgetError."""
        for window in (Window.holding(start, goal).widened(margin, self._terrain) for margin in _MARGINS):
            closed = chart.closed(window)
            closed[window.inner(start)] = False
            if closed[window.inner(goal)]:
                return None
            trip = RouteProblem(
                terrain=chart.terrain(window),
                closed=closed,
                start=window.inner(start),
                goal=window.inner(goal),
                costs=CREW_PACE,
            )
            options = Options(seed=self._seed, heuristic="zero" if closed.size <= _SMALL_WINDOW else None)
            plan = _hop(trip)
            if not plan and is_joined(closed, trip.start, trip.goal, self._budget):
                plan = self._router(trip, options, self._budget).plan
            self._budget.check()
            if plan:
                return [window.outer(cell) for cell in plan[1:]]
        return None


def _hop(trip: RouteProblem) -> Plan | None:
    steps = steps_between(trip.start, trip.goal)
    if steps > _LONGEST_HOP:
        return None
    (row, column), down, right = trip.start, trip.goal[0] - trip.start[0], trip.goal[1] - trip.start[1]
    shares = [step / max(1, steps) for step in range(steps + 1)]
    cells = tuple((row + round(down * share), column + round(right * share)) for share in shares)
    return cells if all(trip.step_cost(*step) is not None for step in pairwise(cells)) else None


def is_joined(closed: Flags, start: Cell, goal: Cell, budget: Budget) -> bool:
    """Whether open cells link two open cells. A flood tells far sooner than a search."""
    walls = np.ones((closed.shape[0] + 2, closed.shape[1] + 2), np.bool_)
    walls[1:-1, 1:-1] = closed
    width = walls.shape[1]
    first, last = (int((row + 1) * width + column + 1) for row, column in (start, goal))
    flood = _flood.sized(5 * walls.size, budget)
    return flood(walls.ravel(), width, first, last, np.empty(walls.size, np.int32))


@Kernel
def _flood(walls: Flags, width: int, start: int, goal: int, stack: SmallInts) -> bool:
    """Whether it reaches the goal. Each cell that it does reach becomes a wall."""
    stack[0], waiting, walls[start] = start, 1, True
    while waiting and not walls[goal]:
        waiting -= 1
        cell = int(stack[waiting])
        for beside in (cell - width, cell + width, cell - 1, cell + 1):
            if not walls[beside]:
                stack[waiting], walls[beside] = beside, True
                waiting += 1
    return bool(walls[goal])


class _Unreported(Budget):
    """Stops with the run, but keeps a router's progress from showing as the run's."""

    def __init__(self, run: Budget) -> None:
        super().__init__()
        self._run = run

    @property
    def is_interrupted(self) -> bool:
        return self._run.is_interrupted

    @property
    def stop_reason(self) -> str | None:
        return self._run.stop_reason
