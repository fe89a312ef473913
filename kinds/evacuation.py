"""The row of evacuation."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..astar import evacuation as a_star
from ..core.breaches import Holding
from ..core.budget import Budget
from ..core.claims import HORIZON_OPTIONS
from ..core.deferred import Deferred
from ..core.experiments import ScenarioSize
from ..domains.evacuation import assumptions, figures, obstacles, referee, task_check, writing
from ..domains.evacuation.compiler import CompiledEvacuation, compile_evacuation
from ..domains.evacuation.dividing import with_first_trucks
from ..domains.evacuation.rules import EvacuationProblem, Plan
from ..domains.evacuation.schema import EvacuationSchema
from ..domains.evacuation.task import EvacuationTask, Tours
from ..solvers.routing.evacuation.measuring import once_measured
from .row import CPSAT, Fits, KindOf, MakeModel, MethodOf, PlanningOf, SolutionReaders, SolveOf, WriteModel

if TYPE_CHECKING:
    from ..domains.answers.submissions import PlanReader
    from ..domains.generating import Generator

_MOST_GROUPS_SOON_PROVED = 25


@Deferred
def _branch_and_price() -> SolveOf[EvacuationTask, Tours]:
    from ..solvers.branch_and_price.evacuation import solve

    return once_measured(solve)


@Deferred
def _whole_model() -> SolveOf[EvacuationTask, Tours]:
    from ..solvers.cpsat.evacuation.whole_model import solve

    return once_measured(solve)


@Deferred
def _whole_model_fits() -> Fits[EvacuationTask]:
    from ..solvers.cpsat.evacuation.whole_model import fits

    return fits


@Deferred
def _staged() -> SolveOf[EvacuationTask, Tours]:
    from ..solvers.cpsat.evacuation.staged import solve

    return once_measured(solve)


@Deferred
def _plain_model() -> MakeModel[CompiledEvacuation]:
    from ..solvers.cpsat.evacuation.export import plain_model

    return plain_model


@Deferred
def _open_model() -> Callable[[CompiledEvacuation, int], object]:
    from ..solvers.cpsat.evacuation.open_model import ClosedModel

    return ClosedModel


@Deferred
def _mps() -> WriteModel:
    from ..solvers.cpsat.evacuation.linear_export import mps

    return mps


@Deferred
def _lp() -> WriteModel:
    from ..solvers.cpsat.evacuation.linear_export import lp

    return lp


@Deferred
def _examine() -> Callable[[EvacuationProblem, Plan, int | None, Budget], Holding]:
    from ..domains.evacuation.holding import examine

    return examine


def _solution_readers() -> SolutionReaders:
    from ..domains.evacuation.linear_solution import read

    return (read,)


def _plan_reader() -> "PlanReader[EvacuationProblem, Plan]":
    from ..domains.evacuation.plan_text import READER

    return READER


def _generator() -> "Generator":
    from ..domains.evacuation.generating import GENERATOR

    return GENERATOR


KIND = KindOf[EvacuationProblem](
    schema=EvacuationSchema,
    load_generator=_generator,
    spell_out=writing.spelled_out,
    first_trucks=with_first_trucks,
    planning=PlanningOf[EvacuationProblem, EvacuationTask, Tours, Plan](
        compile=compile_evacuation,
        methods=(
            MethodOf(
                name="a-star",
                solver="astar",
                solve=once_measured(a_star.solve),
                fits=a_star.fits,
                heuristics=("nearest", "zero"),
            ),
            MethodOf(
                name="branch-and-price",
                solver="astar",
                solve=_branch_and_price,
                heuristics=("prices",),
                writes_proofs=True,
            ),
            MethodOf(
                name="whole-model",
                solver=CPSAT,
                solve=_whole_model,
                own_options=HORIZON_OPTIONS,
                fits=_whole_model_fits,
            ),
            MethodOf(name="staged", solver=CPSAT, solve=_staged),
        ),
        referee=referee.score,
        size_of=lambda problem: ScenarioSize(
            len(problem.groups), "groups", len(problem.trucks), sum(group.size for group in problem.groups)
        ),
        task_fault=task_check.task_fault,
        explain_no_plan=obstacles.explain_no_plan,
        add_figures=figures.with_people,
        warnings=assumptions.warnings_of,
        examine=_examine,
        is_slow_to_prove=lambda problem: len(problem.groups) > _MOST_GROUPS_SOON_PROVED,
        load_plan_reader=_plan_reader,
        load_solution_readers=_solution_readers,
        plain_model=_plain_model,
        open_model=_open_model,
        model_writers={".mps": _mps, ".lp": _lp},
    ),
)
