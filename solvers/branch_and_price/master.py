"""The master problem: a linear program that mixes known columns so that everybody is in one.

It works in floating point, and no proof rests on it: it only suggests dual prices and where to branch.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from ortools.linear_solver import pywraplp

from ...adapters.kernel import Floats
from .bounds import DualPrices
from .columns import NO_TRUCK, TOLERANCE, Column, MasterSolution
from .cuts import Cut
from .objective import Objective

# GLOP can cycle on a degenerate program, and nothing else would stop it.
_PARAMETERS = "use_preprocessing: false use_scaling: false max_number_of_iterations: 20000"


class MasterProblem:
    """Prices are held in a box around a centre, by letting it miss or repeat a person at that cost."""

    def __init__(
        self, objective: Objective, fleet: Sequence[int], cuts: Sequence[Cut], greatest_penalty: float
    ) -> None:
        self._cost_of = objective.of_column
        self._solver = solver = pywraplp.Solver.CreateSolver("GLOP")
        solver.SetSolverSpecificParametersAsString(_PARAMETERS)
        self._objective = solver.Objective()
        self._people = [solver.Constraint(1, 1) for _ in objective.rates]
        self._trucks = [solver.Constraint(count, count) for count in fleet]
        self._cuts = {cut: solver.Constraint(-solver.infinity(), float(cut.most)) for cut in cuts}
        self._missed = [self._slack(row, +1) for row in self._people]
        self._repeated = [self._slack(row, -1) for row in self._people]
        for row in self._cuts.values():
            self._objective.SetCoefficient(self._slack(row, -1), greatest_penalty)
        self._shares: dict[Column, pywraplp.Variable] = {}
        self.add(Column(truck, ()) for truck in range(len(fleet)))

    def add(self, columns: Iterable[Column]) -> int:
        """Returns how many of the columns were new."""
        known = len(self._shares)
        for column in columns:
            if column in self._shares:
                continue
            share = self._shares[column] = self._solver.NumVar(0, self._solver.infinity(), "")
            people = [person for person, _ in column.stops]
            self._objective.SetCoefficient(share, self._cost_of(column))
            if column.truck != NO_TRUCK:
                self._trucks[column.truck].SetCoefficient(share, 1)
            for person in people:
                self._people[person].SetCoefficient(share, people.count(person))
            for cut, row in self._cuts.items():
                if coefficient := cut.coefficient(column):
                    row.SetCoefficient(share, float(coefficient))
        return len(self._shares) - known

    def hold_prices(self, centre: Floats, reach: float) -> None:
        for price, missed, repeated in zip(centre.tolist(), self._missed, self._repeated, strict=True):
            self._objective.SetCoefficient(missed, price + reach)
            self._objective.SetCoefficient(repeated, reach - price)

    def solve(self) -> DualPrices | None:
        """None if the arithmetic broke down."""
        if self._solver.Solve() != pywraplp.Solver.OPTIMAL:
            return None
        penalties = {cut: penalty for cut, row in self._cuts.items() if (penalty := -row.dual_value()) > 0}
        return DualPrices(np.array([row.dual_value() for row in self._people]), penalties)

    def value(self) -> float:
        return float(self._objective.Value())

    def is_exact(self) -> bool:
        """Whether the last solution has everybody once."""
        return all(slack.solution_value() < TOLERANCE for slack in self._missed + self._repeated)

    def solution(self) -> MasterSolution:
        found = ((column, share.solution_value()) for column, share in self._shares.items())
        return MasterSolution(
            len(self._people), {column: share for column, share in found if share > TOLERANCE}
        )

    def most_promising(self, count: int) -> list[Column]:
        return sorted(self._shares, key=lambda column: self._shares[column].reduced_cost())[:count]

    def _slack(self, row: pywraplp.Constraint, sign: int) -> pywraplp.Variable:
        slack = self._solver.NumVar(0, self._solver.infinity(), "")
        row.SetCoefficient(slack, sign)
        return slack
