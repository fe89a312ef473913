"""The beginnings of real routes in a town, which never wait, one pickup longer at a time.

One beats another that has the same people and the same last one, if it is no dearer, later or fuller. In a
best plan it can take the other's place, as setting out later never arrives earlier.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Ints, inlined_helper
from ...domains.legs import FAR, Legs, arrival
from ...domains.loads import fits
from .columns import STRAIGHT
from .reduced_costs import FORBIDDEN

FIELDS = 8
BOUND, SPENT, TURN, ABOARD, LAST, PARENT, SHELTER, _SAME_HASH = range(FIELDS)  # BOUND is FORBIDDEN if beaten


class Layer(NamedTuple):
    """The beginnings with one number of pickups."""

    beginnings: Ints
    fetched: Ints  # by beginning: a bit for each person, 32 to a word

    @staticmethod
    def of(start: Sequence[int], people: int) -> "Layer":
        return Layer(np.array([start], np.int64), np.zeros((1, people // 32 + 1), np.int64))

    def followed_by(self, beginnings: Ints) -> "Layer":
        fetched, (words, bits) = self.fetched[beginnings[:, PARENT]], np.divmod(beginnings[:, LAST], 32)
        fetched[np.arange(len(words)), words] |= 1 << bits
        return Layer(beginnings, fetched)


def hashes_for(people: int) -> Ints:
    """By person: for being fetched, and for being the last."""
    return np.random.default_rng(0).integers(1 << 60, size=(people, 2))


@inlined_helper
def has(fetched: Ints, person: int) -> bool:
    return bool(fetched[person >> 5] >> (person & 31) & 1)


@inlined_helper
def next_pickup(legs: Legs, origin: int, turn: int, person: int, unloads: int) -> tuple[int, int]:
    """Its turn, and the shelter on the way: the quickest, or STRAIGHT."""
    soonest, shelter = FAR if unloads else arrival(legs, origin, turn, person), STRAIGHT
    for one in range(legs.goals - legs.shelters, legs.goals if unloads else 0):
        arrives = arrival(legs, one, arrival(legs, origin, turn, one), person)
        if arrives < soonest:
            soonest, shelter = arrives, one
    return soonest, shelter


@inlined_helper
def is_noted(made: Ints, new: int, code: int, by_hash: Ints, parents: Layer, guards: int) -> bool:
    """Unless another beats it. `by_hash` has a power of two entries, at first -1."""
    rival = made[new, _SAME_HASH] = by_hash[code & len(by_hash) - 1]
    while rival >= 0:
        is_alike = made[rival, LAST] == made[new, LAST] and made[rival, BOUND] < FORBIDDEN
        for word in range(parents.fetched.shape[1] if is_alike else 0):
            is_alike &= parents.fetched[made[rival, PARENT], word] == parents.fetched[made[new, PARENT], word]
        if is_alike and _beats(made, rival, new, guards):
            return False
        if is_alike and _beats(made, new, rival, guards):
            made[rival, BOUND] = FORBIDDEN
        rival = made[rival, _SAME_HASH]
    by_hash[code & len(by_hash) - 1] = new
    return True


@inlined_helper
def _beats(made: Ints, one: int, other: int, guards: int) -> bool:
    is_no_dearer = made[one, SPENT] <= made[other, SPENT] and made[one, TURN] <= made[other, TURN]
    return bool(is_no_dearer and fits(made[one, ABOARD], made[other, ABOARD], guards))
