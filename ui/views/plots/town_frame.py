"""The part of the ground that an evacuation's picture or page shows."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np

from ....adapters.kernel import Floats
from ....domains.evacuation.driving import road_map_of
from ....domains.evacuation.geography import Geography
from ....domains.evacuation.rules import MILLISECONDS, EvacuationProblem, Road
from ....domains.evacuation.time_words import time_after
from ....domains.evacuation.timetable import Day, line_of
from .schematic import schematic
from .sketch import sketch

_MARGIN = 0.09
_FLATTEST, _TALLEST = 0.5, 1.0  # height over width
_FEWEST_CROWDED, _CROWDED_SHARE = 5, 0.5  # groups, within this share of the map's sides
_OUTLYING_SHARE = 0.1  # of the groups, which a close-up may leave out
_SLACK = 1.15  # it grows by so much to keep them in


class TownFrame:
    """Holds the given points, and measures in metres east and north of the first truck."""

    def __init__(
        self, problem: EvacuationProblem, geography: Geography, framed: Floats, is_labelled: bool = False
    ) -> None:
        self._problem, self.geography, self.is_labelled = problem, geography, is_labelled
        self._origin = np.array(geography.trucks[0].point)
        points = self.on_page(framed)
        self.centre = (points.min(axis=0) + points.max(axis=0)) / 2
        width, height = np.ptp(points, axis=0) if np.ptp(points, axis=0).any() else (500, 500)
        width, height = np.array([width, height]) + 2 * _MARGIN * max(width, height)
        self.size = np.array([max(width, height / _TALLEST), max(height, width * _FLATTEST)])
        self.height_over_width = float(self.size[1] / self.size[0])

    @classmethod
    def around(cls, problem: EvacuationProblem, days: Sequence[Day]) -> Self | None:
        """None where there are no coordinates, and laying out the roads would take too long."""
        labelled = None if problem.geography else schematic(problem)
        if (geography := problem.geography or labelled or sketch(problem)) is None:
            return None
        is_labelled = labelled is not None
        return cls(problem, geography, points_to_frame(geography, days, is_whole=is_labelled), is_labelled)

    def on_page(self, points: Any) -> Floats:
        return self.geography.metres_from(self._origin, points)

    def road_labels(self) -> Iterator[tuple[Road, Floats, Floats, str]]:
        """For a schematic: each road but the loops, its line, and where its label stands and what it says."""
        taken: list[Floats] = []
        for road, points in zip(self._problem.roads, self.geography.lines, strict=True):
            if road.start != road.end:
                line = self.on_page(points)
                spots = line[len(line) // 2], line[len(line) // 3]  # roads may cross at their middles
                is_taken = any(math.dist(spots[0], other) < self.size[0] / 20 for other in taken)
                taken.append(spots[is_taken])
                closes = "" if road.closes is None else f", closes at {self._closing(road.closes)}"
                yield road, line, taken[-1], _minutes(road.milliseconds) + closes

    def _closing(self, milliseconds: int) -> str:
        if self._problem.clock is None:
            return _minutes(milliseconds)
        return time_after(self._problem, milliseconds // MILLISECONDS, with_seconds=False)

    def close_up(self) -> Self | None:
        """Of the groups, where far shelters leave them crowded."""
        if self._problem.geography is None or len(self._problem.groups) < _FEWEST_CROWDED:
            return None
        points = np.array([one.point for one in self.geography.groups])
        spots = self.on_page(points)
        points = points[np.argsort(np.hypot(*(spots - np.median(spots, axis=0)).T))]
        fewest = len(points) - int(_OUTLYING_SHARE * len(points))
        frames = [
            type(self)(self._problem, self.geography, points[:count])
            for count in range(len(points), fewest - 1, -1)
        ]
        near = next(frame for frame in frames if frame.size.max() <= _SLACK * frames[-1].size.max())
        return near if near.size.max() < _CROWDED_SHARE * self.size.max() else None

    def holds(self, point: Any) -> bool:
        return bool((np.abs(self.on_page(point) - self.centre) <= self.size / 2).all())


def stranded_in(problem: EvacuationProblem, days: Sequence[Day]) -> list[int]:
    """A truck that set out before it was replanned is not, though its start may now be cut off."""
    return sorted(truck for truck in road_map_of(problem).stranded_trucks if not (days and days[truck]))


def points_to_frame(geography: Geography, days: Sequence[Day], is_whole: bool) -> Floats:
    """Every group, truck and shelter, with all the roads or only those driven."""
    points = [position.point for position in (*geography.groups, *geography.trucks, *geography.shelters)]
    lines = geography.lines if is_whole else [line_of(geography, day) for day in days if day]
    return np.vstack([points, *lines])


def _minutes(milliseconds: int) -> str:
    return f"{round(milliseconds / 60 / MILLISECONDS, 1):g}"
