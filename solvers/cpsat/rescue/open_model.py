"""Handles on the model of every plan, by cell and by person, for users who add to it."""

from collections.abc import Iterator, Mapping
from itertools import product
from operator import index

from ortools.sat.python.cp_model import CpSolver, IntVar

from ....core.budget import Budget
from ....core.claims import Claim, Options
from ....domains.rescue.compiler import CompiledRescue
from ....domains.rescue.rules import Cell
from ....domains.rescue.task import Paths, RescueTask
from .changed_model import ChangedModel
from .every_plan import EveryPlan
from .export import as_in_the_output, cell_names, set_objective


class Occupancy(Mapping[tuple[Cell, int], IntVar]):
    """Every cell of the map on every turn. Where no plan has a truck, the variable is fixed at false."""

    def __init__(self, compiled: CompiledRescue, whole: EveryPlan, false: IntVar) -> None:
        self._problem, self._turns, self._false = compiled.problem, whole.horizon + 1, false
        self._possible = {
            (compiled.cell(place), turn): variable for (place, turn), variable in whole.fleet.occupied.items()
        }

    def __getitem__(self, key: tuple[Cell, int]) -> IntVar:
        try:
            (row, column), turn = key
            cell, turn = (index(row), index(column)), index(turn)
        except (TypeError, ValueError):
            raise KeyError(f"write occupied[(row, col), turn] in whole numbers, not {key!r}") from None
        if not self._problem.contains(cell):
            last = self._problem.height - 1, self._problem.width - 1
            raise KeyError(f"{cell} is off the map, which runs from (0, 0) to {last}")
        if turn < 0:
            raise KeyError(f"there is no turn {turn}: the start is turn 0")
        return self._possible.get((cell, turn), self._false)

    def __iter__(self) -> Iterator[tuple[Cell, int]]:
        return product(product(range(self._problem.height), range(self._problem.width)), range(self._turns))

    def __len__(self) -> int:
        return self._problem.height * self._problem.width * self._turns


class Handles:
    """Raises TooLargeError."""

    def __init__(self, compiled: CompiledRescue, horizon: int) -> None:
        names = cell_names(compiled)._replace(of_person=as_in_the_output)
        whole = self._whole = EveryPlan(compiled.task, horizon, names)
        set_objective(whole)
        self.cp_model = whole.cp_model
        false = self.cp_model.new_bool_var("false")
        self.cp_model.add_bool_or([~false])
        self.pickup_turn = tuple(whole.pickups.turn)
        self.left_behind = tuple(whole.pickups.left_behind) or (false,) * len(self.pickup_turn)
        self.occupied = Occupancy(compiled, whole, false)
        self.length = whole.length.turns
        self.solver: CpSolver | None = None  # that found the last plan
        self._as_built = self.cp_model.clone()

    def solve(self, task: RescueTask, options: Options, budget: Budget) -> Claim[Paths]:
        self.solver = None
        run = ChangedModel(self._whole, self._as_built, options, budget)
        claim = run.solve()
        self.solver = run.best.solver if run.best else None
        return claim
