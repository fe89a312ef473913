"""The pricing problem: each class of truck's cheapest ng-route, as if it had the roads to itself."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from ...adapters.cores import usable_cores
from ...adapters.kernel import Flags, Ints
from ...core.budget import Budget
from .columns import Column
from .completion import CompletionBounds
from .labelling import NO_LIMITS, Chains, Labelling, Limits, Network, Search
from .model import RoutingModel
from .ng_sets import NgSets
from .objective import UNITS
from .reduced_costs import FORBIDDEN, ReducedCosts

_NEIGHBOURS = 24  # where there are shelters
_BEAM = 3  # labels a stop, in rough pricing
_GUIDED_BEAM = 6  # with completion bounds
_DRIFT = 0.5  # of the most that a route could have gained since they were worked out
_CROWDED = 5  # labels a stop, from which completion bounds repay their cost
_COMPLETION_WIDTH = 10  # labels a stop: fewer make those bounds quicker and weaker
_FOR_LOADS = 4  # where labels differ in load too, these three are so many times greater
_REUSE = 6  # the bounds serve rough pricing until it has made this many times the labels that they took
_WORTH_THREADS = 24  # people


class CheapestRoutes(Protocol):
    @property
    def least(self) -> Ints:
        """By class of truck: no real route costs less, nor does staying idle."""

    @property
    def waits(self) -> bool:
        """Whether routes were allowed to wait, and so made only stops that gain."""

    def columns(self, each: int) -> Iterator[Column]:
        """For every class, about so many routes that beat staying idle. Valid until the next pricing."""


class Pricing(Protocol):
    is_listed: bool  # whether it knows the routes one by one, and so cannot leave a stop out of any

    def cheapest(self, costs: ReducedCosts, *, roughly: bool = False, afresh: bool = False) -> CheapestRoutes:
        """`roughly` it may miss the cheapest routes to save time: its `least` is then used in no proof.

        `afresh` it does without completion bounds, which hide routes once the prices have moved far.
        """

    def is_within(self, costs: ReducedCosts, least: Ints, slack: int) -> Flags:
        """By person and turn: false if all routes with this stop exceed their class's `least` by more."""

    def allow(self, column: Column) -> bool:
        """Whether it could still offer this column."""

    def forbid_cycles(self, columns: Iterable[Column]) -> bool:
        """Whether it now allows fewer of them."""


class _Beginnings(NamedTuple):
    """The cheapest routes of some classes. The tables are by class and first person."""

    classes: list[int]
    least: Ints
    costs: Ints
    turns: Ints
    chains: Chains


@dataclass(frozen=True)
class NgRoutes:
    least: Ints
    waits: bool
    _costs: ReducedCosts
    _parts: Sequence[_Beginnings]

    def columns(self, each: int) -> Iterator[Column]:
        """They begin with different people."""
        routes, rooms = self._cheapest(each), self._costs.rooms
        return rooms.ended(routes, self._costs.tolls) if rooms else routes

    def _cheapest(self, each: int) -> Iterator[Column]:
        for classes, _, costs, turns, chains in self._parts:
            for row, people in enumerate(np.argsort(costs, axis=1)[:, :each].tolist()):
                for person in people:
                    if costs[row, person] < self._costs.idle[classes[row]]:
                        yield chains.column(classes[row], person, turns.item(row, person))


class NgRoutePricing:
    """Trucks of one capacity share a labelling, and different capacities run on different cores.

    A real route with stops left out must be a route too: turns too late to gain are not in the tables.
    """

    is_listed = False

    def __init__(self, model: RoutingModel, cores: int | None, budget: Budget) -> None:
        people, cores = len(model.people), cores or usable_cores()
        self.ng_sets = NgSets(model.legs.shortest[:people, :people])
        self._earliest, self._trucks_meet = model.earliest, model.trucks_meet
        self._parts = [
            _OneCapacity(model, one, self.ng_sets, budget) for one in dict.fromkeys(model.capacities)
        ]
        is_parallel = cores > 1 and len(self._parts) > 1 and people >= _WORTH_THREADS
        self._threads = ThreadPoolExecutor(cores) if is_parallel else None

    def cheapest(self, costs: ReducedCosts, *, roughly: bool = False, afresh: bool = False) -> NgRoutes:
        waits, least, run = self._waits(costs), costs.idle.copy(), self._threads.map if self._threads else map
        parts = list(run(lambda part: part.cheapest(costs, waits, roughly, afresh), self._parts))
        for part in parts:
            least[part.classes] = part.least
        return NgRoutes(least, waits, costs, parts)

    @property
    def labels_made(self) -> int:
        """So far: a measure of its work that is the same in every run."""
        return sum(part.labels_made for part in self._parts)

    def allow(self, column: Column) -> bool:
        return self.ng_sets.allow(column)

    def forbid_cycles(self, columns: Iterable[Column]) -> bool:
        return self.ng_sets.forbid_cycles(columns)

    def is_within(self, costs: ReducedCosts, least: Ints, slack: int) -> Flags:
        return self.excess(costs, least) <= slack

    def chains_from_everywhere(self, costs: ReducedCosts) -> dict[int, Ints]:
        """By capacity: `Chains.costs` for the routes that never wait."""
        return {part.capacity: part.from_everywhere(costs, waits=False) for part in self._parts}

    def excess(self, costs: ReducedCosts, least: Ints) -> Ints:
        """By person and turn: a route with this stop costs at least so much more than its class's `least`."""
        waits, run = self._waits(costs), self._threads.map if self._threads else map
        tables = run(lambda part: part.excess(costs, waits, least[part.classes]), self._parts)
        excess: Ints = np.minimum.reduce([np.full_like(costs.stops, FORBIDDEN), *tables])
        return excess

    def _waits(self, costs: ReducedCosts) -> bool:
        """Where trucks never meet no best plan waits, so both ways give a bound. Waiting is quicker to price,
        but it lets a route slip into a window that opens late.
        """
        return self._trucks_meet or bool(((costs.stops < FORBIDDEN).argmax(axis=1) <= self._earliest).all())


class _OneCapacity:
    def __init__(self, model: RoutingModel, capacity: int, ng_sets: NgSets, budget: Budget) -> None:
        self.capacity = capacity
        self.classes = [number for number, own in enumerate(model.capacities) if own == capacity]
        self._first_pickups, self._everybody = model.first_pickups[self.classes], np.arange(len(model.people))
        network = Network.of(model, capacity)
        self._onward = Labelling(network, ng_sets, budget)
        reverse = model.legs.reversed(len(model.people))
        self._backward = Labelling(network._replace(legs=reverse), ng_sets, budget)
        self._breadth = _FOR_LOADS if network.capacity else 1
        self._has_trips = model.legs.shelters > 0
        self._completion: CompletionBounds | None = None
        self._is_crowded, self.labels_made = False, 0
        self._rough: tuple[Ints, Ints] | None = None  # the last rough pricing: its stops, and its `least`
        self._labels_left = 0  # until the completion bounds are worked out again

    def cheapest(self, costs: ReducedCosts, waits: bool, roughly: bool, afresh: bool) -> _Beginnings:
        if afresh or not self._is_crowded:
            return self._routes(costs, waits, _BEAM * roughly, NO_LIMITS)
        if roughly or not (self._rough and np.array_equal(self._rough[0], costs.stops)):
            completion = self._completion
            if not (completion and completion.covers(costs.stops) and self._labels_left > 0):
                completion = self._completion_bounds(
                    costs, waits, self._routes(costs, waits, _BEAM, NO_LIMITS).least
                )
            limits = Limits(completion.before, int(completion.drift(costs) * _DRIFT) + UNITS)
            rough = self._routes(costs, waits, _GUIDED_BEAM, limits)
            self._rough = costs.stops, rough.least
            if roughly:
                return rough
        # Only routes that beat the rough ones matter. Any other figure would give a true bound too.
        least = self._rough[1]
        routes = self._routes(costs, waits, 0, Limits(self._completion_bounds(costs, waits, least).before, 1))
        return routes._replace(least=np.minimum(routes.least, least))

    def excess(self, costs: ReducedCosts, waits: bool, least: Ints) -> Ints:
        """The chains to a stop and from it are joined as far as the first resource allows."""
        before = self._back_in_time(costs, waits, least)
        excess: Ints = (before + self.from_everywhere(costs, waits=waits)).min(axis=2) - costs.stops
        return excess

    def from_everywhere(self, costs: ReducedCosts, *, waits: bool) -> Ints:
        return self._onward.cheapest(costs, Search(waits, waits, from_everywhere=True)).costs

    def _routes(self, costs: ReducedCosts, waits: bool, beam: int, limits: Limits) -> _Beginnings:
        chains = self._onward.cheapest(
            costs,
            Search(
                waits,
                waits,
                beam > 0,
                beam * self._breadth,
                heeds_memory=not beam or self._breadth == 1,
                reach=_NEIGHBOURS * bool(beam and self._has_trips),
            ),
            limits,
        )
        self._labels_left -= self._onward.labels_made
        self.labels_made += self._onward.labels_made
        if not beam and limits is NO_LIMITS:
            self._note_crowding(costs, waits, self._onward.labels_made)
        people, turns = costs.stops.shape
        table = np.column_stack((chains.costs[:, :, 0] + costs.firsts, np.full(people, FORBIDDEN)))
        firsts = np.minimum(self._first_pickups, turns)  # the added last turn stands for "never"
        if waits:
            onward = np.minimum.accumulate(table[:, ::-1], axis=1)[:, ::-1]
            best_turns = np.where(table == onward, np.arange(turns + 1), turns)
            firsts = np.minimum.accumulate(best_turns[:, ::-1], axis=1)[:, ::-1][self._everybody, firsts]
        by_first = table[self._everybody, firsts]
        least = np.minimum(by_first.min(axis=1, initial=FORBIDDEN), costs.idle[self.classes])
        return _Beginnings(self.classes, least, by_first, firsts, chains)

    def _note_crowding(self, costs: ReducedCosts, waits: bool, labels: int) -> None:
        stops = np.count_nonzero(costs.stops < (0 if waits else FORBIDDEN))
        self._is_crowded = bool(labels > _CROWDED * self._breadth * stops)

    def _completion_bounds(self, costs: ReducedCosts, waits: bool, least: Ints) -> CompletionBounds:
        """They leave out the cuts' marks, which only ever add to a route's cost."""
        nothing = np.zeros_like(costs.stops)
        unmarked = replace(costs, firsts=nothing, marks=nothing, penalties=costs.penalties[:0])
        reached = self._back_in_time(unmarked, waits, least, _COMPLETION_WIDTH * self._breadth)
        self._labels_left = _REUSE * self._backward.labels_made
        self._note_crowding(costs, waits, 2 * self._backward.labels_made)
        before = np.where(reached < FORBIDDEN // 2, reached - costs.stops[:, :, np.newaxis], FORBIDDEN)
        before[costs.stops >= FORBIDDEN] = -FORBIDDEN // 2  # nothing is known, should other prices allow it
        self._completion = CompletionBounds(costs.stops, costs.subset_rows, before)
        return self._completion

    def _back_in_time(self, costs: ReducedCosts, waits: bool, least: Ints, width: int = 0) -> Ints:
        """By person, turn and load: the cheapest way to get to a stop and make it, less its class's `least`.

        Each leg is taken at its shortest, so these chains wait even if routes do not.
        """
        people, turns = costs.stops.shape
        from_truck = np.full((people, turns + 1), FORBIDDEN)
        np.minimum.at(
            from_truck, (self._everybody, np.minimum(self._first_pickups, turns)), -least[:, np.newaxis]
        )
        beginning = np.minimum(np.minimum.accumulate(from_truck[:, :turns], axis=1) + costs.firsts, FORBIDDEN)
        unmarked = costs.marks ^ ((1 << len(costs.penalties)) - 1)
        reverse = replace(
            costs, stops=costs.stops[:, ::-1], lasts=beginning[:, ::-1], marks=unmarked[:, ::-1]
        )
        search = Search(only_gains=waits, width=width, from_everywhere=True, is_joined=True)
        return self._backward.cheapest(reverse, search).costs[:, ::-1]
