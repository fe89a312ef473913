"""Says which stretch of a street is meant, as a street may close in one place and stay open in another."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np

from ...adapters.kernel import Floats, Ints
from .rules import EvacuationProblem
from .titles import title

_BEARINGS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")


class RoadWords:
    """A map's places have no names of their own, so it goes by the streets that cross, and by the stops."""

    def __init__(self, problem: EvacuationProblem) -> None:
        self._problem, self._ends = problem, problem.road_columns.ends.ravel()

    def of(self, road: int) -> str:
        """Such as "Ridge Road between Mill Lane and Farm Track", with no capital of ours."""
        return self._stretch(road, ())[0]

    def of_all(self, roads: Sequence[int]) -> Iterator[tuple[str, set[int]]]:
        """Those that follow each other along one street make one stretch. Each comes with its roads."""
        left = set(roads)
        for road in roads:
            if road in left:
                words, covered = self._stretch(road, left)
                covered |= {other for one in covered for other in self._twins(one) if other in left}
                left -= covered
                yield words, covered

    def _stretch(self, road: int, together: Collection[int]) -> tuple[str, set[int]]:
        name, covered = self._problem.roads[road].name, {road}
        ends = [self._extend(side, together, covered) for side in (2 * road, 2 * road + 1)]
        if self._problem.geography is None:
            return f"{name or 'the road'} between {self._place(ends[0])} and {self._place(ends[1])}", covered
        (one, at_one), (two, at_two) = map(self._next_crossing, ends)
        if one and two and one != two:
            part = "" if at_one and at_two else "part of "
            return f"{part}{name or 'the road'} between {one} and {two}", covered
        street = f"part of {name}" if name else "a road"
        if crossing := (at_one and one) or (at_two and two):
            return f"{street} next to {crossing}", covered
        return f"{street} {self._from_nearest_stop(road)}", covered

    def _extend(self, side: int, together: Collection[int], covered: set[int]) -> int:
        """Road r has the sides 2r and 2r + 1: its start and its end. Returns the stretch's last."""
        while (onward := self._onward(side)) is not None and onward // 2 in together:
            if onward // 2 in covered:
                break
            covered.add(onward // 2)
            side = onward
        return side

    def _next_crossing(self, side: int) -> tuple[str | None, bool]:
        """The first other street from here outwards, and whether it is right here."""
        own, at, passed = self._problem.roads[side // 2].name, side, set[int]()
        while at not in passed:
            names = (self._problem.roads[other // 2].name for other in self._meeting(at))
            if crossing := next((name for name in names if name and name != own), None):
                return crossing, at == side
            passed.add(at)
            if own and (onward := self._onward(at)) is not None:
                at = onward
        return None, False

    def _onward(self, side: int) -> int | None:
        """The far side of the road that carries the street on, if it does not fork."""
        roads, behind = self._problem.roads, self._ends[side ^ 1]
        fars = {
            self._ends[other ^ 1]: other ^ 1
            for other in self._meeting(side)
            if roads[other // 2].name == roads[side // 2].name and self._ends[other ^ 1] != behind
        }
        return fars.popitem()[1] if len(fars) == 1 else None

    def _twins(self, road: int) -> list[int]:
        """The roads of its name that join the same places, as its other direction may."""
        roads, far = self._problem.roads, self._ends[2 * road + 1]
        joining = (side // 2 for side in self._meeting(2 * road) if self._ends[side ^ 1] == far)
        return [other for other in joining if roads[other].name == roads[road].name]

    def _meeting(self, side: int) -> list[int]:
        (sides, first), place = self._by_place, self._ends[side]
        return [*map(int, sides[first[place] : first[place + 1]])]

    def _place(self, side: int) -> str:
        road = self._problem.roads[side // 2]
        return road.end if side % 2 else road.start

    @cached_property
    def _by_place(self) -> tuple[Ints, Ints]:
        return np.argsort(self._ends, kind="stable"), np.append(0, np.bincount(self._ends).cumsum())

    def _from_nearest_stop(self, road: int) -> str:
        geography = self._problem.geography
        assert geography is not None
        line, (titles, points) = geography.lines[road], self._stops
        east, north = geography.metres_from((line[len(line) // 2] + line[(len(line) - 1) // 2]) / 2, points).T
        nearest = int(np.hypot(east, north).argmin())
        metres = round(float(np.hypot(east[nearest], north[nearest])), -2)
        if not metres:
            return f"by {titles[nearest]}"
        bearing = _BEARINGS[round(np.arctan2(-east[nearest], -north[nearest]) / (np.pi / 4))]
        far = f"{metres:g} m" if metres < 1000 else f"{metres / 1000:g} km"
        return f"about {far} {bearing} of {titles[nearest]}"

    @cached_property
    def _stops(self) -> tuple[list[str], Floats]:
        problem, geography = self._problem, self._problem.geography
        assert geography is not None
        titles = [title("group", number, group.name) for number, group in enumerate(problem.groups)]
        titles += [title("shelter", number, one.name) for number, one in enumerate(problem.shelters)]
        return titles, np.array([one.point for one in (*geography.groups, *geography.shelters)])
