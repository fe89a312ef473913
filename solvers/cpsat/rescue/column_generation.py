"""Finds prices that give a high bound, by column generation.

Any prices are sound, so nothing here has to be exact or even converge.
"""

from collections.abc import Iterator

import numpy as np
from ortools.linear_solver import pywraplp

from ....core.budget import Budget
from .atlas import Atlas
from .memory import Memory
from .prices import UNIT, Pricing, Table, unit_weights
from .schedules import Schedule, pickup_turns

_ROUTES_PER_TRUCK = 4
_MAX_ROUNDS = 1000
_PULL_OF_BEST_PRICES = 0.8  # damps the swings of the LP's duals
_MAX_TRANSITIONS = 100_000  # a memory past this size stops growing
# Preprocessing would lose the warm start, and imprecise prices are as sound as any.
_GLOP_TUNING = "use_preprocessing: false use_scaling: false change_status_to_imprecise: false"


def rising_pricings(atlas: Atlas, start: Schedule, horizon: int | None, budget: Budget) -> Iterator[Pricing]:
    """Yield at least one pricing, and none with a lower bound than the one before."""
    weights = unit_weights(atlas)
    # No price passes that of a pickup long after the known schedule ends. This keeps the tables short.
    cover = _RouteCover(atlas, weights * 3 * max(pickup_turns(start)))
    memory = Memory.of_nearest(atlas)
    best = Pricing(atlas, memory, weights * atlas.first_pickup, horizon, budget)
    yield best
    for _ in range(_MAX_ROUNDS):
        if not cover.solve():
            return
        routes_in_use, duals = cover.routes_in_use(), cover.duals()
        for pull in (_PULL_OF_BEST_PRICES, 0) if cover.value() - best.unit_bound > UNIT / 20 else ():
            pricing = Pricing(
                atlas, memory, np.floor(pull * best.prices + (1 - pull) * duals), horizon, budget
            )
            if pricing.unit_bound > best.unit_bound:
                best = pricing
                yield best
            if sum(cover.add(*route) for route in pricing.best_routes(_ROUTES_PER_TRUCK)):
                break
        else:  # these prices are the best for this memory
            longer = memory.against(routes_in_use) if memory.following.size < _MAX_TRANSITIONS else None
            if longer is None:
                return
            memory = longer
            cover.keep_only(memory)
            best = Pricing(atlas, memory, best.prices, horizon, budget)
            yield best


class _RouteCover:
    """The LP that covers the people with known routes, at most one to a truck. Its duals are the prices."""

    def __init__(self, atlas: Atlas, highest_prices: Table) -> None:
        self._rates = (unit_weights(atlas) / UNIT).tolist()
        self._between = atlas.between.tolist()
        self._shares: dict[tuple[int, ...], pywraplp.Variable] = {}  # by the truck and then its people
        self._lp = pywraplp.Solver.CreateSolver("GLOP")
        self._lp.SetSolverSpecificParametersAsString(_GLOP_TUNING)
        self._people = [self._lp.Constraint(1, self._lp.infinity()) for _ in atlas.people]
        self._trucks = {truck: self._lp.Constraint(-self._lp.infinity(), 1) for truck in atlas.trucks}
        for row, price in zip(self._people, highest_prices.tolist(), strict=True):
            row.SetCoefficient(self._new_column(price / UNIT), 1)

    def add(self, truck: int, people: list[int]) -> bool:
        """Offer a route, and say whether it is new."""
        stops = (truck, *people)
        if stops in self._shares:
            return False
        turn, cost = 0, 0.0
        for origin, person in zip(stops, people, strict=False):
            turn += self._between[origin][person]
            cost += self._rates[person] * turn
        share = self._shares[stops] = self._new_column(cost)
        self._trucks[truck].SetCoefficient(share, 1)
        for person in set(people):
            self._people[person].SetCoefficient(share, people.count(person))
        return True

    def keep_only(self, memory: Memory) -> None:
        for stops in [stops for stops in self._shares if not memory.allows(stops[1:])]:
            self._shares.pop(stops).SetUb(0)

    def solve(self) -> bool:
        return bool(self._lp.Solve() == pywraplp.Solver.OPTIMAL)

    def value(self) -> float:
        return float(self._lp.Objective().Value() * UNIT)

    def duals(self) -> Table:
        return np.array([max(0.0, row.dual_value()) * UNIT for row in self._people])

    def routes_in_use(self) -> list[tuple[int, ...]]:
        return [stops[1:] for stops, share in self._shares.items() if share.solution_value() > 1e-6]

    def _new_column(self, cost: float) -> pywraplp.Variable:
        column = self._lp.NumVar(0, self._lp.infinity(), "")
        self._lp.Objective().SetCoefficient(column, cost)
        return column
