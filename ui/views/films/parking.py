"""Parking as a film: the repairs of min-conflicts or, where there were none, the CCVs one row at a time."""

from collections.abc import Iterator
from dataclasses import replace

from ....core.results import Result
from ....domains.parking.rules import ParkingProblem, Plan
from ....domains.parking.trace import Start
from ..parking import event_words
from ..text import counted
from .film import Actor, Film
from .no_plan import no_plan_words

_RULE = "No two CCVs share a row, a column or a diagonal."


def film(problem: ParkingProblem, result: Result) -> Film:
    has_repairs = result.trace is not None and result.trace.events
    shown = _repairing(problem, result) if has_repairs else _row_by_row(problem.size, result.plan or ())
    return replace(shown, rules=(_RULE,), no_plan=no_plan_words(result))


def _repairing(problem: ParkingProblem, result: Result) -> Film:
    boards, captions = zip(*_repairs(result), strict=True)
    return Film(
        rows=problem.size,
        columns=problem.size,
        frame_name="step",
        captions=captions,
        actors=tuple(
            Actor("ccv", "", tuple((row, board[row]) for board in boards)) for row in range(problem.size)
        ),
        conflicts=tuple(map(neighbours_in_line, boards)),
        outlines_moves=True,
    )


def neighbours_in_line(board: Plan) -> tuple[tuple[int, int], ...]:
    """Pairs of rows. Lines between them cover every conflict, and are at most three for each CCV."""
    latest: dict[tuple[int, int], int] = {}
    pairs = []
    for row, column in enumerate(board):
        for line in ((slope, column + slope * row) for slope in (-1, 0, 1)):
            if line in latest:
                pairs.append((latest[line], row))
            latest[line] = row
    return tuple(pairs)


def _repairs(result: Result) -> Iterator[tuple[Plan, str]]:
    events = result.trace.events
    board: list[int] = []
    for event, words in zip(events, event_words(events), strict=True):
        if isinstance(event, Start):
            board = list(event.board or ())
        else:
            board[event.row] = event.new_column
        yield tuple(board), f"{words}."
    if hidden := (result.steps or 0) - sum(not isinstance(event, Start) for event in events):
        ending = "No conflict is left" if result.plan else "They found no plan"
        yield result.plan or tuple(board), f"The film leaves out {counted(hidden, 'more repair')}. {ending}."


def _row_by_row(size: int, plan: Plan) -> Film:
    cells = list(enumerate(plan))
    parked = (f"A CCV parks at {cell}, in line with no other." for cell in cells)
    return Film(
        rows=size,
        columns=size,
        frame_name="CCV",
        opens_at_end=True,
        captions=("The lot is empty.", *parked),
        actors=tuple(Actor("ccv", "", (cell,), first=cell[0] + 1) for cell in cells),
    )
