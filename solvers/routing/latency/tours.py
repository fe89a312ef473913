"""One truck's real tours, a pickup at a time: dynamic programming over the sets of those who are fetched.

A beginning is dropped if the cheapest chain that could follow it makes it dearer than the best plan, or if
another has the same people and the same last one, and is no dearer, later or fuller. Of the rest only so many
are kept, those of least bound. So the search finds good tours, and proves the best if it had room enough.
"""

from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Ints, Kernel, inlined_helper
from ....core.budget import Budget
from ....domains.legs import FAR, Legs, arrival
from ....domains.loads import fits
from ..columns import STRAIGHT, Column
from ..fronts import COST, LOAD, MEMORY
from ..model import RoutingModel
from ..reduced_costs import FORBIDDEN
from .chains import Chains, Town
from .relaxation import Priced, TourBound

# Of a beginning. It has `_SPENT` the cost of its pickups, and of the others' waits so far.
_BOUND, _SPENT, _TURN, _ABOARD, _LAST, _PARENT, _SHELTER, _SAME_HASH = range(8)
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
    chains: Chains
    bit_of: Ints
    hashes: Ints  # by person: for being fetched, and for being the last


class _Layer(NamedTuple):
    """The beginnings with one number of pickups, by their bound."""

    beginnings: Ints
    fetched: Ints  # by beginning: a bit for each person, 32 to a word


def list_tours(
    model: RoutingModel,
    bound: TourBound,
    priced: Priced,
    latest: Ints,
    ceiling: int,
    width: int,
    budget: Budget,
) -> Listed:
    """Among those that cost no more than `ceiling`. No shelter may fill."""
    truck, people = model.classes[0], len(bound.people)
    facts = _Facts(
        bound.town,
        model.legs,
        np.append(bound.people, truck.start),
        latest[bound.people],
        bound.rates,
        bound.unit,
        priced.prices,
        priced.chains,
        bound.ng_sets.bit_of,
        np.random.default_rng(0).integers(1 << 60, size=(people, 2)),
    )
    start = [priced.value, truck.ready * bound.rates.sum(), truck.ready, 0, people, 0, STRAIGHT, 0]
    layer = _Layer(np.array([start], np.int64), np.zeros((1, people // 32 + 1), np.int64))
    unseen, history = ceiling + 1, []
    for _ in range(people):
        layer, unseen = _next_layer(facts, layer, ceiling, unseen, width, budget)
        history.append(layer.beginnings[:, [_LAST, _TURN, _SHELTER, _PARENT]].astype(np.int32))
    tours = layer.beginnings[:, [_SPENT, _LAST, _TURN]].tolist()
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
    facts: _Facts, layer: _Layer, ceiling: int, unseen: int, width: int, budget: Budget
) -> tuple[_Layer, int]:
    people, parents = len(facts.rates), len(layer.beginnings)
    most = min(_SPARE * width, 2 * people * parents) + 2 * people
    made, by_hash = np.empty((most, 8), np.int64), np.full(1 << most.bit_length(), -1)
    extend, count, done = _extend.sized(parents * people**3, budget), 0, 0
    while done < parents and count + 2 * people <= most:
        budget.check()
        end = min(parents, done + _STEPS_PER_SLICE // people)
        count, done = extend(facts, layer, (done, end), ceiling, made, by_hash, count)
    order = np.argsort(made[:count, _BOUND], kind="stable")[: np.sum(made[:count, _BOUND] <= ceiling)]
    for left_out in (layer.beginnings[done : done + 1], made[order[width : width + 1]]):
        unseen = int(left_out[:, _BOUND].min(initial=unseen))
    beginnings = made[order[:width]]
    fetched, (words, bits) = layer.fetched[beginnings[:, _PARENT]], np.divmod(beginnings[:, _LAST], 32)
    fetched[np.arange(len(words)), words] |= 1 << bits
    return _Layer(beginnings, fetched), unseen


@Kernel
def _extend(
    facts: _Facts,
    layer: _Layer,
    parents: tuple[int, int],
    ceiling: int,
    made: Ints,
    by_hash: Ints,
    count: int,
) -> tuple[int, int]:
    """Returns how many beginnings are now made, and the first parent for whose there was no room."""
    town, legs, people = facts.town, facts.legs, len(facts.rates)
    for parent in range(parents[0], parents[1]):
        if count + 2 * people > len(made):
            return count, parent
        own, fetched = layer.beginnings[parent], layer.fetched[parent]
        level = rate = prices = code = 0  # of those who still wait
        for person in range(people):
            if not _has(fetched, person):
                level, rate = level + town.weights[person], rate + facts.rates[person]
                prices, code = prices + facts.prices[person], code ^ facts.hashes[person, 0]
        origin, turn = facts.stops[own[_LAST]], own[_TURN]
        for person in range(people):
            least = facts.chains.least[level, person]
            if _has(fetched, person) or least >= FORBIDDEN:
                continue
            for unloads in range(2 if own[_ABOARD] else 1):
                aboard, shelter = 0 if unloads else own[_ABOARD], STRAIGHT
                arrives = FAR if unloads else arrival(legs, origin, turn, facts.stops[person])
                for one in range(legs.goals - legs.shelters, legs.goals if unloads else 0):
                    by_way = arrival(legs, one, arrival(legs, origin, turn, one), facts.stops[person])
                    if by_way < arrives:
                        arrives, shelter = by_way, one
                spent = own[_SPENT] + (min(arrives, FAR) - turn) * rate
                if arrives > facts.latest[person] or spent + _in_grains(facts, least + prices) > ceiling:
                    continue
                rest = _cheapest_rest(facts, fetched, (level, person), aboard)
                bound = max(spent + _in_grains(facts, rest + prices), own[_BOUND])
                if rest < FORBIDDEN and bound <= ceiling:
                    new = made[count]
                    new[_BOUND], new[_SPENT], new[_TURN], new[_LAST] = bound, spent, arrives, person
                    new[_ABOARD], new[_PARENT], new[_SHELTER] = aboard + town.demands[person], parent, shelter
                    slot = (code ^ facts.hashes[person, 1]) & len(by_hash) - 1
                    if _is_unbeaten(made, count, by_hash[slot], layer.fetched, town.guards):
                        new[_SAME_HASH], by_hash[slot], count = by_hash[slot], count, count + 1
    return count, parents[1]


@inlined_helper
def _has(fetched: Ints, person: int) -> bool:
    return bool(fetched[person >> 5] >> (person & 31) & 1)


@inlined_helper
def _in_grains(facts: _Facts, amount: int) -> int:
    """Rounded down to whole units, and within bounds that keep the product small."""
    return min(max(amount // facts.town.scale, 0), FORBIDDEN // facts.unit) * facts.unit


@inlined_helper
def _cheapest_rest(facts: _Facts, fetched: Ints, stop: tuple[int, int], aboard: int) -> int:
    """The cheapest chain from this level and person that fits, and remembers nobody who is fetched."""
    (level, person), town, (labels, starts, least), gone = stop, facts.town, facts.chains, 0
    for other in range(least.shape[1]):
        gone |= facts.bit_of[person, other] & -(fetched[other >> 5] >> (other & 31) & 1)
    bucket = level * least.shape[1] + person
    for label in range(starts[bucket], starts[bucket + 1]):
        if not labels[label, MEMORY] & gone and fits(
            labels[label, LOAD], town.capacity - aboard, town.guards
        ):
            return int(labels[label, COST])
    return FORBIDDEN


@inlined_helper
def _is_unbeaten(made: Ints, new: int, rival: int, fetched: Ints, guards: int) -> bool:
    """By the rivals with its hash. Those that it beats get a bound that drops them."""
    while rival >= 0:
        is_alike = made[rival, _LAST] == made[new, _LAST] and made[rival, _BOUND] < FORBIDDEN
        for word in range(fetched.shape[1]):
            is_alike &= fetched[made[rival, _PARENT], word] == fetched[made[new, _PARENT], word]
        if is_alike and _beats(made, rival, new, guards):
            return False
        if is_alike and _beats(made, new, rival, guards):
            made[rival, _BOUND] = FORBIDDEN
        rival = made[rival, _SAME_HASH]
    return True


@inlined_helper
def _beats(made: Ints, one: int, other: int, guards: int) -> bool:
    is_no_dearer = made[one, _SPENT] <= made[other, _SPENT] and made[one, _TURN] <= made[other, _TURN]
    return bool(is_no_dearer and fits(made[one, _ABOARD], made[other, _ABOARD], guards))
