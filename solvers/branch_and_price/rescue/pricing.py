"""Rescue's pricing problem: each truck's cheapest ng-route, as if it had the roads to itself."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ....adapters.kernel import Ints
from ....core.budget import Budget
from ....domains.pickups import NEVER
from ..columns import Column
from ..problem import FORBIDDEN, ReducedCosts
from .labelling import Labelling, Labels
from .travel import TravelTimes


@dataclass(frozen=True)
class NgRoutes:
    least: Ints
    _idle: Ints
    _by_first_person: Ints  # by truck and person
    _first_turns: Ints
    _labels: Labels

    def columns(self, each: int) -> Iterator[Column]:
        """For every truck, its cheapest routes that begin with different people and beat staying idle."""
        for truck, people in enumerate(np.argsort(self._by_first_person, axis=1)[:, :each].tolist()):
            for person in people:
                if self._by_first_person[truck, person] < self._idle[truck]:
                    yield Column(
                        truck, self._labels.stops_from(person, self._first_turns.item(truck, person))
                    )


class NgRoutePricing:
    def __init__(self, travel: TravelTimes, budget: Budget) -> None:
        people = travel.people
        self._from_trucks = travel.from_trucks
        self._everybody = np.arange(people)
        between = np.s_[:, :people, :people]
        self._onward = Labelling(travel.durations[between].copy(), travel.set_out_by[between].copy(), budget)
        # Back in time, each drive is taken at its shortest.
        reverse = travel.shortest[:people].T[np.newaxis].copy()
        self._backward = Labelling(reverse, np.full_like(reverse, NEVER), budget)

    def cheapest(self, costs: ReducedCosts) -> NgRoutes:
        labels = self._onward.cheapest(costs.stops, costs.lasts, costs.marks, costs.penalties)
        people, turns = costs.stops.shape

        # For each turn, the best turn from it onward to begin on; the added last turn stands for "never".
        beginning = np.concatenate((labels.costs + costs.firsts, np.full((people, 1), FORBIDDEN)), axis=1)
        onward = np.minimum.accumulate(beginning[:, ::-1], axis=1)[:, ::-1]
        best_turn = np.where(beginning == onward, np.arange(turns + 1), turns)
        best_turn = np.minimum.accumulate(best_turn[:, ::-1], axis=1)[:, ::-1]
        arrivals = (self._everybody, np.minimum(self._from_trucks, turns))
        least = np.minimum(onward[arrivals].min(axis=1, initial=FORBIDDEN), costs.idle)
        return NgRoutes(least, costs.idle, onward[arrivals], best_turn[arrivals], labels)

    def excess(self, costs: ReducedCosts, least: Ints) -> Ints:
        """The same labelling with time reversed finds the cheapest way to get to each stop."""
        people, turns = costs.stops.shape
        from_truck = np.full((people, turns + 1), FORBIDDEN)
        np.minimum.at(
            from_truck, (self._everybody, np.minimum(self._from_trucks, turns)), -least[:, np.newaxis]
        )
        from_truck = np.minimum.accumulate(from_truck[:, :turns], axis=1)
        beginning = np.minimum(from_truck + costs.firsts, FORBIDDEN)
        unmarked = costs.marks ^ ((1 << len(costs.penalties)) - 1)
        reversed_tables = (costs.stops[:, ::-1], beginning[:, ::-1], unmarked[:, ::-1])
        before = self._backward.cheapest(*reversed_tables, costs.penalties, from_everywhere=True)
        after = self._onward.cheapest(
            costs.stops, costs.lasts, costs.marks, costs.penalties, from_everywhere=True
        )
        return before.costs[:, ::-1] + after.costs - costs.stops
