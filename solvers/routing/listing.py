"""Lists every real route in a town that a better plan could use (after Baldacci, Christofides and Mingozzi).

A plan costs at least the bound, plus what each of its routes costs above its class's least. So none of them
exceeds that by more than the gap. Of the routes for the same people only the cheapest is listed, and of those
the one that ends soonest: as no shelter fills and trucks never meet, it can take any other's place.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Ints, Kernel, SmallInts, inlined_helper
from ...core.budget import Budget
from ...domains.legs import FAR, arrival
from ...domains.loads import first_count, fits
from .beginnings import (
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
from .columns import STRAIGHT
from .labelling import Network
from .model import RoutingModel
from .reduced_costs import FORBIDDEN, MAX_MARKS, ReducedCosts
from .subset_rows import SubsetRow

# A beginning's BOUND is its reduced cost less its class's least. It has the subset rows that it has met, and
# those that it has paid, and the turn on which it could be at a shelter.
_MET, _PAID, _END = range(FIELDS, FIELDS + 3)
_MOST_WEIGHT = 1 << 38  # so that no cost overflows
_LAYERS = 3  # no layer has more than this part of all the beginnings that are allowed


class Routes(NamedTuple):
    classes: Ints
    stops: SmallInts  # by route and position: the person, the turn and the shelter on the way; then -1


class _Facts(NamedTuple):
    network: Network
    start: int
    stops: Ints
    after: Ints
    last_turns: Ints  # by person: on which the pickup is allowed
    rates: Ints
    rows: Ints  # by person: a bit for each of their subset rows
    penalties: Ints
    hashes: Ints
    slack: int


def can_list(model: RoutingModel) -> bool:
    rates = sum(person.cost.slopes[0] for person in model.people)
    return not (model.trucks_meet or model.rooms.rows) and rates < _MOST_WEIGHT


def list_routes(
    model: RoutingModel,
    costs: ReducedCosts,
    after: Mapping[int, Ints],
    least: Ints,
    slack: int,
    most: int,
    budget: Budget,
) -> Routes | None:
    """None if that takes more than `most` beginnings. `after` has `Chains.costs` for each capacity."""
    people, turns = costs.stops.shape
    last_turns = np.where(costs.stops < FORBIDDEN, np.arange(turns), -1).max(axis=1)
    rates = np.array([person.cost.slopes[0] for person in model.people], np.int64)
    shared = last_turns, rates, *_row_bits(costs.subset_rows, people), hashes_for(people), slack
    made = np.empty((most // _LAYERS + 2 * people, _END + 1), np.int64)
    found: list[tuple[int, SmallInts]] = []
    for number, (truck, capacity) in enumerate(zip(model.classes, model.capacities, strict=True)):
        facts = _Facts(Network.of(model, capacity), truck.start, costs.stops, after[capacity], *shared)
        layer = Layer.of([-least[number], 0, truck.ready, 0, -1, 0, STRAIGHT, 0, 0, 0, 0], people)
        history: list[Ints] = []
        while parents := len(layer.beginnings):
            budget.check()
            by_hash = np.full(1 << min(len(made), 2 * people * parents).bit_length(), -1)
            count = _extend_routes.sized(parents * people * 20, budget)(facts, layer, made, by_hash)
            if count < 0 or (most := most - count) < 0:
                return None
            layer = layer.followed_by(made[:count][made[:count, BOUND] < FORBIDDEN])
            history.append(layer.beginnings[:, [LAST, TURN, SHELTER, PARENT]])
            found.append((number, _stops_of(history, _best_for_each_set(layer, slack))))
    longest = max((stops.shape[1] for _, stops in found), default=1)
    padded = [
        np.pad(one, ((0, 0), (0, longest - one.shape[1]), (0, 0)), constant_values=-1) for _, one in found
    ]
    classes = np.repeat([number for number, _ in found], [len(stops) for stops in padded]).astype(np.int64)
    return Routes(classes, np.concatenate([np.empty((0, longest, 3), np.int32), *padded]))


def _row_bits(rows: Mapping[SubsetRow, int], people: int) -> tuple[Ints, Ints]:
    """Those with the greatest penalties, for to charge less is safe."""
    bits, dearest = np.zeros(people, np.int64), sorted(rows, key=lambda row: -rows[row])[:MAX_MARKS]
    for bit, row in enumerate(dearest):
        bits[list(row.trio)] |= 1 << bit
    return bits, np.array([rows[row] for row in dearest], np.int64)


def _best_for_each_set(layer: Layer, slack: int) -> Ints:
    ending = np.flatnonzero(layer.beginnings[:, BOUND] <= slack)
    own, sets = layer.beginnings[ending], layer.fetched[ending]
    order = np.lexsort((own[:, _END], own[:, SPENT], *sets.T))
    best: Ints = ending[order[np.diff(sets[order], axis=0, prepend=-1).any(axis=1)]]
    return best


def _stops_of(history: list[Ints], chosen: Ints) -> SmallInts:
    stops = np.empty((len(chosen), len(history), 3), np.int32)
    for position in reversed(range(len(history))):
        steps = history[position][chosen]
        stops[:, position], chosen = steps[:, :3], steps[:, 3]
    return stops


@Kernel
def _extend_routes(facts: _Facts, layer: Layer, made: Ints, by_hash: Ints) -> int:
    """Returns how many beginnings it made, or -1 if there was no room."""
    (legs, demands, capacity, guards, _), people, count = facts.network, len(facts.rates), 0
    for parent in range(len(layer.beginnings)):
        if count + 2 * people > len(made):
            return -1
        own, fetched, code = layer.beginnings[parent], layer.fetched[parent], 0
        origin, turn, spare = (
            own[LAST] if own[LAST] >= 0 else facts.start,
            own[TURN],
            facts.slack - own[BOUND],
        )
        for person in range(people):
            code ^= facts.hashes[person, 0] * has(fetched, person)
        for person in range(people):
            if turn >= facts.last_turns[person] or has(fetched, person):
                continue
            for unloads in range(2 if own[ABOARD] else 1):
                aboard = 0 if unloads else own[ABOARD]
                if not fits(aboard + demands[person], capacity, guards):
                    continue
                arrives, shelter = next_pickup(legs, origin, turn, person, unloads)
                if arrives > facts.last_turns[person]:
                    break
                if (
                    facts.after[person, arrives, min(first_count(aboard, guards), facts.after.shape[2] - 1)]
                    <= spare
                ):
                    new = made[count]
                    new[TURN], new[ABOARD], new[LAST] = arrives, aboard + demands[person], person
                    new[PARENT], new[SHELTER] = parent, shelter
                    _pay(facts, own, new)
                    count += is_noted(made, count, code ^ facts.hashes[person, 1], by_hash, layer, guards)
    return count


@inlined_helper
def _pay(facts: _Facts, parent: Ints, new: Ints) -> None:
    """A real route counts in a subset row if it has two of the three, whatever the row remembers."""
    person, turn, legs = new[LAST], new[TURN], facts.network.legs
    due = facts.rows[person] & parent[_MET] & ~parent[_PAID]
    new[_MET], new[_PAID], new[_END] = parent[_MET] | facts.rows[person], parent[_PAID] | due, FAR
    new[BOUND], new[SPENT] = (
        parent[BOUND] + facts.stops[person, turn],
        parent[SPENT] + facts.rates[person] * turn,
    )
    for bit in range(len(facts.penalties) if due else 0):
        new[BOUND] += facts.penalties[bit] * (due >> bit & 1)
    for end in range(len(facts.rates), legs.goals):
        new[_END] = min(new[_END], arrival(legs, person, turn, end))
