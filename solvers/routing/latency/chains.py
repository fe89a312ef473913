"""Labelling by the weight still to come: the cheapest chains of pickups that begin with each person.

Every leg is taken at its shortest, and nobody has a deadline, so no real route costs less than its chain.
"""

from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Ints, Kernel, inlined_helper
from ....core.budget import Budget
from ....domains.legs import FAR
from ....domains.loads import fits
from ..fronts import COST, LINK, LOAD, MEMORY, NO_LINK, insert, put
from ..ng_sets import NgSets
from ..reduced_costs import FORBIDDEN
from .clusters import Tariff

_STEPS_PER_SLICE = 500_000_000  # at the very most
PERSON = 4  # of a label, after the fields of a `Way`. Its load is that of its first trip


class Town(NamedTuple):
    """Its people are numbered afresh, and all have some weight."""

    weights: Ints
    demands: Ints
    capacity: int
    guards: int
    arcs: Ints  # by person, those who could come next, nearest first: who, and the drive
    to_shelter: Ints  # by person and shelter; no shelters if the truck never has to unload
    from_shelter: Ints  # by shelter and person
    scale: int  # what a unit of weight pays for a turn
    shared: Ints  # as in `Clusters`


class Chains(NamedTuple):
    """A chain pays for its legs, and what the tariff asks. Its *level* is the weight of them all."""

    labels: Ints
    starts: Ints  # by `level * people + person`: the first of those labels, which come cheapest first
    least: Ints  # by level and person

    def people_along(self, level: int, person: int) -> list[int]:
        """The cheapest chain."""
        people, label = [], self.starts.item(level * self.least.shape[1] + person)
        while label != NO_LINK:
            people.append(self.labels.item(label, PERSON))
            label = self.labels.item(label, LINK)
        return people


class _Job(NamedTuple):
    town: Town
    bit_of: Ints
    kept: Ints
    tariff: Tariff
    chains: Chains
    front: Ints
    is_rough: bool
    floors: Ints  # by level: the least
    onward: Ints  # by level and shelter: the people, by their cheapest chain from there


class WeightLabelling:
    def __init__(self, town: Town, ng_sets: NgSets, budget: Budget) -> None:
        self.town, self._ng_sets, self._budget = town, ng_sets, budget
        self._labels = np.empty((1 << 12, 5), np.int64)

    def cheapest(self, tariff: Tariff, width: int, *, roughly: bool) -> Chains:
        """Valid until the next search.

        The last of `width` labels forgets its past and its load. `roughly` it does not, and is no bound.
        """
        (levels, people), ng_sets = tariff.visits.shape, self._ng_sets
        label_upward = _label_upward.sized(levels * people**4, self._budget)  # for it is often repeated
        starts, least = np.zeros(levels * people + 1, np.int64), np.full((levels, people), FORBIDDEN)
        front, floors = np.empty((width + 1, 4), np.int64), np.full(levels, FORBIDDEN)
        onward = np.empty((levels, len(self.town.from_shelter), people), np.int64)
        level, each = 1, _STEPS_PER_SLICE // (people * width) ** 2 + 1
        while level < levels:
            self._budget.check()
            end = min(level + each, levels)
            if len(self._labels) < (most := starts.item(level * people) + (end - level) * people * width):
                self._labels = np.resize(self._labels, (most * 3 // 2, 5))
            chains = Chains(self._labels, starts, least)
            job = _Job(
                self.town, ng_sets.bit_of, ng_sets.kept, tariff, chains, front, roughly, floors, onward
            )
            label_upward(job, level, end)
            level = end
        return Chains(self._labels, starts, least)


@Kernel
def _label_upward(job: _Job, first: int, end: int) -> None:
    """These levels."""
    town, _, _, tariff, (labels, starts, least), front, _, floors, onward = job
    people = least.shape[1]
    used = starts[first * people]
    for level in range(first, end):
        for person in range(people):
            size = _find_ways_on(job, person, level - town.weights[person])
            for slot in range(size):
                cost = front[slot, COST] + tariff.visits[level, person]
                load = front[slot, LOAD] + town.demands[person]
                put(labels, used + slot, (cost, front[slot, MEMORY], load, front[slot, LINK]))
                labels[used + slot, PERSON] = person
            if size:
                least[level, person] = labels[used, COST]
                floors[level] = min(floors[level], labels[used, COST])
            used += size
            starts[level * people + person + 1] = used
        for shelter in range(len(town.from_shelter) if floors[level] < FORBIDDEN else 0):
            drives = np.minimum(town.from_shelter[shelter], FAR) * (town.scale * level)
            onward[level, shelter] = np.argsort(least[level] + drives)


@inlined_helper
def _find_ways_on(job: _Job, person: int, behind: int) -> int:
    """Fill the front with the ways to go on to so much weight, unloading first or not. Returns its size."""
    town, least, floors, onward, size = job.town, job.chains.least, job.floors, job.onward, 0
    ceiling, rate = FORBIDDEN // 2, town.scale * behind
    if behind < 0 or not fits(town.demands[person], town.capacity, town.guards):
        return 0
    if not behind:
        put(job.front, 0, (0, job.bit_of[person, person], 0, NO_LINK))
        return 1
    for shelter in range(len(town.from_shelter) if floors[behind] < FORBIDDEN else 0):
        for rank in range(least.shape[1] if town.to_shelter[person, shelter] < FAR else 0):
            other = onward[behind, shelter, rank]
            fare = (town.to_shelter[person, shelter] + town.from_shelter[shelter, other]) * rate
            if least[behind, other] + fare >= ceiling:
                break
            if other != person:
                fare += job.tariff.legs[behind, town.shared[person, other]]
                size, ceiling = _extend(job, person, (behind, other, fare, 0), size, ceiling)
    for rank in range(town.arcs.shape[1]):
        other, drive = town.arcs[person, rank, 0], town.arcs[person, rank, 1]
        if drive >= FAR or floors[behind] + drive * rate >= ceiling:
            break
        fare = drive * rate + job.tariff.legs[behind, town.shared[person, other]]
        if least[behind, other] + fare < ceiling:
            size, ceiling = _extend(job, person, (behind, other, fare, -1), size, ceiling)
    return size


@inlined_helper
def _extend(
    job: _Job, person: int, leg: tuple[int, int, int, int], size: int, ceiling: int
) -> tuple[int, int]:
    """Offer the front the chains after a leg: their level and person, its fare, and a mask of their load.

    Returns the front's size, and the cost from which any way on is beaten.
    """
    town, bit_of, kept, _, (labels, starts, least), front, is_rough, _, _ = job
    level, other, fare, aboard = leg
    bucket, alone, own = level * least.shape[1] + other, bit_of[person, person], bit_of[other, person]
    room, remembered = town.capacity - town.demands[person], kept[person, other]
    for label in range(starts[bucket], starts[bucket + 1]):
        cost, load = labels[label, COST] + fare, labels[label, LOAD] & aboard
        if cost >= ceiling:
            break
        if labels[label, MEMORY] & own or not fits(load, room, town.guards):
            continue
        memory = labels[label, MEMORY] & remembered | alone
        size = insert(front, size, (cost, memory, load, label), town.guards, -1)
        if size == len(front) - 1 and not is_rough:
            front[size - 1, MEMORY], front[size - 1, LOAD] = alone, 0
        if size == len(front) - 1 or (front[size - 1, MEMORY] == alone and not front[size - 1, LOAD]):
            ceiling = front[size - 1, COST]
    return size, ceiling
