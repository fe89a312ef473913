"""Seeded compounds for `generate convoy`. All have the usual goal."""

from dataclasses import replace

from ...core.errors import ScenarioError
from ..dice import Dice
from ..generating import Effort, Generator, Order, require_range
from .board_text import board_lines, usual_goal
from .parity import explain_no_plan
from .rules import MAX_SIDE, SPACE, Board, ConvoyProblem

MAX_SCRAMBLE = 100_000
_MOST_CELLS_TO_SHUFFLE = 9  # on more, a random board is often past what CP-SAT proves in a minute
_USUAL_SCRAMBLE = 30


def _make(order: Order) -> ConvoyProblem:
    height, width = order.sides(MAX_SIDE)
    scramble = order.options["scramble"]
    require_range("scramble", scramble or 0, 0, MAX_SCRAMBLE)
    if not order.solvable and height * width < 3:
        raise ScenarioError("an unsolvable compound needs at least two trucks, and so three cells")

    goal = usual_goal(height * width)
    in_order, dice = ConvoyProblem(height, width, goal, goal), Dice(f"convoy {order.seed}")
    if scramble is None and len(goal) <= _MOST_CELLS_TO_SHUFFLE:
        start = _shuffled(in_order, dice)
    else:
        start = _scrambled(in_order, _USUAL_SCRAMBLE if scramble is None else scramble, dice)
    return replace(in_order, start=start if order.solvable else _with_two_trucks_swapped(start))


def _shuffled(problem: ConvoyProblem, dice: Dice) -> Board:
    """Every board that can reach the goal is equally likely."""
    while True:
        start = tuple(dice.shuffled(problem.goal))
        if explain_no_plan(replace(problem, start=start)) is None:
            return start


def _scrambled(problem: ConvoyProblem, moves: int, dice: Dice) -> Board:
    """A random walk from the goal, which takes a move back only at a dead end."""
    board = list(problem.goal)
    space = before = board.index(SPACE)
    for _ in range(moves):
        cell = dice.pick([cell for cell in problem.neighbours[space] if cell != before] or [before])
        board[space], board[cell] = board[cell], SPACE
        before, space = space, cell
    return tuple(board)


def _with_two_trucks_swapped(board: Board) -> Board:
    return tuple({1: 2, 2: 1}.get(truck, truck) for truck in board)


def _as_yaml(problem: ConvoyProblem) -> str:
    lines = board_lines(problem.rows_of(problem.start))
    # YAML takes a block's indentation from its first line, unless it is told.
    header = "|2" if lines[0].startswith(" ") else "|"
    return f"kind: convoy\nstart: {header}\n" + "".join(f"  {line}\n" for line in lines)


GENERATOR = Generator(
    defaults={"size": 3, "rows": None, "cols": None, "scramble": None},
    make=_make,
    writers={"yaml": _as_yaml},
    effort=Effort(
        heuristic="manhattan",
        presets={"easy": {"scramble": 14}, "medium": {"scramble": 23}, "hard": {"scramble": 35}},
        dial="scramble",
        dial_values=range(5, 201, 3),  # an odd step, so that the space can end on any cell
        levers="the size or the scramble",
    ),
)
