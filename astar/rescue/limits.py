"""Routes, and the limits on them that the search learns from collisions."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..kernel import Ints
from .roads import Stop


class Route(NamedTuple):
    """One truck's pickups. The heuristic's routes may visit a person twice; a real plan's never do."""

    truck: int
    stops: tuple[Stop, ...]


class Counted(Enum):
    """Which of a route's stops a limit counts."""

    EVERY = auto()
    FIRST = auto()
    LAST = auto()


@dataclass(frozen=True, eq=False)
class Limit:
    """No plan that is still of interest makes more than `most` of these stops."""

    counted: Counted
    stops: frozenset[Stop]
    most: int
    idle_trucks: frozenset[int] = frozenset()  # each counts once if it makes no stop at all

    @staticmethod
    def forbidding(stops: frozenset[Stop]) -> "Limit":
        """These stops may not all be made."""
        return Limit(Counted.EVERY, stops, len(stops) - 1)

    def usage(self, route: Route) -> int:
        if not route.stops:
            return int(route.truck in self.idle_trucks)
        if self.counted is Counted.EVERY:
            return sum(map(self.stops.__contains__, route.stops))
        return int(route.stops[0 if self.counted is Counted.FIRST else -1] in self.stops)

    def cells_within(self, turns: int) -> tuple[Ints, Ints]:
        """An index of the stops into a table by person and turn."""
        people, stop_turns = self._index
        inside = stop_turns < turns
        return people[inside], stop_turns[inside]

    @cached_property
    def _index(self) -> Ints:
        return np.array(list(self.stops), np.int64).reshape(-1, 2).T
