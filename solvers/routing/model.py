"""The routing problem that a rescue and an evacuation both are, once trucks are taken one at a time."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from itertools import compress
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Flags, Ints
from ...domains.legs import FAR, Legs
from ...domains.loads import Amounts, Packing
from ...domains.pickups import NEVER, Person
from .columns import STRAIGHT, Column, Stop
from .rooms import Rooms


class TruckClass(NamedTuple):
    start: int  # an origin
    trucks: int
    capacity: Amounts = ()
    ready: int = 0  # the turn on which it sets out


class RoutingModel(ABC):
    scale = 1  # the grains in one unit of cost
    may_leave_behind: bool
    last_useful_turn: int  # whoever can be saved together, can be saved with no pickup after this turn
    trucks_meet: bool  # if so, routes may have to wait for each other, and may not be drivable together

    def __init__(
        self,
        people: Sequence[Person],
        demands: Sequence[Amounts],
        classes: Sequence[TruckClass],
        legs: Legs,
        heads: Sequence[int] = (),
        rooms: Sequence[int | None] = (),
    ) -> None:
        """A person's `heads` take room in a shelter, and are no fewer than the first of their demands."""
        self.rooms = Rooms.of(legs, heads or [0] * len(people), rooms)
        self.people, self.classes, self.legs = people, classes, legs
        self.shelters = range(legs.goals - legs.shelters, legs.goals)
        self.fleet: Sequence[int] = [one.trucks for one in classes]
        self.packing = packing = Packing(demands)
        self.demands = [packing.pack(demand) for demand in demands]
        self.capacities = [packing.pack(one.capacity) for one in classes]
        firsts = [
            legs.arrival(one.start, one.ready, person) if packing.fits(demand, capacity) else FAR
            for one, capacity in zip(classes, self.capacities, strict=True)
            for person, demand in enumerate(self.demands)
        ]
        self.first_pickups: Ints = np.array(firsts, np.int64).reshape(len(classes), len(people))
        self.earliest: Ints = self.first_pickups.min(axis=0, initial=FAR)
        self.earliest[self.earliest >= FAR] = NEVER + 1

    @abstractmethod
    def latest(self, horizon: int | None) -> Ints:
        """By person: no plan within the horizon has a later pickup."""

    @abstractmethod
    def least_length(self, stops: Sequence[Stop]) -> int:
        """No plan with these stops is shorter."""

    def out_of_reach(self, horizon: int | None) -> Flags:
        """By person: whether no truck can fetch them, even with nobody else to fetch."""
        return self.earliest > self.latest(horizon)

    def surely_lost(self, horizon: int | None) -> int:
        return sum(person.weight for person in compress(self.people, self.out_of_reach(horizon)))

    def may_be_left(self, horizon: int | None, lost: int) -> Flags:
        """By person, in a plan that loses no more than this."""
        spare = lost - self.surely_lost(horizon)
        return self.out_of_reach(horizon) | np.array([one.weight <= spare for one in self.people], np.bool_)

    def least_costs(self, horizon: int | None, lost: int) -> list[int]:
        """By person: the grains that no plan avoids if it loses no more than this."""
        facts = zip(self.people, self.earliest.tolist(), self.may_be_left(horizon, lost), strict=True)
        return [0 if is_optional else person.cost(turn) for person, turn, is_optional in facts]

    def least_total(self, horizon: int | None, lost: int) -> int:
        """In grains, if no more than this is lost: the rest are fetched as soon as they could be."""
        near = np.flatnonzero(~self.out_of_reach(horizon)).tolist()
        costs = [self.people[person].cost(self.earliest.item(person)) for person in near]
        spare = max(lost - self.surely_lost(horizon), 0)
        return sum(costs) - most_saved(costs, [self.people[person].weight for person in near], spare)

    def affordable(self, horizon: int | None, lost: int, grains: int) -> Ints:
        """`latest`, in a plan that loses and costs no more: nobody's wait costs over its whole excess."""
        least = self.least_costs(horizon, lost)
        excess, people = grains - sum(least), zip(self.people, least, strict=True)
        lasts = [max(0, min(person.cost.last_turn_within(own + excess), NEVER)) for person, own in people]
        return np.minimum(self.latest(horizon), np.array(lasts, np.int64))

    def nearest_end(self, origin: int, turn: int) -> tuple[int, int]:
        """With the turn on which the truck is done there."""
        ends = range(len(self.people), self.legs.goals)
        return min(((end, self.legs.arrival(origin, turn, end)) for end in ends), key=lambda call: call[1])

    def unloading_first(self, origin: int, turn: int, person: int) -> tuple[int, int]:
        """The soonest pickup by way of a shelter, and that shelter."""
        arrival = self.legs.arrival
        ways = ((arrival(one, arrival(origin, turn, one), person), one) for one in self.shelters)
        return min(ways, default=(FAR, STRAIGHT))

    def unloads(self, route: Column) -> tuple[int, ...]:
        """The route's own. If it names none and none can fill, it unloads wherever it has the time."""
        if self.rooms.rows:
            return route.unloads or (STRAIGHT,) * len(route.stops)
        onward = zip(route.stops, route.stops[1:], strict=False)
        ways = ((*self.unloading_first(*before, person), turn) for before, (person, turn) in onward)
        return route.unloads or (STRAIGHT, *(end if at <= turn else STRAIGHT for at, end, turn in ways))


def most_saved(amounts: Sequence[int], weights: Sequence[int], spare: int) -> int:
    """By leaving at most so much weight behind: a knapsack that may take part of a person."""
    light = [(amount, weight) for amount, weight in zip(amounts, weights, strict=True) if weight <= spare]
    saved = 0
    for amount, weight in sorted(light, key=lambda one: -Fraction(*one)):
        taken = min(weight, spare)
        saved, spare = saved + amount * taken // weight, spare - taken
    return saved
