"""The lines that a leader draws: a ring around the fire, and the paper's line across the wind."""

import math
from dataclasses import dataclass

import numpy as np

from ....adapters.kernel import Flags, Floats
from ....core.terrain import Cell
from .forecast import FORECAST_MINUTES, Forecast
from .windows import Window, beside

STRETCH_MINUTES = 10.0  # the work that a worker is given at a time, or one cell if that takes longer

_SPANS = (
    0,
    10,
    20,
    30,
    45,
    60,
    80,
    100,
    130,
    160,
    200,
    250,
    320,
    400,
)  # minutes from a ring's start to its end
_OPEN_SPAN = 45  # for the part of a ring that is built when none can be closed
CAUTION = 1.25  # work is expected to take this much longer, for slow walkers and the walks between stretches
_TURNS = (0, -15, 15, -30, 30)  # degrees
_SPARE_CELLS = 2  # past each side of the fire


@dataclass(frozen=True, eq=False, kw_only=True)
class Line:
    work: dict[Cell, float]  # the cells still to build, most urgent first, with the minutes for each
    due: Floats  # over the window: minutes from the line's drawing until the fire is expected
    window: Window
    inside: Flags  # over the window: where fire may come without spoiling the line
    closes: bool = False  # whether it encloses the fire, and can be built in time

    def is_passed_at(self, cell: Cell) -> bool:
        return not (self.window.contains(cell) and self.inside[self.window.inner(cell)])


@dataclass(frozen=True, kw_only=True)
class Crew:
    workers: int
    walk: float  # minutes until they can be at the fire
    flame_limit: float
    shunned: frozenset[Cell]  # found unreachable


def ring(forecast: Forecast, crew: Crew, anchor: Floats) -> Line:
    """Begin on the side that `anchor` points to, close to the fire, and give it more room as work goes on.

    Of the rings that can be built before the fire comes, this is the one with least work. If there is none,
    it is whatever part of a tight ring can be.
    """
    places = np.moveaxis(np.indices(forecast.due.shape), 0, -1) * forecast.cell_size
    offsets = places - places[forecast.burned].mean(axis=0)
    # From 0 at the anchor to 1 on the far side, along either flank.
    way_round = np.abs(np.arctan2(offsets @ (anchor[1], -anchor[0]), offsets @ anchor)) / math.pi
    shunned = np.zeros_like(forecast.burned)
    for cell in filter(forecast.window.contains, crew.shunned):
        shunned[forecast.window.inner(cell)] = True
    one_stretch = max(STRETCH_MINUTES, float(np.median(forecast.work[forecast.burned])))
    first = crew.walk + CAUTION * (one_stretch + STRETCH_MINUTES / 2)

    lines = {}
    for span in _SPANS:
        inside = _filled(forecast.burned | (forecast.due <= first + span * way_round))
        while (swallowed := beside(inside) & ~inside & shunned).any():
            inside |= swallowed
        lines[span] = _around(inside, way_round, forecast, crew)
        if span >= _OPEN_SPAN and _touches_the_rim(inside):
            break
    closing = [line for line in lines.values() if line.closes]
    return min(closing, key=lambda line: sum(line.work.values()), default=lines[_OPEN_SPAN])


def _around(inside: Flags, way_round: Floats, forecast: Forecast, crew: Crew) -> Line:
    """Fire cannot leave a region once every cell that shares a side with it holds."""
    needed = beside(inside) & ~inside & ~forecast.holds
    order = np.argsort(way_round[needed], kind="stable")
    cells = forecast.window.cells(needed)
    minutes, due, flames = (
        layer[needed].tolist() for layer in (forecast.work, forecast.due, forecast.flames)
    )
    work, shared = {}, 0.0
    for index in order.tolist():
        done = crew.walk + CAUTION * (shared + max(minutes[index], STRETCH_MINUTES))
        if done <= min(due[index], FORECAST_MINUTES) and flames[index] <= crew.flame_limit:
            work[cells[index]] = minutes[index]
            shared += minutes[index] / crew.workers
    closes = len(work) == len(cells) and not _touches_the_rim(inside)
    return Line(work=work, due=forecast.due, window=forecast.window, inside=inside, closes=closes)


def _filled(region: Flags) -> Flags:
    """With the cells that it surrounds on all four sides, since holes and deep bays only lengthen a line."""
    after = np.logical_or.accumulate
    filled: Flags = after(region, 0) & after(region[::-1], 0)[::-1]
    filled &= after(region, 1) & after(region[:, ::-1], 1)[:, ::-1]
    return filled


def _touches_the_rim(region: Flags) -> bool:
    return bool(region[[0, -1]].any() or region[:, [0, -1]].any())


def across_the_wind(forecast: Forecast, crew: Crew, hottest: Cell, downwind: Floats, sight: float) -> Line:
    """A straight line facing the hottest point, as far downwind as building it needs, but in sight."""
    window, size = forecast.window, forecast.cell_size
    origin, step = np.array(window.inner(hottest)) * size, float(size.min())

    def cell_at(place: Floats) -> Cell:
        row, column = np.rint(place / size).clip(0, np.array(forecast.due.shape) - 1).astype(int).tolist()
        return row, column

    aside = (np.argwhere(forecast.burned) * size) @ (downwind[1], -downwind[0])
    half = max(np.ptp(aside) / 2 + _SPARE_CELLS * step, crew.workers * step / 2)
    one_cell = forecast.work[window.inner(hottest)]
    minutes = crew.walk + CAUTION * one_cell * math.ceil(2 * half / step / crew.workers)
    farthest = min(sight, float(np.hypot(*(size * forecast.due.shape))))
    distances = np.arange(2 * step, max(farthest, 3 * step), step)
    ahead = next(
        (d for d in distances if forecast.due[cell_at(origin + d * downwind)] > minutes), distances[-1]
    )

    turned = [_turned(downwind, degrees) for degrees in _TURNS]
    facing = max(
        turned, key=lambda way: np.nan_to_num(forecast.heights[cell_at(origin + ahead * way)], nan=-1e9)
    )
    centre, along = origin + ahead * facing, _turned(facing, 90)
    # Half steps leave no gap between cells. The middle comes first.
    spots = sorted(np.arange(-half, half + step / 2, step / 2).tolist(), key=abs)
    cells = [cell_at(centre + spot * along) for spot in spots]
    work = {
        window.outer(cell): forecast.work.item(cell)
        for cell in cells
        if not (forecast.holds[cell] or forecast.burned[cell] or window.outer(cell) in crew.shunned)
    }
    places = np.moveaxis(np.indices(forecast.due.shape), 0, -1) * size
    return Line(work=work, due=forecast.due, window=window, inside=(places - centre) @ facing < -step / 2)


def _turned(way: Floats, degrees: float) -> Floats:
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([way[0] * cosine - way[1] * sine, way[0] * sine + way[1] * cosine])
