"""Effort against size: for each kind, a panel for each measure that some method has."""

import math
from collections.abc import Sequence
from statistics import median
from typing import TYPE_CHECKING, Any, NamedTuple

from ....core.experiments import ComparedResult
from ....core.results import is_proved
from ..comparisons import run_title
from ..effort import DETERMINISTIC_TIME, efforts
from .figures import BLUE, GREEN, GREY, ORANGE, caption

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import SubFigure

_COLUMNS = 4
_COLOURS = (BLUE, ORANGE, GREEN, "#cc79a7", "#e69f00", "#56b4e9", "black")
_MARKERS = "osD^vP<>X"
_MOST_TICKS = 6


class Point(NamedTuple):
    size: int
    effort: float
    is_proved: bool


class Panels(NamedTuple):
    kind: str
    unit: str
    points: dict[str, dict[str, list[Point]]]  # by measure and by run's title

    @property
    def sizes(self) -> list[int]:
        return sorted({point.size for points in self.points["seconds"].values() for point in points})


def scaling_panels(comparisons: Sequence[Sequence[ComparedResult]]) -> list[Panels]:
    """Kinds stay apart, as their sizes are in different units."""
    kinds: dict[str, Panels] = {}
    for runs in comparisons:
        for run in runs:
            if size := run.scenario_size:
                points = kinds.setdefault(run.kind, Panels(run.kind, size.size_unit, {})).points
                for measure, effort in {"seconds": run.seconds, **efforts(run)}.items():
                    point = Point(size.size, effort, is_proved(run) and not run.conflict)
                    points.setdefault(measure, {}).setdefault(run_title(run), []).append(point)
    return list(kinds.values())


def scaling_height(panels: Panels) -> float:
    return 0.8 + 2.3 * math.ceil(len(panels.points) / _COLUMNS)


def draw_scaling(figure: "SubFigure", panels: Panels) -> None:
    from matplotlib.lines import Line2D

    looks: dict[str, dict[str, Any]] = {
        title: {"color": _COLOURS[number % len(_COLOURS)], "marker": _MARKERS[number % len(_MARKERS)]}
        for number, title in enumerate(panels.points["seconds"])
    }
    rows = math.ceil(len(panels.points) / _COLUMNS)
    for place, (measure, series) in enumerate(panels.points.items(), 1):
        axes = figure.add_subplot(rows, _COLUMNS, place)
        for title, points in series.items():
            _series(axes, points, looks[title])
        _size_axis(axes, panels.sizes, panels.unit)
        _effort_axis(axes, measure, [point.effort for points in series.values() for point in points])
    key = [Line2D([], [], label=caption(title), **look) for title, look in looks.items()]
    key.append(Line2D([], [], color=GREY, marker="o", fillstyle="none", linestyle="", label="not proved"))
    figure.legend(handles=key, loc="outside lower center", ncols=min(len(key), 7))
    figure.suptitle(f"{panels.kind}: effort against size", x=0.01, ha="left", fontweight="bold")


def _series(axes: "Axes", points: Sequence[Point], look: dict[str, Any]) -> None:
    """The line joins the medians of the sizes where all runs were proved, as limits cut runs short."""
    for proved, fill in ((True, "full"), (False, "none")):
        if marked := [point[:2] for point in points if point.is_proved == proved]:
            axes.plot(*zip(*marked, strict=True), linestyle="", markersize=4, fillstyle=fill, **look)
    sizes = sorted({one.size for one in points} - {one.size for one in points if not one.is_proved})
    medians = [median(point.effort for point in points if point.size == size) for size in sizes]
    axes.plot(sizes, medians, color=look["color"], linewidth=1)


def _size_axis(axes: "Axes", sizes: Sequence[int], unit: str) -> None:
    least, most = max(sizes[0], 1), max(sizes[-1], 1)
    axes.set(xscale="symlog" if not sizes[0] else "log", xlabel=unit, xlim=(sizes[0] / 1.2, most * 1.2))
    ticks, gap = [sizes[0]], (most / least) ** (1 / _MOST_TICKS)
    for size in sizes[1:]:
        ticks += [size] * (size >= ticks[-1] * gap)
    axes.set_xticks(ticks, [f"{size:,}" for size in ticks])


def _effort_axis(axes: "Axes", measure: str, values: Sequence[float]) -> None:
    """Logarithmic between whole powers of ten, with room for 0 if it occurs."""
    positive = [value for value in values if value > 0] or [1]
    low = math.floor(math.log10(min(positive)))
    high = max(math.ceil(math.log10(max(positive))), low + 1)
    ticks = [10.0**power for power in range(low, high + 1, 1 + (high - low) // 7)]
    if min(values) > 0:
        axes.set(yscale="log", ylim=(10.0**low / 1.2, 10.0**high * 1.2))
    else:
        axes.set_yscale("symlog", linthresh=10.0**low)
        axes.set_ylim(-0.2 * 10.0**low, 10.0**high * 1.2)
        ticks.insert(0, 0)
    axes.set_yticks(ticks, [f"{tick:,.0f}" if tick >= 1 else f"{tick:g}" for tick in ticks])
    axes.set_ylabel(f"CP-SAT's {measure}" if measure == DETERMINISTIC_TIME else measure)
    axes.minorticks_off()
