"""The heuristic `prices`: a lower bound on distress that holds for any prices and tolls.

Each person carries a price, which a truck earns at the pickup, and each limit a toll. Every truck then
takes its cheapest route as if it were alone. All sums are integers, and rates are rounded down.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...adapters.kernel import Flags, Floats, Ints
from ...astar.rescue.roads import Roads
from ...core.budget import Budget
from .chains import MAX_MARKS, NEVER, ChainFinder, Chains
from .routes import Counted, Limit, Route

UNITS = 1 << 24  # to one unit of distress


@dataclass(frozen=True)
class Tariff:
    prices: Floats
    tolls: Mapping[Limit, float]


@dataclass(frozen=True)
class _Costs:
    """A tariff in whole units, by person and turn."""

    stops: Ints
    firsts: Ints  # the toll for beginning a route here
    lasts: Ints
    marks: Ints  # a bit for each toll between two stops
    mark_tolls: Ints
    idle: Ints  # by truck
    constant: int


@dataclass(frozen=True)
class Estimate:
    bound: int  # in UNITS, with a pickup on turn t costing t - 1 turns
    truck_costs: Ints
    _idle: Ints
    _by_first_person: Ints  # by truck and person
    _first_turns: Ints
    _chains: Chains

    def cheap_routes(self, each: int) -> Iterator[Route]:
        """For every truck, its cheapest routes that begin with different people and beat staying idle."""
        for truck, people in enumerate(np.argsort(self._by_first_person, axis=1)[:, :each].tolist()):
            for person in people:
                if self._by_first_person[truck, person] < self._idle[truck]:
                    turn = self._first_turns.item(truck, person)
                    yield Route(truck, self._chains.stops_from(person, turn))


class PriceBound:
    """`windows[person, turn]` says which pickups are still allowed."""

    def __init__(self, roads: Roads, budget: Budget) -> None:
        self._rates = np.array([int(rate * UNITS) for rate in roads.problem.rates], np.int64)
        self._from_trucks = roads.travel[roads.people :]
        self._finder = ChainFinder(roads.travel[: roads.people], budget)
        self._everybody = np.arange(roads.people)

    def estimate(self, windows: Flags, tariff: Tariff) -> Estimate:
        # A stop that costs more than its price is better skipped, so late turns need no table.
        gainful_until = int((tariff.prices * UNITS / self._rates).max(initial=0)) + 3
        costs = self._costs(windows, gainful_until, tariff)
        chains = self._finder.cheapest(costs.stops, costs.lasts, costs.marks, costs.mark_tolls)
        turns = costs.stops.shape[1]

        # For each turn, the best turn from it onward to begin on; the added last turn stands for "never".
        beginning = np.concatenate((chains.costs + costs.firsts, np.full((len(windows), 1), NEVER)), axis=1)
        onward = np.minimum.accumulate(beginning[:, ::-1], axis=1)[:, ::-1]
        best_turn = np.where(beginning == onward, np.arange(turns + 1), turns)
        best_turn = np.minimum.accumulate(best_turn[:, ::-1], axis=1)[:, ::-1]
        arrivals = (self._everybody, np.minimum(self._from_trucks, turns))
        truck_costs = np.minimum(onward[arrivals].min(axis=1, initial=NEVER), costs.idle)
        bound = costs.constant + sum(truck_costs.tolist())
        return Estimate(bound, truck_costs, costs.idle, onward[arrivals], best_turn[arrivals], chains)

    def narrowed(self, windows: Flags, tariff: Tariff, ceiling: int) -> Flags:
        """The windows without the stops that would lift the bound above `ceiling`."""
        estimate = self.estimate(windows, tariff)
        slack = min(ceiling - estimate.bound, NEVER // 2)
        affordable_until = int(((tariff.prices * UNITS + slack) / self._rates).max(initial=0)) + 3
        costs = self._costs(windows, affordable_until, tariff)
        people, turns = costs.stops.shape

        # The same dynamic program, with time reversed, finds the cheapest way to get to each stop.
        from_truck = np.full((people, turns + 1), NEVER)
        arrivals = (self._everybody, np.minimum(self._from_trucks, turns))
        np.minimum.at(from_truck, arrivals, -estimate.truck_costs[:, np.newaxis])
        from_truck = np.minimum.accumulate(from_truck[:, :turns], axis=1)
        beginning = np.minimum(from_truck + costs.firsts, NEVER)
        unmarked = costs.marks ^ ((1 << len(costs.mark_tolls)) - 1)
        cheapest = partial(self._finder.cheapest, tolls=costs.mark_tolls, from_everywhere=True)
        before = cheapest(costs.stops[:, ::-1], beginning[:, ::-1], unmarked[:, ::-1]).costs
        after = cheapest(costs.stops, costs.lasts, costs.marks).costs
        narrowed: Flags = windows[:, :turns] & (before[:, ::-1] + after - costs.stops <= slack)
        return narrowed

    def _costs(self, windows: Flags, turns: int, tariff: Tariff) -> _Costs:
        # A chain earns or pays at most one price and each toll a turn, so this cap keeps sums inside 64 bits.
        cap = NEVER // (16 * windows.shape[1] * (1 + len(tariff.tolls)))
        turns = min(turns, windows.shape[1])
        prices = np.clip(tariff.prices * UNITS, -cap, cap).astype(np.int64)
        stops = np.outer(self._rates, np.arange(-1, turns - 1)) - prices[:, np.newaxis]
        firsts, lasts, marks = np.zeros((3, *stops.shape), np.int64)
        idle = np.zeros(len(self._from_trucks), np.int64)
        constant = sum(prices.tolist())
        mark_tolls: list[int] = []
        for limit, amount in sorted(tariff.tolls.items(), key=lambda item: -item[1]):
            toll, index = min(max(int(amount * UNITS), 0), cap), limit.index(turns)
            if limit.counted is Counted.STOPS:
                stops[index] += toll
            elif len(mark_tolls) == MAX_MARKS:
                continue  # a toll of zero is as admissible as any
            else:
                # To depart from a set is to enter the rest.
                is_entry, mark = limit.counted is Counted.ENTRIES, 1 << len(mark_tolls)
                (firsts if is_entry else lasts)[index] += toll
                marks |= 0 if is_entry else mark
                marks[index] ^= mark
                mark_tolls.append(toll)
            idle[list(limit.idle_trucks)] += toll
            constant -= toll * limit.most
        stops[~windows[:, :turns]] = NEVER
        return _Costs(stops, firsts, lasts, marks, np.array(mark_tolls, np.int64), idle, constant)
