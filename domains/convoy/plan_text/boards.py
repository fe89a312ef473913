"""A plan given as the boards that it passes through: stacked, side by side, or one on each line."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ....core.errors import IllegalPlanError
from ...answers.tokens import SIGNATURE, Line
from ..board_text import cell_value, words_of
from ..rules import SPACE, Board, ConvoyProblem, Plan

_LABEL = r"^(?:[a-z][a-z ]*#?\d*(?: ?\([^()]*\))?(?:, ?[a-z]+)? ?:|[a-z ]{5,}=|\d+ ?[.):](?=[\s\[(]))"
_ARROW = r"[-=]{0,9}>|[\u2190-\u21ff]"
_WALL = r"[|\u2502\u2503\u2551]"


def plan_of_boards(problem: ConvoyProblem, lines: Sequence[Line]) -> Plan | None:
    """None unless the lines hold boards. The start may be left out, and a board may be shown twice."""
    above_overview = takewhile(lambda line: line.text.split() != ["start", "goal"], lines)
    shown = list(
        _boards(problem, [(line, cells) for line in above_overview if (cells := _cells(problem, line))])
    )
    if not shown or not _is_board(problem, shown[0][1]):
        return None
    if len(shown) == 1 and shown[0][1] == problem.start != problem.goal:
        raise shown[0][0].error("this is only the start; give a board after every move, or the moves alone")
    trucks: list[int] = []
    before = problem.start
    for line, board in shown:
        if not _is_board(problem, board):
            raise line.error(
                f"this is not a board of {problem.height} x {problem.width} with each truck once"
            )
        if changed := [truck for truck, now in zip(before, board, strict=True) if truck != now]:
            if len(changed) != 2 or SPACE not in changed:
                raise IllegalPlanError(
                    f"move {len(trucks) + 1}: the board on line {line.number} is not one move on"
                )
            trucks.append(max(changed))  # whether it stood beside the space is for the referee to say
        before = board
    return tuple(trucks)


def _cells(problem: ConvoyProblem, line: Line) -> Board:
    """Those at the head of a line, between its label and any remark."""
    text, size = line.sub(f"{SIGNATURE}|{_LABEL}|{_ARROW}", " ").text, len(problem.start)
    if re.match(rf"\s*{_WALL}\s*[\w.]+ +[\w.]", text):  # walls around whole rows, so a gap is no cell
        text = re.sub(_WALL, " ", text)
    words = words_of(text)
    if size <= 10 and problem.width > 1:
        is_row = re.compile(rf"(?=.*\d)(?:[0-9_.x*]{{{problem.width}}}|[0-9_.x*]{{{size}}})").fullmatch
        words = [cell for word in words for cell in (word if is_row(word) else [word])]
    cells = tuple(cell or SPACE for cell in takewhile(lambda cell: cell is not None, map(cell_value, words)))
    has_one_more = problem.width > 1 and len(cells) % problem.width == 1
    is_marked = has_one_more and (len(cells) in (1, size + 1) or words[0] in "-*")  # by a number or a bullet
    return cells[is_marked:]


def _boards(problem: ConvoyProblem, rows: Sequence[tuple[Line, Board]]) -> Iterator[tuple[Line, Board]]:
    at = 0
    while at < len(rows):
        line, cells = rows[at]
        height = 1 if _is_board(problem, cells[: len(problem.start)]) else problem.height
        band, width = [cells for _, cells in rows[at : at + height]], len(problem.start) // height
        for left in range(0, max(map(len, band)), width):
            yield line, tuple(cell for row in band for cell in row[left : left + width])
        at += height


def _is_board(problem: ConvoyProblem, cells: Board) -> bool:
    return sorted(cells) == list(range(len(problem.start)))
