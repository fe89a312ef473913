"""Rules out the legs that no cheap plan drives, so that the models stay small and their horizon finite.

Put any price on each person. A plan's cost is then the sum of all prices plus, for each truck, the *net* of
its route: weight * turn - price, summed over its pickups. The least net is a small dynamic program, so
this gives a bound on every plan, and a higher one on the plans that drive a given leg.

Weights are rounded down to whole numbers of 1 / UNIT, and prices are whole too. They are kept in doubles
for the sake of infinity, far below 2^53, so all arithmetic here is exact.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ....core.budget import Budget
from ....models.rescue.routes import Leg
from ..engine import require_room
from .atlas import FAR, Atlas
from .memory import Memory

Table = NDArray[np.float64]

UNIT = 1 << 16
_MAX_TABLE_ENTRIES = 20_000_000


def unit_weights(atlas: Atlas) -> Table:
    return np.array([weight * UNIT // atlas.scale for weight in atlas.weights], dtype=np.float64)


class Pricing:
    """The nets of routes under one set of prices, for plans within `horizon`.

    The tables cover every plan that costs at most `slack` more than the bound.
    """

    def __init__(
        self, atlas: Atlas, memory: Memory, prices: Table, horizon: int | None, budget: Budget, slack: int = 0
    ) -> None:
        self._atlas, self._memory, self.prices, self._budget = atlas, memory, prices, budget
        weights = unit_weights(atlas)
        # After this turn, every pickup has a net above the slack.
        self._last_turn = min(int(((prices + slack) // weights).max()), FAR if horizon is None else horizon)
        states = len(memory.stop)
        require_room("its table of routes", self._last_turn * states, "entries", _MAX_TABLE_ENTRIES)

        # [turn, state]: the net of the pickup that leads to the state. The last row stands for "too late".
        turns = np.arange(self._last_turn + 2)[:, None]
        person = memory.stop[len(atlas.trucks) :]
        self._net = np.full((len(turns), states), np.inf)
        self._net[:-1, len(atlas.trucks) :] = turns[:-1] * weights[person] - prices[person]
        if horizon is not None:
            self._net[turns + np.array(atlas.stop_to_exit)[memory.stop] > horizon] = np.inf

        # [turn, state]: the same, plus the least net of what follows. A route may end anywhere.
        self._net_onward = self._net.copy()
        self._steps = memory.turns.astype(np.int64) * states + memory.following
        for turn in range(self._last_turn - 1, 0, -1):
            budget.check()
            self._net_onward[turn] += self._choices(turn).min(axis=1, initial=0)
        self._least_nets: Table = self._choices(0)[: len(atlas.trucks)].min(axis=1, initial=0)
        self.unit_bound = int(prices.sum() + self._least_nets.sum())

    @property
    def bound(self) -> int:
        """No plan costs less."""
        return -(-self.unit_bound * self._atlas.scale // UNIT)

    def best_routes(self, count: int) -> Iterator[tuple[int, list[int]]]:
        """For each truck, the people of a few routes of low net, each with another first pickup."""
        memory = self._memory
        for start, truck in enumerate(self._atlas.trucks):
            for person in np.argsort(self._choices(0, start))[:count].tolist():
                state, turn, route = start, 0, []
                while self._choices(turn, state)[person] < 0:
                    route.append(person)
                    state, turn = memory.following[state, person], turn + int(memory.turns[state, person])
                    person = int(self._choices(turn, state).argmin())
                if route:
                    yield truck, route

    def legs_within(self, cost: int, horizon: int | None, *, may_wait: bool) -> list[Leg]:
        """Every leg of every plan within `horizon` that costs at most `cost`.

        With `may_wait`, a truck that loses time is taken to wait at its stop and leave late. Without, the
        legs are those of the plan's routes driven with no delay. `horizon` may only tighten this one's.
        """
        limit = cost * UNIT // self._atlas.scale
        if limit < self.unit_bound:
            return []
        wider = Pricing(
            self._atlas, self._memory, self.prices, horizon, self._budget, limit - self.unit_bound
        )
        return wider._legs_within_slack(limit - wider.unit_bound, may_wait)

    def _legs_within_slack(self, slack: int, may_wait: bool) -> list[Leg]:
        memory = self._memory
        # [turn, state]: the least net of a route that gets there, less the least net of its truck.
        behind = np.full(self._net.shape, np.inf)
        behind[0, : len(self._least_nets)] = -self._least_nets
        legs: list[Leg] = []
        for turn in range(self._last_turn):
            self._budget.check()
            if may_wait and turn > 0:
                behind[turn] = np.minimum(behind[turn], behind[turn - 1])
            states, people = np.nonzero(behind[turn, :, None] + self._choices(turn) <= slack)
            arrivals = turn + memory.turns[states, people]
            targets = (arrivals, memory.following[states, people])
            np.minimum.at(behind, targets, behind[turn, states] + self._net[targets])
            found = set(zip(memory.stop[states].tolist(), people.tolist(), arrivals.tolist(), strict=True))
            legs += (Leg(origin, turn, person, arrival) for origin, person, arrival in sorted(found))
            require_room("its routes", len(legs))
        return legs

    def _choices(self, turn: int, states: int | slice = slice(None)) -> Table:
        """[state, person]: the least net still to come for a route that now leaves for that person."""
        # An arrival past the table is clipped into its last row.
        nets: Table = self._net_onward[turn:].take(self._steps[states], mode="clip")
        return nets
