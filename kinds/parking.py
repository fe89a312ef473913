"""The row for parking."""

from typing import TYPE_CHECKING

from ..problems.budget import Budget
from ..problems.claims import Options
from ..problems.parking import referee
from ..problems.parking.rules import ParkingProblem, Plan, explain_no_plan
from .row import BuildModel, Kind, Planning, Solve, Solver

if TYPE_CHECKING:
    from ..problems.generating import Generator
    from ..problems.schema import Schema
    from ..problems.submissions import PlanReader


def _schema() -> "type[Schema]":
    from ..problems.parking.schema import ParkingSchema

    return ParkingSchema


def _generator() -> "Generator":
    from ..problems.parking.generating import GENERATOR

    return GENERATOR


def _min_conflicts() -> Solve[ParkingProblem, Plan]:
    from ..local.parking import solve

    return solve


def _cpsat() -> Solve[ParkingProblem, Plan]:
    from ..cpsat.parking import solve

    return solve


def _plan_reader() -> "PlanReader[ParkingProblem, Plan]":
    from ..problems.parking.plan_text import READER

    return READER


def _model_builder() -> BuildModel[ParkingProblem]:
    from ..cpsat.parking import plain_model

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
