"""How long a lone truck takes to each person and out, by the turn on which it sets off."""

from dataclasses import replace

import numpy as np

from ...adapters.kernel import Flags, SmallInts
from ...domains.pickups import NEVER
from ...domains.rescue.distance_table import FAR, DistanceTable
from ...domains.rescue.task import NO_PLACE
from .moves import Moves

_MOST_ENTRIES = 10_000_000
_MOST_TURNS = 2_000


def most_turns(moves: Moves) -> int:
    """That may have times of their own."""
    return min(_MOST_ENTRIES // (max(moves.task.places, 1) * (len(moves.task.people) + 1)), _MOST_TURNS)


def travel_times(moves: Moves, closed: Flags) -> SmallInts:
    """[turn, target, place]. The targets are the people, and last the way out.

    `closed` is by turn and place. After it ends places only close, so the last turn's times are
    lower bounds for all later turns.
    """
    task = moves.task
    last = min(int(task.closes[task.closes < NEVER].max(initial=0)), most_turns(moves), moves.last_turn)
    last = max(last, len(closed) - 1)

    def open_moves(turn: int) -> SmallInts:
        """Those of the turn after this one. A barred move becomes a wait."""
        is_open = (task.successors != NO_PLACE) & (task.closes[task.successors] > turn + 1)
        return np.where(is_open, task.successors, np.arange(task.places, dtype=np.int32)[:, None])

    distances = moves.distances
    if last and (task.closes < NEVER).any():
        distances = DistanceTable(replace(task, successors=open_moves(last)), moves.budget)
    times = np.empty((last + 1, len(task.people) + 1, task.places), np.int32)
    times[last, :-1], times[last, -1] = distances.to_person, distances.to_exit
    for turn in reversed(range(last)):
        moves.budget.check()
        ahead, ways = times[turn + 1], open_moves(turn).T
        if turn + 1 < len(closed):  # only now can it pay to wait
            ahead, ways = np.where(closed[turn + 1], FAR, ahead), np.vstack((ways, np.arange(task.places)))
        times[turn] = np.minimum(ahead[:, ways].min(axis=1, initial=FAR) + 1, FAR)
        times[turn, range(len(task.people)), [person.place for person in task.people]] = 0
        times[turn, -1, task.exits] = 1
    return times
