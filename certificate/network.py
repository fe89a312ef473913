"""What rescue and evacuation have in common: people, classes of trucks, and the turns between stops."""

import heapq
import operator
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .effort import Effort, require_room

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Load = tuple[int, ...]  # seats, and wheelchair places

FAR = 1 << 40  # the turns of a drive that cannot be made, and the turn of what never happens
_BITS = 20  # for each thing that a truck carries, in a load; the highest is a guard, which a borrow clears
GUARDS = sum(1 << bit for bit in range(_BITS - 1, 60, _BITS))
_MOST_LEGS, _MOST_LABELS = 100_000_000, 20_000_000


class Curve(NamedTuple):
    """A person's distress by pickup turn, in whole grains. It rises in straight pieces."""

    turns: Sequence[int]  # on which each piece begins; the first is 1
    costs: Sequence[int]  # on those turns
    slopes: Sequence[int]

    def at(self, turn: int) -> int:
        piece = bisect_right(self.turns, turn) - 1
        return self.costs[piece] + self.slopes[piece] * (turn - self.turns[piece])

    def last_turn_within(self, cost: int) -> int:
        piece = max(bisect_right(self.costs, cost) - 1, 0)
        return self.turns[piece] + (cost - self.costs[piece]) // self.slopes[piece]


class Person(NamedTuple):
    curve: Curve
    weight: int
    deadline: int  # or FAR
    demand: Load = ()  # on a truck
    heads: int = 0  # in a shelter


class Trucks(NamedTuple):
    """A class of trucks that are alike."""

    start: int  # a stop
    number: int = 1
    capacity: Load = ()
    ready: int = 0


class Legs(NamedTuple):
    """From one stop, by the turn of leaving: the turns until the stop at each person or end is over."""

    begins: Ints  # the turn from which each row holds; the first is 0
    rows: Ints


@dataclass(frozen=True, eq=False)
class Network:
    """Stops are the people, the ends (shelters, or the way out), and then the starts.

    To leave later is never to arrive sooner, and to leave a stop out never delays the rest.
    """

    people: Sequence[Person]
    fleet: Sequence[Trucks]
    legs: Sequence[Legs]  # by stop
    rooms: Sequence[int]  # by shelter, which empties a truck and lets it go on; FAR if it cannot fill
    least_length: int  # of a plan that fetches nobody

    def after(self, stops: Ints | int, turns: Ints) -> Ints:
        """[departure, person or end]: the turn on which that stop would end, or FAR."""
        begins, rows = self._table
        ends = turns[:, None] + rows[np.searchsorted(begins, stops * 2 * FAR + turns, "right") - 1]
        return np.asarray(np.minimum(ends, FAR))

    @cached_property
    def pools(self) -> list[list[int]]:
        """The shelters that cannot fill, together, as only the handiest of them matters; then each other."""
        roomy = [shelter for shelter, room in enumerate(self.rooms) if room == FAR]
        return [roomy] * bool(roomy) + [[shelter] for shelter, room in enumerate(self.rooms) if room < FAR]

    def pickups_after(self, stops: Ints, turns: Ints) -> Ints:
        """[departure, 0, person] if the truck drives straight there; 1 + a pool if it unloads there first."""
        people, ends = len(self.people), self.after(stops, turns)
        require_room("the ways to the next stop", len(stops) * len(self.pools) * people, _MOST_LEGS)
        pickups = np.full((len(stops), 1 + len(self.pools), people), FAR)
        pickups[:, 0] = ends[:, :people]
        for way, pool in enumerate(self.pools, 1):
            for stop in (people + shelter for shelter in pool):
                pickups[:, way] = np.minimum(pickups[:, way], self.after(stop, ends[:, stop])[:, :people])
        pickups[stops >= people, 1:] = FAR  # nobody is aboard yet
        return pickups

    def out_by(self, stops: Ints, turns: Ints) -> Ints:
        """[departure, pool]: the turn on which a route that ends there would be over, or FAR."""
        ends = self.after(stops, turns)[:, len(self.people) :]
        return np.column_stack([ends[:, pool].min(axis=1) for pool in self.pools or [[0]]])

    @cached_property
    def earliest(self) -> list[int]:
        """By person: no pickup is sooner."""
        soonest = np.full(len(self.people), FAR)
        for trucks in self.fleet:
            fits = [all(map(operator.le, person.demand, trucks.capacity)) for person in self.people]
            first = self.after(trucks.start, np.array([trucks.ready]))[0, : len(self.people)]
            soonest = np.minimum(soonest, np.where(fits, first, FAR))
        return list(soonest.tolist())

    def latest(self, horizon: int) -> list[int]:
        """By person: the last pickup turn after which a truck gets out within the horizon; 0 for none."""
        latest = []
        for person, (begins, rows) in zip(self.people, self.legs, strict=False):
            drives = rows[:, len(self.people) :].min(axis=1, initial=FAR)
            last = np.minimum(np.append(begins[1:] - 1, FAR), np.where(drives < FAR, horizon - drives, -1))
            latest.append(min(person.deadline, int(last[last >= begins].max(initial=0))))
        return latest

    def packed(self, capacity: Load) -> tuple[Ints, int]:
        """Each person's demand and this capacity, as one number each. What cannot run short is left out."""
        demands, packed = np.zeros(len(self.people), np.int64), 0
        for kind, room in enumerate(capacity):
            needs = np.array([person.demand[kind] for person in self.people], np.int64)
            if needs.sum() > room:
                demands, packed = demands + (needs << _BITS * kind), packed + (room << _BITS * kind)
        return demands, packed

    @cached_property
    def _table(self) -> tuple[Ints, Ints]:
        begins = np.concatenate([stop * 2 * FAR + legs.begins for stop, legs in enumerate(self.legs)])
        return begins, np.concatenate([legs.rows for legs in self.legs])


def rooms_for(people: Sequence[Person], capacities: Sequence[int]) -> list[int]:
    """The most that whole groups can take of each, or FAR if it holds them all."""
    sums = reduce(lambda sums, person: sums | sums << person.heads, people, 1)  # a bit for each
    return [(sums & (2 << room) - 1).bit_length() - 1 if sums >> room + 1 else FAR for room in capacities]


class Roads:
    """One-way roads between numbered places. A road's far end must be reached by the time that it closes."""

    def __init__(self, roads: Ints, places: int, tick: int, targets: Ints, stays: Ints, effort: Effort):
        """A row of `roads` is from, to, takes and closes; `tick` is a turn; a target takes `stays` turns."""
        roads = roads[np.argsort(roads[:, 0], kind="stable")]
        self._first = np.searchsorted(roads[:, 0], np.arange(places + 1))
        self._roads, self._tick, self._stays, self._effort = roads, tick, stays, effort
        self._targets, self._is_target = targets, np.isin(np.arange(places), targets)
        self._entries = 0

    def legs_from(self, place: int, first: int, last: int) -> Legs:
        """Exact for departures from turn `first` to `last`. Outside them, a truck cannot be there."""
        self._effort.check()
        search = self._effort.kernel(_quickest_ways, len(self._roads) * (4 + len(self._targets) // 4))
        found, labels = search(self._first, self._roads, self._is_target, self._tick, place, first, last)
        require_room("the search of the roads", labels, _MOST_LABELS)
        places, takes, until = np.array(found[1:], np.int64).reshape(-1, 3).T
        begins = np.unique([0, *(until[until < FAR] + 1)])
        self._entries += len(begins) * len(self._targets)
        require_room("the table of driving times", self._entries, _MOST_LEGS)
        distinct, column = np.unique(self._targets, return_inverse=True)
        rows = np.full((len(begins), len(distinct)), FAR)
        cells = np.searchsorted(begins, until, "right") - 1, np.searchsorted(distinct, places)
        np.minimum.at(rows, cells, -(-takes // self._tick))
        rows = np.minimum.accumulate(rows[::-1])[::-1]  # a way that is open later is open before
        return Legs(begins, np.minimum(rows[:, column] + self._stays, FAR))


def _quickest_ways(
    first_road: Ints, roads: Ints, is_target: Flags, tick: int, origin: int, first: int, last: int
) -> tuple[list[tuple[int, int, int]], int]:
    """Dijkstra's algorithm, which meets a place again if a slower way there lets a truck set out later.

    After one dummy, it lists each such way to a target: the place, its time, and the last turn to set out.
    """
    latest = np.full(len(is_target), first - 1)
    found, heap, labels = [(0, 0, 0)], [(0, -last, origin)], 0
    while heap and labels <= _MOST_LABELS:
        taken, negated, place = heapq.heappop(heap)
        if -negated > latest[place]:
            latest[place], labels = -negated, labels + 1
            if is_target[place]:
                found.append((place, taken, -negated))
            for road in range(first_road[place], first_road[place + 1]):
                end, arrival = int(roads[road, 1]), taken + int(roads[road, 2])
                until = min(-negated, (int(roads[road, 3]) - arrival) // tick)
                if until > latest[end]:
                    heapq.heappush(heap, (arrival, -until, end))
    return found, labels
