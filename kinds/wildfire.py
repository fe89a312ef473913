"""The row for wildfires. Its workers find their way with the route kind's solvers."""

from typing import TYPE_CHECKING

from ..problems.budget import Budget
from . import route
from .row import Kind

if TYPE_CHECKING:
    from ..problems.schema import Schema
    from ..problems.wildfire.record import Record
    from ..problems.wildfire.rules import WildfireProblem


def _schema() -> "type[Schema]":
    from ..adapters.terrain.wildfire_schema import WildfireSchema

    return WildfireSchema


def _simulate(problem: "WildfireProblem", seed: int, budget: Budget) -> "Record":
    from ..problems.wildfire.rules import ROUTERS
    from ..wildfire.simulation import run

    solvers = route.KIND.planning.solvers if route.KIND.planning else {}
    return run(problem, {name: solvers[name].load() for name in ROUTERS}, seed, budget)


def _warm_up() -> None:
    from ..wildfire.simulation import warm_up

    warm_up()


KIND = Kind(load_schema=_schema, planning=None, simulate=_simulate, warm_up=_warm_up)
