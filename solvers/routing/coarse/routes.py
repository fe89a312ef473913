"""The cheapest routes in a coarse town, by dynamic programming back in time. They remember nobody."""

from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Ints, Kernel, inlined_helper
from ....core.budget import Budget
from ....domains.legs import arrival
from .town import CoarseTown


class Fares(NamedTuple):
    """By person. A pickup costs `rates * tick - prices`, and a route needs only those that gain."""

    rates: Ints
    prices: Ints
    demands: Ints
    capacity: int


class Rests(NamedTuple):
    """What the rest of a route costs at least, which is never above 0. The last tick is too late."""

    town: CoarseTown
    fares: Fares
    empty: Ints  # by tick and person: with that pickup, for an empty truck
    unloading: Ints  # by tick and person: after it, for a truck that unloads or ends next
    unloaded: Ints  # by tick and shelter
    entering: Ints  # by tick, district and load: with the approach to somebody there
    leaving: Ints  # by tick, district and load

    @staticmethod
    def of(town: CoarseTown, fares: Fares, budget: Budget) -> "Rests":
        ticks = int(town.last_ticks.max(initial=0)) + 2
        by_person, by_district = (ticks, len(town.people)), (ticks, len(town.gaps), fares.capacity + 1)
        shapes = by_person, by_person, (ticks, town.legs.shelters), by_district, by_district
        rests = Rests(town, fares, *(np.zeros(shape, np.int64) for shape in shapes))
        budget.check()
        _fill.sized(rests.steps, budget)(rests)
        return rests

    @property
    def steps(self) -> int:
        """Of some passes over the tables, for one is never enough."""
        return 100 * (self.leaving.size * len(self.town.gaps) + self.empty.size)

    def after_first(self, ticks: Ints) -> Ints:
        """By class and first person, from the ticks of those pickups."""
        return self.empty[np.minimum(ticks, len(self.empty) - 1), np.arange(ticks.shape[1])]


@Kernel
def _fill(rests: Rests) -> None:
    town, fares, empty, unloading, unloaded, entering, leaving = rests
    last, districts, loads = len(empty) - 1, len(town.gaps), fares.capacity + 1
    for tick in range(last - 1, -1, -1):
        has_left = False
        for person in range(len(town.people)):
            if not gains(rests, person, tick):
                continue
            for district in range(0 if has_left else districts):
                onward = leaving[tick, district]
                for other in range(districts):
                    there = entering[min(tick + town.gaps[district, other], last), other]
                    for load in range(loads):
                        onward[load] = min(onward[load], there[load])
            for shelter in range(town.legs.shelters):
                rest = unloaded[min(to_shelter(town, person, tick, shelter), last), shelter]
                unloading[tick, person] = min(unloading[tick, person], rest)
            has_left, district, before = True, town.districts[person], tick - town.approaches[person]
            empty[tick, person] = with_pickup(rests, person, tick, 0)
            for load in range(loads - fares.demands[person] if before >= 0 else 0):
                rest = with_pickup(rests, person, tick, load)
                entering[before, district, load] = min(entering[before, district, load], rest)
        for shelter in range(town.legs.shelters if loads > 1 else 0):
            for person in range(len(town.people)):
                if tick <= town.last_ticks[person]:
                    rest = empty[min(from_shelter(town, shelter, tick, person), last), person]
                    unloaded[tick, shelter] = min(unloaded[tick, shelter], rest)


@inlined_helper
def gains(rests: Rests, person: int, tick: int) -> bool:
    fares = rests.fares
    is_possible = tick <= rests.town.last_ticks[person] and fares.demands[person] <= fares.capacity
    return bool(is_possible and fares.rates[person] * tick < fares.prices[person])


@inlined_helper
def with_pickup(rests: Rests, person: int, tick: int, load: int) -> int:
    """The rest of a route, for a truck that comes with this load."""
    straight = rests.leaving[tick, rests.town.districts[person], load + rests.fares.demands[person]]
    cost = rests.fares.rates[person] * tick - rests.fares.prices[person]
    return int(cost + min(rests.unloading[tick, person], straight))


@inlined_helper
def to_shelter(town: CoarseTown, person: int, tick: int, shelter: int) -> int:
    goal = town.legs.goals - town.legs.shelters + shelter
    return arrival(town.legs, town.people[person], tick * town.tick, goal) // town.tick


@inlined_helper
def from_shelter(town: CoarseTown, shelter: int, tick: int, person: int) -> int:
    origin = town.legs.goals - town.legs.shelters + shelter
    return arrival(town.legs, origin, tick * town.tick, town.people[person]) // town.tick
