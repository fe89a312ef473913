"""Lower bounds on the moves that remain. None counts the space, which is no truck.

Linear conflict adds vertical moves for rows and horizontal moves for columns, so none is counted twice.
Adding 2 for each pair in conflict would overestimate, as one truck that steps out can clear several pairs.
"""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache

from ...domains.convoy.rules import SPACE, Board, ConvoyProblem

Heuristic = Callable[[Board], int]


def zero(problem: ConvoyProblem) -> Heuristic:
    return lambda board: 0


def misplaced(problem: ConvoyProblem) -> Heuristic:
    return lambda board: sum(SPACE != truck != due for truck, due in zip(board, problem.goal, strict=True))


def manhattan(problem: ConvoyProblem) -> Heuristic:
    cells = range(len(problem.goal))
    homes = [problem.goal.index(truck) for truck in cells]
    away = [[problem.distance(cell, homes[truck]) * (truck != SPACE) for truck in cells] for cell in cells]
    return lambda board: sum(map(list.__getitem__, away, board))


def linear_conflict(problem: ConvoyProblem) -> Heuristic:
    """Manhattan distance, and two moves for each truck that must leave its own line to let others pass."""
    width, distance = problem.width, manhattan(problem)
    rows = [slice(first, first + width) for first in range(0, len(problem.goal), width)]
    columns = [slice(first, None, width) for first in range(width)]
    lines = [(line, problem.goal[line]) for line in rows + columns]
    must_leave = cache(_must_leave)
    return lambda board: distance(board) + 2 * sum(must_leave(board[line], due) for line, due in lines)


def _must_leave(line: Board, due: Board) -> int:
    """Of the trucks that belong in this line, all but a longest run that is already in order."""
    places = [due.index(truck) for truck in line if truck != SPACE and truck in due]
    run_ends: list[int] = []
    for place in places:
        length = bisect_left(run_ends, place)
        run_ends[length : length + 1] = [place]
    return len(places) - len(run_ends)


HEURISTICS: dict[str, Callable[[ConvoyProblem], Heuristic]] = {
    "zero": zero,
    "misplaced": misplaced,
    "manhattan": manhattan,
    "linear-conflict": linear_conflict,
}
