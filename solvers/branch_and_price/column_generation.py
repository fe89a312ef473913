"""Looks for the dual prices that make the bound greatest. Whatever it finds, the bound is true."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .bounds import DualPrices, LagrangianBound
from .columns import LEFT_BEHIND, Column, MasterSolution
from .cuts import Cut
from .master import MasterProblem
from .objective import UNITS, Objective
from .problem import Pricing
from .windows import Windows

_ASCENT_ROUNDS_PER_PERSON = 3
_COLUMNS_PER_TRUCK = 3
_COLUMNS_KEPT_PER_ROW = 4
_FIRST_REACH = 1.0
_CONVERGED = 1e-4

IsEnough = Callable[[int], bool]  # hears each better bound, and may call off the search for more


@dataclass
class Relaxation:
    """A node's linear relaxation, as far as it was solved."""

    duals: DualPrices
    columns: list[Column]  # worth trying again in narrower windows
    bound: int = 0  # in UNITS
    solution: MasterSolution | None = None  # if column generation converged


@dataclass
class Effort:
    nodes: int = 0
    columns: int = 0


class ColumnGeneration:
    def __init__(self, pricing: Pricing, fleet: Sequence[int], objective: Objective, effort: Effort) -> None:
        self._fleet, self._objective, self._effort = fleet, objective, effort
        self.bound = LagrangianBound(pricing, fleet, objective)

    def ascend(
        self,
        windows: Windows,
        horizon: int | None,
        cuts: Sequence[Cut],
        known: Sequence[Column],
        ceiling: int,
        is_enough: IsEnough,
    ) -> Relaxation:
        """Rough first prices, by subgradients: raise those whom no truck fetches, and lower the contested."""
        people, rounds = len(windows.sizes), _ASCENT_ROUNDS_PER_PERSON * len(windows.sizes)
        turns = np.array(windows.last_turns, np.int64)
        for person, turn in (stop for column in known for stop in column.stops):
            turns[person] = min(turn, turns[person])
        prices = self._objective.table[np.arange(people), turns] / UNITS + 3 * np.array(self._objective.rates)
        # Leaving somebody behind must not look cheap.
        penalties = {cut: 2 * float((prices / cut.weights).max()) for cut in cuts if cut.weights}
        best = Relaxation(DualPrices(prices, penalties), list(known))
        direction, boldness, failures = np.zeros(people), 0.1, 0
        found: dict[Column, None] = {}
        for done in range(rounds):
            bound = self.bound.at(windows, DualPrices(prices, penalties), horizon)
            chosen = list(bound.routes.columns(1))
            if done > 0.7 * rounds:
                found |= dict.fromkeys(chosen)
            if not done or bound.value > best.bound:
                best.duals, best.bound, failures = DualPrices(bound.prices / UNITS, penalties), bound.value, 0
                boldness *= 1.1
                if is_enough(best.bound):
                    break
            elif (failures := failures + 1) % 10 == 0:
                boldness *= 0.66
            visited = [p for route in chosen for p, _ in route.stops * self._fleet[route.truck]]
            visits = np.maximum(np.bincount(visited, minlength=people), bound.leaving == 0)
            direction += (0.1 if done else 1.0) * (1 - visits - direction)
            gap = min(ceiling - best.bound, 0.2 * abs(best.bound) + UNITS) / UNITS
            prices = best.duals.people + boldness * gap * direction / max(float(direction @ direction), 0.1)
        best.columns += found
        self._effort.columns += len(found)
        return best

    def solve(
        self,
        windows: Windows,
        horizon: int | None,
        cuts: Sequence[Cut],
        start: Relaxation,
        ceiling: int,
        is_enough: IsEnough,
    ) -> Relaxation:
        """Solve the master problem, price at its duals, add the cheap columns, and repeat."""
        best = Relaxation(start.duals, start.columns, self.bound.at(windows, start.duals, horizon).value)
        if is_enough(best.bound):
            return best
        greatest_price = 16 * (ceiling / UNITS + 1)
        binding = [cut for cut in cuts if cut.can_bind(windows.allowed)]
        master = MasterProblem(self._objective, self._fleet, binding, greatest_price)
        master.add(map(Column.leaving_behind, np.flatnonzero(windows.allowed[:, LEFT_BEHIND]).tolist()))
        master.add(filter(windows.admit, start.columns))
        reach = _FIRST_REACH
        master.hold_prices(best.duals.people, reach)
        while duals := master.solve():
            bound = self.bound.at(windows, duals, horizon)
            if has_moved := bound.value > best.bound:
                best.duals, best.bound = duals, bound.value
                if is_enough(best.bound):
                    break
            is_tight = master.value() - bound.value / UNITS < _CONVERGED
            added = 0 if is_tight else master.add(bound.routes.columns(_COLUMNS_PER_TRUCK))
            self._effort.columns += added
            if not added:
                if master.is_exact() or reach > greatest_price:
                    rows = len(windows.sizes) + sum(self._fleet)
                    best.solution = master.solution()
                    best.columns = master.most_promising(_COLUMNS_KEPT_PER_ROW * rows)
                    break
                reach, has_moved = 2 * reach, True
            if has_moved:
                master.hold_prices(best.duals.people, reach)
        return best
