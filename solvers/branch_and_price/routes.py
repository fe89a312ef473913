"""Routes, mixes of routes, and the limits on them that the search learns from collisions."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Flags, Ints
from ...astar.rescue.roads import Roads, Stop

Tours = list[list[int]]  # for each truck, its people in order

_SLIGHT = 0.01  # a limit broken by less is not worth learning


class Route(NamedTuple):
    """One truck's pickups. The heuristic's routes may visit a person twice; a real plan's never do."""

    truck: int
    stops: tuple[Stop, ...]


@dataclass(frozen=True)
class Mix:
    """A share of each of some routes. Every truck's shares add up to 1."""

    roads: Roads
    shares: Mapping[Route, float]

    @staticmethod
    def of(roads: Roads, tours: Tours) -> "Mix":
        """Whole routes, driven without waiting."""
        shares = {}
        for truck, tour in enumerate(tours):
            stops, place, turn = [], roads.people + truck, 0
            for person in tour:
                turn += roads.travel.item(place, person)
                stops.append((person, turn))
                place = person
            shares[Route(truck, tuple(stops))] = 1.0
        return Mix(roads, shares)

    def timetable(self) -> tuple[int, ...] | None:
        """Each person's turn, if the routes agree on it."""
        if any(len(turns) != 1 for turns in self._turns):
            return None
        return tuple(min(turns) for turns in self._turns)

    def tours(self) -> Tours | None:
        """The pickup orders, if every route is whole."""
        if len(self.shares) != self.roads.trucks or self.timetable() is None:
            return None
        return [[person for person, _ in route.stops] for route in sorted(self.shares)]

    def most_disputed(self) -> Stop | None:
        """The person on whose turn the routes differ most, and a turn that parts them."""
        disputes = []
        for person, turns in enumerate(self._turns):
            if len(turns) > 1:
                mean = sum(turn * share for turn, share in turns.items()) / sum(turns.values())
                spread = sum(abs(turn - mean) * share for turn, share in turns.items())
                parting = min(max(math.floor(mean), min(turns)), max(turns) - 1)
                disputes.append((spread * self.roads.rates[person], (person, parting)))
        return max(disputes)[1] if disputes else None

    def breaks(self, limit: "Limit") -> bool:
        return sum(share * limit.usage(route) for route, share in self.shares.items()) > limit.most + _SLIGHT

    @cached_property
    def _turns(self) -> list[dict[int, float]]:
        turns: list[dict[int, float]] = [{} for _ in range(self.roads.people)]
        for route, share in self.shares.items():
            for person, turn in route.stops:
                turns[person][turn] = turns[person].get(turn, 0) + share
        return turns


class Counted(Enum):
    """What a limit counts, on each route."""

    STOPS = auto()  # each stop in its set
    ENTRIES = auto()  # each such stop that does not follow another
    DEPARTURES = auto()  # each such stop that is not followed by another


@dataclass(frozen=True, eq=False)
class Limit:
    """No plan that is still of interest counts more than `most` among these stops."""

    counted: Counted
    stops: frozenset[Stop]
    most: int
    idle_trucks: frozenset[int] = frozenset()  # each counts once if it makes no stop at all

    @staticmethod
    def forbidding(stops: frozenset[Stop]) -> "Limit":
        """These stops may not all be made."""
        return Limit(Counted.STOPS, stops, len(stops) - 1)

    def usage(self, route: Route) -> int:
        if not route.stops:
            return int(route.truck in self.idle_trucks)
        inside = map(self.stops.__contains__, route.stops)
        return sum(inside if self.counted is Counted.STOPS else (run for run, _ in groupby(inside)))

    def can_bind(self, allowed: Flags) -> bool:
        return int(allowed[self.index(allowed.shape[1])].sum()) + len(self.idle_trucks) > self.most

    def index(self, turns: int) -> tuple[Ints, Ints]:
        """Where the stops are in a table by person and turn that has this many turns."""
        people, stop_turns = self._stop_array
        inside = stop_turns < turns
        return people[inside], stop_turns[inside]

    @cached_property
    def _stop_array(self) -> Ints:
        return np.array(list(self.stops), np.int64).reshape(-1, 2).T
