"""The branch-and-bound tree. A node gives each person a window of turns, and a branch splits one window.

The node of least bound comes first. Once its columns agree on a whole timetable, that is settled.
"""

import heapq
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field
from itertools import count
from typing import Generic, Protocol

from ...core.budget import Budget, TooLargeError
from ..routing.column_generation import ColumnGeneration, Effort, Relaxation
from ..routing.columns import MasterSolution, Timetable
from ..routing.cuts import Cut
from ..routing.objective import Objective
from ..routing.problem import Plan, Problem
from ..routing.windows import Windows
from .incumbent import Incumbent

_MAX_FRONTIER_BYTES = 1_000_000_000
_BYTES_PER_COLUMN = 300


class Stage(Protocol):
    """What a tree is grown for. Values are in the grains of its objective."""

    root: Windows
    objective: Objective
    rows: Sequence[Cut]  # that hold in this stage alone
    late: Set[int]  # the people who could also be picked up after the root's last turn

    def ceiling(self, windows: Windows) -> int:
        """No timetable of interest in these windows has a greater value."""


@dataclass(order=True)
class _Node:
    bound: int
    newest_first: int
    windows: Windows = field(compare=False)
    start: Relaxation | None = field(compare=False)  # the parent's

    @property
    def size(self) -> int:
        return self.windows.allowed.nbytes + _BYTES_PER_COLUMN * len(self.start.columns if self.start else ())


class Tree(Generic[Plan]):
    def __init__(
        self,
        problem: Problem[Plan],
        best: Incumbent[Plan],
        stage: Stage,
        cuts: Sequence[Cut],
        effort: Effort,
        budget: Budget,
        on_bound: Callable[[int], None],
    ) -> None:
        """`on_bound` hears values that no timetable of interest is below."""
        self._problem, self._best, self._stage = problem, best, stage
        self._effort, self._on_bound = effort, on_bound
        self._generation = ColumnGeneration(problem.pricing, problem.fleet, stage.objective, effort, budget)
        self._frontier: list[_Node] = []
        self._frontier_bytes = 0
        self._arrival = count()
        self._settled: set[Timetable] = set()
        self._is_refuted = False
        self.cuts = [*stage.rows, *cuts]
        self._push(stage.objective.least(stage.root), stage.root, None)

    @property
    def least_bound(self) -> int | None:
        """Among the open nodes; None when there are none."""
        return self._frontier[0].bound if self._frontier and not self._is_refuted else None

    def process_next(self) -> None:
        node = heapq.heappop(self._frontier)
        self._frontier_bytes -= node.size
        self._effort.nodes += 1
        self._on_bound(node.bound)
        windows = node.windows.until(self._problem.latest(self._best.horizon))
        if not windows.sizes.all():
            return
        if (windows.sizes == 1).all():
            self._settle(windows.first_turns, None)
        elif node.bound <= (ceiling := self._stage.ceiling(windows)):
            self._bound_and_branch(node, windows, ceiling)

    def _bound_and_branch(self, node: _Node, windows: Windows, ceiling: int) -> None:
        objective, horizon = self._stage.objective, self._best.horizon
        least, step, bound = objective.least(windows), objective.step(windows), node.bound

        def is_enough(units: int) -> bool:
            nonlocal bound
            bound = max(bound, objective.round_up(units, least, step))
            self._on_bound(min(bound, self._frontier[0].bound) if self._frontier else bound)
            return bound > ceiling

        def on_solution(solution: MasterSolution) -> int:
            nonlocal ceiling
            self._best.take_hint(solution)
            ceiling = self._stage.ceiling(windows)
            return objective.in_units(ceiling)

        generation, units = self._generation, objective.in_units(ceiling)
        start = node.start or (self._best.diver and self._best.diver.start_for(objective, self.cuts))
        start = start or generation.ascend(windows, horizon, self.cuts, self._best.routes, units)
        relaxation = generation.solve(windows, horizon, self.cuts, start, units, is_enough, on_solution)
        units = objective.in_units(ceiling)
        if bound > ceiling:
            return
        solution = relaxation.solution
        narrowed = generation.bound.narrowed(relaxation.windows or windows, relaxation.duals, horizon, units)
        if solution and self._add_cuts(solution):
            self._push(bound, narrowed, relaxation)
            return
        disputed = relaxation.parting
        for branch in narrowed.split(disputed or narrowed.middle_of_widest()) if narrowed.sizes.all() else ():
            self._push(bound, branch, relaxation)

    def _add_cuts(self, solution: MasterSolution) -> bool:
        """Whether there are new cuts that the solution violates."""
        known = len(self.cuts)
        if (timetable := solution.timetable()) is not None:
            self._settle(timetable, solution)
        elif (
            self._best.needs_cuts
            and not self._frontier  # separation is costly, so only before the search branches
            and not any(cut.is_violated_by(solution) for cut in self.cuts)
        ):
            self.cuts += self._problem.separate(solution, self._best.horizon, ())
        return len(self.cuts) > known

    def _settle(self, timetable: Timetable, solution: MasterSolution | None) -> None:
        if timetable not in self._settled:
            self._settled.add(timetable)
            cuts = self._best.settle(timetable, solution, self._stage.late)
            self._is_refuted |= any(cut.most < 0 for cut in cuts)
            self.cuts += cuts

    def _push(self, bound: int, windows: Windows, start: Relaxation | None) -> None:
        if not windows.sizes.all():
            return
        node = _Node(bound, -next(self._arrival), windows, start)
        self._frontier_bytes += node.size
        if self._frontier_bytes > _MAX_FRONTIER_BYTES:
            raise TooLargeError("the search reached its memory limit")
        heapq.heappush(self._frontier, node)
