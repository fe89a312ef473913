"""How long a lone truck takes to each person and out, by the turn on which it sets off."""

from dataclasses import replace

import numpy as np

from ...adapters.kernel import SmallInts
from ...domains.pickups import NEVER
from ...domains.rescue.distance_table import FAR, DistanceTable
from ...domains.rescue.task import NO_PLACE
from .moves import Moves

_MOST_ENTRIES = 10_000_000
_MOST_TURNS = 2_000


def travel_times(moves: Moves) -> SmallInts:
    """[turn, target, place]. The targets are the people, and last the way out.

    Places only ever close, so the last turn's times are lower bounds for all later turns.
    """
    task = moves.task
    room = min(_MOST_ENTRIES // (max(task.places, 1) * (len(task.people) + 1)), _MOST_TURNS)
    last = min(int(task.closes[task.closes < NEVER].max(initial=0)), room, moves.last_turn)

    def open_moves(turn: int) -> SmallInts:
        """Those of the turn after this one. A barred move becomes a wait."""
        is_open = (task.successors != NO_PLACE) & (task.closes[task.successors] > turn + 1)
        return np.where(is_open, task.successors, np.arange(task.places, dtype=np.int32)[:, None])

    distances = (
        DistanceTable(replace(task, successors=open_moves(last)), moves.budget) if last else moves.distances
    )
    times = np.empty((last + 1, len(task.people) + 1, task.places), np.int32)
    times[last, :-1], times[last, -1] = distances.to_person, distances.to_exit
    for turn in reversed(range(last)):
        moves.budget.check()
        times[turn] = np.minimum(times[turn + 1][:, open_moves(turn).T].min(axis=1, initial=FAR) + 1, FAR)
        times[turn, range(len(task.people)), [person.place for person in task.people]] = 0
        times[turn, -1, task.exits] = 1
    return times
