"""Handles on the model of every plan, by cell and by person, for users who add to it."""

from contextlib import suppress
from itertools import product

from ortools.sat.python.cp_model import CpModel, CpSolver

from ....core.budget import Budget, OutOfBudgetError
from ....core.claims import Claim, Options
from ....domains.rescue.compiler import CompiledRescue
from ....domains.rescue.placed import Layout
from ....domains.rescue.task import Paths, RescueTask
from ....models.rescue.routes import Routes
from ..changed_model import ChangedModel, Original
from .every_plan import EveryPlan
from .export import as_in_the_output, cell_names, set_objective
from .handles import Handles
from .tuning import traffic_tuning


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
        self._original = Original(
            as_built=self.cp_model.clone(),
            horizon=horizon,
            lost=whole.pickups.lost,
            cost=whole.pickups.cost,
            length=whole.length.turns,
            scale=whole.task.scale,
            read=whole.fleet.read,
            score=whole.task.score,
            tuning=traffic_tuning(whole.task, len(whole.fleet.occupied)),
            strengthen=self._add_routes,
        )

    def solve(self, task: RescueTask, options: Options, budget: Budget) -> Claim[Paths]:
        self.solver = None
        run = ChangedModel(self.cp_model, self._original, options, budget)
        claim = run.solve()
        self.solver = run.best.solver if run.best else None
        return claim

    def _add_routes(self, model: CpModel, budget: Budget) -> None:
        with suppress(OutOfBudgetError):  # they only quicken the proof
            Routes(
                model, self._whole.pickups, self._whole.legs(budget), may_wait=True, checkpoint=budget.check
            )
