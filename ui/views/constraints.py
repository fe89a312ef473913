"""A rescue's constraints in words, and as a film draws them."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from ...core.constraints import Constraint, name_of
from ...domains.rescue.constraints.at_most import AtMost
from ...domains.rescue.constraints.closed import Closed
from ...domains.rescue.constraints.first_then import FirstThen
from ...domains.rescue.constraints.seats import Seats
from ...domains.rescue.rules import Cell, RescueProblem
from .films.film import Zone
from .text import counted, counted_people

_MOST_CELLS_NAMED = 4
_MOST_SIGNS = 2_000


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


def drawn(problem: RescueProblem) -> dict[str, Any]:
    """Those fields of a Film."""
    zones, signs = [], defaultdict[Cell, list[str]](list)
    for each in problem.constraints:
        match each:
            case Closed(cells, first, last):
                zones.append(Zone("closed", tuple(sorted(cells)), _outline(cells), first, last))
                sign = str(first) if first == last else f"{first}\N{EN DASH}{last}"
            case AtMost(trucks, cells):
                zones.append(Zone("limited", tuple(sorted(cells)), _outline(cells)))
                sign = f"\N{LESS-THAN OR EQUAL TO}{trucks}"
            case _:
                continue
        for cell in cells if len(signs) + len(cells) <= _MOST_SIGNS else [min(cells)]:
            signs[cell].append(sign)
    return {
        "zones": tuple(zones),
        "signs": tuple((*cell, " ".join(texts)) for cell, texts in sorted(signs.items())),
        "orders": tuple(
            (each.first, each.then) for each in problem.constraints if isinstance(each, FirstThen)
        ),
    }


def _outline(cells: Collection[Cell]) -> tuple[tuple[Cell, Cell], ...]:
    """The sides that only one of the cells has."""
    sides: set[tuple[Cell, Cell]] = set()
    for row, column in cells:
        sides ^= {((row + far, column), (row + far, column + 1)) for far in (0, 1)}
        sides ^= {((row, column + far), (row + 1, column + far)) for far in (0, 1)}
    return tuple(sorted(sides))


def _named(cells: Collection[Cell]) -> str:
    if len(cells) <= _MOST_CELLS_NAMED:
        return ", ".join(map(str, sorted(cells)))
    rows, columns = zip(*cells, strict=True)
    return f"{len(cells):,} cells between {min(rows), min(columns)} and {max(rows), max(columns)}"
