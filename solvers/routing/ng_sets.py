"""Whom a route remembers, and so may not visit again (the ng-routes of Baldacci, Mingozzi and Roberti).

Memory is by arc, after Bulhões, Sadykov and Uchoa: a route remembers a person for as long as it keeps to
that person's arcs. They begin as those among near neighbours, and grow where the master problem's routes
go round in circles.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import pairwise, product
from operator import or_
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Ints, inlined_helper
from .columns import Column
from .subset_rows import SubsetRow

_FIRST_SIZE = 6
_MOST_FIRST_HOLDERS = 64  # among people who are all equally far apart, a few would be in every set
_GREATEST_SIZE = 24
_BITS = 62
_BIT_HASH = 67  # no two bits leave the same remainder

_Arc = tuple[int, int]


class Memories(NamedTuple):
    """The ng-sets as tables, with a spare bit lent to each subset row."""

    bit_of: Ints
    kept: Ints
    lent: Ints  # by person
    flips: Ints  # by person: the bits that a visit flips
    penalties: Ints  # by person and `bit % _BIT_HASH`


@inlined_helper
def owed(memories: Memories, person: int, bits: int) -> int:
    """The penalties of the subset rows that have these bits there."""
    total = 0
    while bits:
        total += memories.penalties[person, (bits & -bits) % _BIT_HASH]
        bits &= bits - 1
    return total


class NgSets:
    """A holder's set has those whom a route may remember there. A memory is one machine word.

    People may share a bit, as long as no set holds two of them. `bit_of[holder, person]` is the person's
    bit, or 0 if the holder's set lacks them. `kept[one, other]` has the bits that last along that arc.
    """

    def __init__(self, apart: Ints) -> None:
        """`apart` is by person and person."""
        people = len(apart)
        self.bit_of: Ints = np.zeros((people, people), np.int64)
        self.kept: Ints = np.zeros((people, people), np.int64)
        self._sets = [0] * people  # by holder: the bits in use
        self._arcs: list[set[_Arc]] = [set() for _ in range(people)]
        apart = apart - apart.diagonal()  # a slow boarder is no further away
        apart = np.minimum(apart, apart.T)
        np.fill_diagonal(apart, -1)
        holders: list[list[int]] = [[] for _ in range(people)]
        for holder, nearest in enumerate(np.argsort(apart, axis=1, kind="stable")[:, :_FIRST_SIZE].tolist()):
            for person in nearest:
                holders[person].append(holder)
        for person, its_holders in enumerate(holders):
            closest = sorted(its_holders, key=apart[person].item)[:_MOST_FIRST_HOLDERS]
            self._remember(person, set(product(closest, closest)))

    def memory(self) -> list[list[list[int]]]:
        """For each person, the pairs of people between whom a route remembers them, either way.

        Each holder is paired with the person too, so it forbids what a search in either direction does.
        """
        pairs = (own | {(min(p, at), max(p, at)) for at, _ in own} for p, own in enumerate(self._arcs))
        return [[[one, other] for one, other in sorted(own) if one < other] for own in pairs]

    def allow(self, column: Column) -> bool:
        return not any(
            self._arcs[cycle[0]].issuperset(pairwise(cycle)) for cycle in _cycles(_people_of(column))
        )

    def forbid_cycles(self, columns: Iterable[Column]) -> bool:
        """Rule out the columns' cycles that there is room for, shortest first. False if there was none."""
        has_grown = False
        for column in list(filter(self.allow, columns)):
            for cycle in sorted(_cycles(_people_of(column)), key=len):
                has_grown |= self._remember(cycle[0], {*pairwise(cycle), *pairwise(reversed(cycle))})
        return has_grown

    def forbid_circling(self, routes: Iterable[Sequence[int]], most: int) -> bool:
        """Rule out so many of the shortest cycles, in any order of their people. False if there was none.

        A long route would get round `forbid_cycles` by one order after another.
        """
        grown = 0
        for cycle in sorted(dict.fromkeys(tuple(one) for route in routes for one in _cycles(route)), key=len):
            if grown < most and not self._arcs[cycle[0]].issuperset(pairwise(cycle)):
                holders = {*cycle, *(holder for holder, _ in self._arcs[cycle[0]])}
                grown += self._remember(cycle[0], set(product(holders, holders)))
        return grown > 0

    def with_subset_rows(self, rows: Mapping[SubsetRow, int]) -> Memories:
        """A row's bit is set after an odd number of visits. A row for which none is spare is free."""
        people, sets, kept = len(self._sets), self._sets.copy(), self.kept.copy() if rows else self.kept
        flips, penalties = np.zeros(people, np.int64), np.zeros((people, _BIT_HASH), np.int64)
        for row, penalty in rows.items():
            if bit := _spare_bit(sets[holder] for holder in row.memory):
                kept[row.arcs] |= bit
                for holder in row.memory:
                    sets[holder] |= bit
                    penalties[holder, bit % _BIT_HASH] = penalty
                for person in row.trio:
                    flips[person] |= bit
        lent = np.bitwise_xor(sets, self._sets, dtype=np.int64) if rows else flips
        return Memories(self.bit_of, kept, lent, flips, penalties)

    def _remember(self, person: int, arcs: set[_Arc]) -> bool:
        """Add to a person's arcs, which go both ways, unless a set is full or they have no bit in common."""
        arcs = arcs | self._arcs[person]
        holders = list({holder for holder, _ in arcs})
        others = [self._sets[holder] & ~self.bit_of.item(holder, person) for holder in holders]
        bit = _spare_bit(others)
        if not bit or any(bits.bit_count() >= _GREATEST_SIZE for bits in others):
            return False
        for arc in self._arcs[person]:
            self.kept[arc] &= ~self.bit_of[person, person]
        self.kept[tuple(zip(*arcs, strict=True))] |= bit
        self.bit_of[holders, person], self._arcs[person] = bit, arcs
        for holder, bits in zip(holders, others, strict=True):
            self._sets[holder] = bits | bit
        return True


def _spare_bit(sets: Iterable[int]) -> int:
    """The lowest bit that none of them uses, or 0."""
    taken = reduce(or_, sets)
    return ~taken & (taken + 1) & ((1 << _BITS) - 1)


def _people_of(column: Column) -> list[int]:
    return [person for person, _ in column.stops]


def _cycles(people: Sequence[int]) -> Iterator[Sequence[int]]:
    """The people from each one who is visited again up to that visit."""
    last_seen: dict[int, int] = {}
    for index, person in enumerate(people):
        if person in last_seen:
            yield people[last_seen[person] : index + 1]
        last_seen[person] = index
