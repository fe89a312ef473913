"""The referee's own reading of the roads: one search a drive, which shares nothing with the compiler."""

import heapq
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Ints, Kernel
from ...core.budget import Budget
from .rules import MILLISECONDS, EvacuationProblem

_UNREACHED = 1 << 62
_NONE = -1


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

    def __init__(self, roads: "RoadMap", arrivals: Ints, reached_by: Ints) -> None:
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
        self.problem, roads, number = problem, problem.roads, problem.places
        self.ends = np.array([number[end] for road in roads for end in road[:2]], np.int64)
        self._takes = np.array([road.milliseconds for road in roads], np.int64)
        self._closes = np.array([_UNREACHED if one.closes is None else one.closes for one in roads], np.int64)
        first_side, next_side = [_NONE] * len(number), [_NONE] * len(self.ends)
        for side, place in enumerate(self.ends.tolist()):
            if side % 2 == 0 or not roads[side // 2].one_way:
                next_side[side], first_side[place] = first_side[place], side
        self._first_side, self._next_side = np.array(first_side, np.int64), np.array(next_side, np.int64)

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
        side = int(self._first_side[self.problem.places[place]])
        while side != _NONE:
            yield side
            side = int(self._next_side[side])

    def far_end(self, side: int) -> str:
        road = self.problem.roads[side // 2]
        return road.start if side % 2 else road.end

    def closing_of(self, side: int) -> int:
        return int(self._closes[side // 2])

    def is_open(self, stretch: Stretch) -> bool:
        return stretch.arrives <= self.closing_of(stretch.side)

    def leaving(self, place: str, turn: int, towards: Iterable[str] = ()) -> Drives:
        """With `towards`, only the way to the nearest of those places is known."""
        number = self.problem.places
        arrivals, reached_by = np.full(len(number), _UNREACHED), np.full(len(number), _NONE)
        arrivals[number[place]] = turn * self.problem.turn_seconds * MILLISECONDS
        network = self._first_side, self._next_side, self.ends, self._takes, self._closes
        is_goal = np.zeros(len(number), np.int64)
        is_goal[[number[goal] for goal in towards]] = 1
        _search.sized(4 * len(self.ends), Budget())(*network, number[place], is_goal, arrivals, reached_by)
        return Drives(self, arrivals, reached_by)


@lru_cache(maxsize=1)
def road_map_of(problem: EvacuationProblem) -> RoadMap:
    return RoadMap(problem)


@Kernel
def _search(
    first_side: Ints,
    next_side: Ints,
    ends: Ints,
    takes: Ints,
    closes: Ints,
    origin: int,
    is_goal: Ints,
    arrivals: Ints,
    reached_by: Ints,
) -> None:
    frontier = [(arrivals[origin], np.int64(origin))]
    while frontier:
        time, place = heapq.heappop(frontier)
        if is_goal[place]:
            return
        side = first_side[place] if time == arrivals[place] else _NONE
        while side != _NONE:
            far_end, arrival = ends[side ^ 1], time + takes[side // 2]
            if arrival <= closes[side // 2] and arrival < arrivals[far_end]:
                arrivals[far_end], reached_by[far_end] = arrival, side
                heapq.heappush(frontier, (arrival, far_end))
            side = next_side[side]
