"""Subset-row cuts (Jepsen and others) with limited memory (Pecin and others).

Of any three people, at most one truck fetches two. Half of each of three routes can do better than that.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...adapters.kernel import Flags, Ints, Kernel
from ...core.budget import Budget
from .columns import TOLERANCE, Column, MasterSolution
from .cuts import Counted, Cut

_LEAST_VIOLATION = 0.05
_MOST_PER_PERSON = 2  # in one round
_MOST_PER_ROUND = 40
_GREATEST_MEMORY = 12


@dataclass(frozen=True, eq=False, kw_only=True)
class SubsetRow(Cut):
    """Counts every second visit to the trio. A visit is forgotten at anybody who is not in `memory`."""

    counted: Counted = Counted.PAIRS
    stops: frozenset[tuple[int, int]] = frozenset()
    most: int = 1
    trio: tuple[int, ...]
    memory: frozenset[int]  # with the trio

    def coefficient(self, column: Column) -> int:
        pairs, is_odd = 0, False
        for person, _ in column.stops:
            if person in self.trio:
                pairs, is_odd = pairs + is_odd, not is_odd
            elif person not in self.memory:
                is_odd = False
        return pairs

    def forgetting_nobody(self, people: int) -> "SubsetRow":
        return SubsetRow(trio=self.trio, memory=frozenset(range(people)))

    @property
    def witness(self) -> dict[str, object]:
        return {"trio": list(self.trio), "memory": sorted(self.memory)}

    def can_bind(self, allowed: Flags) -> bool:
        return True

    @cached_property
    def arcs(self) -> tuple[Ints, ...]:
        """Where the memory is in a table by person and person."""
        return np.ix_(list(self.memory), list(self.memory))


class PairCounter:
    """`SubsetRow.coefficient` for many rows and columns at once."""

    def __init__(self, rows: Sequence[SubsetRow], people: int, budget: Budget) -> None:
        self._budget = budget
        self._is_counted, self._is_remembered = np.zeros((2, people, len(rows)), np.bool_)
        for number, row in enumerate(rows):
            self._is_counted[row.trio, number] = self._is_remembered[list(row.memory), number] = True

    def counts(self, owners: Ints, people: Ints, columns: int) -> Ints:
        """By column and row, from each stop's column and person, in order."""
        counts = np.zeros((columns, self._is_counted.shape[1]), np.int64)
        if counts.size:
            count = _count_pairs.sized(len(people) * counts.shape[1], self._budget)
            count(owners, people, self._is_counted, self._is_remembered, counts)
        return counts


@Kernel
def _count_pairs(owners: Ints, people: Ints, is_counted: Flags, is_remembered: Flags, counts: Ints) -> None:
    is_odd = np.zeros(counts.shape[1], np.bool_)
    for stop, person in enumerate(people):
        goes_on = stop > 0 and owners[stop] == owners[stop - 1]
        for row in range(len(is_odd)):
            was_odd = is_odd[row] & goes_on & is_remembered[person, row]
            counts[owners[stop], row] += was_odd & is_counted[person, row]
            is_odd[row] = was_odd ^ is_counted[person, row]


def violated_subset_rows(solution: MasterSolution, *, forgets: bool = True) -> list[SubsetRow]:
    """The most violated, spread over the people, each with the least memory that will do, if it `forgets`."""
    routes = [route for route in solution.routes if solution.shares[route] < 1 - TOLERANCE]
    tours = [[person for person, _ in route.stops] for route in routes]
    shares = [solution.shares[route] for route in routes]
    rows: list[SubsetRow] = []
    uses = Counter[int]()
    for _, trio in sorted(set(_violated_trios(tours, shares, solution.people))):
        if len(rows) < _MOST_PER_ROUND and all(uses[person] < _MOST_PER_PERSON for person in trio):
            memory = set(trio if forgets else range(solution.people))
            for tour in tours if forgets else ():
                visits = [index for index, person in enumerate(tour) if person in trio]
                first, second = min(pairwise(visits), key=lambda pair: pair[1] - pair[0], default=(0, 0))
                memory.update(tour[first:second])
            if len(memory) <= _GREATEST_MEMORY or not forgets:
                rows.append(SubsetRow(trio=trio, memory=frozenset(memory)))
                uses.update(trio)
    return rows


def _violated_trios(
    tours: list[list[int]], shares: list[float], people: int
) -> Iterator[tuple[float, tuple[int, ...]]]:
    """For each person, the trios with them that most routes visit twice, after the negative of that share."""
    visits = np.zeros((len(tours), people))
    for row, tour in zip(visits, tours, strict=True):
        row[tour] = 1
    weighted = visits * np.array(shares)[:, np.newaxis]
    together = np.einsum("rp,rq->pq", weighted, visits)
    np.fill_diagonal(together, 0)
    for person, with_person in enumerate(together):
        mates, its = np.flatnonzero(with_person), np.flatnonzero(visits[:, person])
        all_three = np.einsum("rp,rq->pq", weighted[np.ix_(its, mates)], visits[np.ix_(its, mates)])
        pairs = np.add.outer(with_person[mates], with_person[mates]) + together[np.ix_(mates, mates)]
        counts = np.triu(pairs - 2 * all_three, 1).round(6).ravel()
        for best in np.argsort(-counts, kind="stable")[: 2 * _MOST_PER_PERSON].tolist():
            if counts[best] > 1 + _LEAST_VIOLATION:
                yield (
                    -counts.item(best),
                    tuple(sorted([person, *mates[list(divmod(best, len(mates)))].tolist()])),
                )
