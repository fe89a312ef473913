"""Where a truck can be and when, were it alone on the map. No plan does better."""

import heapq
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ....adapters.kernel import Ints
from ....core.budget import Budget
from ....domains.pickups import NEVER, Person
from ....domains.rescue.task import NO_PLACE, Paths, RescueTask
from ..bounds import Value, value_of
from ..engine import require_room
from .spreading import spread

Distances = NDArray[np.int32]

FAR = 10**8  # the distance to what cannot be reached
_MAX_DISTANCES = 20_000_000
# Closings are followed turn by turn only so far. To ignore the later ones only understates a distance.
_MAX_TIMED_TURNS = 1000
_MAX_TIMED_MOVES = 300_000_000


class DistanceTable:
    """For the plans within `horizon`. Stops are the people and then the trucks' starts."""

    def __init__(self, task: RescueTask, horizon: int | None, budget: Budget) -> None:
        self.task, self._budget = task, budget
        self.most_turns = FAR if horizon is None else horizon
        self.people = range(len(task.people))
        self.trucks = range(len(task.people), len(task.people) + len(task.starts))
        self.stops = [*(person.place for person in task.people), *task.starts]
        self.exits: list[int] = np.flatnonzero(task.exits).tolist()
        self.last_closing = int(task.closes[task.closes < NEVER].max(initial=0))
        self._closes: list[int] = task.closes.tolist()

        # By place: the first turn on which a truck can be there, its turns to get out, and its last to start.
        self.earliest = self._spread(task.starts, task.successors, task.closes)
        self.to_exit = self._spread(self.exits, task.predecessors) + np.int32(1)
        self.latest = self._latest_turns()
        self.first_pickup = [self.earliest.item(person.place) for person in task.people]
        self.last_pickup = [min(person.last_turn, self.latest.item(person.place)) for person in task.people]
        self.reachable = [p for p in self.people if self.first_pickup[p] <= self.last_pickup[p]]
        self.everybody: Sequence[Person] = task.people
        weight = sum(person.weight for person in task.people)
        self.out_of_reach = weight - sum(task.people[person].weight for person in self.reachable)
        self.most_lost, self.scale = weight * task.may_leave_behind, task.scale

    @property
    def rules_out_every_plan(self) -> bool:
        is_trapped = any(self.latest[start] < 0 for start in self.task.starts)
        return is_trapped or not (self.task.may_leave_behind or len(self.reachable) == len(self.people))

    def floor(self, lost: int) -> Value:
        people, room = self.task.people, lost - self.out_of_reach
        soonest = [(people[p].cost(self.first_pickup[p]), people[p].weight) for p in self.reachable]
        cost = sum(cost for cost, _ in soonest) - most_spared(soonest, room)
        return Value(lost, cost, self.least_length(p for p in self.reachable if people[p].weight > room))

    def value_of(self, paths: Paths) -> Value | None:
        if not all(self.task.exits[path[-1]] for path in paths):
            return None
        return value_of(self.task.people, self.task.pickup_turns(paths), max(map(len, paths), default=0))

    def least_length(self, people: Iterable[int]) -> int:
        """Of a plan that picks up these people."""
        fetches = (self.first_pickup[person] + self.to_exit.item(self.stops[person]) for person in people)
        return max((0, *fetches, *(self.to_exit.item(start) for start in self.task.starts)))

    @cached_property
    def from_stop(self) -> list[Distances]:
        """[stop][place], with closings ignored."""
        return self._tables([[place] for place in self.stops], self.task.successors)

    @cached_property
    def to_person(self) -> list[Distances]:
        """[person][place], with closings ignored."""
        if self.task.is_symmetric:
            return self.from_stop[: len(self.people)]
        return self._tables([[person.place] for person in self.task.people], self.task.predecessors)

    @cached_property
    def travel(self) -> Distances:
        """[departure, stop, person or the way out]: the turns it takes; FAR from a person to themself.

        Places only close, so to leave later is never quicker, and the last departure stands for the rest.
        """
        return self._lone_travel()

    def starts_for(self, stop: int) -> list[int]:
        """The stops from which a truck may really set out, on a leg from this one."""
        return [stop]

    def _lone_travel(self) -> Distances:
        task, targets = self.task, [*([person.place] for person in self.task.people), self.exits]
        affordable = _MAX_TIMED_MOVES // max(1, task.successors.size * len(targets))
        last = min(self.last_closing, self.most_turns, _MAX_TIMED_TURNS, affordable)
        if last:
            entered = np.where(task.closes[:, None] > last + 1, task.predecessors, NO_PLACE)
            ahead = np.stack(self._tables(targets, entered), axis=1)
        else:
            ahead = np.stack([*self.to_person, self.to_exit - 1], axis=1)
        is_target = ahead == 0
        layers = [ahead[self.stops]]
        for turn in range(last, 0, -1):
            self._budget.check()
            ahead[task.closes <= turn] = FAR
            padded = np.vstack([ahead, np.full_like(ahead[:1], FAR)])  # for NO_PLACE
            ahead = padded[task.successors].min(axis=1, initial=FAR - 1) + 1
            ahead[is_target] = 0
            layers.append(ahead[self.stops])
        table = np.stack(layers[::-1])
        table[:, :, -1] += 1
        table[:, self.people, self.people] = FAR
        return table

    @cached_property
    def longest_way_out(self) -> int:
        """The most turns that a truck needs to exit, if it can, once every place that closes has closed."""
        exits = [place for place in self.exits if self._closes[place] == NEVER]
        distances = self._spread(exits, self.task.predecessors, np.where(self.task.closes < NEVER, 0, NEVER))
        return int(distances[distances < FAR].max(initial=0)) + 1

    def between(self, departure: int) -> Distances:
        """[stop, person]"""
        return self.travel[min(departure, len(self.travel) - 1), :, :-1]

    def arrival(self, stop: int, departure: int, person: int) -> int:
        return departure + self.travel.item(min(departure, len(self.travel) - 1), stop, person)

    def out_by(self, stop: int, departure: int) -> int:
        return self.arrival(stop, departure, -1)

    def shortest_way(self, place: int, to_target: Distances) -> list[int]:
        """The places of one way down these distances, with closings ignored."""
        way, left = [place], to_target.item
        while nearer := [end for end in self.successors[way[-1]] if left(end) < left(way[-1])]:
            way.append(nearer[0])
        return way

    @cached_property
    def successors(self) -> list[list[int]]:
        return _without_padding(self.task.successors)

    @cached_property
    def predecessors(self) -> list[list[int]]:
        return _without_padding(self.task.predecessors)

    def _latest_turns(self) -> Distances:
        if (self.task.closes == NEVER).all():
            return np.maximum(self.most_turns - self.to_exit, -1)
        latest = [-1] * self.task.places
        heap = sorted((1 - min(self._closes[place], self.most_turns), place) for place in self.exits)
        while heap:
            negated, place = heapq.heappop(heap)
            if -negated > latest[place]:
                latest[place] = -negated
                for origin in self.predecessors[place]:
                    if latest[origin] < 0:
                        heapq.heappush(heap, (max(negated + 1, 1 - self._closes[origin]), origin))
        return np.array(latest, np.int32)

    def _tables(self, sources: list[list[int]], moves: Distances) -> list[Distances]:
        require_room("its table of distances", self.task.places * len(self.stops), "entries", _MAX_DISTANCES)
        tables = []
        for places in sources:
            self._budget.check()
            tables.append(self._spread(places, moves))
        return tables

    def _spread(self, sources: Iterable[int], moves: Distances, closes: Ints | None = None) -> Distances:
        closes = np.full(len(moves), NEVER) if closes is None else np.array(closes, np.int64)
        first = [place for place in sources if closes[place] > 0]
        distances, queue = np.full(len(moves), FAR, np.int32), np.empty(len(moves), np.int32)
        distances[first], queue[: len(first)] = 0, first
        spread.sized(moves.size, self._budget)(distances, FAR, queue, len(first), moves.copy(), closes)
        return distances


def most_spared(items: Iterable[tuple[int, int]], room: int) -> int:
    """No choice among these (amount, weight) pairs that weighs at most `room` amounts to more."""
    spared = 0
    light = [(amount, weight) for amount, weight in items if weight <= room and amount > 0]
    for amount, weight in sorted(light, key=lambda item: Fraction(*item), reverse=True):
        taken = min(weight, room)
        spared, room = spared + amount * taken // weight, room - taken
    return spared


def _without_padding(moves: Distances) -> list[list[int]]:
    return [[end for end in row if end != NO_PLACE] for row in moves.tolist()]
