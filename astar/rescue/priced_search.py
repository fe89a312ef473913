"""The kernels of `priced_tours`: a bound from a price on each person, and the search that it prunes.

A pickup's *reduced cost* is its cost less the person's price. Where everybody is fetched once, the cost is
the prices plus the reduced costs. So each truck may be bounded alone, whatever the prices are.
"""

from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Floats, Ints, SmallInts, helper, inlined_helper
from ...domains.rescue.distance_table import FAR

FINE_BITS = 50
NONE = 1 << 62
_FIRST_STEP, _STEP_KEPT, _DIRECTION_KEPT = 0.1, 0.96, 0.6


class Ground(NamedTuple):
    """What all states share. A cost is `coarse` and then FINE_BITS more, and the last turn's holds on."""

    times: SmallInts  # [turn, place, person or the way out]
    to_exit: SmallInts  # by place, with closings ignored
    funnels: Ints  # by place: the last that all those shortest ways out pass
    places: Ints  # by person
    latest: Ints  # by person: the last turn of a pickup
    coarse: Ints  # [turn, person]
    fine: Ints
    neighbours: Ints  # [person, bit]: those whom a truck that meets this person can remember
    onward: Ints  # [person, memory, next person]: the next memory, or -1 if it forbids them


class Prices(NamedTuple):
    """For some waiting people. No price is above the cost on the last turn of `Ground`."""

    waiting: Ints
    of: Ints  # by person
    gains: Ints  # [turn, person, memory]: the least reduced cost of a tour that begins with this pickup


class Fleet(NamedTuple):
    places: Ints
    turns: Ints  # after which each truck stands there


@inlined_helper
def _arrival(ground: Ground, place: int, turn: int, target: int) -> int:
    return turn + ground.times[min(turn, len(ground.times) - 1), place, target]  # type: ignore[no-any-return]


@inlined_helper
def _gain(prices: Prices, turn: int, person: int, memory: int) -> int:
    return prices.gains[turn, person, memory] if turn < len(prices.gains) else 0


@helper
def with_gains(ground: Ground, waiting: Ints, of: Ints) -> Prices:
    """A pickup that gains nothing counts as 0: its tour is no worse without it, and so needs no entry."""
    turns = 0
    for person in waiting:
        gainful = int(np.searchsorted(ground.coarse[:, person], of[person]))
        turns = max(turns, min(gainful, ground.latest[person] + 1))
    gains = np.zeros((turns, len(of), ground.onward.shape[1]), np.int64)
    for turn in range(turns - 1, 0, -1):
        for person in waiting:
            own = ground.coarse[turn, person] - of[person]
            if own >= 0 or turn > ground.latest[person]:
                continue
            gains[turn, person] = own
            for following in waiting:
                arrival = _arrival(ground, ground.places[person], turn, following)
                if turn < arrival < turns and gains[arrival, following, 0] < 0:
                    for memory in range(gains.shape[2]):
                        kept = ground.onward[person, memory, following]
                        if kept >= 0:
                            gain = own + gains[arrival, following, kept]
                            gains[turn, person, memory] = min(gains[turn, person, memory], gain)
    return Prices(waiting, of, gains)


def better_prices(ground: Ground, fleet: Fleet, waiting: Ints, start: Ints, rounds: int) -> Prices:
    """By subgradient ascent: whom the best lone tours miss gets dearer, and whom they share, cheaper."""
    best, best_bound, step = with_gains(ground, waiting, start), -NONE, _FIRST_STEP
    prices, direction = best, np.zeros(len(start))
    for _ in range(rounds):
        missed, bound = np.zeros(len(start)), 0
        for person in waiting:
            missed[person], bound = 1.0, bound + prices.of[person]
        for truck in range(len(fleet.places)):
            bound += _follow_best_tour(ground, prices, fleet.places[truck], fleet.turns[truck], missed)
        if bound > best_bound:
            best, best_bound = prices, bound
        if not missed.any():
            break
        of, step = prices.of.copy(), step * _STEP_KEPT
        for person in waiting:
            direction[person] = _DIRECTION_KEPT * direction[person] + missed[person]
            change = int(step * max(direction[person], -3.0) * max(of[person], ground.coarse[2, person]))
            of[person] = min(of[person] + change, ground.coarse[-1, person])
        prices = with_gains(ground, waiting, of)
    return best


@helper
def _follow_best_tour(ground: Ground, prices: Prices, place: int, turn: int, missed: Floats) -> int:
    """Counts its pickups off `missed`, and gives its reduced cost."""
    first, last, memory = 0, -1, 0
    while True:
        least, chosen, chosen_memory = 0, -1, 0
        for person in prices.waiting:
            kept = 0 if last < 0 else ground.onward[last, memory, person]
            gain = 0 if kept < 0 else _gain(prices, _arrival(ground, place, turn, person), person, kept)
            if gain < least:
                least, chosen, chosen_memory = gain, person, kept
        if chosen < 0:
            return first
        first, last, memory = least if last < 0 else first, chosen, chosen_memory
        missed[chosen] -= 1
        place, turn = ground.places[chosen], _arrival(ground, place, turn, chosen)


class _Branch(NamedTuple):
    """The search's stack. Each array is first by depth."""

    places: Ints  # [depth, truck]
    turns: Ints  # FAR more, once the truck is to leave from there
    fetched: Ints  # a bit for each person
    spent: Ints  # [depth, (coarse, fine)]
    truck: Ints  # that chooses here
    tried: Ints  # how many of its choices: each waiting person, and last to leave
    others: Ints  # the bound without that truck's tour


def best_tours(ground: Ground, fleet: Fleet, prices: Prices, most_nodes: int) -> tuple[int, int, int, bool]:
    """The least (coarse, fine, last exit), and True. If the nodes run out, a lower bound and False.

    It searches depth first, under a rising limit. The truck that is free soonest fetches somebody or leaves.
    """
    trucks, people = len(fleet.places), len(prices.waiting)
    deepest = trucks + people + 1
    by_truck, flat = np.zeros((2, deepest, trucks), np.int64), np.zeros((4, deepest), np.int64)
    spent = np.zeros((deepest, 2), np.int64)
    branch = _Branch(by_truck[0], by_truck[1], flat[0], spent, flat[1], flat[2], flat[3])
    branch.places[0], branch.turns[0] = fleet.places, fleet.turns
    best, least = (NONE, 0, 0), max(_bound(ground, prices, branch, 0), 0)
    step = least // 500 + 1
    while least < NONE and least <= best[0]:
        limit, beyond, depth = min(least + step, best[0]), NONE, 0
        branch.tried[0] = 0
        while depth >= 0:
            if branch.tried[depth] > people:
                depth -= 1
                continue
            bound = _choose_next(ground, prices, branch, depth, limit)
            most_nodes -= bound <= limit
            if bound > limit:
                beyond = min(beyond, bound)
            elif most_nodes < 0:
                return least, 0, 0, False
            elif branch.truck[depth + 1] >= 0:
                depth += 1
            else:
                coarse, fine = spent[depth + 1, 0], spent[depth + 1, 1]
                last_exit = _last_exit(ground, branch.places[depth + 1], branch.turns[depth + 1] - FAR)
                found = coarse + (fine >> FINE_BITS), fine & (1 << FINE_BITS) - 1, last_exit
                best = found if found < best else best
                limit = min(limit, best[0])
        least, step = beyond, step * 3 // 2 + 1
    return best[0], best[1], best[2], True


@inlined_helper
def _last_exit(ground: Ground, places: Ints, turns: Ints) -> int:
    """Two trucks that both need every turn until then, and have one funnel, would meet in it."""
    last = 0
    for truck in range(len(places)):
        last = max(last, _arrival(ground, places[truck], turns[truck], len(ground.places)))
    for truck, place in enumerate(places):
        for other in range(truck if turns[truck] + ground.to_exit[place] == last else 0):
            is_tight = turns[other] + ground.to_exit[places[other]] == last
            if is_tight and ground.funnels[places[other]] == ground.funnels[place]:
                return last + 1
    return last


@inlined_helper
def _choose_next(ground: Ground, prices: Prices, branch: _Branch, depth: int, limit: int) -> int:
    """Gives the bound of the next choice at this depth, and stacks it unless that passes the limit."""
    truck, choice, below = branch.truck[depth], branch.tried[depth], depth + 1
    place, turn, fetched = branch.places[depth, truck], branch.turns[depth, truck], branch.fetched[depth]
    coarse, fine = branch.spent[depth, 0], branch.spent[depth, 1]
    branch.tried[depth] += 1
    if choice == len(prices.waiting):
        turn += FAR
    else:
        person = prices.waiting[choice]
        place, turn = ground.places[person], _arrival(ground, place, turn, person)
        if fetched >> person & 1 or turn > ground.latest[person]:
            return NONE
        charged = min(turn, len(ground.coarse) - 1)
        bound = branch.others[depth] + _fresh_gain(ground, prices, turn, person, fetched)
        if bound > limit and ground.coarse[charged, person] < prices.of[person]:  # or it has no entry
            return bound  # type: ignore[no-any-return]
        coarse, fine = coarse + ground.coarse[charged, person], fine + ground.fine[charged, person]
        fetched |= 1 << person
    for other in range(branch.places.shape[1]):
        branch.places[below, other] = place if other == truck else branch.places[depth, other]
        branch.turns[below, other] = turn if other == truck else branch.turns[depth, other]
    branch.spent[below, 0], branch.spent[below, 1] = coarse, fine
    branch.fetched[below], branch.tried[below] = fetched, 0
    return _bound(ground, prices, branch, below)


@inlined_helper
def _fresh_gain(ground: Ground, prices: Prices, turn: int, person: int, fetched: int) -> int:
    """Of a tour that begins so, and remembers the neighbours whom any truck has fetched."""
    memory = 0
    for bit in range(ground.neighbours.shape[1]):
        memory |= (fetched >> ground.neighbours[person, bit] & 1) << bit
    return _gain(prices, turn, person, memory)


@inlined_helper
def _bound(ground: Ground, prices: Prices, branch: _Branch, depth: int) -> int:
    """The cost so far, the prices of the rest, each truck's best gain, and the pickups that must lose."""
    bound, losses, fetched, chooser = branch.spent[depth, 0], 0, branch.fetched[depth], -1
    for person in prices.waiting:
        if not fetched >> person & 1:
            soonest = FAR
            for truck in range(branch.places.shape[1]):
                soonest = min(
                    soonest, _arrival(ground, branch.places[depth, truck], branch.turns[depth, truck], person)
                )
            if soonest > ground.latest[person]:
                return NONE
            bound += prices.of[person]
            losses += max(0, ground.coarse[min(soonest, len(ground.coarse) - 1), person] - prices.of[person])
    own = 0
    for truck in range(branch.places.shape[1]):
        place, turn, least = branch.places[depth, truck], branch.turns[depth, truck], 0
        if turn < FAR:
            for person in prices.waiting:
                if not fetched >> person & 1:
                    least = min(
                        least,
                        _fresh_gain(ground, prices, _arrival(ground, place, turn, person), person, fetched),
                    )
            bound += least
            if chooser < 0 or turn < branch.turns[depth, chooser]:
                chooser, own = truck, least
    branch.truck[depth], branch.others[depth] = chooser, bound - own
    return bound + losses  # type: ignore[no-any-return]
