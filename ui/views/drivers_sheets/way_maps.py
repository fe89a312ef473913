"""Each driver's maps: the way with its stops, on the roads that lie nearest to it."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Floats, Ints
from ....domains.evacuation.rules import EvacuationProblem
from ....domains.evacuation.timetable import Day, line_of
from ..evacuation_page.ground import WIDTH, Canvas
from .driver import first_to_close
from .labels import Labeller, Lettering, Mark

WIDE, HALF = (186, 88), (92, 88)  # mm: one map across the page, or each of two
_EDGE = 9  # mm, kept clear for marks and the scale
_LEAST_METRES = 300  # that a map shows
_CROWDED_SHARE = 0.25  # pickups within this share of the map's sides get a close-up
_OUTLYING_SHARE = 0.25  # of them, which it may leave out
_MOST_POINTS, _MOST_POINTS_IN_ALL = 30_000, 300_000  # of the roads behind the way
_CELLS = 200  # cells along a map's side, by which nearness to the way is judged


class WayMap(NamedTuple):
    """Paths are in units of `unit` mm, and all else is in mm."""

    size: tuple[int, int]
    unit: float
    caption: str
    roads: str
    has_all_roads: bool
    way: str
    closing: list[float] | None  # the middle of the road that closes first
    box: list[float] | None  # the corner and the size of what a close-up shows
    arrows: list[Lettering]
    names: list[Lettering]
    marks: list[Mark]
    scale: tuple[float, str] | None
    has_north: bool


class WayMaps:
    def __init__(self, problem: EvacuationProblem, days: Sequence[Day], now: int) -> None:
        self._problem, self._days, self._now = problem, days, now
        self._town = Canvas.around(problem, ()) if any(days) else None
        if self._town:
            lines = self._town.geography.lines
            self._sizes = np.fromiter(map(len, lines), int, len(lines))
            points, lasts = self._town.on_page(np.concatenate(lines)), self._sizes.cumsum() - 1
            self._ends = points[lasts + 1 - self._sizes].T.copy(), points[lasts].T.copy()
            self._most_points = min(_MOST_POINTS, _MOST_POINTS_IN_ALL // sum(map(bool, days)))

    def of(self, truck: int) -> list[WayMap]:
        """None for a truck with no stops, or where roads with no coordinates are too many to lay out."""
        if not (town := self._town) or not (day := self._days[truck]):
            return []
        geography = town.geography
        way = line_of(geography, day)
        if town.is_labelled:
            return [self._map(self._canvas(town, np.concatenate(geography.lines), WIDE), truck, WIDE)]
        whole = self._canvas(town, way, HALF)
        if self._problem.geography and (crowd := self._crowd(whole, day)) is not None:
            near = self._canvas(town, crowd, HALF)
            return [
                self._map(whole, truck, HALF, "Whole way", shown_closer=near),
                self._map(near, truck, HALF, "Close-up"),
            ]
        return [self._map(self._canvas(town, way, WIDE), truck, WIDE)]

    def _canvas(self, town: Canvas, framed: Floats, size: tuple[int, int]) -> Canvas:
        canvas = Canvas(self._problem, town.geography, framed, town.is_labelled)
        least = _LEAST_METRES if self._problem.geography else town.size.max() / 20
        extent = np.maximum(np.ptp(town.on_page(framed), axis=0), least)
        canvas.size = (extent / (np.array(size) - 2 * _EDGE)).max() * np.array(size, float)
        return canvas

    def _crowd(self, whole: Canvas, day: Day) -> Floats | None:
        """Most of the pickups, if the whole way's map leaves them too little room."""
        places = dict.fromkeys(entry.call.place for entry in day if entry.noun == "group")
        if len(places) < 2 or whole.size.max() < 4 * _LEAST_METRES:
            return None
        points = np.array([whole.geography.places[place] for place in places])
        spots = whole.on_page(points)
        central = np.argsort(np.hypot(*(spots - np.median(spots, axis=0)).T))
        for outlying in range(int(_OUTLYING_SHARE * len(points)) + 1):
            kept = central[: len(points) - outlying]
            if (np.ptp(spots[kept], axis=0) < _CROWDED_SHARE * whole.size).all():
                return points[kept]
        return None

    def _map(
        self,
        canvas: Canvas,
        truck: int,
        size: tuple[int, int],
        caption: str = "",
        shown_closer: Canvas | None = None,
    ) -> WayMap:
        problem, day, geography, unit = self._problem, self._days[truck], canvas.geography, size[0] / WIDTH

        def in_mm(points: object) -> Floats:
            return np.asarray(canvas.units(points) * unit)

        way = line_of(geography, day)
        labeller, closing, box = Labeller(size, in_mm(way)), None, None
        if first := first_to_close(problem, day, self._now):
            closing = labeller.middle_of(in_mm(geography.lines[first.stretch.road]))
        stops = [(geography.places[problem.trucks[truck].at], "start", "S")]
        stops += [
            (geography.places[one.call.place], one.noun, str(at)) for at, one in enumerate(day, start=1)
        ]
        if shown_closer:
            stops = [stop for stop in stops if not shown_closer.holds(stop[0])]
            corner_and_size = (*canvas.corner_of(shown_closer), *shown_closer.size * canvas.scale)
            box = [round(float(value) * unit, 1) for value in corner_and_size]
        marks = labeller.marks([(in_mm(point), kind, text) for point, kind, text in stops])
        places = geography.places.items() if canvas.is_labelled else ()
        names = labeller.beside([(name, in_mm(point)) for name, point in places])
        names += labeller.along([(name, in_mm(line)) for name, line in self._streets(canvas, day)])
        driven = sorted({stretch.road for entry in day for stretch in entry.call.way})
        near, has_all_roads = self._roads_near(
            canvas, canvas.on_page(way), self._most_points * size[0] // WIDE[0]
        )
        return WayMap(
            size=size,
            unit=unit,
            caption=caption if problem.geography else "Schematic, not to scale",
            roads=canvas.path([geography.lines[road] for road in np.setdiff1d(near, driven).tolist()]),
            has_all_roads=has_all_roads,
            way=canvas.path([geography.lines[road] for road in driven]),
            closing=closing,
            box=box,
            arrows=labeller.arrows([in_mm(line_of(geography, (entry,))) for entry in day]),
            names=names,
            marks=marks,
            scale=_scale(canvas.size[0] / size[0], size[0] / 5) if problem.geography else None,
            has_north=problem.geography is not None,
        )

    def _streets(self, town: Canvas, day: Day) -> Iterator[tuple[str, Floats]]:
        """Each run of the way along one street that has a name."""
        roads, lines = self._problem.roads, town.geography.lines
        for entry in day:
            for name, run in groupby(entry.call.way, lambda stretch: roads[stretch.road].name):
                if name:
                    yield (
                        name,
                        np.concatenate([lines[one.road][:: -1 if one.is_reversed else 1] for one in run]),
                    )

    def _roads_near(self, canvas: Canvas, way: Floats, most: int) -> tuple[Ints, bool]:
        """As many as a file of a fair size holds, from the way outwards, and whether the map has no more."""
        (starts, ends), (low, high) = self._ends, canvas.centre + canvas.size * [[-0.5], [0.5]]
        is_on = np.ones(len(self._sizes), bool)
        for axis in (0, 1):
            is_on &= (starts[axis] >= low[axis]) | (ends[axis] >= low[axis])
            is_on &= (starts[axis] <= high[axis]) | (ends[axis] <= high[axis])
        roads = np.flatnonzero(is_on)
        if self._sizes[roads].sum() <= most:
            return roads, True

        def cells(points: Floats) -> tuple[Ints, ...]:
            shares = (points - low[:, None]) / canvas.size.max()
            return tuple(np.clip((shares * _CELLS).astype(int), 0, _CELLS - 1))

        reached, steps = np.zeros((_CELLS, _CELLS), bool), np.zeros((_CELLS, _CELLS), np.uint8)
        reached[cells(way.T)] = True
        for _ in range(_CELLS // 4):
            steps += ~reached
            edged = np.pad(reached, 1)
            reached |= edged[2:, 1:-1] | edged[:-2, 1:-1] | edged[1:-1, 2:] | edged[1:-1, :-2]
        roads = roads[np.argsort(steps[cells(starts[:, roads])], kind="stable")]
        return roads[self._sizes[roads].cumsum() <= most], False


def _scale(metres_in_mm: float, most_mm: float) -> tuple[float, str]:
    most = metres_in_mm * most_mm
    power = 10 ** math.floor(math.log10(most))
    metres = max(step * power for step in (1, 2, 5) if step * power <= most)
    return round(metres / metres_in_mm, 2), f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m"
