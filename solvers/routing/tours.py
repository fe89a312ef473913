"""The annealer's tours, and how one is mended after a change. They always keep to the shelters' room."""

from typing import NamedTuple

from ...adapters.kernel import Flags, Floats, Ints, inlined_helper
from ...domains.legs import FAR, Legs, arrival
from ...domains.loads import fits
from .columns import STRAIGHT, Stop

LEFT, REMOVED = -1, -2  # in place of a person's truck

# Of a visit: who, the shelter on the way there, the turn, the trip's load up to it and from it, and how much
# later it could be; then the trip's heads up to it, and the place at which the next trip begins. The start
# has the last shelter, and the turn on which the tour is over.
STOP, SHELTER, TURN, ABOARD, AHEAD, SLACK, HEADS, NEXT_TRIP, FIELDS = range(9)
OVER = SLACK
# What mending keeps where shelters fill: nothing, the shelters that have room, or needless calls at them too.
KEEPS_NOTHING, KEEPS_SHELTERS, KEEPS_CALLS = range(3)
# Of a visit: its cost, and the least that a turn of delay costs from it on. Of the start: the whole cost.
COST, RATE = range(2)


class Instance(NamedTuple):
    legs: Legs
    guards: int
    capacities: Ints  # by truck
    scarce: Ints  # by truck: a mask of the resources that it has to count
    demands: Ints
    heads: Ints  # all 0 unless a shelter can fill
    last_turns: Ints  # as `Rooms` has them
    weights: Floats
    latest: Ints
    unit: float  # of cost, in grains
    costs: Floats  # by person and turn; each later turn adds as much as the last one did
    least_rates: Floats
    is_plain: bool  # whether a detour delays everybody behind it alike, at a constant rate
    reachable: Ints
    between: Ints  # by two people: the shortest leg
    nearest_first: Ints


class Tours(NamedTuple):
    visits: Ints  # by truck and place; place 0 is the start
    sums: Floats  # likewise
    counts: Ints  # by truck: its pickups
    truck_of: Ints
    taken: Ints  # by truck and shelter: heads
    free: Ints  # by shelter


@inlined_helper
def mend(instance: Instance, thrift: float, tours: Tours, truck: int, keeps: int) -> None:
    """Drop the removed and whoever cannot be fetched, unload only where needed, and work out the rest."""
    visits, kept, shelter = tours.visits[truck], 0, STRAIGHT
    for place in range(1, tours.counts[truck] + 1):
        shelter = max(shelter, visits[place, SHELTER])
        if tours.truck_of[visits[place, STOP]] != REMOVED:
            kept += 1
            visits[kept, STOP], visits[kept, SHELTER], shelter = visits[place, STOP], shelter, STRAIGHT
    tours.counts[truck], tours.sums[truck, 0, COST] = 0, 0.0
    give_up_room(tours, truck)
    for place in range(1, kept + 1):
        turn, shelter = _way_to(instance, tours, truck, (tours.counts[truck], place, kept), keeps)
        _fetch(instance, tours, truck, (visits[place, STOP], turn), shelter)
    _end_tour(instance, tours, truck, visits[0, SHELTER] if keeps else STRAIGHT)
    ahead, rate, slack, next_trip = 0, thrift, FAR, tours.counts[truck] + 1
    visits[next_trip, AHEAD] = 0
    for place in range(tours.counts[truck], 0, -1):
        person = visits[place, STOP]
        ahead += instance.demands[person] & instance.scarce[truck]
        rate += 0 if thrift else instance.least_rates[person]
        slack = min(slack, instance.latest[person] - visits[place, TURN])
        visits[place, AHEAD], visits[place, SLACK], visits[place, NEXT_TRIP] = ahead, slack, next_trip
        tours.sums[truck, place, RATE] = rate
        if visits[place, SHELTER] != STRAIGHT:
            ahead, next_trip = 0, place


@inlined_helper
def _way_to(
    instance: Instance, tours: Tours, truck: int, places: tuple[int, int, int], keeps: int
) -> tuple[int, int]:
    """The turn and the shelter, from the last place that is mended to a later one, of so many."""
    (mended, place, count), visits, legs = places, tours.visits[truck], instance.legs
    person, marked, last = (
        visits[place, STOP],
        visits[place, SHELTER],
        (visits[mended, STOP], visits[mended, TURN]),
    )
    load, heads, end = visits[mended, ABOARD], visits[mended, HEADS], place
    aboard, turn = heads, arrival(legs, last[0], last[1], person)
    while end == place or (marked != STRAIGHT and end <= count and visits[end, SHELTER] == STRAIGHT):
        load += instance.demands[visits[end, STOP]] & instance.scarce[truck]
        heads, end = heads + instance.heads[visits[end, STOP]], end + 1
    unloads = mended > 0 and not fits(load, instance.capacities[truck], instance.guards)
    if aboard and not unloads:
        unloads = keeps == KEEPS_CALLS and marked != STRAIGHT
        unloads |= last_shelter(instance, tours.free, (person, turn), heads, STRAIGHT) == STRAIGHT
    if not unloads:
        return turn, STRAIGHT
    if keeps and marked != STRAIGHT and aboard <= tours.free[marked - len(instance.heads)]:
        turn = arrival(legs, marked, arrival(legs, last[0], last[1], marked), person)
        if turn <= instance.latest[person]:
            return turn, marked
    return by_shelter(legs, tours.free, last, person, aboard, STRAIGHT)


@inlined_helper
def _fetch(instance: Instance, tours: Tours, truck: int, pickup: Stop, shelter: int) -> None:
    """Add the pickup at the end, unless it is late, does not fit, or leaves its trip no shelter with room."""
    (person, turn), visits, sums, count = pickup, tours.visits[truck], tours.sums[truck], tours.counts[truck]
    load, heads = instance.demands[person] & instance.scarce[truck], instance.heads[person]
    if shelter == STRAIGHT:
        load, heads = load + visits[count, ABOARD], heads + visits[count, HEADS]
    tours.truck_of[person] = REMOVED
    if turn > instance.latest[person] or not fits(load, instance.capacities[truck], instance.guards):
        return
    if heads:
        take_room(tours, truck, shelter, visits[count, HEADS])
        if last_shelter(instance, tours.free, pickup, heads, STRAIGHT) == STRAIGHT:
            take_room(tours, truck, shelter, -visits[count, HEADS])
            return
    place = count + 1
    tours.counts[truck], tours.truck_of[person] = place, truck
    visits[place, STOP], visits[place, SHELTER], visits[place, TURN] = person, shelter, turn
    visits[place, ABOARD], visits[place, HEADS] = load, heads
    sums[place, COST] = cost_at(instance.costs, person, turn)
    sums[0, COST] += sums[place, COST]


@inlined_helper
def _end_tour(instance: Instance, tours: Tours, truck: int, wanted: int) -> None:
    """It counts as over at the nearest end, since the plan shares out the last trips afresh."""
    visits, count, legs = tours.visits[truck], tours.counts[truck], instance.legs
    last, heads = (visits[count, STOP], visits[count, TURN]), visits[count, HEADS]
    visits[0, SHELTER] = last_shelter(instance, tours.free, last, heads, wanted) if heads else STRAIGHT
    take_room(tours, truck, visits[0, SHELTER], heads)
    visits[0, OVER] = FAR
    for end in range(len(instance.heads), legs.goals):
        visits[0, OVER] = min(visits[0, OVER], arrival(legs, last[0], last[1], end))


@inlined_helper
def cost_at(costs: Floats, person: int, turn: int) -> float:
    last = min(turn, costs.shape[1] - 1)
    return float(costs[person, last] + (costs[person, last] - costs[person, last - 1]) * (turn - last))


@inlined_helper
def by_shelter(legs: Legs, free: Ints, stop: Stop, person: int, heads: int, held: int) -> tuple[int, int]:
    """The soonest pickup by way of a shelter with room for the heads, as `held` has; and that shelter."""
    soonest, chosen, first = FAR, STRAIGHT, legs.goals - legs.shelters
    for shelter in range(first, legs.goals):
        if heads <= free[shelter - first] or shelter == held:
            pickup = arrival(legs, shelter, arrival(legs, stop[0], stop[1], shelter), person)
            if pickup < soonest:
                soonest, chosen = pickup, shelter
    return soonest, chosen


@inlined_helper
def last_shelter(instance: Instance, free: Ints, stop: Stop, heads: int, wanted: int) -> int:
    """Of those in reach that have room: the wanted one, or the emptiest, which is least in others' way."""
    chosen, most, people = STRAIGHT, heads - 1, len(instance.heads)
    for number in range(len(free)):
        if stop[1] <= instance.last_turns[stop[0], number]:
            if people + number == wanted and heads <= free[number]:
                return wanted
            if free[number] > most:
                chosen, most = people + number, free[number]
    return chosen


@inlined_helper
def take_room(tours: Tours, truck: int, shelter: int, heads: int) -> None:
    if shelter != STRAIGHT:
        tours.free[shelter - len(tours.truck_of)] -= heads
        tours.taken[truck, shelter - len(tours.truck_of)] += heads


@inlined_helper
def give_up_room(tours: Tours, truck: int) -> None:
    for shelter in range(len(tours.free)):
        tours.free[shelter] += tours.taken[truck, shelter]
        tours.taken[truck, shelter] = 0


@inlined_helper
def copy_tours(source: Tours, target: Tours, trucks: Flags) -> None:
    for person in range(len(source.truck_of)):
        target.truck_of[person] = source.truck_of[person]
    for shelter in range(len(source.free)):
        target.free[shelter] = source.free[shelter]
    for truck in range(len(trucks)):
        target.counts[truck] = source.counts[truck]
        for shelter in range(len(source.free) if trucks[truck] else 0):
            target.taken[truck, shelter] = source.taken[truck, shelter]
        for place in range(source.counts[truck] + 2 if trucks[truck] else 0):
            for field in range(FIELDS):
                target.visits[truck, place, field] = source.visits[truck, place, field]
            for field in range(2):
                target.sums[truck, place, field] = source.sums[truck, place, field]
