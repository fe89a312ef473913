"""The labelling algorithm: the cheapest chain of stops that begins at each (person, turn).

A chain revisits nobody that it remembers (`ng_sets.py`). Every real route is such a chain, so the cheapest
chain is a lower bound.
"""

from dataclasses import dataclass

import numpy as np

from ....adapters.kernel import Ints, Kernel
from ....core.budget import Budget, TooLargeError
from ..columns import Stop
from ..ng_sets import BIT_HASH, NgSets
from ..problem import FORBIDDEN, ReducedCosts

# A label is one chain, in a row of these columns. Its first stop is `person * turns + turn`.
_COST, _MEMORY, _STOP, _NEXT = range(4)
_NO_LABEL = -1
_MAX_LABELS = 20_000_000
_WIDEST = 256  # labels for one stop; past that the dearest forgets everybody, which is a relaxation


@dataclass(frozen=True)
class Labels:
    """Valid until the next search, which reuses the labels."""

    costs: Ints  # by person and turn
    count: int
    _second: Ints
    _labels: Ints

    def stops_from(self, person: int, turn: int) -> tuple[Stop, ...]:
        stops, label = [(person, turn)], self._second.item(person, turn)
        turns, field = self.costs.shape[1], self._labels.item
        while label != _NO_LABEL:
            stops.append(divmod(field(label, _STOP), turns))
            label = field(label, _NEXT)
        return tuple(stops)


class Labelling:
    def __init__(self, durations: Ints, set_out_by: Ints, ng_sets: NgSets, budget: Budget) -> None:
        """The tables are by piece, person and person, as in `TravelTimes`."""
        self._durations, self._set_out_by, self._ng_sets = durations, set_out_by, ng_sets
        self._budget = budget
        self._nearest_first = np.argsort(durations[0], axis=1, kind="stable")
        self._sorted_durations = np.sort(durations[0], axis=1)
        self._arcs = np.empty((*durations[0].shape, 3), np.int64)
        self._labels = np.empty((1 << 14, 4), np.int64)

    def cheapest(
        self,
        reduced: ReducedCosts,
        *,
        from_everywhere: bool = False,
        is_joined: bool = False,
        beam: int = 0,
        widest: int | None = None,
        limits: Ints | None = None,
    ) -> Labels:
        """Chains of gainful stops; or, `from_everywhere`, of any allowed stop and then gainful ones.

        A chain pays for all but beginning. With `is_joined` its first stop is also another chain's,
        which pays that stop's part in the subset rows.
        A `beam` keeps only so many labels a stop, and may miss the cheapest chain.
        With `widest`, the last label that a stop keeps forgets everybody, so the costs may be too low.
        A chain is dropped if it costs as much as its first stop's entry in `limits`.
        """
        stop_costs, end_costs, marks = map(
            np.ascontiguousarray, (reduced.stops, reduced.lasts, reduced.marks)
        )
        kept, lent, flips, row_penalties = self._ng_sets.with_subset_rows(reduced.subset_rows)
        people, turns = stop_costs.shape
        # Pricing is repeated more often the more people there are, so a large task should not start slowly.
        steps = stop_costs.size * (people + 8) + people**5
        buckets, floors = np.empty((turns + 1, people, 3), np.int64), np.empty(turns + 1, np.int64)
        spans = np.empty((3, people), np.int64)
        front = np.empty((max(beam, widest or _WIDEST) + 1, 3), np.int64)
        limits = np.full_like(stop_costs, 2 * FORBIDDEN) if limits is None else limits
        while True:
            self._budget.check()
            costs, second = np.full_like(stop_costs, FORBIDDEN), np.empty_like(stop_costs)
            count = _label_backward.sized(steps, self._budget)(
                self._durations, self._set_out_by, self._nearest_first, self._sorted_durations,
                self._ng_sets.bit_of, kept, lent, flips, row_penalties, is_joined, stop_costs, end_costs,
                limits, marks, reduced.penalties, FORBIDDEN if from_everywhere else 0, beam, costs, second,
                self._labels, buckets, floors, front, self._arcs, spans,
            )  # fmt: skip
            if count >= 0:
                return Labels(costs, count, second, self._labels)
            if len(self._labels) > _MAX_LABELS // 4:
                raise TooLargeError("the pricing tables reached their memory limit")
            self._labels = np.empty((4 * len(self._labels), 4), np.int64)


_LEAST, _FIRST, _END = range(3)  # of a bucket: the unbeaten labels of one person, on one turn or later


@Kernel
def _label_backward(
    durations: Ints,
    set_out_by: Ints,
    nearest_first: Ints,
    sorted_durations: Ints,
    bit_of: Ints,
    kept: Ints,
    lent: Ints,
    flips: Ints,
    row_penalties: Ints,
    is_joined: bool,
    stop_costs: Ints,
    end_costs: Ints,
    limits: Ints,
    marks: Ints,
    penalties: Ints,
    begin_below: int,
    beam: int,
    costs: Ints,
    second: Ints,
    labels: Ints,
    buckets: Ints,
    floors: Ints,
    front: Ints,
    arcs: Ints,
    spans: Ints,
) -> int:
    """Fill `costs` and `second`, from the last turn to the first. Returns the labels used, or -1 if short.

    `floors[turn]` is the least cost in any bucket. `front` holds one stop's unbeaten ways to go on, cheapest
    first: their cost, their memory, and the label that they go on with. `arcs[person]` holds those who
    could come next, nearest first: who, the drive, and the last turn to set out.
    """
    people, turns = stop_costs.shape
    used, has_pieces, has_marks = 0, len(durations) > 1, len(penalties) > 0
    flat_marks, width = marks.reshape(-1), beam if beam else len(front) - 1
    first_turns, last_gains, degrees = spans[0], spans[1], spans[2]

    def owed(person: int, bits: int) -> int:
        """The penalties of the subset rows that have these bits there."""
        total = 0
        while bits:
            total += row_penalties[person, (bits & -bits) % BIT_HASH]
            bits &= bits - 1
        return total

    floors[turns] = FORBIDDEN
    for person in range(people):
        buckets[turns, person, _LEAST] = FORBIDDEN
        buckets[turns, person, _FIRST] = buckets[turns, person, _END] = 0
        first_turns[person], last_gains[person], degrees[person] = turns, -1, 0
        for turn in range(turns):
            if stop_costs[person, turn] < begin_below:
                first_turns[person] = min(first_turns[person], turn)
            if stop_costs[person, turn] < 0:
                last_gains[person] = turn
    for person in range(people):
        for rank in range(people):
            other, drive, arc = nearest_first[person, rank], sorted_durations[person, rank], degrees[person]
            arcs[person, arc, 0], arcs[person, arc, 1] = other, drive
            arcs[person, arc, 2] = last_gains[other] - drive
            degrees[person] += (other != person) & (first_turns[person] + drive <= last_gains[other])
    for turn in range(turns - 1, -1, -1):
        floors[turn] = floors[turn + 1]
        for person in range(people):
            for column in range(3):
                buckets[turn, person, column] = buckets[turn + 1, person, column]
            here = stop_costs[person, turn]
            if here >= begin_below:
                continue

            # A way on that remembers nobody else beats all that cost more: it sets the ceiling.
            alone, too_dear = bit_of[person, person], min(limits[person, turn] - here, FORBIDDEN)
            ceiling = min(end_costs[person, turn], too_dear)
            front[0, 0], front[0, 1], front[0, 2], size = ceiling, alone, _NO_LABEL, 1
            for arc in range(degrees[person]):
                if turn > arcs[person, arc, 2]:
                    continue
                other, arrival = arcs[person, arc, 0], turn + arcs[person, arc, 1]
                if floors[arrival] >= ceiling:
                    break
                if has_pieces:
                    piece = 0
                    while set_out_by[piece, person, other] < turn:
                        piece += 1
                    arrival = min(turn + durations[piece, person, other], turns)
                if buckets[arrival, other, _LEAST] >= ceiling:
                    continue
                own, shared = bit_of[other, person], kept[person, other] if here < 0 else 0
                for label in range(buckets[arrival, other, _FIRST], buckets[arrival, other, _END]):
                    cost, memory = labels[label, _COST], labels[label, _MEMORY]
                    if cost >= ceiling:
                        break
                    if memory & own:
                        continue
                    if has_marks:
                        unpaid, index = flat_marks[labels[label, _STOP]] & ~marks[person, turn], 0
                        while unpaid:
                            cost += penalties[index] * (unpaid & 1)
                            unpaid, index = unpaid >> 1, index + 1
                    memory, slot = memory & shared | alone, 0
                    while slot < size and front[slot, 0] <= cost and front[slot, 1] & ~memory:
                        slot += 1
                    if slot == width or (slot < size and front[slot, 0] <= cost):
                        continue

                    # Insert it, and move up those behind it that it does not beat.
                    held_cost, held_memory, held_label, top = cost, memory, label, slot
                    for index in range(slot, size):
                        if memory & ~front[index, 1]:
                            moved = front[index, 0], front[index, 1], front[index, 2]
                            front[top, 0], front[top, 1], front[top, 2] = held_cost, held_memory, held_label
                            held_cost, held_memory, held_label = moved
                            top += 1
                    front[top, 0], front[top, 1], front[top, 2] = held_cost, held_memory, held_label
                    size = min(top + 1, width)
                    if size == width and not beam:
                        front[size - 1, 1] = alone
                    ceiling = min(ceiling, front[size - 1, 0])
                    if memory & ~lent[person] == alone:
                        ceiling = min(ceiling, cost + owed(person, memory ^ alone))
            if front[0, 0] >= too_dear:
                continue
            costs[person, turn], second[person, turn] = here + front[0, 0], front[0, 2]
            if here >= 0:
                continue
            size -= int(front[size - 1, 0] >= too_dear)

            # Pay the subset rows that this visit makes even, and sort again.
            for index in range(size if flips[person] else 0):
                cost, memory, following = front[index, 0], front[index, 1], front[index, 2]
                cost, slot = cost + owed(person, memory & flips[person]), index
                while slot and front[slot - 1, 0] > cost:
                    for column in range(3):
                        front[slot, column] = front[slot - 1, column]
                    slot -= 1
                front[slot, 0], front[slot, 1], front[slot, 2] = cost, memory ^ flips[person], following
            if not is_joined:
                costs[person, turn], second[person, turn] = here + front[0, 0], front[0, 2]

            # A truck may wait, so merge these with the labels that begin later.
            old, end, first, slot = buckets[turn, person, _FIRST], buckets[turn, person, _END], used, 0
            if used + size + end - old > len(labels):
                return -1
            has_old = False
            while (slot < size or old < end) and not 0 < beam <= used - first:
                if slot < size and (old == end or here + front[slot, 0] <= labels[old, _COST]):
                    cost, memory, following = here + front[slot, 0], front[slot, 1], front[slot, 2]
                    stop, is_old = person * turns + turn, False
                    slot += 1
                else:
                    cost, memory = labels[old, _COST], labels[old, _MEMORY]
                    stop, following, is_old = labels[old, _STOP], labels[old, _NEXT], True
                    old += 1
                rival = first if is_old or has_old or lent[person] else used
                while rival < used and (
                    labels[rival, _MEMORY] & ~memory & ~lent[person]
                    or labels[rival, _COST] + owed(person, labels[rival, _MEMORY] & ~memory) > cost
                    or (has_marks and flat_marks[labels[rival, _STOP]] & ~flat_marks[stop])
                ):
                    rival += 1
                if rival == used:
                    labels[used, _COST], labels[used, _MEMORY] = cost, memory
                    labels[used, _STOP], labels[used, _NEXT] = stop, following
                    used, has_old = used + 1, has_old or is_old
                    if memory == alone and not has_marks:
                        break
            buckets[turn, person, _FIRST], buckets[turn, person, _END] = first, used
            buckets[turn, person, _LEAST] = labels[first, _COST]
            floors[turn] = min(floors[turn], labels[first, _COST])
    return used
