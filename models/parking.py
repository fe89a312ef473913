"""Parking with a Boolean for each cell, which is true where a CCV stands."""

from collections.abc import Callable

from ortools.sat.python.cp_model import CpModel, CpSolver

from ..domains.parking.rules import Plan


class Cells:
    def __init__(self, model: CpModel, size: int, checkpoint: Callable[[], None] = lambda: None) -> None:
        """`checkpoint` is called often, and may raise to stop the building."""
        self._model, self._size, self._checkpoint = model, size, checkpoint
        self.taken = []
        for row in range(size):
            checkpoint()
            self.taken.append([model.new_bool_var(f"ccv_{row}_{column}") for column in range(size)])
        self._one_in_each_row_and_column()
        self._at_most_one_on_each_diagonal()

    def plan(self, solver: CpSolver) -> Plan:
        return tuple([solver.boolean_value(cell) for cell in row].index(True) for row in self.taken)

    def _one_in_each_row_and_column(self) -> None:
        for line in (*self.taken, *zip(*self.taken, strict=True)):
            self._checkpoint()
            self._model.add_exactly_one(line)

    def _at_most_one_on_each_diagonal(self) -> None:
        size = self._size
        for total in range(1, 2 * size - 2):  # of row and column; a corner alone needs no rule
            self._checkpoint()
            rows = range(max(0, total - size + 1), min(size, total + 1))
            self._model.add_at_most_one(self.taken[row][total - row] for row in rows)
            self._model.add_at_most_one(self.taken[row][size - 1 - (total - row)] for row in rows)
