"""A route as one unit of flow from the start to the goal, with a Boolean for each legal step."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar, LinearExpr

from ..core.terrain import Cell
from .weighted_sum import WeightedSum

Step = tuple[Cell, Cell]


class _UnroundedSum(WeightedSum):
    """A sum that a double holds exactly in every solution, as a cell is left by only one of its steps."""

    @property
    def excess_bits(self) -> int:
        return 0


class Flow:
    """A solution may hold loops apart from its route. They cost something, so no optimum has one."""

    def __init__(
        self,
        model: CpModel,
        costs: Mapping[Step, int],
        start: Cell,
        goal: Cell,
        horizon: int | None,
        checkpoint: Callable[[], None] = lambda: None,
    ) -> None:
        """`checkpoint` is called often, and may raise to stop the building."""
        self._model, self._start, self._goal, self._checkpoint = model, start, goal, checkpoint
        self.taken: dict[Step, IntVar] = {}
        self._leaving: dict[Cell, list[Step]] = defaultdict(list)
        self._entering: dict[Cell, list[Step]] = defaultdict(list)
        for step in costs:
            checkpoint()
            self.taken[step] = model.new_bool_var("step_{}_{}_to_{}_{}".format(*step[0], *step[1]))
            self._leaving[step[0]].append(step)
            self._entering[step[1]].append(step)
        self._what_enters_a_cell_leaves_it_once()
        if horizon is not None:
            model.add(LinearExpr.sum(list(self.taken.values())) <= horizon)

    def total(self, weights: Mapping[Step, int]) -> WeightedSum:
        terms = tuple((weight, self.taken[step]) for step, weight in weights.items())
        dearest_solution = sum(
            max((weights[step] for step in ways_on), default=0) for ways_on in self._leaving.values()
        )
        return _UnroundedSum(terms) if dearest_solution < 2**52 else WeightedSum(terms)

    def route(self, solver: CpSolver) -> list[Cell]:
        cells = [self._start]
        while cells[-1] != self._goal:
            ways_on = self._leaving[cells[-1]]
            cells.append(next(step[1] for step in ways_on if solver.boolean_value(self.taken[step])))
        return cells

    def _what_enters_a_cell_leaves_it_once(self) -> None:
        for cell in dict.fromkeys((self._start, self._goal, *self._leaving, *self._entering)):
            self._checkpoint()
            leaving = [self.taken[step] for step in self._leaving[cell]]
            entering = [self.taken[step] for step in self._entering[cell]]
            supply = (cell == self._start) - (cell == self._goal)
            self._model.add(LinearExpr.sum(leaving) - LinearExpr.sum(entering) == supply)
            self._model.add_at_most_one(leaving)
