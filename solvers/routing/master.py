"""The master problem: a linear program that mixes known columns so that everybody is in one.

It works in floating point, and no proof rests on it: it only suggests dual prices and where to branch.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import numpy as np

from ...adapters.kernel import Floats, Ints
from ...core.budget import Budget
from .bounds import DualPrices
from .columns import NO_TRUCK, TOLERANCE, Column, MasterSolution, Stop
from .cuts import Cut
from .objective import UNITS, Objective
from .simplex import LinearProgram
from .subset_rows import PairCounter, SubsetRow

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
        self._table, self._people, self._dearest = objective.table, len(objective.rates), dearest
        self._cuts = dict(enumerate(cuts, self._people + len(fleet)))
        self._general_rows = [row for row, cut in self._cuts.items() if not isinstance(cut, SubsetRow)]
        trios = {row: cut for row, cut in self._cuts.items() if isinstance(cut, SubsetRow)}
        self._subset_rows = np.array(list(trios), np.int64)
        self._pairs = PairCounter(list(trios.values()), self._people, budget)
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
        if not new:
            return 0
        self._columns |= dict.fromkeys(new)
        owners, people, turns = _stops_of(new)
        entries = np.zeros((len(new), self._program.rows))
        np.add.at(entries, (owners, people), 1)
        trucks = np.array([column.truck for column in new])
        entries[trucks != NO_TRUCK, self._people + trucks[trucks != NO_TRUCK]] = 1
        entries[:, self._subset_rows] = self._pairs.counts(owners, people, len(new))
        for row in self._general_rows:
            entries[:, row] = list(map(self._cuts[row].coefficient, new))
        costs = np.bincount(owners, self._table[people, turns] / UNITS, len(new))
        is_entry = entries != 0
        self._program.add(costs, is_entry.sum(axis=1), is_entry.nonzero()[1], entries[is_entry])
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
        columns, people, turns = _stops_of(list(self._columns))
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


def _stops_of(columns: Sequence[Column]) -> tuple[Ints, Ints, Ints]:
    """For all their stops in order: the column, the person and the turn."""
    stops = [column.stops for column in columns]
    flat = np.fromiter(chain.from_iterable(chain.from_iterable(stops)), np.int64)
    return np.arange(len(stops)).repeat(list(map(len, stops))), flat[::2].copy(), flat[1::2]
