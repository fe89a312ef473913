"""Replays a truck-sorting plan under the rules alone. It uses nothing of either solver."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ...core.claims import Score
from ...core.errors import IllegalPlanError
from .rules import SPACE, Board, ConvoyProblem

DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_DIRECTION_OF = {step: name for name, step in DIRECTIONS.items()}


@dataclass(frozen=True)
class Frame:
    """The compound after a move. Move 0 is the start."""

    move: int
    board: Board
    truck: int | None = None
    direction: str | None = None  # in which the truck drove


def replay(problem: ConvoyProblem, plan: Sequence[int], horizon: int | None = None) -> Iterator[Frame]:
    """Yield the start and then each move. Raise IllegalPlanError at the first broken rule."""
    board = list(problem.start)
    yield Frame(0, problem.start)
    for move, truck in enumerate(plan, start=1):
        if horizon is not None and move > horizon:
            raise IllegalPlanError(f"move {move}: the plan is longer than the horizon of {horizon} move(s)")
        if truck == SPACE or truck not in board:
            raise IllegalPlanError(f"move {move}: there is no truck {truck}")
        source, target = board.index(truck), board.index(SPACE)
        here, space = divmod(source, problem.width), divmod(target, problem.width)
        direction = _DIRECTION_OF.get((space[0] - here[0], space[1] - here[1]))
        if direction is None:
            raise IllegalPlanError(
                f"move {move}: truck {truck} at {here} is not beside the open space at {space}"
            )
        board[source], board[target] = SPACE, truck
        yield Frame(move, tuple(board), truck, direction)
    if astray := [truck for truck, due in zip(board, problem.goal, strict=True) if truck not in (due, SPACE)]:
        truck = min(astray)
        here, due = (divmod(order.index(truck), problem.width) for order in (board, problem.goal))
        raise IllegalPlanError(
            f"after {len(plan)} move(s) the goal is not reached: truck {truck} is at {here}, not {due}"
        )


def score(problem: ConvoyProblem, plan: Sequence[int], horizon: int | None = None) -> Score:
    """Each move costs 1."""
    moves = max(frame.move for frame in replay(problem, plan, horizon))
    return Score(Fraction(moves), moves)
