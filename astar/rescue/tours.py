"""The heuristic `tours`: the best (lost, distress, turns) if trucks could drive through one another."""

import math
from fractions import Fraction
from functools import cache

import numpy as np

from ...adapters.kernel import Ints
from ...core.budget import TooLargeError
from ...domains.pickups import NEVER
from ...domains.rescue.state import EXITED, State
from .moves import Moves
from .tour_table import TourTable, Values

# Each truck's place, the turn after which it stands there, and its free seats.
Fleet = tuple[tuple[int, int, int], ...]
Estimate = tuple[float, float | Fraction, float]

_BITS_AT_ONCE = 8
_CACHE_BYTES = 150_000_000
_BYTES_PER_ENTRY = 500


def most_people(trucks: int) -> int:
    """For the table. Among three trucks or more, to share n people takes 3^n steps."""
    return 18 if trucks > 2 else 20


class Tours:
    def __init__(self, moves: Moves, table: TourTable | None = None, cache_bytes: int = _CACHE_BYTES) -> None:
        if len(moves.task.people) > most_people(len(moves.task.starts)):
            raise TooLargeError(
                f"{len(moves.task.people)} people have too many subsets for the heuristic tours"
            )
        self._moves, self._table = moves, table or TourTable(moves)
        self._cache_bytes = cache_bytes
        self._known: dict[tuple[Fleet, int], Values] = {}
        self._bytes = 0

    def __call__(self, state: State) -> Estimate:
        table, turn, waiting = self._table, state.turn, state.waiting
        # A state's siblings differ from it in the truck that moved last, and share the work on the others.
        *others, last = self._fleet(state)
        values = self._values((last,), waiting)
        if others:
            best = int(self._together(values[::-1], self._values(tuple(others), waiting)).min())
        else:
            best = int(values[-1])
        if best >= table.none:
            return math.inf, math.inf, math.inf
        lost, rest = divmod(best, table.loss)
        grains, last_exit = divmod(rest, table.span)
        to_come = grains - self._moves.costs.accrued(waiting, turn)
        return lost, Fraction(to_come, self._moves.task.scale), last_exit - turn

    def _fleet(self, state: State) -> list[tuple[int, int, int]]:
        turn, past, constraints = state.turn, state.past, self._moves.task.constraints
        seats = self._moves.limits.seats
        if not (seats and past and constraints):
            moved = [(place, turn + 1, NEVER) for place in state.moved if place != EXITED]
            return [(place, turn, NEVER) for place in state.to_move] + moved
        loads = dict(constraints.limits(past.memories).loads)
        return [(place, turn, seats - loads.get(place, 0)) for place in state.to_move] + sorted(
            (target, turn + 1, seats - loads.get(origin, 0) - (target in past.pickups))
            for origin, target in past.moves
            if target != EXITED
        )

    def _values(self, fleet: Fleet, people: int) -> Values:
        """For each subset of these people, the value of the best way to share it among the trucks."""
        values = self._known.get((fleet, people))
        if values is None:
            if len(fleet) == 1:
                values = self._table.from_place(*fleet[0], people)
            else:
                # Those that have moved and those that have not were each a fleet of an earlier state.
                cut = sum(turn == fleet[0][1] for _, turn, _ in fleet) % len(fleet) or 1
                values = self._shared(self._values(fleet[:cut], people), self._values(fleet[cut:], people))
            self._bytes += values.nbytes * (8 if self._table.is_wide else 1) + _BYTES_PER_ENTRY
            if self._bytes > self._cache_bytes:
                self._known, self._bytes = {}, 0
            self._known[fleet, people] = values
        return values

    def _together(self, ours: Values, theirs: Values) -> Values:
        """Losses and distress add up, and the later exit counts."""
        exits = self._table.span - 1
        return np.asarray(ours + theirs - np.minimum(ours & exits, theirs & exits))

    def _shared(self, ours: Values, theirs: Values) -> Values:
        """For each subset, the best of its splits in two. NumPy takes the low bits, and a loop the others."""
        bits = len(ours).bit_length() - 1
        low = min(bits, _BITS_AT_ONCE)
        parts, rests, firsts = _splits(low)
        if low == bits:
            best = np.minimum.reduceat(self._together(ours[parts], theirs[rests]), firsts)
            return np.asarray(np.minimum(best, self._table.none))
        ours, theirs = ours.reshape(-1, 1 << low), theirs.reshape(-1, 1 << low)
        best = np.full_like(ours, self._table.none)
        high_parts, high_rests, high_firsts = _splits(bits - low)
        ours, theirs = ours.take(parts, axis=1), theirs.take(rests, axis=1)
        our_costs, their_costs = ours & -self._table.span, theirs & -self._table.span
        for subset, splits in enumerate(np.split(np.stack((high_parts, high_rests), 1), high_firsts[1:])):
            least = np.full_like(ours[0], self._table.none)
            for part, rest in splits.tolist():
                together = np.maximum(ours[part] + their_costs[rest], our_costs[part] + theirs[rest])
                np.minimum(least, together, out=least)
            best[subset] = np.minimum.reduceat(least, firsts)
            self._moves.budget.check()
        return best.ravel()


@cache
def _splits(bits: int) -> tuple[Ints, Ints, Ints]:
    """Every pair of disjoint subsets in the order of their union, and where each union's pairs begin."""
    parts = rests = np.zeros(1, np.int64)
    for bit in range(bits):
        parts, rests = np.r_[parts, parts | 1 << bit, parts], np.r_[rests, rests, rests | 1 << bit]
    order = np.argsort(parts | rests, kind="stable")
    parts, rests = parts[order], rests[order]
    return parts, rests, np.searchsorted(parts | rests, np.arange(1 << bits))
