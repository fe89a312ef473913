"""The annealer's inner loop: rewire the tours, take out some neighbours, and put them back greedily."""

import math
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Flags, Floats, Ints, Kernel, inlined_helper
from ...domains.legs import arrival
from ...domains.loads import fits
from .columns import STRAIGHT, Stop
from .tours import (
    ABOARD,
    AHEAD,
    COST,
    HEADS,
    KEEPS_CALLS,
    LEFT,
    NEXT_TRIP,
    OVER,
    RATE,
    REMOVED,
    SHELTER,
    SLACK,
    STOP,
    TURN,
    Instance,
    Tours,
    by_shelter,
    copy_tours,
    cost_at,
    give_up_room,
    last_shelter,
    mend,
    take_room,
)

MODULUS, _MULTIPLIER = 2_147_483_647, 48_271  # a Lehmer generator runs alike interpreted and compiled
_MOST_REMOVED, _MOST_STRINGS, _LONGEST_STRING = 16, 4, 6
_MOST_RETRIED = 12  # of those who were already left behind, in one round
_MOST_TRUCKS, _NEIGHBOURS = 40, 24  # among more trucks, a person tries only those of so many neighbours
_BLINK = 40  # one in so many good places is overlooked
_TIE = 1e-6  # the cost of a turn of length

# For a pickup: the truck, the place, the shelter on the way there, and the one on the way on.
_Option = tuple[int, int, int, int]


class Aim(NamedTuple):
    """To minimise: the charges of those left behind, which grow while they are, plus the cost of the rest."""

    charges: Floats
    growth: float
    thrift: float  # if not 0, each turn that a truck is busy costs so much, and pickups cost nothing
    temperature: float


@Kernel
def ruin_and_recreate(
    instance: Instance,
    aim: Aim,
    rounds: int,
    random: Ints,
    all_tours: tuple[Tours, Tours, Tours],
    record: Floats,
) -> None:
    """The tours are the current ones, a spare copy, and the best, whose lost and cost are the `record`."""
    tours, accepted, best = all_tours
    every_truck, value = np.ones(len(tours.counts), np.bool_), np.inf
    changed, pool, keys = every_truck.copy(), np.empty_like(tours.truck_of), np.empty(len(tours.truck_of))
    tried, can_fill = every_truck.copy(), bool(instance.heads.any())
    for done in range(rounds):
        keeps, first = KEEPS_CALLS * can_fill, 0
        if done:
            _ruin(instance, tours, accepted, changed, random)
        if done and can_fill:
            keeps, first = below(random, 2 * KEEPS_CALLS + 1) // 2, below(random, len(changed))
            _reopen_shelters(tours, changed, random)
        for truck in range(-first, len(changed) - first):
            if changed[truck]:
                mend(instance, aim.thrift, tours, truck % len(changed), keeps)
        most_retried = _MOST_RETRIED if done else len(tours.truck_of)
        for index in range(_fill_pool(instance, aim, tours, most_retried, pool, keys, random)):
            if done and len(tried) > _MOST_TRUCKS:
                _mark_nearby(instance, tours, pool[index], changed, tried)
            taker = _insert(instance, aim.thrift, tours, pool[index], tried, random)
            if taker != LEFT:
                mend(instance, aim.thrift, tours, taker, keeps)
                changed[taker] = True
        lost, cost, trial = _evaluate(instance, aim, tours)
        if (lost, cost) < (record[0], record[1]):
            record[0], record[1] = lost, cost
            copy_tours(tours, best, every_truck)
        if trial < value - aim.temperature * math.log((1 + below(random, MODULUS)) / MODULUS):
            value = trial
            copy_tours(tours, accepted, changed)
        else:
            copy_tours(accepted, tours, changed)
        changed.fill(False)
        for person in instance.reachable:
            if tours.truck_of[person] < 0:
                aim.charges[person] += aim.growth * instance.weights[person]
                value += aim.growth * instance.weights[person]


@inlined_helper
def below(random: Ints, count: int) -> int:
    random[0] = random[0] * _MULTIPLIER % MODULUS
    return int(random[0] * count >> 31)


@inlined_helper
def _ruin(instance: Instance, tours: Tours, accepted: Tours, changed: Flags, random: Ints) -> None:
    """Mark a person's nearest, or a string of pickups around the nearest in each of a few tours."""
    centre, has_trips = instance.reachable[below(random, len(instance.reachable))], instance.scarce.any()
    neighbours, takes_strings = instance.nearest_first[centre], below(random, 4) < (3 if has_trips else 1)
    count = 1 + below(random, _MOST_STRINGS if takes_strings else _MOST_REMOVED)
    is_rewired = not below(random, 4 if has_trips else 2)
    count = count // 2 if is_rewired else count
    for person in neighbours:
        truck = tours.truck_of[person]
        if not count:
            break
        if truck < 0 or (takes_strings and changed[truck]):
            continue
        stops = tours.counts[truck]
        longest = min(stops, _LONGEST_STRING if below(random, 8) else _MOST_REMOVED) if takes_strings else 1
        length = 1 + below(random, longest)
        begin = min(max(_place_of(tours, person) - below(random, length), 1), stops - length + 1)
        for place in range(begin, begin + length):
            tours.truck_of[tours.visits[truck, place, STOP]] = REMOVED
        changed[truck], count = True, count - 1
    near = neighbours[below(random, min(len(neighbours), _MOST_REMOVED))]
    if is_rewired and near != centre and min(accepted.truck_of[centre], accepted.truck_of[near]) >= 0:
        _rewire(tours, accepted, centre, near, changed, random)


@inlined_helper
def _reopen_shelters(tours: Tours, changed: Flags, random: Ints) -> None:
    """The changed trucks give up their room, to be shared out anew, and may move a trip elsewhere."""
    for truck in range(len(changed)):
        if changed[truck]:
            give_up_room(tours, truck)
            place = below(random, tours.counts[truck] + 1)
            if tours.visits[truck, place, SHELTER] != STRAIGHT:
                tours.visits[truck, place, SHELTER] = len(tours.truck_of) + below(random, len(tours.free))


@inlined_helper
def _place_of(tours: Tours, person: int) -> int:
    truck, place = tours.truck_of[person], 1
    while tours.visits[truck, place, STOP] != person:
        place += 1
    return place


@inlined_helper
def _rewire(tours: Tours, old: Tours, centre: int, near: int, changed: Flags, random: Ints) -> None:
    """Go on to `near` from the centre, or from another truck. Putting people back one by one never would."""
    one, cut = old.truck_of[centre], _place_of(old, centre) + 1
    other, begin, way = old.truck_of[near], _place_of(old, near), below(random, 3)
    if not below(random, 3):  # from a start, or from wherever some truck is at about that time
        one, cut = below(random, len(changed)), 1
        turn = old.visits[other, begin, TURN] if below(random, 4) else 0
        while cut <= old.counts[one] and old.visits[one, cut, TURN] < turn:
            cut += 1
        cut = max(1, cut - below(random, 2))
    if one == other and begin < cut:
        cut, begin = begin + 1, cut - 1
    end, other_end = old.counts[one] + 1, old.counts[other] + 1
    stretch_end = other_end if way == 1 else min(begin + 1 + below(random, _MOST_REMOVED), other_end)
    if one == other and begin <= cut:
        return
    changed[one] = changed[other] = True
    tours.counts[other], tours.counts[one] = begin - 1, cut - 1
    if one != other and way:  # two trucks trade the rest of their tours
        _append(tours, one, old, other, range(begin, other_end, 1))
        _append(tours, other, old, one, range(cut, end, 1))
    elif one != other:  # or one hands over a stretch
        _append(tours, one, old, other, range(begin, stretch_end, 1))
        _append(tours, one, old, one, range(cut, end, 1))
        _append(tours, other, old, other, range(stretch_end, other_end, 1))
    elif way:  # what lies between the two is put off, for a while or until the end
        for places in (range(begin, stretch_end, 1), range(cut, begin, 1), range(stretch_end, end, 1)):
            _append(tours, one, old, one, places)
    else:  # or reversed
        _append(tours, one, old, one, range(begin, cut - 1, -1))
        _append(tours, one, old, one, range(begin + 1, end, 1))


@inlined_helper
def _append(tours: Tours, truck: int, old: Tours, giver: int, places: range) -> None:
    for place in places:
        tours.counts[truck] += 1
        tours.visits[truck, tours.counts[truck], STOP] = old.visits[giver, place, STOP]
        tours.visits[truck, tours.counts[truck], SHELTER] = old.visits[giver, place, SHELTER]


@inlined_helper
def _fill_pool(
    instance: Instance, aim: Aim, tours: Tours, most_retried: int, pool: Ints, keys: Floats, random: Ints
) -> int:
    """Those to put back: the heaviest first, the most urgent, the longest left behind, or in any order."""
    reachable, count, order = instance.reachable, 0, below(random, 5)
    offset = below(random, len(reachable))
    for index in range(-offset, len(reachable) - offset):
        person = reachable[index]
        most_retried -= int(tours.truck_of[person] == LEFT)
        if tours.truck_of[person] == REMOVED or (tours.truck_of[person] == LEFT and most_retried >= 0):
            orders = -instance.weights[person], float(instance.latest[person]), -aim.charges[person], 0.0
            key, slot = orders[min(order, 3)] + below(random, 1024) / 1024, count
            while slot and keys[slot - 1] > key:
                pool[slot], keys[slot], slot = pool[slot - 1], keys[slot - 1], slot - 1
            pool[slot], keys[slot], tours.truck_of[person], count = person, key, LEFT, count + 1
    return count


@inlined_helper
def _mark_nearby(instance: Instance, tours: Tours, person: int, changed: Flags, tried: Flags) -> None:
    """The trucks that fetch the person's neighbours, and those that are changed or have little to do."""
    for truck in range(len(tried)):
        tried[truck] = changed[truck] or tours.counts[truck] < 2
    for near in instance.nearest_first[person, :_NEIGHBOURS]:
        if tours.truck_of[near] >= 0:
            tried[tours.truck_of[near]] = True


@inlined_helper
def _insert(instance: Instance, thrift: float, tours: Tours, person: int, tried: Flags, random: Ints) -> int:
    """Put the person where that adds least. Returns the truck, which is then to be mended, or LEFT."""
    legs, latest, heads = instance.legs, instance.latest[person], instance.heads[person]
    least, chosen = np.inf, (LEFT, 0, STRAIGHT, STRAIGHT)
    for truck in range(len(tours.counts) if not heads or heads <= tours.free.sum() else 0):
        if not tried[truck]:
            continue
        visits, sums, count = tours.visits[truck], tours.sums[truck], tours.counts[truck]
        capacity, demand = instance.capacities[truck], instance.demands[person] & instance.scarce[truck]
        take_room(tours, truck, visits[0, SHELTER], -visits[count, HEADS])  # the last trip can go elsewhere
        for place in range(1, count + 2 if fits(demand, capacity, instance.guards) else 0):
            origin, leaves = visits[place - 1, STOP], visits[place - 1, TURN]
            turn, shelter = arrival(legs, origin, leaves, person), STRAIGHT
            own = 0.0 if thrift else cost_at(instance.costs, person, turn)
            if turn > latest or own >= least:
                break  # later places in this tour are no sooner
            if place <= count:
                delay = arrival(legs, person, turn, visits[place, STOP]) - visits[place, TURN]
                if own + delay * sums[place, RATE] >= least or delay > visits[place, SLACK]:
                    continue  # even with no unloading
            aboard, seated = visits[place - 1, ABOARD], visits[place - 1, HEADS]
            held = _shelter_of(tours, truck, place - 1) if seated else STRAIGHT
            must_unload = not fits(aboard + demand, capacity, instance.guards)
            for unloads in range(int(must_unload), 2 if aboard or seated else 1):
                if unloads:
                    turn, shelter = by_shelter(legs, tours.free, (origin, leaves), person, seated, held)
                    aboard, seated, own = 0, 0, 0.0 if thrift else cost_at(instance.costs, person, turn)
                if turn > latest or own >= least:
                    break
                added, onward = np.inf, STRAIGHT
                if fits(aboard + demand + visits[place, AHEAD], capacity, instance.guards):
                    added = (
                        _diversion(instance, tours, (truck, place), (person, turn), seated) if heads else 0.0
                    )
                if added == np.inf and place <= count:
                    is_held = seated and held != STRAIGHT and heads <= tours.free[held - len(instance.heads)]
                    onward = by_shelter(
                        legs,
                        tours.free,
                        (person, turn),
                        visits[place, STOP],
                        seated + heads,
                        held if is_held else STRAIGHT,
                    )[1]
                    added = np.inf if onward == STRAIGHT else 0.0
                option, added = (truck, place, shelter, onward), added + own
                if added < least:
                    added += _delay_cost(instance, thrift, tours, option, (person, turn), least - added)
                if added < least and (least == np.inf or below(random, _BLINK)):
                    least, chosen = added, option
        take_room(tours, truck, visits[0, SHELTER], visits[count, HEADS])
    truck, place, shelter, onward = chosen
    if truck != LEFT:
        visits = tours.visits[truck]
        visits[place, SHELTER] = onward
        for at in range(tours.counts[truck], place - 1, -1):
            visits[at + 1, STOP], visits[at + 1, SHELTER] = visits[at, STOP], visits[at, SHELTER]
        visits[place, STOP], visits[place, SHELTER] = person, shelter
        tours.counts[truck] += 1
    return truck


@inlined_helper
def _shelter_of(tours: Tours, truck: int, place: int) -> int:
    """Where the trip with this place ends, unless it is the last."""
    end = tours.visits[truck, place, NEXT_TRIP]
    return int(tours.visits[truck, end, SHELTER]) if end <= tours.counts[truck] else STRAIGHT


@inlined_helper
def _diversion(instance: Instance, tours: Tours, at: tuple[int, int], pickup: Stop, seated: int) -> float:
    """About what it costs to find room for the trip at this truck and place, once it has the pickup too."""
    truck, place = at
    visits, count, more = tours.visits[truck], tours.counts[truck], instance.heads[pickup[0]]
    end, last, heads = place, pickup, seated + more
    if place <= count:
        end = visits[place, NEXT_TRIP]
        last, heads = (visits[end - 1, STOP], visits[end - 1, TURN]), heads + visits[end - 1, HEADS]
        heads -= visits[place, HEADS] - instance.heads[visits[place, STOP]]
    if end > count:
        return np.inf if last_shelter(instance, tours.free, last, heads, STRAIGHT) == STRAIGHT else 0.0
    if heads - visits[end - 1, HEADS] <= tours.free[visits[end, SHELTER] - len(instance.heads)]:
        return 0.0
    delay = (
        by_shelter(instance.legs, tours.free, last, visits[end, STOP], heads, STRAIGHT)[0] - visits[end, TURN]
    )
    return np.inf if delay > visits[end, SLACK] else float(delay * tours.sums[truck, end, RATE])


@inlined_helper
def _delay_cost(
    instance: Instance, thrift: float, tours: Tours, option: _Option, pickup: Stop, too_much: float
) -> float:
    """What a pickup there adds to the rest of the tour. A delay never shrinks, but closings add to it."""
    (truck, first, _, onward), (origin, turn), visits, legs = option, pickup, tours.visits, instance.legs
    added, delay = 0.0, turn - visits[truck, first - 1, TURN]
    for place in range(first, tours.counts[truck] + 1):
        person, shelter = (
            visits[truck, place, STOP],
            onward if place == first else visits[truck, place, SHELTER],
        )
        if shelter == STRAIGHT:
            turn = arrival(legs, origin, turn, person)
        else:
            turn = arrival(legs, shelter, arrival(legs, origin, turn, shelter), person)
        origin, delay = person, turn - visits[truck, place, TURN]
        at_least = float(added + delay * tours.sums[truck, place, RATE])
        if delay > visits[truck, place, SLACK]:
            return np.inf
        if at_least >= too_much or instance.is_plain or not delay:
            return at_least
        added += 0.0 if thrift else cost_at(instance.costs, person, turn) - tours.sums[truck, place, COST]
    return float(added + thrift * delay)


@inlined_helper
def _evaluate(instance: Instance, aim: Aim, tours: Tours) -> tuple[float, float, float]:
    """The weight lost, the cost, and the aim's value."""
    lost, cost, charged, busy, length = 0.0, 0.0, 0.0, 0, 0
    for person in instance.reachable:
        if tours.truck_of[person] < 0:
            lost, charged = lost + instance.weights[person], charged + aim.charges[person]
    for truck in range(len(tours.counts)):
        cost, busy = cost + tours.sums[truck, 0, COST], busy + tours.visits[truck, tours.counts[truck], TURN]
        length = max(length, tours.visits[truck, 0, OVER])
    return lost, cost + _TIE * length, charged + (aim.thrift * busy if aim.thrift else cost)
