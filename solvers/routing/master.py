"""The master problem: a linear program that mixes known columns so that everybody is in one.

It works in floating point, and no proof rests on it: it only suggests dual prices and where to branch.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from ...adapters.kernel import Floats, Ints
from ...core.budget import Budget
from .bounds import DualPrices
from .columns import NO_TRUCK, TOLERANCE, Column, MasterSolution, Stop
from .cuts import Cut
from .objective import Objective
from .simplex import LinearProgram
from .subset_rows import SubsetRow

_MOST_COLUMNS_PER_ROW = 12
_PROMISING_PER_ROW = 6


class MasterProblem:
    """Prices are held in a box around a centre, by letting it miss or repeat a person at that cost.

    Its rows are the people, the classes of trucks, and the cuts.
    """

    def __init__(
        self, objective: Objective, fleet: Sequence[int], cuts: Sequence[Cut], dearest: float, budget: Budget
    ) -> None:
        """`dearest` is the greatest penalty, and the cost of a column that is banned."""
        self._cost_of, self._people, self._dearest = objective.of_column, len(objective.rates), dearest
        self._cuts = dict(enumerate(cuts, self._people + len(fleet)))
        self._general_rows = [row for row, cut in self._cuts.items() if not isinstance(cut, SubsetRow)]
        self._subset_rows: list[list[int]] = [[] for _ in range(self._people)]  # by person
        for row, cut in self._cuts.items():
            for person in cut.trio if isinstance(cut, SubsetRow) else ():
                self._subset_rows[person].append(row)
        sides = np.array([*[1] * self._people, *fleet, *(cut.most for cut in cuts)], np.float64)
        self._program = program = LinearProgram(sides, budget)
        self._slacks = 2 * program.rows
        program.costs[:] = dearest
        program.costs[list(self._cuts)] = 0
        self._columns: dict[Column, None] = {}  # in the program's order
        self.add(Column(truck, ()) for truck in range(len(fleet)))

    def add(self, columns: Iterable[Column]) -> int:
        """Returns how many of the columns were new."""
        new = [column for column in dict.fromkeys(columns) if column not in self._columns]
        sizes: list[int] = []
        rows: list[int] = []
        entries: list[float] = []
        for column in new:
            self._columns[column] = None
            rows += [person for person, _ in column.stops]
            rows += [self._people + column.truck] * (column.truck != NO_TRUCK)
            known = len(entries)
            entries += [1] * (len(rows) - known)
            met = sorted([row for person, _ in column.stops for row in self._subset_rows[person]])
            for row in (*self._general_rows, *{row for row, again in pairwise(met) if row == again}):
                if coefficient := self._cuts[row].coefficient(column):
                    rows.append(row)
                    entries.append(coefficient)
            sizes.append(len(rows) - known)
        self._program.add(list(map(self._cost_of, new)), sizes, rows, entries)
        return len(new)

    def ban(self, is_allowed: Callable[[Column], bool]) -> None:
        self._program.costs[self._slacks :][[not is_allowed(c) for c in self._columns]] = self._dearest

    def hold_prices(self, centre: Floats, reach: float) -> None:
        missed, repeated = self._program.costs[: self._slacks].reshape(2, -1)[:, : self._people]
        missed[:], repeated[:] = centre + reach, reach - centre

    def solve(self) -> DualPrices | None:
        """None if the arithmetic broke down."""
        program = self._program
        if not program.solve():
            return None
        if len(self._columns) > (most := _MOST_COLUMNS_PER_ROW * (program.rows + 10)):
            # Pricing never offers a column without a truck or a stop, so those would not come back.
            columns = list(self._columns)
            lasting = [column.truck == NO_TRUCK or not column.stops for column in columns]
            kept = program.keep_cheapest(most // 2, lasting)[self._slacks :]
            self._columns = dict.fromkeys(columns[index] for index in (kept - self._slacks).tolist())
        return self.duals()

    def duals(self) -> DualPrices:
        duals = self._program.duals.tolist()
        penalties = {cut: -duals[row] for row, cut in self._cuts.items() if duals[row] < -1e-9}
        return DualPrices(self._program.duals[: self._people].copy(), penalties)

    def value(self) -> float:
        return self._program.value

    def is_exact(self) -> bool:
        """Whether the last solution has everybody once."""
        slacks = self._program.solution()[: self._slacks].reshape(2, -1)[:, : self._people]
        return bool((slacks < TOLERANCE).all())

    def solution(self) -> MasterSolution:
        shares, columns = self._program.solution()[self._slacks :], list(self._columns)
        used = np.flatnonzero(shares > TOLERANCE).tolist()
        return MasterSolution(self._people, {columns[index]: shares.item(index) for index in used})

    def most_promising(self) -> list[Column]:
        columns, order = list(self._columns), np.argsort(self._reduced_costs(), kind="stable")
        return [columns[index] for index in order[: _PROMISING_PER_ROW * self._program.rows].tolist()]

    def rises(self, partings: Iterable[Stop]) -> list[tuple[float, float]]:
        """How much the value rises, with the columns at hand, in the later and in the sooner branch."""
        stops = [(index, *stop) for index, column in enumerate(self._columns) for stop in column.stops]
        columns, people, turns = np.array(stops, np.int64).reshape(-1, 3).T
        return [
            (
                self._rise(columns[(people == p) & (turns <= t)]),
                self._rise(columns[(people == p) & (turns > t)]),
            )
            for p, t in partings
        ]

    def _rise(self, banned: Ints) -> float:
        trial = self._program.copy()
        trial.costs[self._slacks + banned] = self._dearest
        return trial.value - self.value() if trial.solve() else 0.0

    def _reduced_costs(self) -> Floats:
        return self._program.reduced_costs[self._slacks :]
