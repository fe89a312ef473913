"""Pricing by inspection, once the routes are listed. The list shrinks as the gap does."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ...adapters.kernel import Flags, Ints, Kernel, SmallInts
from ...core.budget import Budget
from .columns import NO_TRUCK, Column
from .listing import Routes
from .reduced_costs import FORBIDDEN, ReducedCosts

_SHORTLIST = 3000
_MORE_COLUMNS = 4  # times as many as a labelling gives, for these are more alike


class ListedPricing:
    """Its subset rows remember everybody."""

    is_listed = True

    def __init__(self, routes: Routes, budget: Budget) -> None:
        self._routes, self._budget = routes, budget
        self._numbers: dict[Column, int] = {}  # of the routes that have been columns
        self._left = self._shortlist = np.arange(len(routes.classes))  # a `copy` shrinks by itself

    @property
    def size(self) -> int:
        """In bytes, with about its share of the list."""
        return 4 * self._left.nbytes

    def cheapest(self, costs: ReducedCosts, *, roughly: bool = False, afresh: bool = False) -> "_Inspected":
        """`roughly` it looks only at those that were cheapest when it last looked at all."""
        numbers = self._shortlist if roughly else self._left
        reduced, least, classes = (
            self._reduced(costs, numbers),
            costs.idle.copy(),
            self._routes.classes[numbers],
        )
        np.minimum.at(least, classes, reduced)
        if not roughly:
            self._shortlist = numbers[_cheapest(reduced - least[classes], _SHORTLIST)]
        gains = reduced < costs.idle[classes]
        return _Inspected(least, self, numbers[gains], reduced[gains])

    def is_within(self, costs: ReducedCosts, least: Ints, slack: int) -> Flags:
        """The other routes are dropped for good."""
        excess = self._reduced(costs, self._left) - least[self._routes.classes[self._left]]
        self._left, excess = self._left[excess <= slack], excess[excess <= slack]
        self._shortlist, is_made = (
            self._left[_cheapest(excess, _SHORTLIST)],
            np.zeros(costs.stops.shape, np.bool_),
        )
        _mark_stops.sized(10 * len(self._left), self._budget)(self._routes.stops, self._left, is_made)
        return is_made

    def allow(self, column: Column) -> bool:
        if column.truck == NO_TRUCK or not column.stops:
            return True
        number = self._numbers.get(column, -1)
        at = int(self._left.searchsorted(number))
        return at < len(self._left) and self._left.item(at) == number

    def forbid_cycles(self, columns: Iterable[Column]) -> bool:
        return False

    def columns_among(self, numbers: Ints, reduced: Ints, each: int) -> Iterator[Column]:
        """The cheapest for each class."""
        classes = self._routes.classes[numbers]
        for truck in np.unique(classes).tolist():
            own = np.flatnonzero(classes == truck)
            chosen = numbers[own[_cheapest(reduced[own], each)]]
            for number, stops in zip(chosen.tolist(), self._routes.stops[chosen].tolist(), strict=True):
                made = [stop for stop in stops if stop[0] >= 0]
                column = Column.of(truck, [(p, turn) for p, turn, _ in made], [stop[2] for stop in made])
                self._numbers[column] = number
                yield column

    def _reduced(self, costs: ReducedCosts, numbers: Ints) -> Ints:
        """What these routes cost: FORBIDDEN if a stop is not allowed."""
        trios = np.array([row.trio for row in costs.subset_rows], np.int64).ravel()
        order, penalties = trios.argsort(), np.array([*costs.subset_rows.values()], np.int64)
        starts = np.searchsorted(trios[order], np.arange(len(costs.stops) + 1))
        inspect = _inspect.sized(50 * len(numbers), self._budget)
        return inspect(self._routes.stops, numbers, costs.stops, starts, order // 3, penalties)


def _cheapest(costs: Ints, count: int) -> Ints:
    """Where so many of them are, in order of place."""
    return np.sort(np.argpartition(costs, count)[:count]) if count < len(costs) else np.arange(len(costs))


@dataclass(frozen=True)
class _Inspected:
    least: Ints
    _pricing: ListedPricing
    _gainful: Ints
    _reduced: Ints
    waits: bool = False

    def columns(self, each: int) -> Iterator[Column]:
        return self._pricing.columns_among(self._gainful, self._reduced, _MORE_COLUMNS * each)


@Kernel
def _inspect(
    routes: SmallInts, numbers: Ints, stops: Ints, starts: Ints, rows: Ints, penalties: Ints
) -> Ints:
    """A person's subset rows are `rows[starts[person] : starts[person + 1]]`."""
    reduced, seen = np.empty(len(numbers), np.int64), np.full(len(penalties), -1)
    for index, route in enumerate(numbers):
        cost = 0
        for position in range(routes.shape[1]):
            person, turn = routes[route, position, 0], routes[route, position, 1]
            if person < 0:
                break
            if turn >= stops.shape[1] or stops[person, turn] >= FORBIDDEN:
                cost = FORBIDDEN
                break
            cost += stops[person, turn]
            for at in range(starts[person], starts[person + 1]):
                row = rows[at]
                cost += penalties[row] * (seen[row] == 2 * index)  # on the second visit alone
                seen[row] = 2 * index + (seen[row] >= 2 * index)
        reduced[index] = cost
    return reduced


@Kernel
def _mark_stops(routes: SmallInts, numbers: Ints, is_made: Flags) -> None:
    for route in numbers:
        for position in range(routes.shape[1]):
            if routes[route, position, 0] >= 0:
                is_made[routes[route, position, 0], routes[route, position, 1]] = True
