"""The quickest open ways from one place, for all turns of leaving in one search.

A label is a way to a place: how long it takes, and the last turn on which it can be begun. Labels are settled
quickest first, so one counts only if it stays open for longer than all before it. The work grows with the
changes of way that the fire forces, and not with the number of turns.
"""

from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Ints, Kernel, SmallInts, inlined_helper
from ...core.budget import Budget
from ..legs import ALWAYS, FAR, LATER, TAKES, UNTIL
from ..pickups import NEVER
from .network import DRIVE, LAST_ENTRY, OTHER, Arcs, Network

NONE = -1
_LABELS_A_SLICE = 200_000
_PLACE_BITS = 32
_SETTLED, _QUEUED_TAKEN, _QUEUED_UNTIL = range(3)  # of a place: its labels' last turn; the newest in the heap


class Goals(NamedTuple):
    """The stops to which legs are wanted. Those at one place are a linked list."""

    first: SmallInts  # by place
    following: Ints
    stays: Ints

    @staticmethod
    def at(places: list[int], stays: list[int], all_places: int) -> "Goals":
        first, following = np.full(all_places, NONE, np.int32), np.empty(len(places), np.int64)
        for goal, place in enumerate(places):
            following[goal], first[place] = first[place], goal
        return Goals(first, following, np.array(stays, np.int64))


def pieces_from(
    network: Network, goals: Goals, place: int, last: int, steps: int, budget: Budget
) -> SmallInts:
    """For departures up to turn `last`, as in `Legs`, but with a `LATER` of NONE where no way is left."""
    arcs, count = network.arcs_out, len(goals.stays)
    labels = np.tile(np.array([NONE, NEVER, NONE], np.int64), (len(goals.first), 1))
    pieces = np.tile(np.array([FAR, ALWAYS, NONE], np.int32), (4 * count, 1))
    newest, heap = np.full(count, NONE, np.int64), np.empty((1024, 2), np.int64)
    heap[0], queued = (0, _tie_break(min(last, FAR), place)), 1
    settle = _settle.sized(steps, budget)
    while queued:
        budget.check()
        queued, count, room = settle(
            arcs, goals, network.tick, min(last, FAR), labels, heap, queued, pieces, count, newest
        )
        if queued + room > len(heap):
            heap = np.resize(heap, (2 * (queued + room), 2))
        if count + len(newest) > len(pieces):
            pieces = np.resize(pieces, (2 * len(pieces), 3))
    return pieces[:count].copy()


@Kernel
def _settle(
    arcs_out: Arcs,
    goals: Goals,
    tick: int,
    last: int,
    labels: Ints,
    heap: Ints,
    queued: int,
    pieces: SmallInts,
    count: int,
    newest: Ints,
) -> tuple[int, int, int]:
    """It pauses after a slice, or for want of room. Returns `queued`, `count`, and the heap rows needed."""
    first, arcs = arcs_out
    for _ in range(_LABELS_A_SLICE):
        if not queued or count + len(newest) > len(pieces):
            break
        taken, until, place = (
            heap[0, 0],
            FAR - (heap[0, 1] >> _PLACE_BITS),
            heap[0, 1] & (1 << _PLACE_BITS) - 1,
        )
        if queued + first[place + 1] - first[place] > len(heap):
            return queued, count, first[place + 1] - first[place]
        queued -= 1
        _sift_down(heap, queued)
        if until <= labels[place, _SETTLED]:
            continue
        labels[place, _SETTLED] = until
        if goals.first[place] != NONE:
            count = _add(
                goals, place, -(-taken // tick), until if until < last else ALWAYS, pieces, count, newest
            )
        for arc in range(first[place], first[place + 1]):
            head, spare, onward = arcs[arc, OTHER], arcs[arc, LAST_ENTRY] - taken, taken + arcs[arc, DRIVE]
            open_until = until if spare >= until * tick else spare // tick
            is_beaten = labels[head, _QUEUED_TAKEN] <= onward and labels[head, _QUEUED_UNTIL] >= open_until
            if open_until > labels[head, _SETTLED] and not is_beaten:
                labels[head, _QUEUED_TAKEN], labels[head, _QUEUED_UNTIL] = onward, open_until
                _sift_up(heap, queued, onward, _tie_break(open_until, head))
                queued += 1
    return queued, count, 0


@inlined_helper
def _add(
    goals: Goals, place: int, turns: int, until: int, pieces: SmallInts, count: int, newest: Ints
) -> int:
    """A way that takes no more whole turns than the one before only extends its piece."""
    goal = int(goals.first[place])
    while goal != NONE:
        takes, piece = min(turns + goals.stays[goal], FAR - 1), newest[goal]
        if piece == NONE:
            piece = goal
        elif pieces[piece, TAKES] != takes:
            pieces[piece, LATER] = count
            piece, count = count, count + 1
        pieces[piece, TAKES], pieces[piece, UNTIL], pieces[piece, LATER] = takes, until, NONE
        newest[goal], goal = piece, goals.following[goal]
    return count


@inlined_helper
def _tie_break(until: int, place: int) -> int:
    """Of equally quick ways, the one that stays open longest comes first."""
    return FAR - until << _PLACE_BITS | place


@inlined_helper
def _sift_up(heap: Ints, slot: int, key: int, tie_break: int) -> None:
    while slot and (key, tie_break) < (heap[slot - 1 >> 1, 0], heap[slot - 1 >> 1, 1]):
        parent = slot - 1 >> 1
        heap[slot, 0], heap[slot, 1], slot = heap[parent, 0], heap[parent, 1], parent
    heap[slot, 0], heap[slot, 1] = key, tie_break


@inlined_helper
def _sift_down(heap: Ints, size: int) -> None:
    """Drops the top. The gap sinks to a leaf, where the entry at `size` fills it."""
    slot, child = 0, 1
    while child < size:
        left, right = heap[child, 0], heap[child + 1, 0]
        child += (right < left) | (right == left) & (heap[child + 1, 1] < heap[child, 1])
        heap[slot, 0], heap[slot, 1], slot, child = heap[child, 0], heap[child, 1], child, 2 * child + 1
    _sift_up(heap, slot, heap[size, 0], heap[size, 1])
