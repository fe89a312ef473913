"""A parking plan as a board, and a run of min-conflicts repair by repair."""

from collections.abc import Iterator, Sequence

from ...core.errors import ScenarioError
from ...core.results import Result
from ...domains.parking.rules import ParkingProblem, Plan
from ...domains.parking.trace import LARGEST_DRAWN, LARGEST_PLAYED, Repair, Start
from .text import counted
from .words import View

_LARGEST_LISTED = 200
_SHOWN_AT_EACH_END = 4
_LEGEND = (
    "C is a CCV. A conflict is a pair of CCVs that share a column or a diagonal.",
    "Each repair picks a conflicted CCV. Its row shows the conflicts that it would have in each column,",
    "with < > around the column that it was in and [ ] around the one that it takes.",
)


def plan_lines(problem: ParkingProblem, plan: Plan) -> Iterator[str]:
    if problem.size <= LARGEST_DRAWN:
        yield from _drawing(_cells(plan))
        yield ""
    if problem.size <= _LARGEST_LISTED:
        yield f"Columns by row, from 0: {_listed(plan)}"
    else:
        first, last = plan[:_SHOWN_AT_EACH_END], plan[-_SHOWN_AT_EACH_END:]
        yield f"Columns by row, from 0: {_listed(first)} ... {_listed(last)}"
        yield f"All {problem.size:,} CCVs are parked. --out FILE or --json gives every column."
    yield ""


def trace_lines(problem: ParkingProblem, result: Result) -> Iterator[str]:
    if result.trace is None:
        yield from ("Only min-conflicts has repairs to trace.", "")
        return
    drawn = problem.size <= LARGEST_DRAWN
    yield from _LEGEND if drawn else [f"Boards larger than {LARGEST_DRAWN} x {LARGEST_DRAWN} are not drawn."]
    board: list[int] = []
    events = result.trace.events
    for event, words in zip(events, event_words(events), strict=True):
        if drawn or isinstance(event, Start):
            yield ""
        yield words
        if drawn and isinstance(event, Start):
            board = list(event.board or ())
            yield from _drawing(_cells(board))
        elif drawn:
            board[event.row] = event.new_column
            yield from _drawing(_cells_at_repair(board, event))
    if hidden := (result.steps or 0) - sum(isinstance(event, Repair) for event in events):
        yield from ("", f"The trace stops here, and leaves out {counted(hidden, 'more repair')}.")
    yield ""


def event_words(events: Sequence[Start | Repair]) -> Iterator[str]:
    starts = repairs = 0
    for event in events:
        if isinstance(event, Start):
            title = f"Out of tries. Restart {starts}" if starts else "Start"
            starts += 1
            yield f"{title} ({event.method}): {counted(event.conflicts, 'conflict')}"
        else:
            repairs += 1
            yield f"Repair {repairs}: {_move(event)}; {counted(event.conflicts, 'conflict')} left"


def _move(repair: Repair) -> str:
    picked = f"the CCV at {repair.row, repair.old_column}"
    move = "stays" if repair.new_column == repair.old_column else f"moves to column {repair.new_column}"
    counts = repair.conflicts_by_column
    if counts is None:
        return f"{picked} {move}"
    ties = counts.count(min(counts))
    return f"{picked} {move}, {'the only best' if ties == 1 else f'drawn from the {ties} best'}"


def _cells(board: Sequence[int]) -> list[list[str]]:
    return [["C " if column == taken else ". " for column in range(len(board))] for taken in board]


def _cells_at_repair(board: Sequence[int], repair: Repair) -> list[list[str]]:
    styles = {repair.old_column: "<{}>", repair.new_column: "[{}]"}
    cells = _cells(board)
    cells[repair.row] = [
        styles.get(column, "{} ").format(count)
        for column, count in enumerate(repair.conflicts_by_column or ())
    ]
    return cells


def _drawing(cells: Sequence[Sequence[str]]) -> Iterator[str]:
    """Each cell ends in a bracket or a space."""
    heading = [f"{column} " for column in range(len(cells))]
    width = max(3, *(len(cell) for row in cells for cell in row))
    for label, row in (("", heading), *enumerate(cells)):
        yield f"{label:>2} {''.join(cell.rjust(width) for cell in row)}".rstrip()


def _listed(columns: Sequence[int]) -> str:
    return " ".join(map(str, columns))


def _require_playable(problem: ParkingProblem) -> None:
    if problem.size > LARGEST_PLAYED:
        raise ScenarioError(
            f"parking of size {problem.size:,} is too large to play; the limit is {LARGEST_PLAYED:,}"
        )


VIEW = View(
    require_playable=_require_playable,
    film_needs_trace=True,
    cost_name="conflicts",
    length_unit="repair",
    plan_lines=plan_lines,
    trace_lines=trace_lines,
)
