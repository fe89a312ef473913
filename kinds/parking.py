"""The row of parking."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..core.deferred import Deferred
from ..core.experiments import ScenarioSize
from ..domains.parking import referee
from ..domains.parking.rules import ParkingProblem, Plan, explain_no_plan
from ..domains.parking.schema import ParkingSchema, spelled_out
from .row import (
    CPSAT,
    KindOf,
    MakeModel,
    MethodOf,
    PlanningOf,
    SolveOf,
)

if TYPE_CHECKING:
    from ..domains.answers.submissions import PlanReader
    from ..domains.generating import Generator


@Deferred
def _min_conflicts() -> SolveOf[ParkingProblem, Plan]:
    from ..solvers.local_search.parking import solve

    return solve


@Deferred
def _whole_model() -> SolveOf[ParkingProblem, Plan]:
    from ..solvers.cpsat.parking import solve

    return solve


@Deferred
def _plain_model() -> MakeModel[ParkingProblem]:
    from ..solvers.cpsat.parking import plain_model

    return plain_model


@Deferred
def _warm_up() -> Callable[[], None]:
    from ..solvers.local_search.parking import warm_up

    return warm_up


def _plan_reader() -> "PlanReader[ParkingProblem, Plan]":
    from ..domains.parking.plan_text import READER

    return READER


def _generator() -> "Generator":
    from ..domains.parking.generating import GENERATOR

    return GENERATOR


KIND = KindOf[ParkingProblem](
    schema=ParkingSchema,
    load_generator=_generator,
    spell_out=spelled_out,
    planning=PlanningOf[ParkingProblem, ParkingProblem, Plan, Plan](
        methods=(
            MethodOf(
                name="min-conflicts",
                solver="min-conflicts",
                solve=_min_conflicts,
                own_options=("tries", "restarts", "start"),
            ),
            MethodOf(name="whole-model", solver=CPSAT, solve=_whole_model),
        ),
        referee=referee.score,
        size_of=lambda problem: ScenarioSize(problem.size, "rows", problem.size),
        explain_no_plan=explain_no_plan,
        plans_have_length=False,
        load_plan_reader=_plan_reader,
        plain_model=_plain_model,
    ),
    warm_up=_warm_up,
)
