"""The annealer's inner loop: take out strings of neighbouring pickups, and put them back greedily."""

import math

import numpy as np

from ....adapters.kernel import Floats, Ints, Kernel, SmallInts
from ....domains.evacuation.task import FAR

MODULUS, _MULTIPLIER = 2_147_483_647, 48_271  # a Lehmer generator runs alike interpreted and compiled
_MOST_RUINED_TOURS, _LONGEST_STRING = 4, 6
_MOST_RETRIED = 12  # of those who were already left behind, in one round
_BLINK = 40  # one in so many good places is overlooked
# Of each place in a tour: its turn, its trip's load up to it and from it, and the weight and slack from it.
_TURN, _ABOARD, _AHEAD, _WEIGHT, _SLACK, _COST = range(6)
_ACCEPTED, _STALE, _CHANGED = range(3)  # a tour, since the last round; a stale one's facts are out of date
_LEFT, _REMOVED = -1, -2  # in place of a group's truck


@Kernel
def ruin_and_recreate(
    row_of: SmallInts,
    rows: SmallInts,
    trucks: Ints,
    sizes: Ints,
    weights: Ints,
    latest: Ints,
    reachable: Ints,
    nearest_first: Ints,
    charges: Floats,
    growth: float,
    thrift: int,
    temperature: float,
    rounds: int,
    random: Ints,
    tours: Ints,
    best: Ints,
    best_turns: Ints,
    best_score: Floats,
) -> None:
    """Minimises the charges of those left behind, which grow while they are, plus the distress.

    With `thrift`, each turn that a truck is busy costs so much, in place of the distress.
    """
    care = int(not thrift)
    groups, fleet, tabled = len(sizes), len(trucks), row_of.shape[1] - 1
    facts, accepted_facts = (
        np.zeros((fleet, groups + 2, 6), np.int64),
        np.zeros((fleet, groups + 2, 6), np.int64),
    )
    accepted, truck_of = tours.copy(), np.full(groups, _LEFT)
    states, pool, keys = np.full(fleet, _STALE), np.zeros(groups, np.int64), np.zeros(groups, np.int64)

    def below(count: int) -> int:
        random[0] = random[0] * _MULTIPLIER % MODULUS
        return int(random[0] * count >> 31)

    def pickup(stop: int, turn: int, code: int) -> int:
        row = row_of[stop, min(turn, tabled)]
        soonest = FAR if code & 1 else turn + int(rows[row, code >> 1])
        for shelter in range(groups, rows.shape[1] * (code & 1)):
            leaves = turn + int(rows[row, shelter])
            soonest = min(soonest, leaves + int(rows[row_of[shelter, min(leaves, tabled)], code >> 1]))
        return soonest

    def trade_tails(first: int, second: int) -> None:
        cut, other_cut = 1 + below(tours[first, 0]), 1
        while other_cut <= tours[second, 0] and facts[second, other_cut, _TURN] < facts[first, cut, _TURN]:
            other_cut += 1
        other_cut = max(1, other_cut - below(2))
        for _ in range(2):
            for place in range(other_cut, accepted[second, 0] + 1):
                tours[first, cut + place - other_cut] = accepted[second, place]
            tours[first, 0], states[first] = cut + accepted[second, 0] - other_cut, _STALE
            first, second, cut, other_cut = second, first, other_cut, cut

    def remove_string(truck: int, group: int) -> None:
        count, place, unloads = tours[truck, 0], 1, 0
        while tours[truck, place] >> 1 != group:
            place += 1
        length = 1 + below(min(count, _LONGEST_STRING) if below(8) else count)
        begin = min(max(place - below(length), 1), count - length + 1)
        for place in range(begin, count + 1):
            code = tours[truck, place] | unloads
            if place < begin + length:
                truck_of[code >> 1], unloads = _REMOVED, code & 1
            else:
                tours[truck, place - length], unloads = code, 0
        tours[truck, 0], states[truck] = count - length, _STALE

    def mend(truck: int) -> None:
        """Unload only where the seats demand it, drop whoever cannot be fetched, and work out the facts."""
        stop, seats, turn, load, count, cost = trucks[truck, 0], trucks[truck, 1], 0, 0, 0, 0
        for place in range(1, tours[truck, 0] + 1):
            group, end = tours[truck, place] >> 1, place + 1
            trip = sizes[group]
            while tours[truck, place] & 1 and end <= tours[truck, 0] and not tours[truck, end] & 1:
                trip, end = trip + sizes[tours[truck, end] >> 1], end + 1
            code = 2 * group + int((load > 0) & (load + trip > seats))
            arrival, truck_of[group] = pickup(stop, turn, code), _REMOVED
            if arrival <= latest[group] and sizes[group] <= seats:
                stop, turn, count, cost = group, arrival, count + 1, cost + weights[group] * arrival
                load = sizes[group] + load * (1 - (code & 1))
                tours[truck, count], truck_of[group] = code, truck
                facts[truck, count, _TURN], facts[truck, count, _ABOARD] = turn, load
        tours[truck, 0], facts[truck, 0, _COST], states[truck] = count, cost, _CHANGED
        ahead, weight, slack = 0, thrift, FAR
        for place in range(count, 0, -1):
            group = tours[truck, place] >> 1
            ahead, weight = ahead + sizes[group], weight + care * weights[group]
            slack = min(slack, latest[group] - facts[truck, place, _TURN])
            facts[truck, place, _AHEAD], facts[truck, place, _WEIGHT] = ahead, weight
            facts[truck, place, _SLACK] = slack
            ahead *= 1 - (tours[truck, place] & 1)

    def insert(group: int) -> None:
        """At the cheapest place, if there is any."""
        weight, least, chosen, chosen_place, own_code, next_code = (
            care * weights[group],
            FAR * FAR,
            -1,
            0,
            0,
            0,
        )
        for truck in range(fleet):
            stop, count, room = trucks[truck, 0], tours[truck, 0], trucks[truck, 1] - sizes[group]
            for place in range(1, (count + 2) * (room >= 0)):
                turn = facts[truck, place - 1, _TURN]
                if turn >= latest[group] or weight * turn >= least:
                    break
                for unloads in range(int(facts[truck, place - 1, _ABOARD] > room), min(place, 2)):
                    arrival = pickup(stop, turn, 2 * group + unloads)
                    added, at, later = weight * arrival, group, arrival
                    if arrival > latest[group] or added >= least:
                        break
                    aboard = facts[truck, place - 1, _ABOARD] * (1 - unloads) + facts[truck, place, _AHEAD]
                    code = tours[truck, place] & ~1 | int(aboard > room)
                    for rest in range(place, count + 1):  # a delay never shrinks, but closed roads add to it
                        later = pickup(at, later, code if rest == place else tours[truck, rest])
                        at, delay = tours[truck, rest] >> 1, later - facts[truck, rest, _TURN]
                        if (
                            delay > facts[truck, rest, _SLACK]
                            or added + delay * facts[truck, rest, _WEIGHT] >= least
                        ):
                            added = least
                            break
                        added += delay * care * weights[at]
                    added += thrift * max(later - facts[truck, count, _TURN], 0)
                    if added < least and below(_BLINK):
                        least, chosen, chosen_place = added, truck, place
                        own_code, next_code = 2 * group + unloads, code
                stop = tours[truck, place] >> 1
        if chosen >= 0:
            tours[chosen, chosen_place] = next_code
            for place in range(tours[chosen, 0], chosen_place - 1, -1):
                tours[chosen, place + 1] = tours[chosen, place]
            tours[chosen, chosen_place], tours[chosen, 0] = own_code, tours[chosen, 0] + 1
            states[chosen] = _STALE

    def fill_pool(most_retried: int) -> int:
        waiting, order, offset = 0, below(5), below(len(reachable))
        for index in range(-offset, len(reachable) - offset):
            group = reachable[index]
            most_retried -= int(truck_of[group] == _LEFT)
            if truck_of[group] == _REMOVED or (truck_of[group] == _LEFT and most_retried >= 0):
                key = (
                    -weights[group] * (order == 0)
                    + latest[group] * (order == 1)
                    - int(charges[group]) * (order == 2)
                )
                pool[waiting], keys[waiting], truck_of[group] = group, 1024 * key + below(1024), _LEFT
                waiting += 1
        return waiting

    value = np.inf
    for done in range(rounds):
        seed, partner, ruined = reachable[below(len(reachable))], below(fleet), 1 + below(_MOST_RUINED_TOURS)
        if truck_of[seed] >= 0 and truck_of[seed] != partner and not below(8):
            trade_tails(truck_of[seed], partner)
        for rank in range(groups):
            group = nearest_first[seed, rank]
            if truck_of[group] >= 0 and states[truck_of[group]] == _ACCEPTED:
                remove_string(truck_of[group], group)
                ruined -= 1
                if not ruined:
                    break

        waiting = -1  # each closure is compiled into the place that calls it, so each is called in one place
        while True:
            for truck in range(fleet):
                if states[truck] == _STALE:
                    mend(truck)
            if waiting < 0:
                waiting = fill_pool(_MOST_RETRIED if done else groups)
            if not waiting:
                break
            first, waiting = 0, waiting - 1
            for index in range(waiting + 1):
                first = index if keys[index] < keys[first] else first
            insert(pool[first])
            pool[first], keys[first] = pool[waiting], keys[waiting]

        lost, cost, trial = 0, 0, 0.0
        for group in reachable:
            if truck_of[group] < 0:
                lost, trial = lost + weights[group], trial + charges[group]
        for truck in range(fleet):
            cost += facts[truck, 0, _COST]
            trial += care * facts[truck, 0, _COST] + thrift * facts[truck, tours[truck, 0], _TURN]
        if lost < best_score[0] or (lost == best_score[0] and cost < best_score[1]):
            best_score[0], best_score[1] = lost, cost
            for truck in range(fleet):
                for place in range(tours[truck, 0] + 1):
                    best[truck, place], best_turns[truck, place] = (
                        tours[truck, place],
                        facts[truck, place, _TURN],
                    )

        is_accepted = trial < value - temperature * math.log((1 + below(MODULUS)) / MODULUS)
        value = trial if is_accepted else value
        source, target = (tours, accepted) if is_accepted else (accepted, tours)
        source_facts, target_facts = (facts, accepted_facts) if is_accepted else (accepted_facts, facts)
        for truck in range(fleet):
            for place in range(1, (tours[truck, 0] + 1) * (states[truck] == _CHANGED)):
                truck_of[tours[truck, place] >> 1] = _LEFT
        for truck in range(fleet):
            for place in range((source[truck, 0] + 1) * (states[truck] == _CHANGED)):
                target[truck, place] = source[truck, place]
                for fact in range(6):
                    target_facts[truck, place, fact] = source_facts[truck, place, fact]
                if place:
                    truck_of[source[truck, place] >> 1] = truck
            states[truck] = _ACCEPTED

        for group in reachable:
            rise = growth * weights[group] * (truck_of[group] < 0)
            charges[group], value = charges[group] + rise, value + rise
