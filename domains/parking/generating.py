"""The options of `generate parking`, and its scenarios as files."""

from ...core.errors import ScenarioError
from ..dice import Dice
from ..generating import Generator, Order
from .rules import IMPOSSIBLE_SIZES, MAX_SIZE, ParkingProblem

_DRAWN_SIZES = range(4, 41)  # quick for both solvers


def _make(order: Order) -> ParkingProblem:
    size = order.options["size"]
    if size is None:
        size = Dice(f"parking {order.seed}").pick(_DRAWN_SIZES if order.solvable else IMPOSSIBLE_SIZES)
    if not 1 <= size <= MAX_SIZE:
        raise ScenarioError(f"size must be from 1 to the limit of {MAX_SIZE:,}, not {size:,}")
    if order.solvable and size in IMPOSSIBLE_SIZES:
        raise ScenarioError(f"parking of size {size} has no plan; ask for an unsolvable scenario to get it")
    if not order.solvable and size not in IMPOSSIBLE_SIZES:
        raise ScenarioError(f"parking of size {size:,} has a plan; only the sizes 2 and 3 are unsolvable")
    return ParkingProblem(size)


def _as_yaml(problem: ParkingProblem) -> str:
    return f"kind: parking\nsize: {problem.size}\n"


GENERATOR = Generator(defaults={"size": None}, make=_make, writers={"yaml": _as_yaml})
