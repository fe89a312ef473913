"""The labelling algorithm: the cheapest chains of stops that begin at each (person, turn).

A chain revisits nobody that it remembers (`ng_sets.py`), and unloads before it would overflow. Every real
route is such a chain, so the cheapest chain is a lower bound.
"""

from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Ints, Kernel, SmallInts, inlined_helper
from ...core.budget import Budget, TooLargeError
from ...domains.legs import Legs, arrival
from ...domains.loads import first_count, fits
from .columns import STRAIGHT, Column, Stop
from .fronts import COST, LINK, LOAD, MEMORY, NO_LINK, insert, put, way_at
from .model import RoutingModel
from .ng_sets import Memories, NgSets, owed
from .reduced_costs import FORBIDDEN, ReducedCosts
from .tolls import Tags, Tolls

# A label is one chain. Its load is that of its first trip, and its stop is `person * turns + turn`. It goes
# on by the link `label * goals + shelter`, with 0 for no shelter.
_STOP = 4  # after the fields of a `Way`
_LEAST, _FIRST, _END = range(3)  # of a bucket: the unbeaten labels open to a truck that arrives on one turn
_MOST_LABELS = 17_000_000
_WIDEST = 256  # the width of a search that names none
_SIZES = 16  # tables by load end here: the last entry stands for all greater loads too


class Network(NamedTuple):
    legs: Legs
    demands: Ints
    capacity: int
    guards: int
    tags: Tags

    @staticmethod
    def of(model: RoutingModel, capacity: int) -> "Network":
        """It counts only what this capacity can run out of."""
        scarce, guards = model.packing.scarce(capacity), model.packing.guards
        demands = np.array(model.demands, np.int64) & scarce
        tags = Tags.above(guards, model.legs.shelters * bool(model.rooms.rows))
        return Network(model.legs, demands, capacity & scarce | tags.most, guards | tags.guards, tags)


class Search(NamedTuple):
    waits: bool = True
    only_gains: bool = True  # a truck that may wait never needs a stop that gains nothing
    is_rough: bool = False  # it keeps only the cheapest labels of a stop, and may miss the cheapest chain
    width: int = 0  # labels a stop. Unless it is rough, the last forgets its past and its load: a relaxation
    from_everywhere: bool = False  # any allowed stop may come first, and the costs are told apart by load
    # Back in time, to be joined to a chain from the same stop. That one pays its part in the subset rows, and
    # the toll of their common trip.
    is_joined: bool = False
    heeds_memory: bool = True  # if not, a label beats another whatever they remember, which is rough
    reach: int = 0  # if not 0, a rough search goes beyond so many neighbours only for a cheapest chain


class Limits(NamedTuple):
    """A chain is dropped if it costs the margin, with the cheapest way to its first stop that fits."""

    before: Ints  # by person, turn, and `first_count` of the load so far; no turns at all for no limits
    margin: int


NO_LIMITS = Limits(np.empty((0, 0, 0), np.int64), 0)


class _Costs(NamedTuple):
    stops: Ints
    lasts: Ints
    marks: Ints  # by stop
    penalties: Ints
    tolls: Tolls


class _Tables(NamedTuple):
    labels: Ints
    buckets: Ints  # by turn and person
    floors: Ints  # by turn: the least cost in any bucket from then on
    arcs: Ints  # by person, those who could come next, nearest first: who, the drive, the last turn to leave
    degrees: Ints  # by person: how many arcs
    onward: SmallInts  # by turn of leaving a shelter, and shelter: the people, by their cheapest chain
    front: Ints  # one stop's unbeaten ways to go on, cheapest first
    ceilings: Ints  # by level and `first_count` of a load: a way on that costs so much is beaten
    cheapest_later: Ints  # by person: the least of their stops that has labels so far
    scratch: Ints  # by person


class _Job(NamedTuple):
    network: Network
    memories: Memories
    costs: _Costs
    search: Search
    tables: _Tables
    limits: Limits


class Chains(NamedTuple):
    """The cheapest from each stop. Valid until the next search, which reuses the labels."""

    costs: Ints  # by person, turn, and `first_count` of the load that a truck comes to the stop with
    links: Ints
    labels: Ints
    goals: int

    def column(self, truck: int, person: int, turn: int) -> Column:
        stops, unloads, link = [(person, turn)], [STRAIGHT], self.links.item(person, turn)
        while link != NO_LINK:
            label, shelter = divmod(link, self.goals)
            stops.append(divmod(self.labels.item(label, _STOP), self.links.shape[1]))
            unloads.append(shelter or STRAIGHT)
            link = self.labels.item(label, LINK)
        return Column.of(truck, stops, unloads)


class Labelling:
    def __init__(self, network: Network, ng_sets: NgSets, budget: Budget) -> None:
        self._network, self._ng_sets, self._budget = network, ng_sets, budget
        people = len(network.demands)
        drives = network.legs.shortest[:people, :people]
        self._nearest_first = np.stack((drives.argsort(kind="stable"), np.sort(drives)), axis=2)
        self._arcs, self._labels = np.empty((people, people, 3), np.int64), np.empty((1 << 12, 5), np.int64)
        self._sizes = min(first_count(network.capacity, network.guards) + 1, _SIZES)
        self.labels_made = 0  # by the last search

    def cheapest(self, reduced: ReducedCosts, search: Search, limits: Limits = NO_LIMITS) -> Chains:
        """A chain pays for all but beginning."""
        network, (people, turns) = self._network, reduced.stops.shape
        tolls = Tolls.of(reduced, network.tags, network.legs.shelters)
        stops, lasts = np.ascontiguousarray(reduced.stops), np.ascontiguousarray(reduced.lasts)
        costs = _Costs(stops, lasts, reduced.marks.ravel(), reduced.penalties, tolls)
        memories = self._ng_sets.with_subset_rows(reduced.subset_rows)
        # Pricing is repeated more often the more people there are, so a large task should not start slowly.
        label_backward = _label_backward.sized(people * turns * (people + 8) + people**5, self._budget)
        while len(self._labels) <= _MOST_LABELS:
            self._budget.check()
            tables = _Tables(
                self._labels,
                np.empty((turns + 1, people, 3), np.int64),
                np.full(turns + 1, FORBIDDEN),
                self._arcs,
                np.zeros(people, np.int64),
                np.empty((turns, network.legs.shelters, people), np.int32),
                np.empty(((search.width or _WIDEST + len(tolls.each) - 1) + 1, 4), np.int64),
                np.empty((1 if search.is_joined else len(tolls.each), self._sizes), np.int64),
                np.full(people, FORBIDDEN),
                np.full(people, -1),
            )
            least = np.full((people, turns, self._sizes if search.from_everywhere else 1), FORBIDDEN)
            chains = Chains(least, np.empty_like(costs.stops), self._labels, network.legs.goals)
            job = _Job(network, memories, costs, search, tables, limits)
            self.labels_made = label_backward(job, self._nearest_first, chains)
            if self.labels_made >= 0:
                return chains
            self._labels = np.empty((4 * len(self._labels), 5), np.int64)
        raise TooLargeError("the pricing tables reached their memory limit")


@Kernel
def _label_backward(job: _Job, nearest_first: Ints, chains: Chains) -> int:
    """Fill the buckets from the last turn to the first. Returns the labels used, or -1 if they ran out."""
    network, memories, costs, search, tables, _ = job
    (people, turns), buckets, front, used = costs.stops.shape, tables.buckets, tables.front, 0
    pass_below = 0 if search.only_gains else FORBIDDEN
    begin_below = FORBIDDEN if search.from_everywhere else pass_below
    _list_arcs(nearest_first, costs.stops, begin_below, pass_below, tables)
    for person in range(people):
        buckets[turns, person, _LEAST] = FORBIDDEN
        buckets[turns, person, _FIRST] = buckets[turns, person, _END] = 0
    for turn in range(turns - 1, -1, -1):
        tables.floors[turn] = tables.floors[turn + 1]
        for shelter in range(network.legs.shelters):
            _rank_onward(network.legs, tables, turn, shelter)
        for person in range(people):
            for field in range(3):
                buckets[turn, person, field] = buckets[turn + 1 if search.waits else turns, person, field]
            here = costs.stops[person, turn]
            if here >= begin_below or not fits(network.demands[person], network.capacity, network.guards):
                continue
            size = _find_ways_on(job, person, turn)
            if not search.is_joined:
                _pay_subset_rows(memories, front, size, person)
            _note_cheapest(job, (person, turn), size, chains)
            if here >= pass_below or not size:
                continue
            if search.is_joined:
                _pay_subset_rows(memories, front, size, person)
            if used + size + buckets[turn, person, _END] - buckets[turn, person, _FIRST] > len(tables.labels):
                return -1
            used = _fill_bucket(job, person, turn, size, used)
    return used


@inlined_helper
def _note_cheapest(job: _Job, stop: Stop, size: int, chains: Chains) -> None:
    (person, turn), network, front = stop, job.network, job.tables.front
    least, chains.links[person, turn] = chains.costs[person, turn], front[0, LINK]
    if size and len(least) == 1:
        least[0] = job.costs.stops[person, turn] + front[0, COST]
    for slot in range(size if len(least) > 1 else 0):
        cost, load = job.costs.stops[person, turn] + front[slot, COST], front[slot, LOAD]
        if job.search.is_joined:
            aboard = min(first_count(load, network.guards), len(least) - 1)
            least[aboard] = min(least[aboard], cost)
        else:
            room = first_count(network.capacity - network.demands[person] - load, network.guards)
            for aboard in range(min(room + 1, len(least))):
                least[aboard] = min(
                    least[aboard], cost + aboard * job.costs.tolls.each[load >> network.tags.level_shift]
                )


@inlined_helper
def _list_arcs(nearest_first: Ints, stops: Ints, begin_below: int, pass_below: int, tables: _Tables) -> None:
    (people, turns), last_turns = stops.shape, tables.scratch
    for person in range(people):
        for turn in range(turns):
            last_turns[person] = turn if stops[person, turn] < pass_below else last_turns[person]
    for person in range(people):
        first, arcs = 0, tables.arcs[person]
        while first < turns and stops[person, first] >= begin_below:
            first += 1
        for rank in range(people):
            other, drive = nearest_first[person, rank, 0], nearest_first[person, rank, 1]
            arc = tables.degrees[person]
            arcs[arc, 0], arcs[arc, 1], arcs[arc, 2] = other, drive, last_turns[other] - drive
            tables.degrees[person] += (other != person) & (first + drive <= last_turns[other])


@inlined_helper
def _rank_onward(legs: Legs, tables: _Tables, turn: int, shelter: int) -> None:
    """By insertion, as the order changes little from turn to turn."""
    (turns, _, people), onward, buckets = tables.onward.shape, tables.onward, tables.buckets
    order, leasts = onward[turn, shelter], tables.scratch
    for rank in range(people):
        person, slot = int(onward[turn + 1, shelter, rank]) if turn + 1 < turns else rank, rank
        least = buckets[min(arrival(legs, people + shelter, turn, person), turns), person, _LEAST]
        while slot and leasts[slot - 1] > least:
            leasts[slot], order[slot] = leasts[slot - 1], order[slot - 1]
            slot -= 1
        leasts[slot], order[slot] = least, person


@inlined_helper
def _find_ways_on(job: _Job, person: int, turn: int) -> int:
    """Fill the front: a truck ends here, unloads and goes on, or goes straight on. Returns its size."""
    network, _, costs, search, tables, _ = job
    (people, turns), legs, ceilings = costs.stops.shape, network.legs, tables.ceilings
    if ceilings.size > 1:
        _begin_ceilings(job, person, turn)
        size = _begin_front(job, person, turn)
    else:  # the same, more quickly, where nothing is counted
        (before, margin), ending = job.limits, costs.lasts[person, turn]
        limit = (
            margin - before[person, turn, 0] - costs.stops[person, turn]
            if turn < before.shape[1]
            else FORBIDDEN
        )
        put(tables.front, 0, (ending, job.memories.bit_of[person, person], 0, NO_LINK))
        ceilings[0, 0], size = min(ending, limit), int(ending < limit)
    reach = search.reach or people
    for shelter in range(people, people + legs.shelters):
        leaves = arrival(legs, person, turn, shelter)
        level = 0 if search.is_joined else costs.tolls.tags[shelter - people] >> network.tags.level_shift
        toll = costs.tolls.fares[person, level]
        for rank in range(min(reach, people) if leaves < turns else 0):
            other = int(tables.onward[leaves, shelter - people, rank])
            arrives = min(arrival(legs, shelter, leaves, other), turns)
            if tables.buckets[arrives, other, _LEAST] + toll >= ceilings[level, 0]:
                break
            size = _extend(job, (person, turn), shelter, (other, arrives), size)
    ceiling = ceilings[0, 0]
    for arc in range(tables.degrees[person]):
        if arc == reach:
            ceiling = ceilings[0, -1]
        if turn <= tables.arcs[person, arc, 2]:
            other, arrives = tables.arcs[person, arc, 0], turn + tables.arcs[person, arc, 1]
            if tables.floors[arrives] >= ceiling:
                break
            if search.waits and tables.buckets[arrives, other, _LEAST] >= ceiling:
                continue  # even if no road has closed
            if len(legs.pieces) > legs.origins * legs.goals:
                arrives = min(arrival(legs, person, turn, other), turns)
            if tables.buckets[arrives, other, _LEAST] < ceiling:
                size = _extend(job, (person, turn), 0, (other, arrives), size)
                ceiling = ceilings[0, 0 if arc < reach else -1]
    return size


@inlined_helper
def _begin_front(job: _Job, person: int, turn: int) -> int:
    """With the ways to end here. Returns its size."""
    (network, memories, costs, _, tables, _), size = job, 0
    tolls, shift, is_tolled = costs.tolls, network.tags.level_shift, len(tables.ceilings) > 1
    for shelter in range(len(tolls.tags) if is_tolled else 1):
        tag = tolls.tags[shelter] if is_tolled else 0
        level, is_near = tag >> shift, not is_tolled or turn <= tolls.last_turns[person, shelter]
        cost = costs.lasts[person, turn] + tolls.fares[person, level]
        if is_near and tolls.fares[person, level] < FORBIDDEN and cost < tables.ceilings[level, 0]:
            way = cost, memories.bit_of[person, person], tag, NO_LINK
            size = insert(tables.front, size, way, network.guards, -1)
            _lower(tables.ceilings, level, tag - (level << shift), cost)
    return size


@inlined_helper
def _begin_ceilings(job: _Job, person: int, turn: int) -> None:
    """The more a chain takes on, the fewer ways to its first stop leave room for that."""
    network, ceilings, (before, margin) = job.network, job.tables.ceilings, job.limits
    room = first_count(network.capacity - network.demands[person], network.guards)
    for level in range(len(ceilings)):
        least, aboard = FORBIDDEN, 0
        for load in range(ceilings.shape[1] - 1, -1, -1):
            ceilings[level, load] = FORBIDDEN
            if turn < before.shape[1]:
                while aboard <= min(room - load, before.shape[2] - 1):
                    least = min(least, before[person, turn, aboard] + aboard * job.costs.tolls.each[level])
                    aboard += 1
                ceilings[level, load] = margin - least - job.costs.stops[person, turn]


@inlined_helper
def _extend(job: _Job, stop: Stop, shelter: int, following: Stop, size: int) -> int:
    """Offer the front each label of the following bucket. Returns its new size."""
    network, memories, costs, search, tables, _ = job
    (person, turn), (other, arrives) = stop, following
    guards, shift = network.guards, network.tags.level_shift
    labels, front, ceilings, tolls = tables.labels, tables.front, tables.ceilings, costs.tolls
    room, heaviest = network.capacity - network.demands[person], ceilings.shape[1] - 1
    lightest = 0 if shelter else network.demands[other]
    if not fits(lightest, room, guards):
        return size
    tag, late_toll = tolls.tags[shelter - len(network.demands)] if shelter else 0, 0
    if tag and search.is_joined:
        tag, late_toll = 0, tolls.each[tag >> shift]
    alone, own = memories.bit_of[person, person], memories.bit_of[other, person]
    kept = memories.kept[person, other] if costs.stops[person, turn] < 0 or not search.only_gains else 0
    heeded, lightest = -int(search.heeds_memory), min(first_count(lightest, guards), heaviest)
    for label in range(tables.buckets[arrives, other, _FIRST], tables.buckets[arrives, other, _END]):
        cost, load = labels[label, COST], tag if shelter else labels[label, LOAD]
        if cost >= ceilings[tag >> shift, lightest]:
            break
        if labels[label, MEMORY] & own or not fits(load, room, guards):
            continue
        if len(costs.penalties):
            unpaid = costs.marks[labels[label, _STOP]] & ~costs.marks[person * costs.stops.shape[1] + turn]
            for bit in range(len(costs.penalties) if unpaid else 0):
                cost += costs.penalties[bit] * (unpaid >> bit & 1)
        level = load >> shift
        if level or late_toll:
            if tolls.fares[person, level] == FORBIDDEN:
                continue
            cost += tolls.fares[person, level] + first_count(labels[label, LOAD], guards) * late_toll
        if cost >= ceilings[level, min(first_count(load, guards), heaviest)]:
            continue
        memory, link = labels[label, MEMORY] & kept | alone, label * network.legs.goals + shelter
        size = insert(front, size, (cost, memory, load, link), guards, heeded)
        if size == len(front) - 1:
            if not search.is_rough:
                front[size - 1, MEMORY], front[size - 1, LOAD] = alone, 0
            _lower(ceilings, 0, 0, front[size - 1, COST])
        if not memory & ~memories.lent[person] & ~alone & heeded:
            cost += owed(memories, person, memory & memories.lent[person])
            _lower(ceilings, level, load - (level << shift), cost)
    return size


@inlined_helper
def _lower(ceilings: Ints, level: int, load: int, cost: int) -> None:
    """A load that is within the table has only the first resource, so it fits in all that follow it."""
    while level < len(ceilings) and load < ceilings.shape[1] and cost < ceilings[level, load]:
        heavier = load
        while heavier < ceilings.shape[1] and cost < ceilings[level, heavier]:
            ceilings[level, heavier], heavier = cost, heavier + 1
        level += 1


@inlined_helper
def _pay_subset_rows(memories: Memories, front: Ints, size: int, person: int) -> None:
    """Pay the rows that this visit makes even, and sort again."""
    flips = memories.flips[person]
    for slot in range(size if flips else 0):
        cost = front[slot, COST] + owed(memories, person, front[slot, MEMORY] & flips)
        way, place = (cost, front[slot, MEMORY] ^ flips, front[slot, LOAD], front[slot, LINK]), slot
        while place and front[place - 1, COST] > cost:
            put(front, place, way_at(front, place - 1))
            place -= 1
        put(front, place, way)


@inlined_helper
def _fill_bucket(job: _Job, person: int, turn: int, size: int, used: int) -> int:
    """Merge the front with the labels that a truck could wait for. Returns the labels now used."""
    network, memories, costs, search, tables, _ = job
    labels, front, buckets, marks = tables.labels, tables.front, tables.buckets, costs.marks
    here, demand, lent = costs.stops[person, turn], network.demands[person], memories.lent[person]
    old, end, first, slot = buckets[turn, person, _FIRST], buckets[turn, person, _END], used, 0
    heeded, has_marks, has_old = -int(search.heeds_memory) & ~lent, len(costs.penalties) > 0, False
    if not has_marks and here <= tables.cheapest_later[person]:
        old = end  # the front has all their ways on, by waiting after this stop and not before it
    tables.cheapest_later[person] = min(tables.cheapest_later[person], here)
    while (slot < size or old < end) and not (search.is_rough and used - first == search.width):
        is_old = slot == size or (old < end and labels[old, COST] < here + front[slot, COST])
        if is_old:
            (cost, memory, load, link), stop, old = way_at(labels, old), labels[old, _STOP], old + 1
        else:
            (cost, memory, load, link), stop = way_at(front, slot), person * costs.stops.shape[1] + turn
            cost, load, slot = cost + here, load + demand, slot + 1
        rival = first if is_old or has_old or lent else used  # the front's own do not beat each other
        while rival < used and (
            labels[rival, MEMORY] & ~memory & heeded
            or not fits(labels[rival, LOAD], load, network.guards)
            or cost - labels[rival, COST] < owed(memories, person, labels[rival, MEMORY] & ~memory & lent)
            or (has_marks and marks[labels[rival, _STOP]] & ~marks[stop])
        ):
            rival += 1
        if rival == used:
            put(labels, used, (cost, memory, load, link))
            labels[used, _STOP], used, has_old = stop, used + 1, has_old or is_old
            if memory == memories.bit_of[person, person] and load == demand and not has_marks:
                break
    buckets[turn, person, _FIRST], buckets[turn, person, _END] = first, used
    buckets[turn, person, _LEAST] = labels[first, COST]
    tables.floors[turn] = min(tables.floors[turn], labels[first, COST])
    return used
