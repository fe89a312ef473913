"""Chooses how the heuristic `tours` is worked out. Every way is admissible."""

from itertools import count

from ...domains.rescue.state import State
from .guided import Heuristic
from .moves import Moves
from .ordered_tours import OrderedTours
from .priced_tours import PricedTours
from .tours import Estimate, Tours, most_people

_MOST_ENTRIES_PER_TURN = 25_000  # of the tables for an order
_MOST_PEOPLE_IN_A_QUICK_TABLE = 14
_ESTIMATES_WORTH_LOADING_NUMBA = 10_000


def tours_for(moves: Moves) -> Heuristic:
    """Prices are far quicker for many people, but only the table is sure to see what rules tours out."""
    task, limits, people = moves.task, moves.limits, len(moves.task.people)
    if limits.order and people * (2**people + task.places) <= _MOST_ENTRIES_PER_TURN:
        return OrderedTours(moves)
    if task.may_leave_behind or not people:
        return Tours(moves)
    if moves.horizon is not None or task.last_change or limits.closed or limits.seats:
        return PricedTours(moves) if people > most_people(len(task.starts)) else Tours(moves)
    return PricedTours(moves) if people > _MOST_PEOPLE_IN_A_QUICK_TABLE else _table_then_prices(moves)


def _table_then_prices(moves: Moves) -> Heuristic:
    """A search that drags on may be held up by a funnel, which only the priced search sees."""
    tours: Heuristic = Tours(moves)
    calls = count()

    def estimate(state: State) -> Estimate:
        nonlocal tours
        if next(calls) == _ESTIMATES_WORTH_LOADING_NUMBA:
            tours = PricedTours(moves)
        return tours(state)  # type: ignore[no-any-return]

    return estimate
