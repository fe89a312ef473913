"""The row for forest-fire rescue."""

from typing import TYPE_CHECKING, Any

from ..core.budget import Budget
from ..core.claims import Options
from ..domains.rescue import cut_off, referee
from ..domains.rescue.rules import Plan, RescueProblem
from .row import BuildModel, Kind, Planning, Solve, Solver

if TYPE_CHECKING:
    from ..astar.audit import Auditor
    from ..domains.generating import Generator
    from ..domains.schema import Schema
    from ..domains.submissions import PlanReader


def _schema() -> "type[Schema]":
    from ..domains.rescue.schema import RescueSchema

    return RescueSchema


def _generator() -> "Generator":
    from ..domains.rescue.generating import GENERATOR

    return GENERATOR


def _astar() -> Solve[RescueProblem, Plan]:
    from ..astar.rescue import solve

    return solve


def _cpsat() -> Solve[RescueProblem, Plan]:
    from ..solvers.cpsat.rescue import solve

    return solve


def _plan_reader() -> "PlanReader[RescueProblem, Plan]":
    from ..domains.rescue.plan_text import READER

    return READER


def _auditor(problem: RescueProblem, horizon: int | None, budget: Budget) -> "Auditor[Any]":
    from ..astar.audit import Auditor
    from ..astar.rescue.audited import AuditedRescue

    return Auditor(AuditedRescue.of(problem, horizon, budget), budget)


def _model_builder() -> BuildModel[RescueProblem]:
    from ..solvers.cpsat.rescue import plain_model

    return plain_model


def _warm_up() -> None:
    trucks_meet_at_a_gate = RescueProblem(("TFP.", "..P.", "TFPP"))
    _astar()(trucks_meet_at_a_gate, Options(), Budget())


KIND = Kind(
    warm_up=_warm_up,
    load_schema=_schema,
    load_generator=_generator,
    planning=Planning(
        native=Solver(
            name="astar", load=_astar, heuristics=("prices", "nearest", "zero"), takes_user_heuristic=True
        ),
        cpsat=Solver(name="cpsat", load=_cpsat),
        referee=referee.score,
        explain_no_plan=cut_off.explain_no_plan,
        load_plan_reader=_plan_reader,
        load_auditor=_auditor,
        load_model_builder=_model_builder,
    ),
)
