"""How often each person would be fetched if trucks took every turning by its merit, as in a logit assignment.

It tells which prices to raise and which to lower, for all people at once. No proof rests on it.
"""

import math
from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Floats, Ints, Kernel, inlined_helper
from ....core.budget import Budget
from .routes import Rests, from_shelter, gains, to_shelter, with_pickup

_HOPELESS = 7.0  # times the softness: a choice that costs so much more than the best gets nothing
_NEGLIGIBLE = 2e-4  # of a truck


class _Flows(NamedTuple):
    """Trucks, in tables like those of `Rests`."""

    unloaded: Floats
    entering: Floats
    leaving: Floats
    pickups: Floats  # by person
    softness: float


def pickups(rests: Rests, first_ticks: Ints, fleet: Ints, softness: float, budget: Budget) -> Floats:
    """By person. A choice that costs `softness` more than another is taken by fewer, by a factor of e."""
    tables = (np.zeros(table.shape) for table in (rests.unloaded, rests.entering, rests.leaving))
    flows = _Flows(next(tables), next(tables), next(tables), np.zeros(len(rests.town.people)), softness)
    members = np.argsort(rests.town.districts, kind="stable")
    starts = np.searchsorted(rests.town.districts[members], np.arange(len(rests.town.gaps) + 1))
    _spread.sized(rests.steps, budget)(rests, flows, first_ticks, fleet, members, starts)
    return flows.pickups


@Kernel
def _spread(rests: Rests, flows: _Flows, first_ticks: Ints, fleet: Ints, members: Ints, starts: Ints) -> None:
    town, last, people = rests.town, len(rests.empty) - 1, len(members)
    shares, ticks = np.empty(people), np.empty(people, np.int64)
    for number in range(len(fleet)):
        _set_out(rests, flows, first_ticks[number], fleet[number], shares)
    for tick in range(last):
        for shelter in range(town.legs.shelters):
            if flows.unloaded[tick, shelter] > _NEGLIGIBLE:
                for person in range(people):
                    ticks[person] = from_shelter(town, shelter, tick, person)
                _set_out(rests, flows, ticks, flows.unloaded[tick, shelter], shares)
        for district, load in np.ndindex(rests.leaving.shape[1:]):
            if flows.leaving[tick, district, load] > _NEGLIGIBLE:
                for other in range(len(town.gaps)):
                    ticks[other] = min(tick + town.gaps[district, other], last)
                    shares[other] = rests.entering[ticks[other], other, load]
                _share_out(shares, len(town.gaps), flows.leaving[tick, district, load], flows.softness)
                for other in range(len(town.gaps)):
                    if shares[other]:
                        flows.entering[ticks[other], other, load] += shares[other]
        for district, load in np.ndindex(rests.leaving.shape[1:]):
            if flows.entering[tick, district, load] > _NEGLIGIBLE:
                own = members[starts[district] : starts[district + 1]]
                for rank, person in enumerate(own):
                    ticks[rank], fits = (
                        tick + town.approaches[person],
                        load + rests.fares.demands[person] <= rests.fares.capacity,
                    )
                    is_open = fits and gains(rests, person, ticks[rank])
                    shares[rank] = with_pickup(rests, person, ticks[rank], load) if is_open else 0
                _share_out(shares, len(own), flows.entering[tick, district, load], flows.softness)
                for rank, person in enumerate(own):
                    if shares[rank]:
                        _fetch(rests, flows, (person, ticks[rank], load), shares[rank])


@inlined_helper
def _set_out(rests: Rests, flows: _Flows, ticks: Ints, trucks: float, shares: Floats) -> None:
    """Empty trucks, which can make each pickup on these ticks."""
    for person in range(len(ticks)):
        shares[person] = rests.empty[min(ticks[person], len(rests.empty) - 1), person]
    _share_out(shares, len(ticks), trucks, flows.softness)
    for person in range(len(ticks)):
        if shares[person]:
            _fetch(rests, flows, (person, ticks[person], 0), shares[person])


@inlined_helper
def _share_out(costs: Floats, count: int, trucks: float, softness: float) -> None:
    """Turn the first so many costs into trucks. Those that gain nothing get none, and some trucks stop."""
    least = 0.0
    for choice in range(count):
        least = min(least, costs[choice])
    total = math.exp(least / softness)
    for choice in range(count):
        is_open = costs[choice] < min(0.0, least + _HOPELESS * softness)
        costs[choice] = math.exp((least - costs[choice]) / softness) if is_open else 0.0
        total += costs[choice]
    for choice in range(count):
        costs[choice] *= trucks / total


@inlined_helper
def _fetch(rests: Rests, flows: _Flows, pickup: tuple[int, int, int], trucks: float) -> None:
    (person, tick, load), town = pickup, rests.town
    district, load, unloading = (
        town.districts[person],
        load + rests.fares.demands[person],
        rests.unloading[tick, person],
    )
    regret = (rests.leaving[tick, district, load] - unloading) / flows.softness
    straight = trucks / (1 + math.exp(min(regret, 50.0)))
    flows.pickups[person] += trucks
    flows.leaving[tick, district, load] += straight
    for shelter in range(town.legs.shelters if unloading < 0 else 0):
        leaves = min(to_shelter(town, person, tick, shelter), len(rests.empty) - 1)
        if rests.unloaded[leaves, shelter] == unloading:
            flows.unloaded[leaves, shelter] += trucks - straight
            break
