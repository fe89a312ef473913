"""One truck's real tours, a pickup at a time: dynamic programming over the sets of those who are fetched.

A beginning is dropped if the cheapest chain that could follow it makes it dearer than the best plan. Of the
rest only so many are kept, those of least bound. So the search finds good tours, and proves the best if it
had room enough. What a beginning has `SPENT` includes the waits so far of those who are still to come.
"""

from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Ints, Kernel, inlined_helper
from ....core.budget import Budget
from ....domains.legs import FAR, Legs
from ....domains.loads import fits
from ..beginnings import (
    ABOARD,
    BOUND,
    FIELDS,
    LAST,
    PARENT,
    SHELTER,
    SPENT,
    TURN,
    Layer,
    has,
    hashes_for,
    is_noted,
    next_pickup,
)
from ..columns import STRAIGHT, Column
from ..fronts import COST, LOAD, MEMORY
from ..model import RoutingModel
from ..reduced_costs import FORBIDDEN
from .chains import Chains, Town
from .relaxation import Priced, TourBound

_SPARE = 4  # so many times the beginnings that are kept are made
_STEPS_PER_SLICE = 2_000_000


class Listed(NamedTuple):
    best: Column | None  # the cheapest tour that was found, and of those the shortest
    unseen: int  # any other tour is no better, or costs at least so many grains


class _Facts(NamedTuple):
    town: Town
    legs: Legs
    stops: Ints  # by person, and then for the truck's start: the origin in `legs`
    latest: Ints
    rates: Ints
    unit: int
    prices: Ints
    members: Ints  # by cluster and person
    sums: Ints  # as in `Tariff`
    chains: Chains
    bit_of: Ints
    hashes: Ints
    approaches: Ints  # by person: the shortest leg from another
    last_pickup: int  # a tour that is not done with its pickups before this turn is too long to win a tie


def list_tours(
    model: RoutingModel,
    bound: TourBound,
    priced: Priced,
    latest: Ints,
    to_beat: tuple[int, int],
    width: int,
    budget: Budget,
) -> Listed:
    """Among those that could beat this cost and length. No shelter may fill."""
    truck, people = model.classes[0], len(bound.people)
    (ceiling, length), shortest = to_beat, model.legs.shortest[bound.people]
    drives = shortest[:, bound.people] + FAR * np.eye(people, dtype=np.int64)
    facts = _Facts(
        bound.town,
        model.legs,
        np.append(bound.people, truck.start),
        latest[bound.people],
        bound.rates,
        bound.unit,
        priced.prices,
        bound.clusters.members,
        priced.tariff.sums,
        priced.chains,
        bound.ng_sets.bit_of,
        hashes_for(people),
        drives.min(axis=0),
        length - int(shortest[:, model.shelters].min()),
    )
    start = [priced.value, truck.ready * bound.rates.sum(), truck.ready, 0, people, 0, STRAIGHT, 0]
    layer = Layer.of(start, people)
    unseen, history = ceiling + 1, []
    for _ in range(people):
        layer, unseen = _next_layer(facts, layer, ceiling, unseen, width, budget)
        history.append(layer.beginnings[:, [LAST, TURN, SHELTER, PARENT]].astype(np.int32))
    tours = layer.beginnings[:, [SPENT, LAST, TURN]].tolist()
    if not tours:
        return Listed(None, unseen)
    scores = [(cost, model.nearest_end(bound.people.item(last), turn)[1]) for cost, last, turn in tours]
    index, stops, unloads = scores.index(min(scores)), [], []
    for steps in reversed(history):
        person, turn, shelter, index = steps[index].tolist()
        stops.append((bound.people.item(person), turn))
        unloads.append(shelter)
    return Listed(Column.of(0, stops[::-1], unloads[::-1]), unseen)


def _next_layer(
    facts: _Facts, layer: Layer, ceiling: int, unseen: int, width: int, budget: Budget
) -> tuple[Layer, int]:
    people, parents = len(facts.rates), len(layer.beginnings)
    most = min(_SPARE * width, 2 * people * parents) + 2 * people
    made, by_hash = np.empty((most, FIELDS), np.int64), np.full(1 << most.bit_length(), -1)
    extend, count, done = _extend_tours.sized(parents * people**3, budget), 0, 0
    while done < parents and count + 2 * people <= most:
        budget.check()
        end = min(parents, done + _STEPS_PER_SLICE // people)
        count, done = extend(facts, layer, (done, end), ceiling, made, by_hash, count)
    order = np.argsort(made[:count, BOUND], kind="stable")[: np.sum(made[:count, BOUND] <= ceiling)]
    for left_out in (layer.beginnings[done : done + 1], made[order[width : width + 1]]):
        unseen = int(left_out[:, BOUND].min(initial=unseen))
    return layer.followed_by(made[order[:width]]), unseen


@Kernel
def _extend_tours(
    facts: _Facts,
    layer: Layer,
    parents: tuple[int, int],
    ceiling: int,
    made: Ints,
    by_hash: Ints,
    count: int,
) -> tuple[int, int]:
    """Returns how many beginnings are now made, and the first parent for whose there was no room."""
    town, legs, people = facts.town, facts.legs, len(facts.rates)
    refunds = np.empty(people, np.int64)
    for parent in range(parents[0], parents[1]):
        if count + 2 * people > len(made):
            return count, parent
        own, fetched = layer.beginnings[parent], layer.fetched[parent]
        level = rate = prices = code = turns = 0  # of those who still wait
        for person in range(people):
            if not has(fetched, person):
                level, rate = level + town.weights[person], rate + facts.rates[person]
                prices, code = prices + facts.prices[person], code ^ facts.hashes[person, 0]
                turns += facts.approaches[person]
        _note_refunds(facts, fetched, level, prices, refunds)
        origin, turn = facts.stops[own[LAST]], own[TURN]
        for person in range(people):
            least, refund = facts.chains.least[level, person], refunds[person]
            if has(fetched, person) or least >= FORBIDDEN:
                continue
            for unloads in range(2 if own[ABOARD] else 1):
                aboard = 0 if unloads else own[ABOARD]
                arrives, shelter = next_pickup(legs, origin, turn, facts.stops[person], unloads)
                spent = own[SPENT] + (min(arrives, FAR) - turn) * rate
                if arrives > facts.latest[person] or spent + _in_grains(facts, least + refund) > ceiling:
                    continue
                rest = _cheapest_rest(facts, fetched, (level, person), town.capacity - aboard)
                bound = max(spent + _in_grains(facts, rest + refund), own[BOUND])
                is_longer = arrives + turns - facts.approaches[person] >= facts.last_pickup
                if rest < FORBIDDEN and bound + is_longer <= ceiling:
                    new = made[count]
                    new[BOUND], new[SPENT], new[TURN], new[LAST] = bound, spent, arrives, person
                    new[ABOARD], new[PARENT], new[SHELTER] = aboard + town.demands[person], parent, shelter
                    count += is_noted(
                        made, count, code ^ facts.hashes[person, 1], by_hash, layer, town.guards
                    )
    return count, parents[1]


@inlined_helper
def _note_refunds(facts: _Facts, fetched: Ints, level: int, prices: int, refunds: Ints) -> None:
    """By the next person: the prices of those who wait, and what a chain earns too much for entering there.

    That stay in a cluster can cover only the weight that still waits in it.
    """
    for person in range(len(refunds)):
        refunds[person] = prices
    for cluster in range(len(facts.members)):
        whole = waiting = 0
        for person in range(len(refunds)):
            weight = facts.town.weights[person] * facts.members[cluster, person]
            whole, waiting = whole + weight, waiting + weight * (not has(fetched, person))
        unearned = facts.sums[level - waiting, cluster] - facts.sums[max(level - whole, 0), cluster]
        for person in range(len(refunds)):
            refunds[person] += unearned * facts.members[cluster, person]


@inlined_helper
def _in_grains(facts: _Facts, amount: int) -> int:
    """Rounded down to whole units, and within bounds that keep the product small."""
    return min(max(amount // facts.town.scale, 0), FORBIDDEN // facts.unit) * facts.unit


@inlined_helper
def _cheapest_rest(facts: _Facts, fetched: Ints, stop: tuple[int, int], room: int) -> int:
    """The cheapest chain from this level and person that fits, and remembers nobody who is fetched."""
    (level, person), town, (labels, starts, least), gone = stop, facts.town, facts.chains, 0
    for other in range(least.shape[1]):
        gone |= facts.bit_of[person, other] & -(fetched[other >> 5] >> (other & 31) & 1)
    bucket = level * least.shape[1] + person
    for label in range(starts[bucket], starts[bucket + 1]):
        if not labels[label, MEMORY] & gone and fits(labels[label, LOAD], room, town.guards):
            return int(labels[label, COST])
    return FORBIDDEN
