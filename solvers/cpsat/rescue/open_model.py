"""Handles on the model of every plan, by cell and by person, for users who add to it."""

from itertools import product

from ortools.sat.python.cp_model import CpSolver

from ....core.budget import Budget
from ....core.claims import Claim, Options
from ....domains.rescue.compiler import CompiledRescue
from ....domains.rescue.placed import Layout
from ....domains.rescue.task import Paths, RescueTask
from .changed_model import ChangedModel
from .every_plan import EveryPlan
from .export import as_in_the_output, cell_names, set_objective
from .handles import Handles


class ClosedModel:
    """Raises TooLargeError."""

    def __init__(self, compiled: CompiledRescue, horizon: int) -> None:
        names = cell_names(compiled)._replace(of_person=as_in_the_output)
        whole = self._whole = EveryPlan(compiled.task, horizon, names)
        set_objective(whole)
        self.cp_model = whole.cp_model
        problem = compiled.problem
        layout = Layout(problem.height, problem.width, compiled.cells, compiled.exit_letters)
        self.handles = Handles(layout, whole.terms)
        for place, turn in product(compiled.exit_letters, self.handles.turns):
            whole.terms.exit(place, turn)  # now, so that to read a move is no change to the model
        self.pickup_turn = tuple(whole.pickups.turn)
        self.solver: CpSolver | None = None  # that found the last plan
        self._as_built = self.cp_model.clone()

    def solve(self, task: RescueTask, options: Options, budget: Budget) -> Claim[Paths]:
        self.solver = None
        run = ChangedModel(self._whole, self._as_built, options, budget)
        claim = run.solve()
        self.solver = run.best.solver if run.best else None
        return claim
