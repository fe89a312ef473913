"""An evacuation in its plain form, and the form of its plans."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from ...adapters.kernel import Flags, Ints
from .details import Details
from .geography import Geography

MAX_ROADS = 500_000
MAX_GROUPS = 1_000
MAX_TRUCKS = 100
MAX_SHELTERS = 1_000
MAX_COUNT = 10_000  # of a group, and of a truck's seats
MAX_ROOM = MAX_GROUPS * MAX_COUNT
MAX_PRIORITY = 1_000
MAX_SECONDS = 10**9
MAX_DEADLINE = 10**8
MILLISECONDS = 1_000  # in a second; times on roads are whole ones, so that sums are exact
STAYS_OPEN = 1 << 60

# {"group": 1, "turn": 5} or {"shelter": 0, "turn": 13}. A replanned plan may also have a "halt" or a
# "breakdown" at a place, a group "from" a broken truck, and on any stop "done" and "roads".
Stop = dict[str, Any]
Plan = tuple[tuple[Stop, ...], ...]  # by truck


class Road(NamedTuple):
    start: str
    end: str
    milliseconds: int
    closes: int | None = None  # the last millisecond on which a truck may reach its far end
    one_way: bool = False
    name: str | None = None


class RoadColumns(NamedTuple):
    """The roads' own figures, by road."""

    ends: Ints  # the numbers of its start and its end
    milliseconds: Ints
    closes: Ints  # or STAYS_OPEN
    one_way: Flags


class Part(NamedTuple):
    """The group that was divided."""

    group: int  # its number in the file, from 0
    of: int  # its whole count


class Group(NamedTuple):
    at: str
    size: int = 1
    priority: int = 1
    deadline: int | None = None  # the last pickup turn; below 1 if the fire is there already
    name: str | None = None
    wheelchairs: int = 0  # so many of its size need a wheelchair place, and no seat
    boarding: int | None = None  # None for the scenario's
    part: Part | None = None
    parts: int | None = None  # how many it asks to be divided into; afterwards only 1 is left
    details: Details = Details()

    @property
    def weight(self) -> int:
        return self.size * self.priority


class Truck(NamedTuple):
    at: str
    seats: int | None = None  # None for no limit
    name: str | None = None
    wheelchairs: int = 0  # places, beside the seats
    ready: int = 0  # the turn on which it sets out

    def takes(self, group: Group) -> bool:
        """Whether the group fits while it is empty."""
        has_seats = self.seats is None or group.size - group.wheelchairs <= self.seats
        return has_seats and group.wheelchairs <= self.wheelchairs


class Shelter(NamedTuple):
    at: str
    name: str | None = None
    usable: bool = True
    capacity: int | None = None  # the most people that all trucks together unload there


class BindingFires(NamedTuple):
    """The name of the fire that comes first to each. None if none does, or a stated deadline is earlier."""

    names: tuple[str, ...]
    groups: tuple[str | None, ...]
    shelters: tuple[str | None, ...]
    roads: tuple[str | None, ...]


@dataclass(frozen=True, kw_only=True, eq=False)  # hashing half a million roads would be slow
class EvacuationProblem:
    roads: tuple[Road, ...]
    groups: tuple[Group, ...]
    trucks: tuple[Truck, ...]
    shelters: tuple[Shelter, ...]
    turn_seconds: int = 60
    boarding: int = 1
    unloading: int = 1
    leave_behind: bool = True
    clock: int | None = None  # seconds after midnight on turn 0
    geography: Geography | None = None  # for showing only: no rule reads it
    warnings: tuple[str, ...] = ()  # what was left out or assumed in reading it
    fire_known_until: int | None = None  # the millisecond after which a fire's file says nothing
    binding: BindingFires | None = None  # with several fires; for showing only
    undivided: "EvacuationProblem | None" = None  # as the scenario lists it, if any group was divided

    def boarding_of(self, group: Group) -> int:
        return self.boarding if group.boarding is None else group.boarding

    @property
    def replay_seconds(self) -> float:
        """Roughly what it takes to referee a plan, or to write one output, whose ways cross the town."""
        groups, roads = len(self.groups) / MAX_GROUPS, len(self.roads) / MAX_ROADS
        return groups * (0.5 + math.sqrt(roads)) + roads / 2

    @cached_property
    def places(self) -> dict[str, int]:
        """Each end of a road, numbered in the order of the roads."""
        return {name: number for number, name in enumerate(dict.fromkeys(self._ends()))}

    @cached_property
    def road_columns(self) -> RoadColumns:
        roads = self.roads
        return RoadColumns(
            np.fromiter(map(self.places.__getitem__, self._ends()), np.int64).reshape(-1, 2),
            np.array([road.milliseconds for road in roads], np.int64),
            np.array([STAYS_OPEN if road.closes is None else road.closes for road in roads], np.int64),
            np.array([road.one_way for road in roads], np.bool_),
        )

    def _ends(self) -> Iterator[str]:
        return chain.from_iterable(map(itemgetter(0, 1), self.roads))
