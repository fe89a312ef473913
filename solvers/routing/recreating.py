"""The annealer's inner loop: rewire the tours, take out some neighbours, and put them back greedily."""

import math
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Flags, Floats, Ints, Kernel, inlined_helper
from ...domains.evacuation.task import FAR
from ...domains.loads import fits
from .columns import STRAIGHT, Stop
from .model import Legs, arrival, by_shelter

MODULUS, _MULTIPLIER = 2_147_483_647, 48_271  # a Lehmer generator runs alike interpreted and compiled
_MOST_REMOVED, _MOST_STRINGS, _LONGEST_STRING = 16, 4, 6
_MOST_RETRIED = 12  # of those who were already left behind, in one round
_BLINK = 40  # one in so many good places is overlooked
_TIE = 1e-6  # the cost of a turn of length
LEFT, _REMOVED = -1, -2  # in place of a person's truck

# Of a visit: who, the shelter on the way there, the turn, the trip's load up to it and from it, and how much
# later it could be. Of the start, the last is the turn on which the tour is over.
STOP, SHELTER, TURN, _ABOARD, _AHEAD, _SLACK = range(6)
_OVER = _SLACK
# Of a visit: its cost, and the least that a turn of delay costs from it on. Of the start: the whole cost.
_COST, _RATE = range(2)
# For a pickup: the truck, the place, the shelter on the way there, and whether the truck then has to unload.
_Option = tuple[int, int, int, bool]


class Instance(NamedTuple):
    legs: Legs
    guards: int
    capacities: Ints  # by truck
    scarce: Ints  # by truck: a mask of the resources that it has to count
    demands: Ints
    weights: Floats
    latest: Ints
    costs: Floats  # by person and turn; each later turn adds as much as the last one did
    least_rates: Floats
    is_plain: bool  # whether a detour delays everybody behind it alike, at a constant rate
    reachable: Ints
    nearest_first: Ints


class Tours(NamedTuple):
    visits: Ints  # by truck and place; place 0 is the start
    sums: Floats  # likewise
    counts: Ints  # by truck: its pickups
    truck_of: Ints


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
    for done in range(rounds):
        if done:
            _ruin(instance, tours, accepted, changed, random)
        for truck in range(len(changed)):
            if changed[truck]:
                _mend(instance, aim.thrift, tours, truck)
        most_retried = _MOST_RETRIED if done else len(tours.truck_of)
        for index in range(_fill_pool(instance, aim, tours, most_retried, pool, keys, random)):
            taker = _insert(instance, aim.thrift, tours, pool[index], random)
            if taker != LEFT:
                _mend(instance, aim.thrift, tours, taker)
                changed[taker] = True
        lost, cost, trial = _evaluate(instance, aim, tours)
        if (lost, cost) < (record[0], record[1]):
            record[0], record[1] = lost, cost
            _copy(tours, best, every_truck)
        if trial < value - aim.temperature * math.log((1 + _below(random, MODULUS)) / MODULUS):
            value = trial
            _copy(tours, accepted, changed)
        else:
            _copy(accepted, tours, changed)
        changed.fill(False)
        for person in instance.reachable:
            if tours.truck_of[person] < 0:
                aim.charges[person] += aim.growth * instance.weights[person]
                value += aim.growth * instance.weights[person]


@inlined_helper
def _below(random: Ints, count: int) -> int:
    random[0] = random[0] * _MULTIPLIER % MODULUS
    return int(random[0] * count >> 31)


@inlined_helper
def _cost(costs: Floats, person: int, turn: int) -> float:
    last = min(turn, costs.shape[1] - 1)
    return float(costs[person, last] + (costs[person, last] - costs[person, last - 1]) * (turn - last))


@inlined_helper
def _ruin(instance: Instance, tours: Tours, accepted: Tours, changed: Flags, random: Ints) -> None:
    """Mark a person's nearest, or a string of pickups around the nearest in each of a few tours."""
    centre, has_trips = instance.reachable[_below(random, len(instance.reachable))], instance.scarce.any()
    neighbours, takes_strings = instance.nearest_first[centre], _below(random, 4) < (3 if has_trips else 1)
    count = 1 + _below(random, _MOST_STRINGS if takes_strings else _MOST_REMOVED)
    is_rewired = not _below(random, 4 if has_trips else 2)
    count = count // 2 if is_rewired else count
    for person in neighbours:
        truck = tours.truck_of[person]
        if not count:
            break
        if truck < 0 or (takes_strings and changed[truck]):
            continue
        stops = tours.counts[truck]
        longest = min(stops, _LONGEST_STRING if _below(random, 8) else _MOST_REMOVED) if takes_strings else 1
        length = 1 + _below(random, longest)
        begin = min(max(_place_of(tours, person) - _below(random, length), 1), stops - length + 1)
        for place in range(begin, begin + length):
            tours.truck_of[tours.visits[truck, place, STOP]] = _REMOVED
        changed[truck], count = True, count - 1
    near = neighbours[_below(random, min(len(neighbours), _MOST_REMOVED))]
    if is_rewired and near != centre and min(accepted.truck_of[centre], accepted.truck_of[near]) >= 0:
        _rewire(tours, accepted, centre, near, changed, random)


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
    other, begin, way = old.truck_of[near], _place_of(old, near), _below(random, 3)
    if not _below(random, 3):  # from a start, or from wherever some truck is at about that time
        one, cut = _below(random, len(changed)), 1
        turn = old.visits[other, begin, TURN] if _below(random, 4) else 0
        while cut <= old.counts[one] and old.visits[one, cut, TURN] < turn:
            cut += 1
        cut = max(1, cut - _below(random, 2))
    if one == other and begin < cut:
        cut, begin = begin + 1, cut - 1
    end, other_end = old.counts[one] + 1, old.counts[other] + 1
    stretch_end = other_end if way == 1 else min(begin + 1 + _below(random, _MOST_REMOVED), other_end)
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
def _mend(instance: Instance, thrift: float, tours: Tours, truck: int) -> None:
    """Drop the removed and whoever cannot be fetched, unload only where needed, and work out the rest."""
    visits, sums, legs, demands = tours.visits[truck], tours.sums[truck], instance.legs, instance.demands
    capacity, scarce, people = instance.capacities[truck], instance.scarce[truck], len(demands)
    kept, shelter = 0, STRAIGHT
    for place in range(1, tours.counts[truck] + 1):
        shelter = max(shelter, visits[place, SHELTER])
        if tours.truck_of[visits[place, STOP]] != _REMOVED:
            kept += 1
            visits[kept, STOP], visits[kept, SHELTER], shelter = visits[place, STOP], shelter, STRAIGHT
    count, sums[0, _COST] = 0, 0.0
    for place in range(1, kept + 1):
        person, end, load = visits[place, STOP], place + 1, visits[count, _ABOARD]
        trip = demand = demands[person] & scarce
        while visits[place, SHELTER] != STRAIGHT and end <= kept and visits[end, SHELTER] == STRAIGHT:
            trip, end = trip + (demands[visits[end, STOP]] & scarce), end + 1
        origin, leaves = visits[count, STOP], visits[count, TURN]
        if load and not fits(load + trip, capacity, instance.guards):
            load, (turn, shelter) = 0, by_shelter(legs, origin, leaves, person)
        else:
            turn, shelter = arrival(legs, origin, leaves, person), STRAIGHT
        tours.truck_of[person] = _REMOVED
        if turn <= instance.latest[person] and fits(demand, capacity, instance.guards):
            count, tours.truck_of[person] = count + 1, truck
            visits[count, STOP], visits[count, SHELTER], visits[count, TURN] = person, shelter, turn
            visits[count, _ABOARD], sums[count, _COST] = load + demand, _cost(instance.costs, person, turn)
            sums[0, _COST] += sums[count, _COST]
    tours.counts[truck], visits[0, _OVER] = count, FAR
    for end in range(people, legs.goals):
        visits[0, _OVER] = min(visits[0, _OVER], arrival(legs, visits[count, STOP], visits[count, TURN], end))
    ahead, rate, slack, visits[count + 1, _AHEAD] = 0, thrift, FAR, 0
    for place in range(count, 0, -1):
        person = visits[place, STOP]
        ahead += demands[person] & scarce
        rate += 0 if thrift else instance.least_rates[person]
        slack = min(slack, instance.latest[person] - visits[place, TURN])
        visits[place, _AHEAD], visits[place, _SLACK], sums[place, _RATE] = ahead, slack, rate
        ahead *= visits[place, SHELTER] == STRAIGHT


@inlined_helper
def _fill_pool(
    instance: Instance, aim: Aim, tours: Tours, most_retried: int, pool: Ints, keys: Floats, random: Ints
) -> int:
    """Those to put back: the heaviest first, the most urgent, the longest left behind, or in any order."""
    reachable, count, order = instance.reachable, 0, _below(random, 5)
    offset = _below(random, len(reachable))
    for index in range(-offset, len(reachable) - offset):
        person = reachable[index]
        most_retried -= int(tours.truck_of[person] == LEFT)
        if tours.truck_of[person] == _REMOVED or (tours.truck_of[person] == LEFT and most_retried >= 0):
            orders = -instance.weights[person], float(instance.latest[person]), -aim.charges[person], 0.0
            key, slot = orders[min(order, 3)] + _below(random, 1024) / 1024, count
            while slot and keys[slot - 1] > key:
                pool[slot], keys[slot], slot = pool[slot - 1], keys[slot - 1], slot - 1
            pool[slot], keys[slot], tours.truck_of[person], count = person, key, LEFT, count + 1
    return count


@inlined_helper
def _insert(instance: Instance, thrift: float, tours: Tours, person: int, random: Ints) -> int:
    """Put the person where that adds least. Returns the truck, which is then to be mended, or LEFT."""
    legs, latest, people = instance.legs, instance.latest[person], len(instance.demands)
    least, chosen = np.inf, (LEFT, 0, STRAIGHT, False)
    for truck in range(len(tours.counts)):
        visits, sums, count = tours.visits[truck], tours.sums[truck], tours.counts[truck]
        capacity, demand = instance.capacities[truck], instance.demands[person] & instance.scarce[truck]
        for place in range(1, count + 2 if fits(demand, capacity, instance.guards) else 0):
            origin, leaves = visits[place - 1, STOP], visits[place - 1, TURN]
            turn, shelter = arrival(legs, origin, leaves, person), STRAIGHT
            own = 0.0 if thrift else _cost(instance.costs, person, turn)
            if turn > latest or own >= least:
                break  # later places in this tour are no sooner
            if place <= count:
                delay = arrival(legs, person, turn, visits[place, STOP]) - visits[place, TURN]
                if own + delay * sums[place, _RATE] >= least or delay > visits[place, _SLACK]:
                    continue  # even with no unloading
            aboard = visits[place - 1, _ABOARD]
            must_unload = not fits(aboard + demand, capacity, instance.guards)
            for unloads in range(int(must_unload), 2 if aboard else 1):
                if unloads:
                    turn, shelter = by_shelter(legs, origin, leaves, person)
                    aboard, own = 0, 0.0 if thrift else _cost(instance.costs, person, turn)
                if turn > latest or own >= least:
                    break
                is_full = not fits(aboard + demand + visits[place, _AHEAD], capacity, instance.guards)
                option = truck, place, shelter, is_full
                added = own + _delay_cost(instance, thrift, tours, option, (person, turn), least - own)
                if added < least and (least == np.inf or _below(random, _BLINK)):
                    least, chosen = added, option
    truck, place, shelter, is_full = chosen
    if truck != LEFT:
        visits = tours.visits[truck]
        visits[place, SHELTER] = people if is_full else STRAIGHT  # mending chooses which
        for at in range(tours.counts[truck], place - 1, -1):
            visits[at + 1, STOP], visits[at + 1, SHELTER] = visits[at, STOP], visits[at, SHELTER]
        visits[place, STOP], visits[place, SHELTER] = person, shelter
        tours.counts[truck] += 1
    return truck


@inlined_helper
def _delay_cost(
    instance: Instance, thrift: float, tours: Tours, option: _Option, pickup: Stop, too_much: float
) -> float:
    """What a pickup there adds to the rest of the tour. A delay never shrinks, but closings add to it."""
    (truck, first, _, is_full), (origin, turn), visits, legs = option, pickup, tours.visits, instance.legs
    added, delay = 0.0, turn - visits[truck, first - 1, TURN]
    for place in range(first, tours.counts[truck] + 1):
        person, shelter = visits[truck, place, STOP], visits[truck, place, SHELTER]
        if place == first and is_full:
            turn = by_shelter(legs, origin, turn, person)[0]
        elif place == first or shelter == STRAIGHT:
            turn = arrival(legs, origin, turn, person)
        else:
            turn = arrival(legs, shelter, arrival(legs, origin, turn, shelter), person)
        origin, delay = person, turn - visits[truck, place, TURN]
        at_least = float(added + delay * tours.sums[truck, place, _RATE])
        if delay > visits[truck, place, _SLACK]:
            return np.inf
        if at_least >= too_much or instance.is_plain or not delay:
            return at_least
        added += 0.0 if thrift else _cost(instance.costs, person, turn) - tours.sums[truck, place, _COST]
    return float(added + thrift * delay)


@inlined_helper
def _evaluate(instance: Instance, aim: Aim, tours: Tours) -> tuple[float, float, float]:
    """The weight lost, the cost, and the aim's value."""
    lost, cost, charged, busy, length = 0.0, 0.0, 0.0, 0, 0
    for person in instance.reachable:
        if tours.truck_of[person] < 0:
            lost, charged = lost + instance.weights[person], charged + aim.charges[person]
    for truck in range(len(tours.counts)):
        cost, busy = cost + tours.sums[truck, 0, _COST], busy + tours.visits[truck, tours.counts[truck], TURN]
        length = max(length, tours.visits[truck, 0, _OVER])
    return lost, cost + _TIE * length, charged + (aim.thrift * busy if aim.thrift else cost)


@inlined_helper
def _copy(source: Tours, target: Tours, trucks: Flags) -> None:
    for person in range(len(source.truck_of)):
        target.truck_of[person] = source.truck_of[person]
    for truck in range(len(trucks)):
        target.counts[truck] = source.counts[truck]
        for place in range(source.counts[truck] + 2 if trucks[truck] else 0):
            for field in range(6):
                target.visits[truck, place, field] = source.visits[truck, place, field]
            for field in range(2):
                target.sums[truck, place, field] = source.sums[truck, place, field]
