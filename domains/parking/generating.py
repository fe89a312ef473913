"""The options of `generate parking`, and its scenarios as files."""

from ...core.errors import ScenarioError
from ..dice import Dice
from ..generating import Generator, Order
from .rules import IMPOSSIBLE_SIZES, MAX_SIZE, ParkingProblem, Plan

_LARGEST_START = 10_000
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
    return ParkingProblem(size, _start(order, size))


def _start(order: Order, size: int) -> Plan | None:
    """Lots of one size differ only by their starts, so all but the first have one without being asked."""
    asked = order.options["start"]
    if asked not in (None, "random"):
        raise ScenarioError(f"start must be random, not {asked!r}")
    if asked and size > _LARGEST_START:
        raise ScenarioError(f"a starting board is drawn up to the limit of size {_LARGEST_START:,}")
    if not asked and (order.options["size"] is None or order.number == 1 or size > _LARGEST_START):
        return None
    dice = Dice(f"parking start {order.seed}")
    while True:
        board = tuple(dice.below(size) for _ in range(size))
        lines = {(slope, column + slope * row) for row, column in enumerate(board) for slope in (-1, 0, 1)}
        if len(lines) < 3 * size or size == 1:  # a board with no conflict is no exercise
            return board


def _as_yaml(problem: ParkingProblem) -> str:
    start = "" if problem.start is None else f"start: {list(problem.start)}\n"
    return f"kind: parking\nsize: {problem.size}\n{start}"


GENERATOR = Generator(defaults={"size": None, "start": None}, make=_make, writers={"yaml": _as_yaml})
