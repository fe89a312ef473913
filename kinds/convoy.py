"""The row of convoy."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..astar import convoy as a_star
from ..core.claims import HORIZON_OPTIONS
from ..core.deferred import Deferred
from ..core.experiments import ScenarioSize
from ..domains.convoy import parity, referee
from ..domains.convoy.rules import ConvoyProblem, Plan
from ..domains.convoy.schema import ConvoySchema, spelled_out
from .row import (
    CPSAT,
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
def _ida_star() -> SolveOf[ConvoyProblem, Plan]:
    from ..astar.convoy.deepening import solve

    return solve


@Deferred
def _whole_model() -> SolveOf[ConvoyProblem, Plan]:
    from ..solvers.cpsat.convoy import solve

    return solve


@Deferred
def _resumer() -> MakeResumer[ConvoyProblem]:
    from ..astar.convoy.resuming import Resumer

    return Resumer


@Deferred
def _openings() -> MakeOpenings[ConvoyProblem, Plan]:
    from ..domains.convoy.reviewing import ConvoyOpenings

    return ConvoyOpenings


@Deferred
def _auditor() -> MakeAuditor[ConvoyProblem]:
    from ..astar.convoy.audited import auditor

    return auditor


@Deferred
def _plain_model() -> MakeModel[ConvoyProblem]:
    from ..solvers.cpsat.convoy import plain_model

    return plain_model


@Deferred
def _pddl() -> WriteModel:
    from ..domains.convoy.pddl import write_model

    return write_model


@Deferred
def _warm_up() -> Callable[[], None]:
    from ..astar.convoy.deepening import warm_up

    return warm_up


def _solution_readers() -> SolutionReaders:
    from ..domains.convoy.pddl import read_plan

    return (read_plan,)


def _plan_reader() -> "PlanReader[ConvoyProblem, Plan]":
    from ..domains.convoy.plan_text import READER

    return READER


def _generator() -> "Generator":
    from ..domains.convoy.generating import GENERATOR

    return GENERATOR


KIND = KindOf[ConvoyProblem](
    schema=ConvoySchema,
    load_generator=_generator,
    spell_out=spelled_out,
    planning=PlanningOf[ConvoyProblem, ConvoyProblem, Plan, Plan](
        methods=(
            MethodOf(
                name="a-star",
                solver="astar",
                solve=a_star.solve,
                resumer=_resumer,
                heuristics=("auto", "linear-conflict", "manhattan", "misplaced", "zero"),
                takes_user_heuristic=True,
                records_search=True,
            ),
            MethodOf(
                name="ida-star", solver="astar", solve=_ida_star, resumer=_resumer, heuristics=("auto",)
            ),
            MethodOf(name="whole-model", solver=CPSAT, solve=_whole_model, own_options=HORIZON_OPTIONS),
        ),
        referee=referee.score,
        size_of=lambda problem: ScenarioSize(len(problem.start), "cells", len(problem.start) - 1),
        explain_no_plan=parity.explain_no_plan,
        load_plan_reader=_plan_reader,
        load_solution_readers=_solution_readers,
        openings=_openings,
        auditor=_auditor,
        plain_model=_plain_model,
        model_writers={".pddl": _pddl},
        models_without_horizon=(".pddl",),
    ),
    warm_up=_warm_up,
)
