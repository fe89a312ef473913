"""The row of rescue."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from ..astar import rescue as a_star
from ..core.claims import HORIZON_OPTIONS
from ..core.deferred import Deferred
from ..core.experiments import ScenarioSize
from ..domains.rescue import cut_off, figures, referee, state_view, task_check, writing
from ..domains.rescue.compiler import CompiledRescue, compile_rescue
from ..domains.rescue.constraints.declared import Declared
from ..domains.rescue.rules import Plan, RescueProblem
from ..domains.rescue.schema import RescueSchema
from ..domains.rescue.task import Paths, RescueTask
from .row import (
    CPSAT,
    ConstraintsOf,
    FindMismatch,
    Fits,
    KindOf,
    MakeAuditor,
    MakeModel,
    MakeOpenings,
    MakeResumer,
    MethodOf,
    PlanningOf,
    SolutionReaders,
    SolveOf,
    WriteModel,
)

if TYPE_CHECKING:
    from ..domains.answers.submissions import PlanReader
    from ..domains.generating import Generator


@Deferred
def _branch_and_price() -> SolveOf[RescueTask, Paths]:
    from ..solvers.branch_and_price.rescue import solve
    from ..solvers.routing.rescue.constrained.relaxing import relaxing_first

    return relaxing_first(solve)


@Deferred
def _whole_model() -> SolveOf[RescueTask, Paths]:
    from ..solvers.cpsat.rescue.whole_model import solve

    return solve


@Deferred
def _whole_model_fits() -> Fits[RescueTask]:
    from ..solvers.cpsat.rescue.whole_model import fits

    return fits


@Deferred
def _staged() -> SolveOf[RescueTask, Paths]:
    from ..solvers.cpsat.rescue.staged import solve
    from ..solvers.routing.rescue.constrained.relaxing import relaxing_first

    return relaxing_first(solve)


@Deferred
def _find_mismatch() -> FindMismatch:
    from ..solvers.cpsat.rescue.formulations import find_mismatch

    return find_mismatch


@Deferred
def _a_star_resumer() -> MakeResumer[RescueTask]:
    from ..astar.rescue.resuming import Resumer

    return Resumer


@Deferred
def _branch_and_price_resumer() -> MakeResumer[RescueTask]:
    from ..solvers.branch_and_price.rescue.resuming import Resumer

    return Resumer


@Deferred
def _openings() -> MakeOpenings[CompiledRescue, Plan]:
    from ..domains.rescue.reviewing import RescueOpenings

    return RescueOpenings


@Deferred
def _auditor() -> MakeAuditor[CompiledRescue]:
    from ..astar.rescue.audited import auditor

    return auditor


@Deferred
def _plain_model() -> MakeModel[CompiledRescue]:
    from ..solvers.cpsat.rescue.export import plain_model

    return plain_model


@Deferred
def _open_model() -> Callable[[CompiledRescue, int], object]:
    from ..solvers.cpsat.rescue.open_model import ClosedModel

    return ClosedModel


@Deferred
def _require_linear_room() -> Callable[[CompiledRescue], None]:
    from ..solvers.cpsat.rescue.linear_export import require_room_at_any_horizon

    return require_room_at_any_horizon


@Deferred
def _mps() -> WriteModel:
    from ..solvers.cpsat.rescue.linear_export import mps

    return mps


@Deferred
def _lp() -> WriteModel:
    from ..solvers.cpsat.rescue.linear_export import lp

    return lp


@Deferred
def _minizinc() -> WriteModel:
    from ..domains.rescue.languages.minizinc import write_model

    return write_model


@Deferred
def _pddl() -> WriteModel:
    from ..domains.rescue.languages.pddl import write_model

    return write_model


def _solution_readers() -> SolutionReaders:
    from ..domains.rescue import linear_solution
    from ..domains.rescue.languages import minizinc_output, pddl

    return linear_solution.read, minizinc_output.read_output, pddl.read_plan


def _plan_reader() -> "PlanReader[RescueProblem, Plan]":
    from ..domains.rescue.plan_text import READER

    return READER


def _generator() -> "Generator":
    from ..domains.rescue.generating import GENERATOR

    return GENERATOR


KIND = KindOf[RescueProblem](
    schema=RescueSchema,
    load_generator=_generator,
    spell_out=writing.spelled_out,
    add_constraints=RescueProblem.with_constraints,
    first_trucks=RescueProblem.with_first_trucks,
    planning=PlanningOf[RescueProblem, RescueTask, Paths, Plan](
        compile=compile_rescue,
        methods=(
            MethodOf(
                name="a-star",
                solver="astar",
                solve=a_star.solve,
                resumer=_a_star_resumer,
                fits=a_star.fits,
                heuristics=("tours", "nearest", "zero"),
                takes_user_heuristic=True,
                records_search=True,
                honours_constraints=True,
            ),
            MethodOf(
                name="branch-and-price",
                solver="astar",
                solve=_branch_and_price,
                resumer=_branch_and_price_resumer,
                heuristics=("prices",),
                writes_proofs=True,
                honours_constraints=True,
            ),
            MethodOf(
                name="whole-model",
                solver=CPSAT,
                solve=_whole_model,
                own_options=HORIZON_OPTIONS,
                fits=_whole_model_fits,
                honours_constraints=True,
                posts_constraints=True,
            ),
            MethodOf(name="staged", solver=CPSAT, solve=_staged, honours_constraints=True),
        ),
        constraints=ConstraintsOf[RescueProblem](
            of=lambda problem: problem.constraints,
            keeping=lambda problem, constraints: replace(problem, constraints=constraints),
            is_own=lambda constraint: not isinstance(constraint, Declared),
            find_mismatch=_find_mismatch,
            exports=(".pb", ".pbtxt", ".txt", ".mps", ".lp"),
        ),
        referee=referee.score,
        size_of=lambda problem: ScenarioSize(
            problem.height * problem.width, "cells", len(problem.trucks), len(problem.people)
        ),
        task_fault=task_check.task_fault,
        explain_no_plan=cut_off.explain_no_plan,
        add_figures=figures.with_people,
        state_viewer=state_view.viewer,
        load_plan_reader=_plan_reader,
        load_solution_readers=_solution_readers,
        openings=_openings,
        auditor=_auditor,
        plain_model=_plain_model,
        open_model=_open_model,
        model_writers={".mps": _mps, ".lp": _lp, ".mzn": _minizinc, ".pddl": _pddl},
        require_linear_room=_require_linear_room,
    ),
    warm_up=a_star.warm_up,
)
