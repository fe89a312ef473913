"""A sweep as lines along its first key, or as a grid of colours where the lines would be too many."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ....adapters.scenarios.value_lists import spelled
from ....experiments.sweeps.points import WhatIf, WhatIfPoint
from ....experiments.sweeps.variations import is_seed, label
from ....kinds import KINDS
from ..what_if.measures import Group, groups_by, has_figures, keys_but_seeds, measures_of
from .figures import BLUE, GREY, ORANGE, caption, drawing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_COLOURS = (BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "osD^vP<"
_MOST_TICKS = 12
_NO_PLAN, _NO_ANSWER = "no plan (proved)", "no answer"
_MARK_OF_GAP = {_NO_PLAN: "x", _NO_ANSWER: "+"}


@dataclass(frozen=True)
class _Layout:
    key: str  # along the x axis
    places: dict[str, float]  # on that axis, by each value as it is spelled
    is_numeric: bool
    series: dict[str, list[Group]]  # by the values of the other keys; each is in the order of the axis

    def place(self, group: Group) -> float:
        return self.places[spelled(group.varied[self.key])]


def plot_what_if(file: Path | None, found: WhatIf) -> "Figure":
    layout, measures = _layout(found), measures_of(found)
    runs = max(len(group.points) for groups in layout.series.values() for group in groups)
    is_grid = len(layout.series) > len(_COLOURS)
    with drawing(file, 8, 1.4 + (2.6 if is_grid else 1.8) * len(measures)) as figure:
        spread = "" if is_grid else ", with a bar of ± one standard deviation and a dot for each run"
        figure.suptitle(caption(found.name) + (f"\nThe mean over {runs:,} seeds{spread}" if runs > 1 else ""))
        panels = _grids(figure, layout, measures) if is_grid else _lines(figure, layout, measures)
        if not keys_but_seeds(found):
            _bands(panels, groups_by([], found)[0], measures)
        panels[-1].set_xlabel(caption(layout.key))
        _legend(figure, layout, found, is_grid=is_grid)
    return figure


def _layout(found: WhatIf) -> _Layout:
    key, *others = keys_but_seeds(found) or found.keys[:1]
    values = {spelled(point.varied[key]): point.varied[key] for point in found.points}
    is_numeric = all(type(value) in (int, float) for value in values.values())
    in_order = sorted(values, key=values.__getitem__) if is_numeric else list(values)
    places = {text: float(values[text] if is_numeric else at) for at, text in enumerate(in_order)}
    layout = _Layout(key, places, is_numeric, {})
    for group in groups_by([key, *others], found):
        layout.series.setdefault(label({other: group.varied[other] for other in others}), []).append(group)
    for groups in layout.series.values():
        groups.sort(key=layout.place)
    return layout


def _gap(point: WhatIfPoint) -> str | None:
    return None if has_figures(point) else _NO_PLAN if point.is_settled else _NO_ANSWER


def _lines(figure: "Figure", layout: _Layout, measures: dict[str, str]) -> list["Axes"]:
    gaps = [
        (gap, number, layout.place(group))
        for number, groups in enumerate(layout.series.values())
        for group in groups
        for gap in _MARK_OF_GAP
        if gap in map(_gap, group.points)
    ]
    strip = [0.1 + 0.1 * len({(gap, number) for gap, number, _ in gaps})] if gaps else []
    ratios = [1.0] * len(measures) + strip
    panels = list(figure.subplots(len(ratios), sharex=True, squeeze=False, height_ratios=ratios)[:, 0])
    for axes, (measure, title) in zip(panels, measures.items(), strict=False):
        for number, groups in enumerate(layout.series.values()):
            _line(axes, layout, groups, measure, number)
        _measure_axis(axes, measure, title)
    if gaps:
        _strip(panels[-1], gaps)
    if not layout.is_numeric or len(layout.places) <= _MOST_TICKS // 2:
        _ticks(panels[-1].xaxis, layout.places)
    elif all(place.is_integer() for place in layout.places.values()):
        panels[-1].locator_params(axis="x", integer=True)
    if not layout.is_numeric:
        panels[-1].set_xlim(-0.5, len(layout.places) - 0.5)
    figure.align_ylabels(panels)
    return panels


def _line(axes: "Axes", layout: _Layout, groups: list[Group], measure: str, number: int) -> None:
    colour, spreads = _COLOURS[number], [group.spread(measure) for group in groups]
    if layout.is_numeric and not is_seed(layout.key):  # a gap breaks the line
        means = [spread.mean if spread else math.nan for spread in spreads]
        axes.plot(list(map(layout.place, groups)), means, color=colour, linewidth=1.2)
    for is_certain in (True, False):
        shown = [(g, s) for g, s in zip(groups, spreads, strict=True) if s and g.is_certain == is_certain]
        bars = [0 if measure == "contained" else spread.sd or 0 for _, spread in shown]
        axes.errorbar(
            [layout.place(group) for group, _ in shown],
            [spread.mean for _, spread in shown],
            bars if any(bars) else None,
            fmt=_MARKERS[number],
            color=colour,
            markerfacecolor=colour if is_certain else "white",
            markersize=6,
            capsize=3,
            elinewidth=1,
        )
    runs = [(group, point) for group in groups if len(group.points) > 1 for point in group.counted]
    if measure != "contained":
        figures = [getattr(point.result, measure) for _, point in runs]
        heights = [math.nan if value is None else float(value) for value in figures]
        axes.scatter([layout.place(group) for group, _ in runs], heights, 7, colour, alpha=0.4, linewidths=0)


def _bands(panels: list["Axes"], runs: Group, measures: dict[str, str]) -> None:
    """Where the seeds themselves lie along the axis."""
    for axes, measure in zip(panels, measures, strict=False):
        if spread := runs.spread(measure):
            axes.axhline(spread.mean, color=GREY, linewidth=1, linestyle="--")
            if spread.sd and measure != "contained":
                axes.axhspan(spread.mean - spread.sd, spread.mean + spread.sd, color=GREY, alpha=0.12, lw=0)
    panels[0].set_title("Dashed: the mean over the seeds. Shaded: ± one standard deviation")


def _measure_axis(axes: "Axes", measure: str, title: str) -> None:
    axes.set_ylabel(caption(title))
    axes.grid(axis="y", color="#e8e8e8")
    axes.set_axisbelow(True)
    if measure == "contained":
        axes.set_yticks([0, 0.5, 1], ["none", "half", "all"])
        axes.set_ylim(-0.1, 1.1)
    elif not math.isfinite(axes.dataLim.y1):
        axes.set_yticks([])
    else:
        top = axes.dataLim.y1 or 1
        axes.set_ylim(min(axes.dataLim.y0, -0.06 * top), 1.08 * top)
        axes.locator_params(axis="y", integer=measure in ("lost", "length", "steps", "casualties"), nbins=5)


def _strip(axes: "Axes", gaps: list[tuple[str, int, float]]) -> None:
    """The points that have no figures stand on no scale, lest they pass for zero."""
    rows = sorted({(gap, number) for gap, number, _ in gaps})
    for row, (gap, number) in enumerate(rows):
        places = [place for *own, place in gaps if own == [gap, number]]
        axes.plot(places, [row] * len(places), "x", color=_COLOURS[number])
    axes.set_yticks(range(len(rows)), [gap for gap, _ in rows])
    axes.set_ylim(-0.7, len(rows) - 0.3)


def _grids(figure: "Figure", layout: _Layout, measures: dict[str, str]) -> list["Axes"]:
    panels = list(figure.subplots(len(measures), sharex=True, squeeze=False)[:, 0])
    columns = {text: at for at, text in enumerate(layout.places)}
    cells = [
        (row, columns[spelled(group.varied[layout.key])], group)
        for row, groups in enumerate(layout.series.values())
        for group in groups
    ]
    for axes, (measure, title) in zip(panels, measures.items(), strict=True):
        means = [[math.nan] * len(columns) for _ in layout.series]
        marks: dict[str, list[tuple[int, int]]] = {}
        for row, column, group in cells:
            spread = group.spread(measure)
            means[row][column] = spread.mean if spread else math.nan
            if not group.is_certain:
                is_proved = all(point.is_settled for point in group.points)
                marks.setdefault("o" if spread else "x" if is_proved else "+", []).append((column, row))
        image = axes.imshow(means, aspect="auto", origin="lower", interpolation="nearest", cmap="viridis")
        figure.colorbar(image, label=caption(title))
        for marker, places in marks.items():
            axes.plot(*zip(*places, strict=True), marker, color=GREY, markerfacecolor="white")
        _ticks(axes.yaxis, {text: row for row, text in enumerate(layout.series)})
    _ticks(panels[-1].xaxis, columns)
    return panels


def _ticks(axis: Any, places: dict[str, Any]) -> None:
    shown = list(places)[:: math.ceil(len(places) / _MOST_TICKS)]
    is_crowded = axis.axis_name == "x" and max(map(len, shown)) * len(shown) > 80
    slant = {"rotation": 30, "ha": "right"} if is_crowded else {}
    axis.set_ticks([places[text] for text in shown], list(map(caption, shown)), **slant)


def _legend(figure: "Figure", layout: _Layout, found: WhatIf, *, is_grid: bool) -> None:
    from matplotlib.lines import Line2D

    entries: list[tuple[str, str, str, str]] = []  # text, marker, colour and fill
    if len(layout.series) > 1 and not is_grid:
        entries += zip(map(caption, layout.series), _MARKERS, _COLOURS, _COLOURS, strict=False)
    groups = [group for groups in layout.series.values() for group in groups]
    if doubtful := [group for group in groups if group.counted and not group.is_certain]:
        causes = {
            "not proved best": any(not point.is_settled for group in doubtful for point in group.counted),
            f"some seeds {'have no plan' if KINDS[found.kind].planning else 'did not finish'}": any(
                len(group.counted) < len(group.points) for group in doubtful
            ),
        }
        entries.append((", or ".join(cause for cause, holds in causes.items() if holds), "o", GREY, "white"))
    if is_grid:
        gaps = set(map(_gap, found.points))
        entries += [(gap, marker, GREY, GREY) for gap, marker in _MARK_OF_GAP.items() if gap in gaps]
    if entries:
        handles = [
            Line2D([], [], linestyle="", marker=marker, color=colour, markerfacecolor=fill)
            for _, marker, colour, fill in entries
        ]
        figure.legend(handles, [text for text, *_ in entries], loc="outside lower center", ncols=3)
