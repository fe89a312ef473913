"""The referee's own reading of the roads: one search a drive, which shares nothing with the compiler."""

import heapq
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Flags, Ints, Kernel, SmallInts
from ...core.budget import Budget
from .rules import MAX_SECONDS, MILLISECONDS, EvacuationProblem

_UNREACHED = 1 << 62
_NONE = -1
_BEFORE_ANY_CLOSING = 1_000 * MAX_SECONDS * MILLISECONDS
_ROADS_WORTH_LANDMARKS = 30_000
_LANDMARKS = 4  # of each sort: at shelters, and far from all others
_WAYS_KEPT = 4096  # enough for a plan, which is replayed for each output

_Network = tuple[Ints, Ints, Ints, Ints, Ints, Flags]


class Stretch(NamedTuple):
    """One road of a drive."""

    road: int
    is_reversed: bool
    arrives: int  # the millisecond on which the truck reaches its far end

    @property
    def side(self) -> int:
        return 2 * self.road + self.is_reversed


class Drives:
    """The quickest open ways from one place, for one departure."""

    def __init__(self, roads: "RoadMap", arrivals: Ints, reached_by: SmallInts) -> None:
        self._roads, self._arrivals, self._reached_by = roads, arrivals, reached_by

    def arrival_turn(self, place: str) -> int | None:
        problem = self._roads.problem
        arrival = int(self._arrivals[problem.places[place]])
        turn, rest = divmod(arrival, problem.turn_seconds * MILLISECONDS)
        return None if arrival == _UNREACHED else turn + (rest > 0)

    def way_to(self, place: str) -> tuple[Stretch, ...]:
        way, at = [], self._roads.problem.places[place]
        while (side := int(self._reached_by[at])) != _NONE:
            way.append(Stretch(side // 2, side % 2 == 1, int(self._arrivals[at])))
            at = int(self._roads.ends[side])
        return tuple(reversed(way))


class RoadMap:
    """Road r has the sides 2r and 2r + 1, which leave its start and its end."""

    def __init__(self, problem: EvacuationProblem) -> None:
        self.problem, (ends, self._takes, self._closes, one_way) = problem, problem.road_columns
        self.ends = ends.ravel()
        self._may_drive = np.column_stack([np.ones_like(one_way), ~one_way]).ravel()
        # Those that leave a place stand from `_first[place]` to `_first[place + 1]`, the last road first.
        self._sides = len(self.ends) - 1 - np.argsort(self.ends[::-1], kind="stable")
        self._first = np.append(0, np.cumsum(np.bincount(self.ends)))
        self.way = lru_cache(_WAYS_KEPT)(self._way)

    def with_closings(self, closes: Ints) -> "RoadMap":
        """The same roads and stranded trucks under another fire."""
        other = copy(self)
        other.stranded_trucks, other._landmarks = self.stranded_trucks, self._landmarks
        other._closes, other.way = closes, lru_cache(_WAYS_KEPT)(other._way)
        return other

    @cached_property
    def havens(self) -> frozenset[str]:
        """The places of the usable shelters."""
        return frozenset(shelter.at for shelter in self.problem.shelters if shelter.usable)

    @cached_property
    def stranded_trucks(self) -> frozenset[int]:
        """None are, where no shelter is usable: then there is no plan to be left out of."""
        trucks, cut_off, safe = self.problem.trucks, set(), set(self.havens)
        for start in dict.fromkeys((truck.at, truck.ready) for truck in trucks if self.havens):
            drives = self.leaving(*start, safe)
            reached = next((place for place in safe if drives.arrival_turn(place) is not None), None)
            if reached is None:
                cut_off.add(start)
                continue
            # Where a way goes on by roads that never close, later searches may end.
            for stretch in reversed(drives.way_to(reached)):
                if self.problem.roads[stretch.road].closes is not None:
                    break
                safe.add(self.far_end(stretch.side ^ 1))
        return frozenset(number for number, truck in enumerate(trucks) if (truck.at, truck.ready) in cut_off)

    def sides_from(self, place: str) -> Iterator[int]:
        number = self.problem.places[place]
        sides = self._sides[self._first[number] : self._first[number + 1]].tolist()
        return (side for side in sides if self._may_drive[side])

    def far_end(self, side: int) -> str:
        road = self.problem.roads[side // 2]
        return road.start if side % 2 else road.end

    def closing_of(self, side: int) -> int:
        return int(self._closes[side // 2])

    def is_open(self, stretch: Stretch) -> bool:
        return stretch.arrives <= self.closing_of(stretch.side)

    def lateness(self, stretch: Stretch) -> int:
        """In milliseconds after the road has closed."""
        return stretch.arrives - self.closing_of(stretch.side)

    def leaving(self, place: str, turn: int, towards: Iterable[str] = ()) -> Drives:
        """With `towards`, only the way to the nearest of those places is known."""
        number = self.problem.places
        goals = [number[goal] for goal in towards]
        leaves = turn * self.problem.turn_seconds * MILLISECONDS
        network = self._first, self._sides, self.ends, self._takes, self._closes, self._may_drive
        landmarks = self._landmarks if goals else np.empty((len(number), 0), np.int64)
        return Drives(self, *_searched(network, [number[place]], leaves, goals, landmarks))

    def arrival_turns(self, place: str, turn: int, towards: Collection[str]) -> dict[str, int | None]:
        if self._landmarks.size and len(towards) <= 2 * _LANDMARKS:  # aimed searches are then the quicker
            return {goal: self.leaving(place, turn, [goal]).arrival_turn(goal) for goal in towards}
        drives = self.leaving(place, turn)
        return {goal: drives.arrival_turn(goal) for goal in towards}

    def _way(self, place: str, turn: int, goal: str) -> tuple[Stretch, ...] | None:
        """The quickest that stays open."""
        drives = self.leaving(place, turn, [goal])
        return None if drives.arrival_turn(goal) is None else drives.way_to(goal)

    def last_open_way(self, place: str, turn: int, goal: str) -> tuple[Stretch, ...] | None:
        """For a truck that has no open way: the one that it misses by the fewest turns, driven regardless."""
        tick = self.problem.turn_seconds * MILLISECONDS

        def driven_now(early: int) -> tuple[Stretch, ...] | None:
            way = self._way(place, turn - early, goal)
            return way and tuple(one._replace(arrives=one.arrives + early * tick) for one in way)

        way = driven_now(turn + _BEFORE_ANY_CLOSING // tick)
        while way and (missed_by := -(-max(map(self.lateness, way)) // tick)) > 1:
            if (later := driven_now(missed_by - 1)) is None:
                break
            way = later
        return way

    @cached_property
    def _landmarks(self) -> Ints:
        """By place and landmark: the milliseconds between them, were every road open both ways for ever.

        Two places are at least as far apart as their figures differ, which aims a search at its goals.
        """
        none = np.empty((len(self.problem.places), 0), np.int64)
        if len(self._takes) < _ROADS_WORTH_LANDMARKS or not self.havens:
            return none
        is_open, may_drive = np.full_like(self._closes, _UNREACHED), np.ones_like(self._may_drive)
        network = self._first, self._sides, self.ends, self._takes, is_open, may_drive

        def measured_from(places: list[int]) -> Ints:
            return _searched(network, places, 0, [], none)[0] % _UNREACHED  # 0 all over an island

        havens = sorted(self.problem.places[haven] for haven in self.havens)
        columns = [measured_from(havens), *(measured_from([haven]) for haven in havens[:_LANDMARKS])]
        for _ in range(_LANDMARKS):
            columns.append(measured_from([int(np.min(columns, axis=0).argmax())]))
        return np.column_stack(columns)


@lru_cache(maxsize=1)
def road_map_of(problem: EvacuationProblem) -> RoadMap:
    return RoadMap(problem)


def _searched(
    network: _Network, origins: list[int], leaves: int, goals: list[int], landmarks: Ints
) -> tuple[Ints, SmallInts]:
    """By place: the arrival, and the side that leads to it."""
    arrivals, reached_by = np.full(len(landmarks), _UNREACHED), np.full(len(landmarks), _NONE, np.int32)
    is_goal = np.zeros(len(landmarks), np.bool_)
    arrivals[origins], is_goal[goals] = leaves, True
    bounds = landmarks[goals].min(axis=0, initial=_UNREACHED), landmarks[goals].max(axis=0, initial=0)
    search = _search.sized(4 * len(network[1]), Budget())
    search(network, np.array(origins, np.int64), is_goal, landmarks, bounds, arrivals, reached_by)
    return arrivals, reached_by


@Kernel
def _search(
    network: _Network,
    origins: Ints,
    is_goal: Flags,
    landmarks: Ints,
    bounds: tuple[Ints, Ints],
    arrivals: Ints,
    reached_by: SmallInts,
) -> None:
    """A*. `bounds` are the least and the most of the goals' figures, by landmark."""
    (first, sides, ends, takes, closes, may_drive), (least, most) = network, bounds
    frontier = [(arrivals[origin], origin, arrivals[origin]) for origin in origins]
    heapq.heapify(frontier)
    while frontier:
        _, place, time = heapq.heappop(frontier)
        if is_goal[place]:
            return
        for slot in range(first[place], first[place + 1] if time == arrivals[place] else 0):
            side = sides[slot]
            far_end, arrival = ends[side ^ 1], time + takes[side // 2]
            if may_drive[side] and arrival <= closes[side // 2] and arrival < arrivals[far_end]:
                arrivals[far_end], reached_by[far_end], to_go = arrival, side, 0
                for mark in range(len(least)):
                    figure = landmarks[far_end, mark]
                    to_go = max(to_go, least[mark] - figure, figure - most[mark])
                heapq.heappush(frontier, (arrival + to_go, far_end, arrival))
