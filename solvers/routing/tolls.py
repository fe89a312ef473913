"""What a chain pays for the shelters' room, as the labelling reads it.

A chain's load has a *tag* above its counts, for the shelter where its first trip ends. The tag's *level* is
the rank of that shelter's toll, so a chain beats another only if it is no dearer for each head. Once anybody
is barred from a shelter, each has a level of its own, and a second count that falls as the level rises. Then
only equal tags fit in each other, and level 0 stands for any shelter at no toll.
"""

from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Ints
from ...core.budget import TooLargeError
from .reduced_costs import FORBIDDEN, ReducedCosts


class Tags(NamedTuple):
    """Where they lie in a load."""

    shift: int
    level_shift: int
    guards: int
    most: int  # every tag fits in this

    @staticmethod
    def above(guards: int, shelters: int) -> "Tags":
        """They take no bits if there are no such shelters."""
        shift, width = guards.bit_length(), shelters.bit_length()
        if not shelters:
            return Tags(shift, shift, 0, 0)
        if shift + 2 * width + 2 > 62:
            raise TooLargeError("the loads are too many to count")
        ones = 1 << shift | 1 << shift + width + 1
        return Tags(shift, shift + width + 1, ones << width, (ones << width) - ones)


class Tolls(NamedTuple):
    each: Ints  # by level: for a head. There is one level if all shelters are as good
    fares: Ints  # by person and level; FORBIDDEN if barred
    tags: Ints  # by shelter
    last_turns: Ints  # as `Rooms` has them

    @staticmethod
    def of(costs: ReducedCosts, tags: Tags, shelters: int) -> "Tolls":
        if not (rooms := costs.rooms):
            nothing = np.zeros((len(costs.stops), 1), np.int64)
            return Tolls(np.zeros(1, np.int64), nothing, np.zeros(shelters, np.int64), nothing)
        if not rooms.barred:
            each, levels = np.unique(costs.tolls, return_inverse=True)
            return Tolls(each, np.outer(rooms.heads, each), levels << tags.level_shift, rooms.last_turns)
        each, levels = np.append(0, costs.tolls), np.arange(1, shelters + 1)
        fares = np.outer(rooms.heads, each)
        fares[:, 1:][~rooms.is_open_to] = FORBIDDEN
        return Tolls(each, fares, levels << tags.level_shift | levels[::-1] << tags.shift, rooms.last_turns)
