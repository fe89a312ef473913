"""The row for truck sorting."""

from typing import TYPE_CHECKING, Any

from ..core.budget import Budget
from ..domains.convoy import parity, referee
from ..domains.convoy.rules import ConvoyProblem, Plan
from .row import BuildModel, Kind, Planning, Solve, Solver

if TYPE_CHECKING:
    from ..astar.audit import Auditor
    from ..domains.generating import Generator
    from ..domains.schema import Schema
    from ..domains.submissions import PlanReader


def _schema() -> "type[Schema]":
    from ..domains.convoy.schema import ConvoySchema

    return ConvoySchema


def _generator() -> "Generator":
    from ..domains.convoy.generating import GENERATOR

    return GENERATOR


def _astar() -> Solve[ConvoyProblem, Plan]:
    from ..astar.convoy import solve

    return solve


def _cpsat() -> Solve[ConvoyProblem, Plan]:
    from ..solvers.cpsat.convoy import solve

    return solve


def _plan_reader() -> "PlanReader[ConvoyProblem, Plan]":
    from ..domains.convoy.plan_text import READER

    return READER


def _auditor(problem: ConvoyProblem, horizon: int | None, budget: Budget) -> "Auditor[Any]":
    from ..astar.audit import Auditor
    from ..astar.convoy.audited import AuditedConvoy

    return Auditor(AuditedConvoy(problem, horizon, budget), budget)


def _model_builder() -> BuildModel[ConvoyProblem]:
    from ..solvers.cpsat.convoy import plain_model

    return plain_model


def _warm_up() -> None:
    from ..astar.convoy import warm_up

    warm_up()


KIND = Kind(
    warm_up=_warm_up,
    load_schema=_schema,
    load_generator=_generator,
    planning=Planning(
        native=Solver(
            name="astar",
            load=_astar,
            heuristics=("auto", "linear-conflict", "manhattan", "misplaced", "zero"),
            takes_user_heuristic=True,
        ),
        cpsat=Solver(name="cpsat", load=_cpsat),
        referee=referee.score,
        explain_no_plan=parity.explain_no_plan,
        load_plan_reader=_plan_reader,
        load_auditor=_auditor,
        load_model_builder=_model_builder,
    ),
)
