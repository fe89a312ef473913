"""Iterated local search for long tours that need no unloading, after Silva, Subramanian, Vidal and Ochi.

Every move is a *trade*: two stretches of tour change places. Either may be empty or reversed, so that 2-opt,
or-opt, swaps and exchanges of tails are all trades. Joining stretches values one in constant time. That is
exact where legs and rates of cost never change, and a replay has the last word.
"""

import math
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Flags, Floats, Ints, Kernel, helper, inlined_helper
from ...domains.legs import TAKES, arrival
from .recreating import MODULUS, below
from .tours import Instance, cost_at

_NEIGHBOURS = 10
_SHORT, _LONG = 10, 2  # a kick trades stretches of up to a tour's length over one of these
_LEAST_GAIN = 1e-12  # of the cost
# Sums up to a place: of the legs, the legs driven backwards, the rates, and rate times each of the first two.
_TURN, _BACK, _RATE, _COST, _BACK_COST, _SUMS = range(6)
# Moves by the lengths of the stretch that goes beside a neighbour and of the one that it ousts, and reversal.
_ANY, _REST = -1, -2
_MOVES = np.array(
    [
        (1, 0, 0),
        (1, 1, 0),
        (2, 0, 0),
        (2, 0, 1),
        (3, 0, 0),
        (3, 0, 1),
        (_ANY, 0, 0),
        (_ANY, 0, 1),
        (_REST, 0, 1),
    ]
)

Stretch = tuple[int, int, int, int]  # a truck, its first place, the place after its last, and 1 if reversed
_Beginning = tuple[int, float, float]  # of a tour: its last stop, the turn and the cost


class Orders(NamedTuple):
    stops: Ints  # by truck and place; place 0 is the start
    counts: Ints  # by truck: its pickups
    ready: Ints  # by truck


class _Sums(NamedTuple):
    sums: Floats  # by truck and place
    costs: Floats  # by truck: the true one
    truck_of: Ints  # by person, or -1
    place_of: Ints
    is_due: Flags  # by person: whether their moves are to be looked at
    spare: Ints  # two tours


@helper
def summed(instance: Instance, orders: Orders) -> _Sums:
    people, (trucks, places) = len(instance.weights), orders.stops.shape
    known = _Sums(
        np.zeros((trucks, places, _SUMS)),
        np.zeros(trucks),
        np.full(people, -1),
        np.zeros(people, np.int64),
        np.ones(people, np.bool_),
        np.zeros((2, places), np.int64),
    )
    for truck in range(trucks):
        _sum_up(instance, orders, known, truck)
    return known


@Kernel
def trade_and_kick(
    instance: Instance,
    all_orders: tuple[Orders, Orders, Orders],
    kicks: int,
    temperature: float,
    random: Ints,
) -> None:
    """The orders are the current ones, which must be on time, a spare copy, and the best."""
    orders, accepted, best = all_orders
    known, value, record = summed(instance, orders), np.inf, summed(instance, best).costs.sum()
    for done in range(kicks):
        if done:
            _kick(instance, orders, known, random)
        _descend(instance, orders, known, random)
        cost = known.costs.sum()
        if cost < record:
            record = cost
            _copy(orders, best)
        if cost < value - temperature * math.log((1 + below(random, MODULUS)) / MODULUS):
            value = cost
            _copy(orders, accepted)
        else:
            _copy(accepted, orders)
            for truck in range(len(orders.counts)):
                _sum_up(instance, orders, known, truck)


@helper
def _kick(instance: Instance, orders: Orders, known: _Sums, random: Ints) -> None:
    for _ in range(20):
        one, other = _any_stretch(orders, random), _any_stretch(orders, random)
        if _is_trade(orders, one, other) and _trade(instance, orders, known, one, other, np.inf):
            return


@inlined_helper
def _any_stretch(orders: Orders, random: Ints) -> Stretch:
    truck = below(random, len(orders.counts))
    count = int(orders.counts[truck])
    begin, longest = 1 + below(random, count), 2 + count // (_SHORT if below(random, 4) else _LONG)
    return truck, begin, min(begin + 1 + below(random, longest), count + 1), int(not below(random, 8))


@helper
def _descend(instance: Instance, orders: Orders, known: _Sums, random: Ints) -> None:
    """Put each person who is due beside a neighbour or after a start, until that helps nobody."""
    people, trucks = len(known.is_due), len(orders.counts)
    person, quiet = below(random, people), 0
    while quiet < people:
        person, quiet = (person + 1) % people, quiet + 1
        if not known.is_due[person] or known.truck_of[person] < 0:
            continue
        known.is_due[person], least, any_length = False, 0.0, 4 + below(random, people // trucks // 3 + 1)
        chosen = (0, 0, 0, 0), (0, 0, 0, 0)
        for number in range(2 * min(_NEIGHBOURS, people - 1) + min(trucks, _NEIGHBOURS)):
            near, is_after = instance.nearest_first[person, 1 + number // 2 % max(people - 1, 1)], number & 1
            truck, cut = known.truck_of[near], known.place_of[near] + is_after
            if number >= 2 * min(_NEIGHBOURS, people - 1):
                truck, cut, is_after = (person + number) % trucks, 1, 1
            for move in range(len(_MOVES) if truck >= 0 else 0):
                one, other = _move(orders, known, person, (truck, cut, is_after), move, any_length)
                if _is_trade(orders, one, other):
                    change = change_by(instance, orders, known, one, other)
                    if change < least:
                        least, chosen = change, (one, other)
        if least < 0 and _trade(instance, orders, known, chosen[0], chosen[1], 1 - _LEAST_GAIN):
            quiet = 0


@inlined_helper
def _move(
    orders: Orders, known: _Sums, person: int, beside: tuple[int, int, int], move: int, any_length: int
) -> tuple[Stretch, Stretch]:
    """The trade that brings the person to a cut in a tour, as the first after it or the last before it."""
    (truck, cut, is_after), own, place = beside, known.truck_of[person], known.place_of[person]
    length, ousted, is_reversed = _MOVES[move, 0], _MOVES[move, 1], _MOVES[move, 2]
    if length == _REST and own != truck:
        tail = place + 1 - is_after
        return (truck, cut, orders.counts[truck] + 1, 0), (own, tail, orders.counts[own] + 1, 0)
    if length == _REST:  # 2-opt
        other_cut = place + is_after
        return (own, min(cut, other_cut), min(cut, other_cut), 0), (
            own,
            min(cut, other_cut),
            max(cut, other_cut),
            1,
        )
    length = any_length if length == _ANY else length
    begin, first = place if is_after != is_reversed else place + 1 - length, cut if is_after else cut - ousted
    return (truck, first, first + ousted, 0), (own, begin, begin + length, is_reversed)


@inlined_helper
def _is_trade(orders: Orders, one: Stretch, other: Stretch) -> bool:
    is_within = one[2] <= orders.counts[one[0]] + 1 and other[2] <= orders.counts[other[0]] + 1
    is_apart = one[0] != other[0] or one[2] <= other[1] or other[2] <= one[1]
    return bool(is_within and is_apart and one[1] > 0 and other[1] > 0)


@inlined_helper
def _pieces(orders: Orders, one: Stretch, other: Stretch) -> tuple[int, Stretch, Stretch, Stretch, Stretch]:
    """Of the first one's tour after the trade: the place from which it differs, and what follows."""
    truck, end = one[0], orders.counts[one[0]] + 1
    if truck != other[0]:
        return one[1], other, (truck, one[2], end, 0), (0, 0, 0, 0), (0, 0, 0, 0)
    sooner, later = (one, other) if one[2] <= other[1] else (other, one)
    return sooner[1], later, (truck, sooner[2], later[1], 0), sooner, (truck, later[2], end, 0)


@inlined_helper
def change_by(instance: Instance, orders: Orders, known: _Sums, one: Stretch, other: Stretch) -> float:
    """In the cost, by joining stretches."""
    change = 0.0
    for _ in range(1 if one[0] == other[0] else 2):
        truck, (cut, first, second, third, fourth) = one[0], _pieces(orders, one, other)
        tour = (
            orders.stops[truck, cut - 1],
            known.sums[truck, cut - 1, _TURN],
            known.sums[truck, cut - 1, _COST],
        )
        tour = _joined(instance, orders, known, _joined(instance, orders, known, tour, first), second)
        tour = _joined(instance, orders, known, _joined(instance, orders, known, tour, third), fourth)
        change, one, other = change + tour[2] - known.sums[truck, orders.counts[truck], _COST], other, one
    return change


@inlined_helper
def _joined(
    instance: Instance, orders: Orders, known: _Sums, tour: _Beginning, stretch: Stretch
) -> _Beginning:
    (stop, turn, cost), (truck, begin, end, is_reversed), sums = tour, stretch, known.sums
    if begin == end:
        return tour
    rate = sums[truck, end - 1, _RATE] - sums[truck, begin - 1, _RATE]
    if is_reversed:
        turn += _shortest(instance, stop, orders.stops[truck, end - 1]) + sums[truck, end - 1, _BACK]
        cost += rate * turn - sums[truck, end - 1, _BACK_COST] + sums[truck, begin - 1, _BACK_COST]
        return orders.stops[truck, begin], turn - sums[truck, begin, _BACK], cost
    turn += _shortest(instance, stop, orders.stops[truck, begin]) - sums[truck, begin, _TURN]
    cost += rate * turn + sums[truck, end - 1, _COST] - sums[truck, begin - 1, _COST]
    return orders.stops[truck, end - 1], turn + sums[truck, end - 1, _TURN], cost


@inlined_helper
def _shortest(instance: Instance, origin: int, goal: int) -> float:
    return float(instance.legs.pieces[np.uint64(origin * instance.legs.goals + goal), TAKES])


@helper
def _trade(
    instance: Instance, orders: Orders, known: _Sums, one: Stretch, other: Stretch, most: float
) -> bool:
    """Makes it, if a replay is on time and costs less than this share of what the tours did."""
    sides, before, after, counts = 1 if one[0] == other[0] else 2, 0.0, 0.0, (0, 0)
    for side in range(sides):
        truck, (cut, first, second, third, fourth) = one[0], _pieces(orders, one, other)
        count = 0
        for giver, begin, end, is_reversed in ((truck, 0, cut, 0), first, second, third, fourth):
            for place in range(begin, end):
                known.spare[side, count] = orders.stops[
                    giver, begin + end - 1 - place if is_reversed else place
                ]
                count += 1
        before += known.costs[truck]
        after += _replayed(instance, known.spare[side], count - 1, orders.ready[truck])
        counts, one, other = (counts[1], count - 1), other, one
    if not after < most * (before + _LEAST_GAIN):
        return False
    for truck, begin, end, _ in (one, other):
        for place in (begin - 1, begin, end - 1, end):
            if 0 < place <= orders.counts[truck]:
                known.is_due[orders.stops[truck, place]] = True
    for side in range(sides):
        truck, count = (one[0], other[0])[side], counts[side + 2 - sides]
        orders.counts[truck] = count
        for place in range(count + 1):
            orders.stops[truck, place] = known.spare[side, place]
        _sum_up(instance, orders, known, truck)
    return True


@inlined_helper
def _replayed(instance: Instance, stops: Ints, count: int, turn: int) -> float:
    cost = 0.0
    for place in range(1, count + 1):
        turn = arrival(instance.legs, stops[place - 1], turn, stops[place])
        if turn > instance.latest[stops[place]]:
            return np.inf
        cost += cost_at(instance.costs, stops[place], turn)
    return cost


@inlined_helper
def _sum_up(instance: Instance, orders: Orders, known: _Sums, truck: int) -> None:
    stops, sums = orders.stops[truck], known.sums[truck]
    sums[0, _TURN] = orders.ready[truck]
    for place in range(1, orders.counts[truck] + 1):
        before, person, rate = stops[place - 1], stops[place], instance.least_rates[stops[place]]
        known.truck_of[person], known.place_of[person] = truck, place
        sums[place, _TURN] = sums[place - 1, _TURN] + _shortest(instance, before, person)
        sums[place, _BACK] = sums[place - 1, _BACK] + (
            _shortest(instance, person, before) if place > 1 else 0
        )
        sums[place, _RATE] = sums[place - 1, _RATE] + rate
        sums[place, _COST] = sums[place - 1, _COST] + rate * sums[place, _TURN]
        sums[place, _BACK_COST] = sums[place - 1, _BACK_COST] + rate * sums[place, _BACK]
    known.costs[truck] = _replayed(instance, stops, orders.counts[truck], orders.ready[truck])


@inlined_helper
def _copy(source: Orders, target: Orders) -> None:
    for truck in range(len(source.counts)):
        target.counts[truck] = source.counts[truck]
        for place in range(source.counts[truck] + 1):
            target.stops[truck, place] = source.stops[truck, place]
