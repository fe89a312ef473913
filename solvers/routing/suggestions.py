"""Plans and prices in plain terms, for a method that does its own proving. Nothing here is a proof."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Generic, NamedTuple

import numpy as np

from ...adapters.kernel import Flags, Ints
from ...core.budget import Budget
from ...core.claims import Options
from ...domains.pickups import NEVER
from .annealing import Annealer
from .column_generation import ColumnGeneration, Effort
from .columns import NO_TRUCK, Column
from .cuts import Cut
from .model import RoutingModel
from .objective import UNITS, Objective
from .pricing import NgRoutePricing
from .problem import Plan
from .windows import Windows

_DOMINANCE = 64  # a unit of weight is charged this many times the greatest cost


class Prices(NamedTuple):
    """All amounts are in grains."""

    people: list[Fraction]
    loss: Fraction  # for each unit of weight that is left behind
    until: int  # no later pickup was looked at, or none costs less than its price
    memory: list[list[list[int]]]  # as `NgSets.memory` gives it
    columns: dict[Column, float]  # the master problem's routes with their shares, then promising ones with 0
    estimate: Fraction  # of the bound that they give


class Suggestions(Generic[Plan]):
    def __init__(self, model: RoutingModel[Plan], options: Options, budget: Budget) -> None:
        self._model, self._horizon, self._budget = model, options.horizon, budget
        self._annealer = Annealer(model, options, budget)
        self._pricing = NgRoutePricing(model, options.cores, budget)
        self._latest = np.minimum(model.latest(options.horizon), model.last_useful_turn)
        self._routes: list[Column] = []
        self.effort = Effort()

    def good_routes(self, hints: Sequence[Column] = ()) -> list[Column]:
        """The best so far, after a search that is longer each time, or a brief one from the hints."""
        self._routes = self._annealer.good_routes(hints)
        return self._routes

    def prices_for_lost(self, until: int) -> Iterator[Prices]:
        """A unit of weight costs far more than all distress. Who can be fetched later needs no truck."""
        people = self._model.people
        loss = _DOMINANCE * sum(person.cost(until + 1) for person in people) + 1
        windows = self._windows(self._latest, np.ones(len(people), np.bool_), until + 1)
        charges = [loss * person.weight for person in people]
        for prices, _ in self._prices(windows, until + 1, charges, [], sum(charges)):
            yield prices._replace(loss=Fraction(loss))

    def prices_for_distress(self, most_lost: int, most_grains: int) -> Iterator[Prices]:
        """Among the plans that lose and cost no more than this, of which there should be one."""
        people, earliest = self._model.people, self._model.earliest
        weights, is_lost = [person.weight for person in people], earliest > self._latest
        spare = most_lost - sum(weight for weight, lost in zip(weights, is_lost, strict=True) if lost)
        may_be_left = is_lost | np.array([weight <= spare for weight in weights], np.bool_)
        least = [0 if may_be_left[p] else person.cost(earliest.item(p)) for p, person in enumerate(people)]
        excess = most_grains - sum(least)
        lasts = [
            max(0, min(one.cost.last_turn_within(least[p] + excess), NEVER)) for p, one in enumerate(people)
        ]
        latest = np.minimum(self._latest, np.array(lasts, np.int64))
        turns = [1, *earliest[~is_lost].tolist(), *(turn for one in self._routes for _, turn in one.stops)]
        row, put_off, is_short = Cut.losing_at_most(most_lost, weights), max(turns), True
        while is_short:  # the tables end on a guessed turn, which is doubled while somebody is put off
            put_off, is_short = 2 * put_off, False
            windows = self._windows(latest, may_be_left, put_off)
            rows = [row] * row.can_bind(windows.allowed)
            for prices, is_short in self._prices(windows, put_off, [0] * len(people), rows, most_grains):
                if is_short:
                    break
                yield prices

    def _windows(self, latest: Ints, may_be_left: Flags, put_off: int) -> Windows:
        earliest = np.where(self._model.earliest <= latest, np.minimum(self._model.earliest, put_off), NEVER)
        return Windows.between(earliest, np.minimum(latest, put_off), may_be_left)

    def _prices(
        self, windows: Windows, put_off: int, charges: list[int], rows: list[Cut], most: int
    ) -> Iterator[tuple[Prices, bool]]:
        """With whether the master problem puts somebody off."""
        curves = [person.cost for person in self._model.people]
        objective = Objective(curves, charges, windows, put_off)
        generation = ColumnGeneration(self._pricing, self._model.fleet, objective, self.effort, self._budget)
        ceiling = objective.in_units(most)
        start = generation.ascend(windows, self._horizon, rows, self._routes, ceiling)
        for best in generation.without_subset_rows(windows, self._horizon, rows, start, ceiling):
            prices = [Fraction(price) * objective.grains for price in best.duals.people.tolist()]
            gains = (curve.last_turn_within(int(price)) for curve, price in zip(curves, prices, strict=True))
            shares = best.solution.shares if best.solution else {}
            suggested = Prices(
                prices,
                Fraction(sum(best.duals.cuts.values())) * objective.grains,
                min(max([1, *gains]), windows.turns - 1, put_off - 1),
                self._pricing.ng_sets.memory(),
                {one: shares.get(one, 0.0) for one in best.columns if one.truck != NO_TRUCK and one.stops},
                Fraction(best.bound * objective.grains, UNITS),
            )
            yield suggested, any(turn == put_off for column in shares for _, turn in column.stops)
