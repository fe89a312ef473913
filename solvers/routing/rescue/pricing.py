"""Rescue's pricing problem: each truck's cheapest ng-route, as if it had the roads to itself."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ....adapters.kernel import Ints
from ....core.budget import Budget
from ....domains.pickups import NEVER
from ..columns import Column
from ..ng_sets import NgSets
from ..objective import UNITS
from ..problem import FORBIDDEN, ReducedCosts
from .completion import CompletionBounds
from .labelling import Labelling, Labels
from .travel import TravelTimes

_BEAM = 3  # labels a stop, in rough pricing
_CROWDED = 5  # labels a stop, from which completion bounds repay their cost
_COMPLETION_WIDTH = 10  # labels a stop: fewer make those bounds quicker and weaker
_REUSE = 6  # they serve rough pricing until it has made this many times the labels that they took


@dataclass(frozen=True)
class NgRoutes:
    least: Ints
    _idle: Ints
    _by_first_person: Ints  # by truck and person
    _first_turns: Ints
    _labels: Labels
    waits: bool = True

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
        self.ng_sets = ng_sets = NgSets(travel.shortest[:people])
        durations, set_out_by = travel.durations[between].copy(), travel.set_out_by[between].copy()
        self._onward = Labelling(durations, set_out_by, ng_sets, budget)
        # Back in time, each drive is taken at its shortest.
        reverse = travel.shortest[:people].T[np.newaxis].copy()
        self._backward = Labelling(reverse, np.full_like(reverse, NEVER), ng_sets, budget)
        self._completion: CompletionBounds | None = None
        self._is_crowded = False
        self._rough: tuple[Ints, Ints] | None = None  # the last rough pricing: its stops, and its `least`
        self._labels_left = 0  # until the completion bounds are worked out again

    def cheapest(self, costs: ReducedCosts, *, roughly: bool = False) -> NgRoutes:
        if not self._is_crowded:
            return self._routes(costs, _BEAM * roughly, None)
        if roughly or not (self._rough and np.array_equal(self._rough[0], costs.stops)):
            completion = self._completion
            if not (completion and completion.covers(costs.stops) and self._labels_left > 0):
                completion = self._completion_bounds(costs, self._routes(costs, _BEAM, None).least)
            limits = completion.limits(costs.stops, completion.drift(costs) // 2 + UNITS)
            rough = self._routes(costs, 2 * _BEAM, limits)
            self._rough = costs.stops, rough.least
            if roughly:
                return rough
        # Only routes that beat the rough ones matter. Any other figure would give a true bound too.
        least = self._rough[1]
        routes = self._routes(costs, 0, self._completion_bounds(costs, least).limits(costs.stops, 1))
        return replace(routes, least=np.minimum(routes.least, least))

    def _completion_bounds(self, costs: ReducedCosts, least: Ints) -> CompletionBounds:
        """They leave out the cuts' marks, which only ever add to a route's cost."""
        nothing = np.zeros_like(costs.stops)
        unmarked = replace(costs, firsts=nothing, marks=nothing, penalties=costs.penalties[:0])
        labels = self._labels_back_in_time(unmarked, least, _COMPLETION_WIDTH)
        self._labels_left = _REUSE * labels.count
        self._is_crowded = 2 * labels.count > _CROWDED * (costs.stops < 0).sum()
        reached = labels.costs[:, ::-1]
        self._completion = CompletionBounds(
            costs.stops,
            unmarked.subset_rows,
            least,
            np.where(reached < FORBIDDEN, reached - costs.stops, FORBIDDEN),
        )
        return self._completion

    def _routes(self, costs: ReducedCosts, beam: int, limits: Ints | None) -> NgRoutes:
        labels = self._onward.cheapest(costs, beam=beam, limits=limits)
        self._labels_left -= labels.count
        if not beam and limits is None:
            self._is_crowded = labels.count > _CROWDED * (costs.stops < 0).sum()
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
        before = self._labels_back_in_time(costs, least)
        after = self._onward.cheapest(costs, from_everywhere=True)
        return before.costs[:, ::-1] + after.costs - costs.stops

    def _labels_back_in_time(self, costs: ReducedCosts, least: Ints, widest: int | None = None) -> Labels:
        """The cheapest way to get to each stop and make it, less its truck's `least`. Turns are reversed."""
        people, turns = costs.stops.shape
        from_truck = np.full((people, turns + 1), FORBIDDEN)
        np.minimum.at(
            from_truck, (self._everybody, np.minimum(self._from_trucks, turns)), -least[:, np.newaxis]
        )
        from_truck = np.minimum.accumulate(from_truck[:, :turns], axis=1)
        beginning = np.minimum(from_truck + costs.firsts, FORBIDDEN)
        unmarked = costs.marks ^ ((1 << len(costs.penalties)) - 1)
        reverse = replace(
            costs, stops=costs.stops[:, ::-1], lasts=beginning[:, ::-1], marks=unmarked[:, ::-1]
        )
        return self._backward.cheapest(reverse, from_everywhere=True, is_joined=True, widest=widest)
