"""A truck-sorting plan as the referee replays it: the moves, and every board with its g, h and f."""

from collections.abc import Iterator
from itertools import zip_longest

from ...core.results import Result
from ...domains.convoy.board_text import board_lines
from ...domains.convoy.referee import Frame, replay
from ...domains.convoy.rules import Board, ConvoyProblem, Estimates, Plan
from .text import printable, table
from .words import View


def start_and_goal(problem: ConvoyProblem) -> Iterator[str]:
    start, goal = _drawing(problem, problem.start), _drawing(problem, problem.goal)
    return table([("Start", "Goal"), *zip(start, goal, strict=True)])


def plan_lines(problem: ConvoyProblem, plan: Plan) -> Iterator[str]:
    yield from start_and_goal(problem)
    yield ""
    if plan:
        _, *frames = replay(problem, plan)
        rows = [(str(frame.move), str(frame.truck), str(frame.direction)) for frame in frames]
        yield from table([("move", "truck", "drives"), *rows], right={0, 1})
    else:
        yield "The trucks already stand in the goal order."
    yield ""


def trace_lines(problem: ConvoyProblem, result: Result) -> Iterator[str]:
    if result.plan is None:
        return
    estimates: Estimates | None = result.trace
    yield "A move drives one truck into the open space, _."
    yield "g = the moves made so far"
    if estimates:
        yield f"h = the moves still needed, as estimated by the heuristic {printable(estimates.heuristic)}"
        yield "f = g + h, the estimated length of a plan through this board"
    yield ""
    for frame in replay(problem, result.plan):
        notes = ["", event(problem, frame), _figures(frame.move, estimates)]
        for line, note in zip_longest(_drawing(problem, frame.board), notes, fillvalue=""):
            yield f"{line}  {note}".rstrip()
        yield ""


def state_lines(problem: ConvoyProblem, plan: Plan, move: int) -> list[str]:
    return _drawing(problem, list(replay(problem, plan))[move].board)


def event(problem: ConvoyProblem, frame: Frame) -> str:
    move = f"Move {frame.move}: truck {frame.truck} drives {frame.direction}." if frame.move else "Start."
    return f"{move} This is the goal." if frame.board == problem.goal else move


def _figures(g: int, estimates: Estimates | None) -> str:
    if estimates is None:
        return f"g = {g}"
    h = estimates.values[g]
    return f"g = {g}, h = {h}, f = {g + h}"


def _drawing(problem: ConvoyProblem, board: Board) -> list[str]:
    lines = board_lines(problem.rows_of(board))
    border = f"+-{'-' * len(lines[0])}-+"
    return [border, *(f"| {line} |" for line in lines), border]


VIEW = View(
    cost_name="cost",
    length_unit="move",
    plan_lines=plan_lines,
    trace_lines=trace_lines,
    state_lines=state_lines,
)
