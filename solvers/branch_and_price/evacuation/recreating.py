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
    charge: float,
    temperature: float,
    rounds: int,
    random: Ints,
    tours: Ints,
    best: Ints,
    best_turns: Ints,
    best_score: Floats,
) -> None:
    groups, fleet, tabled = len(sizes), len(trucks), row_of.shape[1] - 1
    facts = np.zeros((fleet, groups + 2, 6), np.int64)
    accepted, truck_of = tours.copy(), np.full(groups, -1)
    is_touched, pool, keys = np.zeros(fleet, np.bool_), np.empty(groups, np.int64), np.empty(groups)

    def below(count: int) -> int:
        random[0] = random[0] * _MULTIPLIER % MODULUS
        return int(random[0] % count)

    def pickup(stop: int, turn: int, code: int) -> int:
        row = row_of[stop, min(turn, tabled)]
        if not code & 1:
            return turn + int(rows[row, code >> 1])
        soonest = FAR
        for shelter in range(groups, rows.shape[1]):
            leaves = turn + int(rows[row, shelter])
            soonest = min(soonest, leaves + int(rows[row_of[shelter, min(leaves, tabled)], code >> 1]))
        return soonest

    def mend(truck: int) -> None:
        """Unload only where the seats demand it, drop whoever cannot be fetched, and work out the facts."""
        tour, own, seats = tours[truck], facts[truck], trucks[truck, 1]
        stop, turn, load, count, cost = trucks[truck, 0], 0, 0, 0, 0
        for place in range(1, tour[0] + 1):
            group, trip, end = tour[place] >> 1, sizes[tour[place] >> 1], place + 1
            while tour[place] & 1 and end <= tour[0] and not tour[end] & 1:
                trip, end = trip + sizes[tour[end] >> 1], end + 1
            code = 2 * group + int(load > 0 and load + trip > seats)
            arrival = pickup(stop, turn, code)
            if arrival <= latest[group] and sizes[group] <= seats:
                stop, turn, count, cost = group, arrival, count + 1, cost + weights[group] * arrival
                load = sizes[group] + (0 if code & 1 else load)
                tour[count], own[count, _TURN], own[count, _ABOARD], truck_of[group] = code, turn, load, truck
            else:
                truck_of[group] = -1
        tour[0], own[0, _COST] = count, cost
        ahead, weight, slack = 0, 0, FAR
        own[count + 1, _AHEAD] = 0
        for place in range(count, 0, -1):
            group = tour[place] >> 1
            ahead, weight = ahead + sizes[group], weight + weights[group]
            slack = min(slack, latest[group] - own[place, _TURN])
            own[place, _AHEAD], own[place, _WEIGHT], own[place, _SLACK] = ahead, weight, slack
            ahead *= 1 - (tour[place] & 1)

    value = np.inf
    is_touched[:] = True
    for done in range(rounds):
        seed = reachable[below(len(reachable))]
        first, second = truck_of[seed], below(fleet)
        if first >= 0 and first != second and below(8) == 0:  # two trucks trade the rest of their days
            cut, other_cut = 1 + below(tours[first, 0]), 1
            while (
                other_cut <= tours[second, 0] and facts[second, other_cut, _TURN] < facts[first, cut, _TURN]
            ):
                other_cut += 1
            other_cut = max(1, other_cut - below(2))
            for truck, kept, giver, begin in (
                (first, cut, second, other_cut),
                (second, other_cut, first, cut),
            ):
                for place in range(begin, accepted[giver, 0] + 1):
                    tours[truck, kept + place - begin] = accepted[giver, place]
                tours[truck, 0], is_touched[truck] = kept + accepted[giver, 0] - begin, True
        ruined = 1 + below(_MOST_RUINED_TOURS)
        for group in nearest_first[seed]:
            truck = truck_of[group]
            if ruined and truck >= 0 and not is_touched[truck]:
                tour, count, place = tours[truck], tours[truck, 0], 1
                while tour[place] >> 1 != group:
                    place += 1
                length = 1 + below(count if below(8) == 0 else min(count, _LONGEST_STRING))
                begin, unloads = min(max(place - below(length), 1), count - length + 1), 0
                for place in range(begin, count + 1):
                    if place < begin + length:
                        truck_of[tour[place] >> 1], unloads = -2, unloads | tour[place] & 1
                    else:
                        tour[place - length], unloads = tour[place] | unloads, 0
                tour[0], is_touched[truck], ruined = count - length, True, ruined - 1
        for truck in range(fleet):
            if is_touched[truck]:
                mend(truck)

        waiting, retried, order, offset = 0, 0, below(5), below(len(reachable))
        for index in range(len(reachable)):
            group = reachable[(index + offset) % len(reachable)]
            retried += int(truck_of[group] == -1)
            if truck_of[group] == -2 or (truck_of[group] == -1 and (retried <= _MOST_RETRIED or not done)):
                key = -weights[group] if order == 0 else latest[group] if order == 1 else 0
                pool[waiting], keys[waiting], truck_of[group] = group, key + below(1024) / 1024, -1
                waiting += 1
        for index in np.argsort(keys[:waiting]):
            group, least, chosen = pool[index], charge * weights[pool[index]], (-1, 0, 0)
            for truck in range(fleet):
                tour, own, room = tours[truck], facts[truck], trucks[truck, 1] - sizes[group]
                for place in range(1, tour[0] + 2 if room >= 0 else 0):
                    stop, turn = (
                        trucks[truck, 0] if place == 1 else tour[place - 1] >> 1,
                        own[place - 1, _TURN],
                    )
                    if turn >= latest[group] or weights[group] * turn >= least:
                        break
                    for unloads in range(2 if place > 1 else 1):
                        aboard = 0 if unloads else own[place - 1, _ABOARD]
                        if aboard > room:
                            continue
                        arrival = pickup(stop, turn, 2 * group + unloads)
                        if arrival > latest[group] or weights[group] * arrival >= least:
                            break
                        added, code = weights[group] * arrival, 0
                        if place <= tour[0]:
                            code = tour[place] & ~1 | int(aboard + own[place, _AHEAD] > room)
                            later = pickup(group, arrival, code)
                            delay = later - own[place, _TURN]
                            if delay > own[place, _SLACK] or added + delay * own[place, _WEIGHT] >= least:
                                continue
                            for rest in range(place, tour[0] + 1):  # closed roads may add to the delay
                                if rest > place:
                                    later = pickup(tour[rest - 1] >> 1, later, tour[rest])
                                added += weights[tour[rest] >> 1] * (later - own[rest, _TURN])
                                if later > latest[tour[rest] >> 1]:
                                    added = FAR * FAR
                                    break
                        if added < least and below(_BLINK):
                            least, chosen = added, (truck, place, 2 * (code & 1) + unloads)
            truck, place, flags = chosen
            if truck >= 0:
                tour = tours[truck]
                for rest in range(tour[0], place - 1, -1):
                    tour[rest + 1] = tour[rest] & ~1 | flags >> 1 if rest == place else tour[rest]
                tour[place], tour[0], is_touched[truck] = 2 * group + (flags & 1), tour[0] + 1, True
                mend(truck)

        lost, cost = 0, 0
        for group in reachable:
            lost += weights[group] * (truck_of[group] < 0)
        for truck in range(fleet):
            cost += facts[truck, 0, _COST]
        if lost < best_score[0] or (lost == best_score[0] and cost < best_score[1]):
            best_score[0], best_score[1] = lost, cost
            for truck in range(fleet):
                for place in range(tours[truck, 0] + 1):
                    best[truck, place], best_turns[truck, place] = (
                        tours[truck, place],
                        facts[truck, place, _TURN],
                    )
        is_accepted = charge * lost + cost < value - temperature * math.log((1 + below(MODULUS)) / MODULUS)
        value = charge * lost + cost if is_accepted else value
        source, target = (tours, accepted) if is_accepted else (accepted, tours)
        for truck in range(fleet):
            for place in range(1, tours[truck, 0] + 1 if is_touched[truck] and not is_accepted else 0):
                truck_of[tours[truck, place] >> 1] = -1
        for truck in range(fleet):
            if is_touched[truck]:
                for place in range(source[truck, 0] + 1):
                    target[truck, place] = source[truck, place]
                if not is_accepted:
                    mend(truck)
            is_touched[truck] = False
