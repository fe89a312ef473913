"""The row for parking."""

from typing import TYPE_CHECKING

from ..core.budget import Budget
from ..core.claims import Options
from ..domains.parking import referee
from ..domains.parking.rules import ParkingProblem, Plan, explain_no_plan
from .row import BuildModel, Kind, Planning, Solve, Solver

if TYPE_CHECKING:
    from ..domains.generating import Generator
    from ..domains.schema import Schema
    from ..domains.submissions import PlanReader


def _schema() -> "type[Schema]":
    from ..domains.parking.schema import ParkingSchema

    return ParkingSchema


def _generator() -> "Generator":
    from ..domains.parking.generating import GENERATOR

    return GENERATOR


def _min_conflicts() -> Solve[ParkingProblem, Plan]:
    from ..solvers.local_search.parking import solve

    return solve


def _cpsat() -> Solve[ParkingProblem, Plan]:
    from ..solvers.cpsat.parking import solve

    return solve


def _plan_reader() -> "PlanReader[ParkingProblem, Plan]":
    from ..domains.parking.plan_text import READER

    return READER


def _model_builder() -> BuildModel[ParkingProblem]:
    from ..solvers.cpsat.parking import plain_model

    return plain_model


def _warm_up() -> None:
    _min_conflicts()(ParkingProblem(8), Options(), Budget())


KIND = Kind(
    warm_up=_warm_up,
    load_schema=_schema,
    load_generator=_generator,
    planning=Planning(
        native=Solver(name="min-conflicts", load=_min_conflicts, own_options=("tries", "restarts", "start")),
        cpsat=Solver(name="cpsat", load=_cpsat),
        referee=referee.score,
        explain_no_plan=explain_no_plan,
        plans_have_length=False,
        load_plan_reader=_plan_reader,
        load_model_builder=_model_builder,
    ),
)
