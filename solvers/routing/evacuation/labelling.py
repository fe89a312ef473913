"""The labelling algorithm: the cheapest chains of pickups that begin at each (group, turn), by load.

A chain revisits nobody that it remembers (`ng_sets.py`), and unloads before it would overflow. Every real
route is such a chain, so the cheapest chain is a lower bound.
"""

from dataclasses import dataclass

import numpy as np

from ....adapters.kernel import Ints, Kernel, SmallInts
from ....core.budget import Budget, TooLargeError
from ..columns import Stop
from ..ng_sets import BIT_HASH, NgSets
from ..problem import FORBIDDEN, ReducedCosts

LOADS = 16  # tables by load end here: the last entry stands for all greater loads too

# A label is one chain. Its load is that of its first trip, and its first stop is `group * turns + turn`.
_COST, _MEMORY, _LOAD, _NEXT, _STOP = range(5)
_LEAST, _FIRST, _END = range(
    3
)  # of a bucket: one group's unbeaten labels, that a truck arriving on one turn can begin
_NO_LABEL = -1
_MAX_LABELS = 8_000_000
_WIDEST = 200  # labels for one stop; past that the dearest forgets its past and its load: a relaxation
_BEAM, _NEIGHBOURS = 12, 24  # a rough search keeps so many labels, and goes on to so many groups


@dataclass(frozen=True)
class Labels:
    """Valid until the next search, which reuses the labels."""

    _buckets: Ints
    _labels: Ints

    def best_from(self, turns: Ints) -> tuple[Ints, Ints]:
        """By group: the cost and label of the cheapest chain that begins there on that turn, or waits."""
        buckets = self._buckets[np.minimum(turns, len(self._buckets) - 1), np.arange(len(turns))]
        return buckets[:, _LEAST], buckets[:, _FIRST]

    def stops_from(self, label: int) -> tuple[Stop, ...]:
        stops, turns = [], len(self._buckets) - 1
        while label != _NO_LABEL:
            stops.append(divmod(self._labels.item(label, _STOP), turns))
            label = self._labels.item(label, _NEXT)
        return tuple(stops)


class Labelling:
    def __init__(
        self, row_of: SmallInts, rows: SmallInts, sizes: Ints, seats: int, ng_sets: NgSets, budget: Budget
    ) -> None:
        """The legs are as in `Legs`."""
        self._row_of, self._rows, self._ng_sets, self._budget = row_of, rows, ng_sets, budget
        self._sizes, self._seats = sizes * (seats < sizes.sum()), seats  # room for all needs no counting
        self._nearest_first = np.argsort(rows[row_of[: len(sizes), 0], : len(sizes)], axis=1, kind="stable")
        self._labels = np.empty((1 << 12, 5), np.int64)

    def cheapest(self, reduced: ReducedCosts, roughly: bool, waits: bool) -> Labels:
        """`roughly`, only a few chains are kept for each stop."""
        return self._search(reduced, _BEAM * roughly, waits, np.empty((0, 0, 0), np.int64))

    def by_load(self, reduced: ReducedCosts, waits: bool) -> Ints:
        """[group, turn, load]: the cheapest chain from any allowed stop whose trip takes so many more.

        That stop pays no subset row, so that two chains which meet there never pay one twice.
        """
        table = np.full((*reduced.stops.shape, LOADS), FORBIDDEN)
        self._search(reduced, 0, waits, table)
        return np.minimum.accumulate(table, axis=2)

    def _search(self, reduced: ReducedCosts, beam: int, waits: bool, by_load: Ints) -> Labels:
        stop_costs, end_costs = reduced.stops.copy(), reduced.lasts.copy()
        memories = self._ng_sets.with_subset_rows(reduced.subset_rows)
        groups, turns = stop_costs.shape
        steps = stop_costs.size * (groups + 8) + groups**5  # with many groups it is repeated many times
        buckets, front = np.empty((turns + 1, groups, 3), np.int64), np.empty((_WIDEST + 1, 4), np.int64)
        onward = np.empty((turns, self._rows.shape[1] - groups, groups), np.int32)
        is_live = stop_costs.min(axis=1) < (0 if waits and not by_load.size else FORBIDDEN)
        nearest_first = self._nearest_first[is_live[self._nearest_first]].reshape(groups, -1)
        while True:
            self._budget.check()
            if _label_backward.sized(steps, self._budget)(
                self._row_of, self._rows, nearest_first, self._sizes, self._seats, self._ng_sets.bit_of,
                *memories, stop_costs, end_costs, beam, waits, by_load, self._labels, buckets, onward, front,
            ):  # fmt: skip
                return Labels(buckets, self._labels)
            if len(self._labels) > _MAX_LABELS // 4:
                raise TooLargeError("the pricing tables reached their memory limit")
            self._labels = np.empty((4 * len(self._labels), 5), np.int64)


@Kernel
def _label_backward(
    row_of: SmallInts,
    rows: SmallInts,
    nearest_first: Ints,
    sizes: Ints,
    seats: int,
    bit_of: Ints,
    kept: Ints,
    lent: Ints,
    flips: Ints,
    row_penalties: Ints,
    stop_costs: Ints,
    end_costs: Ints,
    beam: int,
    waits: bool,
    by_load: Ints,
    labels: Ints,
    buckets: Ints,
    onward: SmallInts,
    front: Ints,
) -> bool:
    """Fill the buckets from the last turn to the first. False if `labels` is too short.

    `onward[turn, shelter]` lists the groups by the cheapest chain that a truck leaving then can begin there.
    `front` holds one stop's unbeaten ways to go on, cheapest first.
    """
    groups, turns = stop_costs.shape
    shelters, tabled = onward.shape[1], row_of.shape[1] - 1
    used, width = 0, beam if beam else len(front) - 1
    heeded = 0 if beam else -1  # a rough search lets the cheaper label win, whatever it remembers
    pass_below = 0 if waits else FORBIDDEN  # where trucks may wait, a stop that gains nothing is never needed
    begin_below = FORBIDDEN if by_load.size else pass_below
    leasts, ceilings = np.empty(groups, np.int64), np.empty(min(seats + 1, LOADS), np.int64)
    live, heaviest = nearest_first.shape[1], len(ceilings) - 1
    neighbours = min(live, _NEIGHBOURS) if beam else live

    def owed(group: int, bits: int) -> int:
        """The penalties of the subset rows that have these bits there."""
        total = 0
        while bits:
            total += row_penalties[group, (bits & -bits) % BIT_HASH]
            bits &= bits - 1
        return total

    for group in range(groups):
        buckets[turns, group, _LEAST], buckets[turns, group, _FIRST], buckets[turns, group, _END] = (
            FORBIDDEN,
            0,
            0,
        )
    for turn in range(turns - 1, -1, -1):
        for shelter in range(shelters):
            row = row_of[groups + shelter, min(turn, tabled)]
            for rank in range(live):  # by insertion, as the order changes little from turn to turn
                group = onward[turn + 1, shelter, rank] if turn + 1 < turns else nearest_first[0, rank]
                least, slot = buckets[min(turn + rows[row, group], turns), group, _LEAST], rank
                while slot and leasts[slot - 1] > least:
                    leasts[slot], onward[turn, shelter, slot] = (
                        leasts[slot - 1],
                        onward[turn, shelter, slot - 1],
                    )
                    slot -= 1
                leasts[slot], onward[turn, shelter, slot] = least, group
        for group in range(groups):
            for column in range(3):
                buckets[turn, group, column] = buckets[turn + 1 if waits else turns, group, column]
            here, room = stop_costs[group, turn], seats - sizes[group]
            if here >= begin_below or room < 0:
                continue

            # A way on that remembers nobody else beats all that cost more and take no fewer seats.
            alone, ceiling, size = bit_of[group, group], end_costs[group, turn], 1
            front[0, 0], front[0, 1], front[0, 2], front[0, 3] = ceiling, alone, 0, _NO_LABEL
            for load in range(heaviest + 1):
                ceilings[load] = ceiling
            own_row = row_of[group, min(turn, tabled)]
            for shelter in range(shelters + 1):
                is_straight = shelter == shelters
                leaves = turn if is_straight else turn + int(rows[own_row, groups + shelter])
                row = own_row if is_straight else row_of[groups + shelter, min(leaves, tabled)]
                for rank in range(neighbours if leaves < turns else 0):
                    other = nearest_first[group, rank] if is_straight else int(onward[leaves, shelter, rank])
                    arrival, lightest = min(leaves + rows[row, other], turns), sizes[other] * is_straight
                    ceiling = ceilings[min(lightest, heaviest)]
                    if buckets[arrival, other, _LEAST] >= ceiling:
                        if is_straight:
                            continue
                        break
                    if other == group or lightest > room:
                        continue
                    own, shared = bit_of[other, group], kept[group, other] if here < pass_below else 0
                    for label in range(buckets[arrival, other, _FIRST], buckets[arrival, other, _END]):
                        cost, load = labels[label, _COST], labels[label, _LOAD] if is_straight else 0
                        if cost >= ceiling:
                            break
                        if (
                            load > room
                            or cost >= ceilings[min(load, heaviest)]
                            or labels[label, _MEMORY] & own
                        ):
                            continue
                        memory, slot = labels[label, _MEMORY] & shared | alone, 0
                        while (
                            slot < size
                            and front[slot, _COST] <= cost
                            and (front[slot, _LOAD] > load or front[slot, _MEMORY] & ~memory)
                        ):
                            slot += 1
                        if slot == width or (slot < size and front[slot, _COST] <= cost):
                            continue

                        # Insert it, and move up those behind it that it does not beat.
                        held, top = (cost, memory, load, np.int64(label)), slot
                        for index in range(slot, size):
                            moved = front[index, 0], front[index, 1], front[index, 2], front[index, 3]
                            if load > moved[_LOAD] or memory & ~moved[_MEMORY] & heeded:
                                front[top, 0], front[top, 1], front[top, 2], front[top, 3] = held
                                held, top = moved, top + 1
                        front[top, 0], front[top, 1], front[top, 2], front[top, 3] = held
                        size = min(top + 1, width)
                        if size == width and not beam:
                            front[size - 1, _MEMORY], front[size - 1, _LOAD] = alone, 0
                        for heavier in range((heaviest + 1) * (size == width)):
                            ceilings[heavier] = min(ceilings[heavier], front[size - 1, _COST])
                        if beam or memory & ~lent[group] == alone:
                            cost += owed(group, memory & lent[group])
                            for heavier in range(load, heaviest + 1):
                                ceilings[heavier] = min(ceilings[heavier], cost)
            size -= int(front[size - 1, _COST] >= FORBIDDEN)
            for slot in range(size if by_load.size else 0):
                load = min(front[slot, _LOAD], LOADS - 1)
                by_load[group, turn, load] = min(by_load[group, turn, load], here + front[slot, _COST])
            if here >= pass_below or not size:
                continue

            # Pay the subset rows that this visit makes even, and sort again.
            for index in range(size if flips[group] else 0):
                memory, slot = front[index, _MEMORY], index
                cost = front[index, _COST] + owed(group, memory & flips[group])
                held = cost, memory ^ flips[group], front[index, _LOAD], front[index, _NEXT]
                while slot and front[slot - 1, _COST] > cost:
                    for column in range(4):
                        front[slot, column] = front[slot - 1, column]
                    slot -= 1
                front[slot, 0], front[slot, 1], front[slot, 2], front[slot, 3] = held

            # If a truck may wait, merge these with the labels that begin later.
            old, end, first, slot = buckets[turn, group, _FIRST], buckets[turn, group, _END], used, 0
            if used + size + end - old > len(labels):
                return False
            while (slot < size or old < end) and not 0 < beam <= used - first:
                if slot < size and (old == end or here + front[slot, _COST] <= labels[old, _COST]):
                    labels[used, _COST], labels[used, _MEMORY] = (
                        here + front[slot, _COST],
                        front[slot, _MEMORY],
                    )
                    labels[used, _LOAD], labels[used, _NEXT] = (
                        sizes[group] + front[slot, _LOAD],
                        front[slot, _NEXT],
                    )
                    labels[used, _STOP], slot = group * turns + turn, slot + 1
                else:
                    for column in range(5):
                        labels[used, column] = labels[old, column]
                    old += 1
                rival, memory = first, labels[used, _MEMORY]
                while (
                    labels[rival, _LOAD] > labels[used, _LOAD]
                    or labels[rival, _MEMORY] & ~memory & ~lent[group] & heeded
                    or labels[rival, _COST] + owed(group, labels[rival, _MEMORY] & ~memory)
                    > labels[used, _COST]
                ):
                    rival += 1
                used += int(rival == used)
            buckets[turn, group, _FIRST], buckets[turn, group, _END] = first, used
            buckets[turn, group, _LEAST] = labels[first, _COST]
    return True
