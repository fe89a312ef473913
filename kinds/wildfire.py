"""The row of wildfire."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..core.budget import Budget
from ..core.deferred import Deferred
from ..domains.wildfire.rules import WildfireProblem
from ..domains.wildfire.schema import WildfireSchema
from .row import KindOf

if TYPE_CHECKING:
    from ..domains.wildfire.record import Record


def _simulate(problem: WildfireProblem, seed: int, budget: Budget) -> "Record":
    """Its workers find their way with the route kind's own solvers."""
    from ..astar import route as a_star
    from ..domains.wildfire.simulation import run
    from ..solvers.local_search.route import annealing, greedy

    return run(
        problem, {"astar": a_star.solve, "greedy": greedy.solve, "annealing": annealing.solve}, seed, budget
    )


@Deferred
def _warm_up() -> Callable[[], None]:
    from ..domains.wildfire.simulation import warm_up

    return warm_up


KIND = KindOf[WildfireProblem](schema=WildfireSchema, simulate=_simulate, warm_up=_warm_up)
