"""A plan given as the boards that it passes through: stacked, side by side, or one on each line."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from ....core.errors import IllegalPlanError
from ...answers.lines import Line
from ..board_text import cell_value, words_of
from ..rules import SPACE, Board, ConvoyProblem, Plan

_LABEL = re.compile(
    r"^(?:[a-z][a-z ]*#?\d*(?: ?\([^()]*\))?(?:, ?[a-z]+)? ?:|[a-z ]*(?:board|state) ?="
    r"|\d+ ?[.):](?=[\s\[(]))"
)
_ARROW = re.compile(r"[-=]*>|[\u2190-\u21ff]")
_WALL = re.compile(r"[|\u2502\u2503\u2551]")
_OUR_OVERVIEW = re.compile(r"start\s+goal")
_FRAMES_APART = re.compile(r"\|\s+\|")


class _Row(NamedTuple):
    line: Line
    cells: Board


def plan_of_boards(problem: ConvoyProblem, lines: Sequence[Line]) -> Plan | None:
    """None unless the lines hold boards. The start may be left out, and a board may be shown twice."""
    lines = list(takewhile(lambda line: not _OUR_OVERVIEW.fullmatch(line.text), lines))
    rows = [_Row(line, cells) for line in lines if (cells := _cells(problem, line.text))]
    is_numbered_list = len(rows) > 2 and all(row.cells[:-1] == (at,) for at, row in enumerate(rows))
    boards = _boards(problem, rows)
    first = next(boards, None)
    if is_numbered_list or first is None or not _is_board(problem, first.cells):
        return None
    shown = [first, *boards]
    if len(shown) == 1 and first.cells == problem.start != problem.goal:
        raise first.line.error("this is only the start; give a board after every move, or the moves alone")
    trucks: list[int] = []
    before = problem.start
    for line, board in shown:
        if not _is_board(problem, board):
            shape = f"{problem.height} x {problem.width}"
            raise line.error(f"this is not a board of {shape} with each truck and the open space once")
        if board != before:
            trucks.append(_truck_moved(before, board, len(trucks) + 1, line))
        before = board
    return tuple(trucks)


def _truck_moved(before: Board, after: Board, move: int, line: Line) -> int:
    """Whether it stood beside the space is for the referee to say."""
    changed = [truck for truck, now in zip(before, after, strict=True) if truck != now]
    if len(changed) != 2 or SPACE not in changed:
        earlier = "the board before it" if move > 1 else "the start"
        raise IllegalPlanError(f"move {move}: the board on line {line.number} is not one move from {earlier}")
    return max(changed)


def _cells(problem: ConvoyProblem, text: str) -> Board:
    """Those at the head of a line, between its label and any remark."""
    text = _ARROW.sub(" ", _LABEL.sub("", text)).strip()
    if _WALL.match(text):
        text = "|".join(_WALL.split(text)[:-1]) + "|" if len(_WALL.findall(text)) > 1 else text
        if " " in text.split("|")[1].strip():  # walls around whole rows, so a gap between two is no cell
            text = _FRAMES_APART.sub("|", text)
    words, size = words_of(text), len(problem.start)
    if size <= 10 and problem.width > 1:
        words = [cell for word in words for cell in _run_together(word, (problem.width, size))]
    values = (cell_value(word) for word in words)
    cells = tuple(cell for cell in takewhile(lambda cell: cell is not None, values) if cell is not None)
    has_one_more = problem.width > 1 and len(cells) % problem.width == 1
    if has_one_more and (len(cells) in (1, size + 1) or words[0] in ("-", "*")):  # a number, or a bullet
        return cells[1:]
    return cells


def _run_together(word: str, lengths: tuple[int, int]) -> Sequence[str]:
    return word if len(word) in lengths and re.fullmatch(r"(?=.*\d)[0-9_.x*]+", word) else [word]


def _boards(problem: ConvoyProblem, rows: Sequence[_Row]) -> Iterator[_Row]:
    size, width, at = len(problem.start), problem.width, 0
    while at < len(rows):
        line, cells = rows[at]
        if _is_board(problem, cells[:size]):
            yield from (_Row(line, cells[left : left + size]) for left in range(0, len(cells), size))
            at += 1
            continue
        band = [row.cells for row in rows[at : at + problem.height]]
        for left in range(0, max(map(len, band)), width):
            yield _Row(line, tuple(cell for row in band for cell in row[left : left + width]))
        at += problem.height


def _is_board(problem: ConvoyProblem, cells: Board) -> bool:
    return sorted(cells) == list(range(len(problem.start)))
