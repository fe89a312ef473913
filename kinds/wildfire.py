"""The row for wildfires. Its workers find their way with the route kind's solvers."""

from typing import TYPE_CHECKING

from ..core.budget import Budget
from . import route
from .row import Kind

if TYPE_CHECKING:
    from ..domains.schema import Schema
    from ..domains.wildfire.record import Record
    from ..domains.wildfire.rules import WildfireProblem


def _schema() -> "type[Schema]":
    from ..domains.wildfire.schema import WildfireSchema

    return WildfireSchema


def _simulate(problem: "WildfireProblem", seed: int, budget: Budget) -> "Record":
    from ..domains.wildfire.rules import ROUTERS
    from ..domains.wildfire.simulation import run

    solvers = route.KIND.planning.solvers if route.KIND.planning else {}
    return run(problem, {name: solvers[name].load() for name in ROUTERS}, seed, budget)


def _warm_up() -> None:
    from ..domains.wildfire.simulation import warm_up

    warm_up()


KIND = Kind(load_schema=_schema, planning=None, simulate=_simulate, warm_up=_warm_up)
