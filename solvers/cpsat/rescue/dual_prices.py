"""Rules out the legs that no cheap plan drives, so that the models stay small and their horizon finite.

Put any price on each person. A plan's cost is then the prices of those it fetches plus, for each truck, the
*reduced cost* of its route: cost - price, summed over its pickups. The least reduced cost is a small dynamic
program, so this gives a bound on every plan, and a higher one on the plans that drive a given leg.

Costs are rounded down to whole units, and prices are whole too. They are kept in doubles for the sake of
infinity, below 2^53, so all arithmetic here is exact.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ....core.budget import Budget
from ....models.rescue.routes import Leg
from ..engine import require_room
from .bounds import most_spared
from .corridors import Legs
from .distances import DistanceTable
from .ng_sets import NgSets

Table = NDArray[np.float64]

UNITS_PER_STEP = 1 << 16
MAX_PRICED_TURNS = 1 << 20
_MAX_TABLE_ENTRIES = 20_000_000


class RoundedCosts:
    """Costs in units, for the plans that leave behind at most `spare_weight` of those who can be reached.

    A step is what the cheapest turn of waiting costs, or more if sums of units would otherwise pass 2^50.
    """

    def __init__(self, table: DistanceTable, spare_weight: int) -> None:
        self.table, self.spare_weight = table, spare_weight
        self._curves = [person.cost for person in table.task.people]
        dearest = sum(curve(MAX_PRICED_TURNS) for curve in self._curves)
        self.step = max(min(min(curve.slopes) for curve in self._curves), dearest >> 34)
        self._by_turn: Table = np.zeros((0, len(self._curves)))

    def units(self, grains: int) -> int:
        return grains * UNITS_PER_STEP // self.step

    def grains(self, units: int) -> int:
        """The least cost that comes to this many units."""
        return -(-units * self.step // UNITS_PER_STEP)

    def of(self, person: int, turn: int) -> int:
        return self.units(self._curves[person](turn))

    def until(self, last_turn: int) -> Table:
        """[turn, person]"""
        turns = range(len(self._by_turn), last_turn + 1)
        if rows := [[self.of(person, turn) for person in self.table.people] for turn in turns]:
            self._by_turn = np.vstack([self._by_turn, np.array(rows, np.float64)])
        return self._by_turn[: last_turn + 1]

    def last_turn_within(self, person: int, units: int) -> int:
        turn = self._curves[person].last_turn_within(self.grains(units + 1) - 1)
        return min(turn, self.table.last_pickup[person])


class PriceBound:
    """The reduced costs of routes under one set of dual prices, for plans within `horizon`.

    The tables cover every plan that costs at most `slack` units more than the bound.
    """

    def __init__(
        self,
        costs: RoundedCosts,
        ng_sets: NgSets,
        prices: Table,
        budget: Budget,
        horizon: int | None = None,
        slack: int = 0,
    ) -> None:
        self._costs, self._ng_sets, self.prices, self._budget = costs, ng_sets, prices, budget
        table = self._table = costs.table
        trucks, states = len(table.trucks), len(ng_sets.stop)
        horizon = table.most_turns if horizon is None else horizon
        # After this turn, every pickup has a reduced cost above the slack.
        affordable = (costs.last_turn_within(p, int(prices[p]) + slack) for p in table.reachable)
        self._last_turn = max(0, min(max(affordable, default=0), horizon))
        require_room("its table of routes", self._last_turn, "turns", MAX_PRICED_TURNS)
        require_room("its table of routes", self._last_turn * states, "entries", _MAX_TABLE_ENTRIES)

        # [turn, state]: the reduced cost of the pickup that leads to the state. The last row is "too late".
        turns = np.arange(self._last_turn + 1)
        ways_out = table.travel[:, : len(prices), -1][np.minimum(turns, len(table.travel) - 1)]
        is_possible = (turns[:, None] <= table.last_pickup) & (turns[:, None] + ways_out <= horizon)
        by_person = np.where(is_possible, costs.until(self._last_turn) - prices, np.inf)
        self._reduced = np.full((self._last_turn + 2, states), np.inf)
        self._reduced[:-1, trucks:] = by_person[:, ng_sets.stop[trucks:]]

        # [turn, state]: the same, plus the least reduced cost of what follows. A route may end anywhere.
        self._onward = self._reduced.copy()
        for turn in range(self._last_turn - 1, 0, -1):
            budget.check()
            self._onward[turn] += self._choices(turn).min(axis=1, initial=0)
        self._least: Table = self._choices(0)[:trucks].min(axis=1, initial=0)
        offers = [(int(prices[person]), table.task.people[person].weight) for person in table.reachable]
        collected = sum(price for price, _ in offers) - most_spared(offers, costs.spare_weight)
        self.units = collected + int(self._least.sum())

    @property
    def grains(self) -> int:
        """No plan costs less."""
        return self._costs.grains(self.units)

    def best_routes(self, count: int) -> Iterator[tuple[int, list[int]]]:
        """For each truck, the people of a few routes of low reduced cost, each with another first pickup."""
        for start, truck in enumerate(self._table.trucks):
            for person in np.argsort(self._choices(0, start))[:count].tolist():
                state, turn, route = start, 0, []
                choices = self._choices(turn, state)
                while choices[person] < 0:
                    route.append(person)
                    turn = self._table.arrival(self._ng_sets.stop[state], turn, person)
                    state = self._ng_sets.following[state, person]
                    choices = self._choices(turn, state)
                    person = int(choices.argmin())
                if route:
                    yield truck, route

    def legs_within(self, cost: int, horizon: int | None, *, may_wait: bool) -> Legs:
        """Every leg of every plan within `horizon` that costs at most `cost`.

        With `may_wait`, a truck that loses time is taken to wait at the end of its leg. Without, the legs are
        those of the plan's routes driven with no delay.
        """
        limit = self._costs.units(cost)
        if limit < self.units:
            return {}
        wider = PriceBound(self._costs, self._ng_sets, self.prices, self._budget, horizon, limit - self.units)
        return wider._legs_within_slack(limit - wider.units, may_wait)

    def _legs_within_slack(self, slack: int, may_wait: bool) -> Legs:
        ng_sets = self._ng_sets
        # [turn, state]: the least reduced cost of a route up to that pickup, less the least of its truck.
        behind = np.full(self._reduced.shape, np.inf)
        behind[0, : len(self._least)] = -self._least
        legs: dict[Leg, int] = {}
        for turn in range(self._last_turn):
            self._budget.check()
            states, people = np.nonzero(behind[turn, :, None] + self._choices(turn) <= slack)
            origins, targets = ng_sets.stop[states], ng_sets.following[states, people]
            arrivals = turn + self._table.between(turn)[origins, people]
            so_far, deadlines = behind[turn, states], arrivals.copy()
            in_play = np.arange(len(states))
            while len(in_play):
                pickups = (deadlines[in_play], targets[in_play])
                np.minimum.at(behind, pickups, so_far[in_play] + self._reduced[pickups])
                # To wait never helps, so the first turn that is too dear ends a leg's window.
                in_play = in_play[may_wait & (so_far[in_play] + self._onward[1:][pickups] <= slack)]
                deadlines[in_play] += 1
            found = zip(origins.tolist(), people.tolist(), arrivals.tolist(), deadlines.tolist(), strict=True)
            for origin, person, arrival, deadline in sorted(set(found)):
                legs[Leg(origin, turn, person, arrival)] = deadline
            require_room("its routes", len(legs))
        return legs

    def _choices(self, turn: int, states: int | slice = slice(None)) -> Table:
        """[state, person]: the least reduced cost still to come for a route that now leaves for them."""
        # An arrival past the table is clipped into its last row.
        choices: Table = self._onward[turn:].take(self._ng_sets.steps(turn)[states], mode="clip")
        return choices
