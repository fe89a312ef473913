"""Plans and prices in plain terms, for a method that does its own proving. Nothing here is a proof."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.budget import Budget
from ...core.claims import Options
from .annealing import Annealer
from .column_generation import ColumnGeneration, Effort
from .columns import NO_TRUCK, Column
from .cuts import Cut
from .improving import Improver
from .model import RoutingModel
from .objective import UNITS, Objective
from .pricing import NgRoutePricing
from .windows import Windows

_DOMINANCE = 64  # a unit of weight is charged this many times the greatest cost


class Prices(NamedTuple):
    """All amounts are in grains."""

    people: list[Fraction]
    loss: Fraction  # for each unit of weight that is left behind
    memory: list[list[list[int]]]  # as `NgSets.memory` gives it
    columns: list[Column]  # the master problem's routes, then promising ones
    room: Sequence[Fraction] = ()  # for a head, by shelter; none if no shelter can fill


class Suggestions:
    def __init__(self, model: RoutingModel, options: Options, budget: Budget) -> None:
        self._model, self._options, self._horizon, self._budget = model, options, options.horizon, budget
        self._annealer = Annealer(model, options, budget)
        self._pricing = NgRoutePricing(model, options.cores, budget)
        self._latest = np.minimum(model.latest(options.horizon), model.last_useful_turn)
        self._rooms = model.rooms.within(options.horizon)
        self._routes: list[Column] = []

    def good_routes(self, hints: Sequence[Column] = ()) -> list[Column]:
        """The best so far, after a search that is longer each time, or a brief one from the hints."""
        self._routes = self._annealer.good_routes(hints)
        return self._routes

    def ever_better_routes(self) -> Iterator[list[Column] | None]:
        """Yields many times a second: routes if they are better than before. Another call goes on from there.

        It ends as `Improver.use_the_time_left` does.
        """
        known = self._improver.routes
        self._improver.hear(self._routes)
        for _ in self._improver.use_the_time_left():
            is_new, known = self._improver.routes is not known, self._improver.routes
            if is_new:
                self._annealer.adopt(known)
                self._routes = self._annealer.routes()
            yield self._routes if is_new else None

    @cached_property
    def _improver(self) -> Improver:
        return Improver(self._model, self._annealer, self._options, self._budget)

    def prices_for_lost(self, until: int) -> Iterator[Prices]:
        """A unit of weight costs far more than all distress. Who can be fetched later needs no truck."""
        people = self._model.people
        loss = _DOMINANCE * sum(person.cost(until + 1) for person in people) + 1
        windows = Windows.between(
            self._model.earliest, self._latest, np.ones(len(people), np.bool_), until + 1
        )
        charges = [loss * person.weight for person in people]
        for prices, _ in self._prices(windows, until + 1, charges, [], sum(charges)):
            yield prices._replace(loss=Fraction(loss))

    def prices_for_distress(self, most_lost: int, most_grains: int) -> Iterator[Prices]:
        """Among the plans that lose and cost no more than this, of which there should be one."""
        model, horizon, people = self._model, self._horizon, self._model.people
        weights, is_lost = [person.weight for person in people], model.out_of_reach(horizon)
        latest = np.minimum(self._latest, model.affordable(horizon, most_lost, most_grains))
        turns = [1, *model.earliest[~is_lost].tolist(), *(t for one in self._routes for _, t in one.stops)]
        row, put_off, is_short = Cut.losing_at_most(most_lost, weights), max(turns), True
        while is_short:  # the tables end on a guessed turn, which is doubled while somebody is put off
            put_off, is_short = 2 * put_off, False
            windows = Windows.between(model.earliest, latest, model.may_be_left(horizon, most_lost), put_off)
            rows = [row] * row.can_bind(windows.allowed)
            for prices, is_short in self._prices(windows, put_off, [0] * len(people), rows, most_grains):
                if is_short:
                    break
                yield prices

    def _prices(
        self, windows: Windows, put_off: int, charges: list[int], rows: list[Cut], most: int
    ) -> Iterator[tuple[Prices, bool]]:
        """With whether the master problem puts somebody off."""
        curves = [person.cost for person in self._model.people]
        objective = Objective(curves, charges, windows, put_off)
        generation = ColumnGeneration(
            self._pricing, self._model.fleet, self._rooms, objective, Effort(), self._budget
        )
        ceiling = objective.in_units(most)
        start = generation.ascend(windows, rows, self._routes, ceiling)
        for best in generation.without_subset_rows(windows, rows, start, ceiling):
            penalties = {cut: int(amount * UNITS) for cut, amount in best.duals.cuts.items()}
            room = self._rooms.prices(penalties).tolist() if self._rooms.rows else []
            suggested = Prices(
                [Fraction(price) * objective.grains for price in best.duals.people.tolist()],
                Fraction(sum(best.duals.cuts.get(row, 0) for row in rows)) * objective.grains,
                self._pricing.ng_sets.memory(),
                [one for one in dict.fromkeys(best.columns) if one.truck != NO_TRUCK and one.stops],
                [Fraction(price * objective.grains, UNITS) for price in room],
            )
            yield suggested, best.solution is not None and best.solution.has_turn(put_off)
