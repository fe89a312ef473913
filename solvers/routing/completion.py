"""Completion bounds: what the way to a stop costs at least, known from one labelling back in time."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...adapters.kernel import Ints
from .reduced_costs import FORBIDDEN, ReducedCosts
from .subset_rows import SubsetRow


@dataclass(frozen=True)
class CompletionBounds:
    """They hold at the prices that they were worked out for. Rough pricing goes on using them afterwards."""

    stops: Ints  # by person and turn: the reduced costs then
    subset_rows: Mapping[SubsetRow, int]  # their penalties then
    before: Ints  # by person, turn and load: the least cost of the stops before, less the truck's `least`

    def covers(self, stops: Ints) -> bool:
        """Whether they are of much use: every gainful stop was allowed then."""
        turns = min(stops.shape[1], self.stops.shape[1])
        return not ((stops[:, :turns] < 0) & (self.stops[:, :turns] >= FORBIDDEN)).any()

    def drift(self, costs: ReducedCosts) -> int:
        """No real route gains more from these reduced costs than it did then, by more than this."""
        stops, rows = costs.stops, costs.subset_rows
        relief = sum(max(0, penalty - rows.get(row, 0)) for row, penalty in self.subset_rows.items())
        gains_then = np.minimum(_fitted(self.stops, stops, 0), 0)
        return relief + int((gains_then - np.minimum(stops, 0)).max(axis=1, initial=0).sum())


def _fitted(table: Ints, like: Ints, filling: int) -> Ints:
    fitted = np.full_like(like, filling)
    fitted[:, : table.shape[1]] = table[:, : like.shape[1]]
    return fitted
