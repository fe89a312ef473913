"""The linear relaxation of choosing routes. It only suggests prices, so it need not be exact."""

from collections.abc import Collection

import numpy as np
from ortools.linear_solver import pywraplp

from ....adapters.kernel import Floats
from ....models.evacuation.partition import Route
from .prices import UNITS, Goal, Prices

# Preprocessing would lose the warm start, and imprecise prices are as sound as any.
_GLOP_TUNING = "use_preprocessing: false use_scaling: false change_status_to_imprecise: false"


class Master:
    """No price passes its cap. To cover the groups will do while any route may still be added."""

    def __init__(self, goal: Goal, caps: Floats, *, covers: bool) -> None:
        self._goal, self._caps, self._covers, reach = goal, caps * UNITS, covers, goal.reach
        self._lp = lp = pywraplp.Solver.CreateSolver("GLOP")
        lp.SetSolverSpecificParametersAsString(_GLOP_TUNING)
        self._groups = {
            group: lp.Constraint(1, lp.infinity() if covers else 1) for group in reach.first_pickup
        }
        self._trucks = {
            truck: lp.Constraint(-lp.infinity(), len(alike)) for truck, alike in reach.task.fleet.items()
        }
        self._spare = lp.Constraint(-lp.infinity(), goal.spare_weight)
        self._cuts: list[tuple[frozenset[int], pywraplp.Constraint]] = []
        self._shares: dict[Route, pywraplp.Variable] = {}
        for group, row in self._groups.items():
            row.SetCoefficient(self._new_column(caps[group]), 1)
        for group in goal.spared:
            left_behind = self._new_column(reach.weights[group] if goal.most_lost is None else 0)
            self._groups[group].SetCoefficient(left_behind, 1)
            if goal.most_lost is not None:
                self._spare.SetCoefficient(left_behind, reach.weights[group])

    def add(self, route: Route) -> bool:
        """Say whether it is new."""
        if route in self._shares:
            return False
        share = self._shares[route] = self._new_column(0 if self._goal.most_lost is None else route.distress)
        self._trucks[route.truck].SetCoefficient(share, 1)
        for group in route.groups:
            self._groups[group].SetCoefficient(share, 1)
        for three, row in self._cuts:
            if len(three.intersection(route.groups)) > 1:
                row.SetCoefficient(share, 1)
        return True

    def add_cut(self, groups: Collection[int]) -> None:
        """At most one route fetches two or more of these three."""
        three, row = frozenset(groups), self._lp.Constraint(-self._lp.infinity(), 1)
        self._cuts.append((three, row))
        for route, share in self._shares.items():
            if len(three.intersection(route.groups)) > 1:
                row.SetCoefficient(share, 1)

    def solve(self, seconds: float) -> bool:
        self._lp.SetTimeLimit(max(1, int(1000 * min(seconds, 1))))  # it cannot be interrupted
        return bool(self._lp.Solve() == pywraplp.Solver.OPTIMAL)

    def value(self) -> float:
        """In units, as are the prices and tolls."""
        fixed = self._goal.reach.out_of_reach if self._goal.most_lost is None else 0
        return float((self._lp.Objective().Value() + fixed) * UNITS)

    def prices(self) -> Prices:
        duals = np.zeros(len(self._caps))
        duals[list(self._groups)] = [row.dual_value() * UNITS for row in self._groups.values()]
        duals = np.clip(duals, 0 if self._covers else -self._caps, self._caps)
        return self._goal.sound_prices(duals, -self._spare.dual_value() * UNITS)

    def truck_prices(self) -> Floats:
        """By class: a route with a lower reduced cost would improve the LP."""
        return np.array([row.dual_value() * UNITS for row in self._trucks.values()])

    def tolls(self) -> Floats:
        tolls = np.array([-row.dual_value() * UNITS for _, row in self._cuts])
        return np.array(np.floor(np.clip(tolls, 0, self._caps.max())))

    def routes_in_use(self) -> dict[Route, float]:
        shares = ((route, share.solution_value()) for route, share in self._shares.items())
        return {route: share for route, share in shares if share > 1e-6}

    def _new_column(self, cost: float) -> pywraplp.Variable:
        column = self._lp.NumVar(0, self._lp.infinity(), "")
        self._lp.Objective().SetCoefficient(column, float(cost))
        return column
