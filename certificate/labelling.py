"""The least reduced cost of a route, by dynamic programming from the last turn to the first.

A *label* is the rest of a route, from one stop on. It may fetch somebody twice if it has forgotten them in
between, so it covers every real route and some more, and the least cost can only come out too low.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .effort import Effort, require_room
from .network import FAR, GUARDS, Flags, Ints, Load, Network

BARRED = 1 << 62  # the reduced cost of a stop that is not allowed
BITS = 62
SLOTS = 67  # no two bits leave the same remainder, so `bit % SLOTS` can index a table
_MOST_LABELS, _WIDEST = 1 << 24, 4_000

# Of a label: its cost; the people whom it remembers; the trios that it has visited an odd number of times;
# the cuts that its first stop is inside; its load until it unloads, and in which pool; and whether it has
# made a marked stop.
COST, REMEMBERED, _ODD, _INSIDE, LOAD, POOL, _IS_MARKED = range(_COLUMNS := 7)


class Memory(NamedTuple):
    """Whom a route remembers. Two people may have the same bit if no stop remembers both."""

    bit_of: Ints  # [stop, person]
    kept: Ints  # [stop, next stop]: the bits that last between them


class Trio(NamedTuple):
    people: Collection[int]
    memory: Collection[int]
    amount: int


class Gated(NamedTuple):
    """A penalty on each drive from outside to inside."""

    stops: Flags  # [turn, person]: which are inside
    starts: Flags  # by class
    end: bool
    amount: int


class Tariff(NamedTuple):
    stops: Ints  # [turn, person]: the reduced cost of that pickup, or BARRED
    trios: Sequence[Trio] = ()
    gated: Sequence[Gated] = ()  # at most BITS
    waits: bool = True
    per_head: Sequence[int] = ()  # by pool: the price of unloading there, 0 or more
    horizon: int = FAR - 1  # for the last unloading. The stops must allow for it where room is free
    barred: Collection[tuple[int, int]] = ()  # a person, and a pool where they may not be unloaded
    marked: Flags | None = None  # [turn, person]: if given, only routes that make one of these stops count


class Labels(NamedTuple):
    rows: Ints
    spans: Ints  # [turn, stop]: where the labels that begin there begin and end in `rows`, cheapest first


def memory_of(network: Network, arcs: Iterable[Collection[Sequence[int]]]) -> Memory:
    """`arcs` are by person. One for whom no bit is left is not remembered."""
    stops = len(network.people) + len(network.fleet)
    memory, used = Memory(*np.zeros((2, stops, stops), np.int64)), np.zeros(stops, np.int64)
    for person, own in enumerate(arcs):
        holders = list({person, *(stop for arc in own for stop in arc)})
        memory.bit_of[holders, person] = bit = _spare_bit(used, holders)
        for one, other in own:
            memory.kept[[one, other], [other, one]] |= bit
    return memory


def _spare_bit(used: Ints, holders: list[int]) -> int:
    taken = int(np.bitwise_or.reduce(used[holders]))
    bit = ~taken & taken + 1 & (1 << BITS) - 1
    used[holders] |= bit
    return bit


def cheapest(network: Network, tariff: Tariff, memory: Memory, effort: Effort) -> list[int]:
    """By class: the least reduced cost of a route, or BARRED if there is none."""
    # A route loses nothing by ending before the turns on which no stop gains, or is marked.
    is_needed = ((tariff.stops < 0) | (tariff.marked is not None and tariff.marked)).any(axis=1)
    tariff = tariff._replace(stops=tariff.stops[: np.flatnonzero(is_needed).max(initial=0) + 1])
    least = [BARRED] * len(network.fleet)
    for capacity in {trucks.capacity for trucks in network.fleet}:
        rows, spans = labels_of(network, tariff, memory, capacity, effort)
        for number, trucks in enumerate(network.fleet):
            if trucks.capacity == capacity:
                own = rows[slice(*spans[0, len(network.people) + number])]
                own = own if tariff.marked is None else own[own[:, _IS_MARKED] > 0]
                least[number] = int(own[:, COST].min(initial=BARRED))
    return least


def labels_of(
    network: Network, tariff: Tariff, memory: Memory, capacity: Load, effort: Effort, everywhere: bool = False
) -> Labels:
    """The classes' starts count as stops on turn 0, numbered after the people.

    A route that may wait loses nothing by leaving out a stop that does not gain. So it makes only those
    that do, and one marked stop; and `everywhere`, any first stop.
    """
    (turns, people), classes = tariff.stops.shape, len(network.fleet)
    stops, marked = people + classes, tariff.marked
    costs, marks, inside = np.full((turns, stops), BARRED), *np.zeros((2, turns, stops), np.int64)
    costs[1:, :people], costs[0, people:] = tariff.stops[1:], 0
    marks[:, :people] = 0 if marked is None else marked[:turns]
    is_live = (costs < BARRED) & ((costs < 0) | (marks > 0) | everywhere | (not tariff.waits))
    is_live[0, people:] = True

    tolls, end_inside = np.zeros(SLOTS, np.int64), 0
    for number, cut in enumerate(tariff.gated):
        inside[:, :people] |= cut.stops[:turns] * (bit := 1 << number)
        inside[0, people:] |= cut.starts * bit
        tolls[bit % SLOTS], end_inside = cut.amount, end_inside | cut.end * bit
    trio_kept, (flips, used) = np.zeros((stops, stops), np.int64), np.zeros((2, stops), np.int64)
    fines = np.zeros((stops, SLOTS), np.int64)
    for trio in tariff.trios:  # one for which no bit is left is not charged
        holders = list(trio.memory)
        trio_kept[np.ix_(holders, holders)] |= (bit := _spare_bit(used, holders))
        flips[list(trio.people)] |= bit
        fines[holders, bit % SLOTS] = trio.amount

    demands, room = network.packed(capacity)
    heads = np.array([one.heads for one in network.people] + [0] * classes, np.int64)
    fees = np.outer(heads, tariff.per_head or [0] * max(1, len(network.pools)))  # [stop, pool]
    for person, pool in tariff.barred:
        fees[person, pool] = BARRED
    covers = np.array([(own[:, None] <= fees).all(axis=0) for own in fees.T])  # a pool is as good for anybody
    rules = (*memory, trio_kept, flips, fines, tolls, np.pad(demands, (0, classes)), fees, covers)
    rows, used_rows = np.empty((1 << 12, _COLUMNS), np.int64), 0
    spans, onward = np.zeros((2, turns + 1, stops, 2), np.int64)  # `onward` allows for waiting
    given = rules, (room, int(end_inside), tariff.waits, marked is not None)
    extend = effort.kernel(_label_one_turn, int(is_live.sum()) * (people + 8) * 4)
    starts = np.array([(one.start, one.ready) for one in network.fleet]).T
    for turn in reversed(range(turns)):
        onward[turn] = onward[turn + 1] * tariff.waits
        if not len(live := np.flatnonzero(is_live[turn])):
            continue
        leaving = (live, np.full_like(live, turn)) if turn else starts
        pickups = np.minimum(network.pickups_after(*leaving), turns)
        may_end = np.ones((len(live), len(covers)), np.bool_)
        if turn and fees.any():
            may_end = network.out_by(*leaving) <= tariff.horizon
        here = np.column_stack([live, costs[turn, live], marks[turn, live], inside[turn, live], may_end])
        at_once = 1 if np.diff(onward[turn + 1]).max() > 100 else stops  # so that the clock is seen often
        for some in (slice(first, first + at_once) for first in range(0, len(live), at_once)):
            batch = turn, here[some], pickups[some], given
            while (end := extend(*batch, (spans, onward, rows), used_rows)) < 0:
                require_room("the labels of a route's stops", 2 * len(rows), _MOST_LABELS)
                require_room("the labels of one stop", _WIDEST + (end == -2), _WIDEST)
                rows = np.concatenate([rows, np.empty_like(rows)])
                onward[turn, live[some]] = onward[turn + 1, live[some]] * tariff.waits
            used_rows = end
            effort.check()
    return Labels(rows, spans)


def _label_one_turn(turn: int, here: Ints, pickups: Ints, given: Any, tables: Any, end: int) -> int:
    """Add the labels that begin on this turn after row `end`. Returns the new end, or an error below 0."""
    bit_of, kept, trio_kept, flips, fines, tolls, demands, fees, covers = given[0]
    (room, end_inside, waits, has_marks), (spans, onward, rows) = given[1], tables
    is_best = [covers[pool].all() for pool in range(len(covers))]

    def fits(load: int, capacity: int) -> bool:
        return (capacity | GUARDS) - load & GUARDS == GUARDS

    def total(amounts: Ints, bits: int) -> int:
        found = 0
        while bits:
            found, bits = found + amounts[(bits & -bits) % SLOTS], bits & bits - 1
        return found

    def beats(stop: int, one: int, other: int) -> bool:
        """Whatever may come before the other label may come before this one, and then costs no more."""
        return bool(
            not rows[one, REMEMBERED] & ~rows[other, REMEMBERED]
            and not rows[one, _INSIDE] & ~rows[other, _INSIDE]
            and rows[one, _IS_MARKED] >= rows[other, _IS_MARKED]
            and covers[rows[one, POOL], rows[other, POOL]]
            and fits(rows[one, LOAD], rows[other, LOAD])
            and total(fines[stop], rows[one, _ODD] & ~rows[other, _ODD])
            <= rows[other, COST] - rows[one, COST]
        )

    def offer(stop: int, first: int, new: int) -> int:
        """Sort the label in row `new` in among those from `first`. Returns the end of the unbeaten."""
        for old in range(first, new):
            if beats(stop, old, new):
                return new
        last = first
        for old in range(first, new + 1):
            if old == new or not beats(stop, new, old):
                for column in range(_COLUMNS):
                    rows[last, column] = rows[old, column]
                last += 1
        for row in range(last - 1, first, -1):
            if rows[row, COST] >= rows[row - 1, COST]:
                break
            for column in range(_COLUMNS):
                rows[row, column], rows[row - 1, column] = rows[row - 1, column], rows[row, column]
        return last

    for index in range(len(here)):
        stop, cost, mark, inside = here[index, :4]
        own, demand, first = bit_of[stop, stop], demands[stop], end
        is_needless = waits and turn > 0 and cost >= 0
        if not fits(demand, room):
            continue
        if end + len(covers) + 1 > len(rows):
            return -1
        # One that remembers and carries nobody else, to the best pool, beats all that cost more than this.
        ceiling = BARRED
        for pool in range(len(covers)):
            if here[index, 4 + pool] and fees[stop, pool] < BARRED:
                paid = cost + fees[stop, pool] + total(tolls, end_inside & ~inside)
                rows[end] = paid, own, flips[stop], inside, demand, pool, mark
                ceiling, end = paid if is_best[pool] else ceiling, offer(stop, first, end)
        marked_ceiling = ceiling if mark else BARRED
        for way in range(pickups.shape[1]):
            for other in range(pickups.shape[2]):
                arrival = pickups[index, way, other]
                for rest in range(onward[arrival, other, 0], onward[arrival, other, 1] * (other != stop)):
                    is_marked, load = rows[rest, _IS_MARKED], demand + rows[rest, LOAD] * (way == 0)
                    pool, so_far = way - 1 if way else rows[rest, POOL], cost + rows[rest, COST]
                    if so_far >= (marked_ceiling if has_marks else ceiling):
                        break
                    if rows[rest, REMEMBERED] & bit_of[other, stop] or not fits(load, room):
                        continue
                    if fees[stop, pool] == BARRED or (is_needless if is_marked else so_far >= ceiling):
                        continue
                    if end + 2 > len(rows) or end - first > _WIDEST:
                        return -2 if end - first > _WIDEST else -1
                    odd = rows[rest, _ODD] & trio_kept[stop, other]
                    remembered = rows[rest, REMEMBERED] & kept[stop, other] | own
                    paid = total(fines[stop], odd & flips[stop]) + total(tolls, rows[rest, _INSIDE] & ~inside)
                    paid += so_far + fees[stop, pool]
                    rows[end] = paid, remembered, odd ^ flips[stop], inside, load, pool, mark | is_marked
                    if remembered == own and load == demand and is_best[pool]:
                        worst = paid + total(fines[stop], odd)
                        ceiling = min(ceiling, worst)
                        marked_ceiling = min(marked_ceiling, worst if mark | is_marked else BARRED)
                    end = offer(stop, first, end)
        spans[turn, stop] = first, end
        if not waits:
            onward[turn, stop] = first, end
        elif mark or cost < 0:  # a truck that is early may make this stop now, or later
            merged, later = end, onward[turn, stop].copy()
            if 2 * end - first + later[1] - later[0] >= len(rows):
                return -1
            for begin, finish in ((first, merged), (later[0], later[1])):
                for row in range(begin, finish):
                    rows[end] = rows[row]
                    end = offer(stop, merged, end)
            onward[turn, stop] = merged, end
    return end
