"""Rules out the legs that no cheap plan drives, so that the models stay small and their horizon finite.

Put any price on each person. A plan's cost is then the prices of those it fetches plus, for each truck, the
*reduced cost* of its route: cost - price, summed over its pickups. The least reduced cost is a small dynamic
program, so this gives a bound on every plan, and a higher one on the plans that drive a given leg.

Costs are rounded down to whole units, and prices are whole too. They are kept in doubles for the sake of
infinity, below 2^53, so all arithmetic here is exact.
"""

import numpy as np
from numpy.typing import NDArray

from ....adapters.kernel import Ints
from ....core.budget import Budget
from ....models.rescue.routes import Leg
from ..engine import require_room
from .bounds import most_spared
from .completion import fill_onward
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
        self.costs, self.ng_sets, self.prices, self._budget = costs, ng_sets, prices, budget
        table = self.table = costs.table
        trucks, states = len(table.trucks), len(ng_sets.stop)
        horizon = table.most_turns if horizon is None else horizon
        # After this turn, every pickup has a reduced cost above the slack.
        affordable = (costs.last_turn_within(p, int(prices[p]) + slack) for p in table.reachable)
        self._last_turn = max(0, min(max(affordable, default=0), horizon))
        require_room("its table of routes", self._last_turn, "turns", MAX_PRICED_TURNS)
        require_room("its table of routes", self._last_turn * states, "entries", _MAX_TABLE_ENTRIES)

        # [turn, person]: the reduced cost of that pickup. The last row is "too late".
        turns = np.arange(self._last_turn + 1)[:, None]
        ways_out = table.travel[:, : len(prices), -1][np.minimum(turns[:, 0], len(table.travel) - 1)]
        last = np.minimum(table.last_pickup, horizon - ways_out)
        is_possible = (turns >= table.first_pickup) & (turns <= last)
        self.reduced = np.full((self._last_turn + 2, len(prices)), np.inf)
        self.reduced[:-1] = np.where(is_possible, costs.until(self._last_turn) - prices, np.inf)

        self._onward = np.full((self._last_turn + 2, states), np.inf)
        budget.check()
        fill_onward.sized(2 * self._last_turn * (len(prices) ** 2 + 4 * states), budget)(
            self._onward,
            self.reduced,
            table.travel,
            ng_sets.first_state,
            ng_sets.following,
            ng_sets.overlaps,
            np.empty(len(prices), np.int32),
            np.empty(len(prices)),
        )
        # By truck: the least reduced cost of any route.
        self.least: Table = self.choices(np.zeros(trucks, np.int64), np.arange(trucks))[2].min(1, initial=0)
        offers = [(int(prices[person]), table.task.people[person].weight) for person in table.reachable]
        collected = sum(price for price, _ in offers) - most_spared(offers, costs.spare_weight)
        self.units = collected + int(self.least.sum())

    @property
    def grains(self) -> int:
        """No plan costs less."""
        return self.costs.grains(self.units)

    @property
    def prices_in_grains(self) -> list[int]:
        return [self.costs.grains(int(price)) for price in self.prices]

    def choices(self, turns: Ints, states: Ints) -> tuple[Ints, Ints, Table]:
        """[route, person], for routes that now leave for them: the turn and state, and the least to come."""
        travel, following = self.table.travel, self.ng_sets.following[states].astype(np.int64)
        drives = travel[np.minimum(turns, len(travel) - 1), self.ng_sets.stop[states], :-1]
        too_late = self._last_turn + 1
        arrivals = np.where(following < 0, too_late, np.minimum(turns[:, None] + drives, too_late))
        return arrivals, following, self._onward[arrivals, following]

    def best_routes(self, count: int) -> list[tuple[int, list[int]]]:
        """For each truck, the people of a few routes of low reduced cost, each with another first pickup."""
        starts = np.arange(len(self.table.trucks))
        arrivals, states, onward = self.choices(np.zeros_like(starts), starts)
        people = np.argsort(onward)[:, :count].ravel()
        rows = np.repeat(starts, len(people) // len(starts))
        routes: list[tuple[int, list[int]]] = [(self.table.trucks[row], []) for row in rows.tolist()]
        growing = np.arange(len(rows))
        while (pays := onward[rows, people] < 0).any():
            growing, rows, people = growing[pays], rows[pays], people[pays]
            for route, person in zip(growing.tolist(), people.tolist(), strict=True):
                routes[route][1].append(person)
            arrivals, states, onward = self.choices(arrivals[rows, people], states[rows, people])
            rows, people = np.arange(len(rows)), onward.argmin(axis=1)
        return [route for route in routes if route[1]]

    def widened(self, cost: int, horizon: int | None) -> tuple["PriceBound", int]:
        """Tables that cover the plans within this cost and horizon, and how far that is above their bound."""
        limit = self.costs.units(cost)
        if limit < self.units:
            return self, -1
        wider = PriceBound(self.costs, self.ng_sets, self.prices, self._budget, horizon, limit - self.units)
        return wider, limit - wider.units

    def legs_within(self, cost: int, horizon: int | None, *, may_wait: bool) -> Legs:
        """Every leg of every plan within `horizon` that costs at most `cost`.

        With `may_wait`, a truck that loses time is taken to wait at the end of its leg. Without, the legs are
        those of the plan's routes driven with no delay.
        """
        wider, slack = self.widened(cost, horizon)
        return wider._legs_within_slack(slack, may_wait) if slack >= 0 else {}

    def _legs_within_slack(self, slack: int, may_wait: bool) -> Legs:
        # [turn, state]: the least reduced cost of a route up to that pickup, less the least of its truck.
        behind = np.full(self._onward.shape, np.inf)
        behind[0, : len(self.least)] = -self.least
        legs: dict[Leg, int] = {}
        for turn in range(self._last_turn):
            self._budget.check()
            states = np.flatnonzero(behind[turn] < np.inf)
            arrivals, targets, onward = self.choices(np.full_like(states, turn), states)
            rows, people = np.nonzero(behind[turn, states, None] + onward <= slack)
            states, arrivals, targets = states[rows], arrivals[rows, people], targets[rows, people]
            origins, so_far, deadlines = self.ng_sets.stop[states], behind[turn, states], arrivals.copy()
            in_play = np.arange(len(states))
            while len(in_play):
                pickups = (deadlines[in_play], targets[in_play])
                np.minimum.at(behind, pickups, so_far[in_play] + self.reduced[pickups[0], people[in_play]])
                # To wait never helps, so the first turn that is too dear ends a leg's window.
                in_play = in_play[may_wait & (so_far[in_play] + self._onward[1:][pickups] <= slack)]
                deadlines[in_play] += 1
            found = zip(origins.tolist(), people.tolist(), arrivals.tolist(), deadlines.tolist(), strict=True)
            for origin, person, arrival, deadline in sorted(set(found)):
                legs[Leg(origin, turn, person, arrival)] = deadline
            require_room("its routes", len(legs))
        return legs
