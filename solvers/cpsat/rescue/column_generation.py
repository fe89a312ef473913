"""Finds dual prices that give a high bound.

Any prices are sound, so nothing here has to be exact or even converge.
"""

from collections.abc import Iterator

import numpy as np
from ortools.linear_solver import pywraplp

from ....core.budget import Budget
from .dual_prices import UNITS_PER_STEP, PriceBound, RoundedCosts, Table
from .ng_sets import NgSets

_ROUTES_PER_ROUND = 32
_MAX_ROUNDS = 3000
_PULL_OF_BEST_PRICES = 0.8  # damps the swings of the LP's duals
_MAX_TRANSITIONS = 400_000  # past this, the ng-sets stop growing
# Preprocessing would lose the warm start, and imprecise prices are as sound as any.
_GLOP_TUNING = "use_preprocessing: false use_scaling: false change_status_to_imprecise: false"


def rising_bounds(costs: RoundedCosts, usual_turns: int, budget: Budget) -> Iterator[PriceBound]:
    """Yield at least one bound, and none lower than the one before. A good plan takes `usual_turns`."""
    table = costs.table
    master = _MasterProblem(costs, 3 * usual_turns)
    ng_sets = NgSets.of_nearest(table)
    per_truck = max(3, _ROUTES_PER_ROUND // max(len(table.trucks), 4))
    prices = np.zeros(len(table.people))
    prices[table.reachable] = [costs.of(person, table.first_pickup[person]) for person in table.reachable]
    best = PriceBound(costs, ng_sets, prices, budget)
    yield best
    for _ in range(_MAX_ROUNDS):
        if not master.solve():
            return
        routes_in_use, duals = master.routes_in_use(), master.duals()
        for pull in (_PULL_OF_BEST_PRICES, 0) if master.value() - best.units > UNITS_PER_STEP / 20 else ():
            bound = PriceBound(costs, ng_sets, np.floor(pull * best.prices + (1 - pull) * duals), budget)
            if bound.units > best.units:
                best = bound
                yield best
            if sum(master.add(*route) for route in bound.best_routes(per_truck)):
                break
        else:  # these prices are the best for these ng-sets
            larger = ng_sets.against(routes_in_use) if ng_sets.following.size < _MAX_TRANSITIONS else None
            if larger is None:
                return
            ng_sets = larger
            master.keep_only(ng_sets)
            best = PriceBound(costs, ng_sets, best.prices, budget)
            yield best


class _MasterProblem:
    """The LP that covers the people with known routes, at most one to a truck. Its duals are the prices."""

    def __init__(self, costs: RoundedCosts, long_after: int) -> None:
        self._costs, table = costs, costs.table
        self._shares: dict[tuple[int, ...], pywraplp.Variable] = {}  # by the truck and then its people
        self._lp = pywraplp.Solver.CreateSolver("GLOP")
        self._lp.SetSolverSpecificParametersAsString(_GLOP_TUNING)
        self._people = [self._lp.Constraint(0, self._lp.infinity()) for _ in table.people]
        self._trucks = {truck: self._lp.Constraint(-self._lp.infinity(), 1) for truck in table.trucks}
        self._highest_prices = np.zeros(len(table.people))
        spared = self._lp.Constraint(-self._lp.infinity(), costs.spare_weight)
        for person in table.reachable:
            row, weight = self._people[person], table.task.people[person].weight
            row.SetLb(1)
            # A cap on a price keeps the tables short. A last turn does that too, and may call for more.
            is_urgent = table.last_pickup[person] <= long_after
            cap = costs.of(person, long_after) * (len(table.people) if is_urgent else 1)
            self._highest_prices[person] = cap
            row.SetCoefficient(self._new_column(cap), 1)
            if weight <= costs.spare_weight:
                left_behind = self._lp.NumVar(0, 1, "")
                row.SetCoefficient(left_behind, 1)
                spared.SetCoefficient(left_behind, weight)

    def add(self, truck: int, people: list[int]) -> bool:
        """Offer a route, and say whether it is new."""
        stops = (truck, *people)
        if stops in self._shares:
            return False
        turn = cost = 0
        for origin, person in zip(stops, people, strict=False):
            turn = self._costs.table.arrival(origin, turn, person)
            cost += self._costs.of(person, turn)
        share = self._shares[stops] = self._new_column(cost)
        self._trucks[truck].SetCoefficient(share, 1)
        for person in set(people):
            self._people[person].SetCoefficient(share, people.count(person))
        return True

    def keep_only(self, ng_sets: NgSets) -> None:
        for stops in [stops for stops in self._shares if not ng_sets.allows(stops[1:])]:
            self._shares.pop(stops).SetUb(0)

    def solve(self) -> bool:
        return bool(self._lp.Solve() == pywraplp.Solver.OPTIMAL)

    def value(self) -> float:
        return float(self._lp.Objective().Value() * UNITS_PER_STEP)

    def duals(self) -> Table:
        duals = [row.dual_value() * UNITS_PER_STEP for row in self._people]
        return np.array(np.clip(duals, 0, self._highest_prices))

    def routes_in_use(self) -> list[tuple[int, ...]]:
        return [stops[1:] for stops, share in self._shares.items() if share.solution_value() > 1e-6]

    def _new_column(self, units: int) -> pywraplp.Variable:
        column = self._lp.NumVar(0, self._lp.infinity(), "")
        self._lp.Objective().SetCoefficient(column, units / UNITS_PER_STEP)
        return column
