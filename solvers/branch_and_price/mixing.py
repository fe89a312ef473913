"""A linear program that mixes known routes so that everybody is picked up once. Its duals are good prices.

It works in floating point, and no proof rests on it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from ortools.linear_solver import pywraplp

from ...adapters.kernel import Floats
from ...astar.rescue.roads import Roads
from .price_bound import Tariff
from .routes import Limit, Mix, Route

_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Duals:
    value: float
    tariff: Tariff


class MixingProgram:
    """Prices are held in a box around a centre, by letting the mix miss or repeat a person at that cost."""

    def __init__(self, roads: Roads, limits: Sequence[Limit], greatest_toll: float) -> None:
        self._roads = roads
        self._rates: list[float] = roads.rates.tolist()
        self._solver = solver = pywraplp.Solver.CreateSolver("GLOP")
        solver.SetSolverSpecificParametersAsString("use_preprocessing: false use_scaling: false")
        self._objective = solver.Objective()
        self._people = [solver.Constraint(1, 1) for _ in range(roads.people)]
        self._trucks = [solver.Constraint(1, 1) for _ in range(roads.trucks)]
        self._limits = {limit: solver.Constraint(-solver.infinity(), limit.most) for limit in limits}
        self._missed = [self._slack(row, +1) for row in self._people]
        self._repeated = [self._slack(row, -1) for row in self._people]
        self._exceeded = [self._slack(row, -1) for row in self._limits.values()]
        for slack in self._exceeded:
            self._objective.SetCoefficient(slack, greatest_toll)
        self._shares: dict[Route, pywraplp.Variable] = {}
        self.add(Route(truck, ()) for truck in range(roads.trucks))

    def add(self, routes: Iterable[Route]) -> int:
        """Returns how many of the routes were new."""
        known = len(self._shares)
        for route in routes:
            if route in self._shares:
                continue
            share = self._shares[route] = self._solver.NumVar(0, self._solver.infinity(), "")
            people = [person for person, _ in route.stops]
            self._objective.SetCoefficient(share, sum(self._rates[p] * (t - 1) for p, t in route.stops))
            self._trucks[route.truck].SetCoefficient(share, 1)
            for person in people:
                self._people[person].SetCoefficient(share, people.count(person))
            for limit, row in self._limits.items():
                if usage := limit.usage(route):
                    row.SetCoefficient(share, usage)
        return len(self._shares) - known

    def hold_prices(self, centre: Floats, reach: float) -> None:
        for price, missed, repeated in zip(centre.tolist(), self._missed, self._repeated, strict=True):
            self._objective.SetCoefficient(missed, price + reach)
            self._objective.SetCoefficient(repeated, reach - price)

    def solve(self) -> Duals | None:
        """None if the arithmetic broke down."""
        if self._solver.Solve() != pywraplp.Solver.OPTIMAL:
            return None
        prices = np.array([row.dual_value() for row in self._people])
        tolls = {limit: toll for limit, row in self._limits.items() if (toll := -row.dual_value()) > 0}
        return Duals(self._objective.Value(), Tariff(prices, tolls))

    def is_exact(self) -> bool:
        """Whether the last solution picks everybody up once."""
        return all(slack.solution_value() < _TOLERANCE for slack in self._missed + self._repeated)

    def mix(self) -> Mix:
        found = ((route, share.solution_value()) for route, share in self._shares.items())
        return Mix(self._roads, {route: share for route, share in found if share > _TOLERANCE})

    def most_promising(self, count: int) -> list[Route]:
        return sorted(self._shares, key=lambda route: self._shares[route].reduced_cost())[:count]

    def _slack(self, row: pywraplp.Constraint, sign: int) -> pywraplp.Variable:
        slack = self._solver.NumVar(0, self._solver.infinity(), "")
        row.SetCoefficient(slack, sign)
        return slack
