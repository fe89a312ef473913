"""A rescue's constraints in words."""

from collections.abc import Collection, Iterator

from ...core.constraints import Constraint, name_of
from ...domains.rescue.constraints.at_most import AtMost
from ...domains.rescue.constraints.closed import Closed
from ...domains.rescue.constraints.first_then import FirstThen
from ...domains.rescue.constraints.seats import Seats
from ...domains.rescue.rules import Cell, RescueProblem
from .text import counted, counted_people

_MOST_CELLS_NAMED = 4


def in_words(problem: RescueProblem, constraint: Constraint) -> str:
    match constraint:
        case FirstThen(first, then):
            earlier, later = (f"person {problem.people.index(cell) + 1} at {cell}" for cell in (first, then))
            return f"{later} is picked up only after {earlier}"
        case Closed(cells, first, last):
            turns = f"turn {first}" if first == last else f"turns {first} to {last}"
            return f"no truck ends {turns} on {_named(cells)}"
        case AtMost(0, cells):
            return f"no truck ends a turn on {_named(cells)}"
        case AtMost(trucks, cells):
            return f"a turn ends with at most {counted(trucks, 'truck')} on {_named(cells)}"
        case Seats(seats):
            return f"a truck picks up at most {counted_people(seats)}"
    return f"your own constraint {name_of(constraint)}"


def seats_of(problem: RescueProblem) -> int | None:
    return min((each.seats for each in problem.constraints if isinstance(each, Seats)), default=None)


def closed_cells(problem: RescueProblem, turn: int) -> set[Cell]:
    closures = (each for each in problem.constraints if isinstance(each, Closed))
    return {cell for each in closures if each.first_turn <= turn <= each.last_turn for cell in each.cells}


def closure_news(problem: RescueProblem, turn: int) -> Iterator[str]:
    for each in (each for each in problem.constraints if isinstance(each, Closed)):
        if turn == each.first_turn:
            yield f"Closed up to turn {each.last_turn}: {_named(each.cells)}."
        elif turn == each.last_turn + 1 and (opened := each.cells - closed_cells(problem, turn)):
            yield f"No longer closed: {_named(opened)}."


def _named(cells: Collection[Cell]) -> str:
    if len(cells) <= _MOST_CELLS_NAMED:
        return ", ".join(map(str, sorted(cells)))
    rows, columns = zip(*cells, strict=True)
    return f"{len(cells):,} cells between {min(rows), min(columns)} and {max(rows), max(columns)}"
