"""Plans and prices in plain terms, for a method that does its own proving. Nothing here is a proof."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Generic, NamedTuple

import numpy as np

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
        people, earliest = self._model.people, self._model.earliest
        windows = Windows.between(earliest, np.minimum(self._latest, until), np.ones(len(people), np.bool_))
        is_late = (np.maximum(earliest, until + 1) <= self._latest).tolist()
        put_off = [person.cost(until + 1) for person in people]
        loss = _DOMINANCE * sum(put_off) + 1
        charges = [put_off[p] if is_late[p] else loss * person.weight for p, person in enumerate(people)]
        for prices in self._prices(windows, charges, [], sum(charges)):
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
        windows = Windows.between(earliest, np.minimum(self._latest, np.array(lasts, np.int64)), may_be_left)
        row = Cut.losing_at_most(most_lost, weights)
        return self._prices(windows, [0] * len(people), [row] * row.can_bind(windows.allowed), most_grains)

    def _prices(self, windows: Windows, charges: list[int], rows: list[Cut], most: int) -> Iterator[Prices]:
        curves = [person.cost for person in self._model.people]
        objective = Objective(curves, charges, windows)
        generation = ColumnGeneration(self._pricing, self._model.fleet, objective, self.effort, self._budget)
        ceiling = objective.in_units(most)
        start = generation.ascend(windows, self._horizon, rows, self._routes, ceiling)
        for best in generation.without_subset_rows(windows, self._horizon, rows, start, ceiling):
            prices = [Fraction(price) * objective.grains for price in best.duals.people.tolist()]
            gains = (curve.last_turn_within(int(price)) for curve, price in zip(curves, prices, strict=True))
            shares = best.solution.shares if best.solution else {}
            yield Prices(
                prices,
                Fraction(sum(best.duals.cuts.values())) * objective.grains,
                min(max([1, *gains]), windows.turns - 1),
                self._pricing.ng_sets.memory(),
                {one: shares.get(one, 0.0) for one in best.columns if one.truck != NO_TRUCK and one.stops},
                Fraction(best.bound * objective.grains, UNITS),
            )
