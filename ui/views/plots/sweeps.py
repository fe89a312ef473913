"""Horizon sweeps: cost, seconds and model size for a few scenarios, and the cost alone for many."""

import math
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ....core.experiments import HorizonPoint, Sweep
from ....core.results import PROVED_IMPOSSIBLE, Verdict
from ..text import method_title
from ..view import view_of
from .figures import BLUE, GREY, ORANGE, caption, drawing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_IN_DETAIL = 4
_MOST_DRAWN = 36
_COLUMNS = 4
_NATIVE: dict[str, Any] = {"color": BLUE, "marker": "o", "markersize": 8, "fillstyle": "none"}
_CPSAT: dict[str, Any] = {"color": ORANGE, "marker": "x", "markersize": 5}
_LOST: dict[str, Any] = {"color": "#9f1239", "marker": "s", "markersize": 4, "linestyle": "--"}
_NO_PLAN: dict[str, Any] = {"facecolor": "#eeeeee", "edgecolor": "#bbbbbb", "hatch": "///", "linewidth": 0}


def plot_sweeps(file: Path | None, sweeps: Sequence[Sweep]) -> "Figure":
    shown = sweeps[:_MOST_DRAWN]
    in_detail = len(shown) <= _MOST_IN_DETAIL
    rows, columns = (len(shown), 3) if in_detail else (math.ceil(len(shown) / _COLUMNS), _COLUMNS)
    with drawing(file, 12, 0.8 + rows * (2.8 if in_detail else 2.2)) as figure:
        for number, sweep in enumerate(shown):
            place = number * 3 + 1 if in_detail else number + 1
            axes = figure.add_subplot(rows, columns, place)
            axes.set_title(caption(sweep.name, 32), loc="left", fontweight="bold")
            if not sweep.points:
                _say_why_empty(axes, sweep)
                continue
            _costs(axes, sweep)
            if in_detail:
                _seconds(figure.add_subplot(rows, columns, place + 1), sweep.points)
                _sizes(figure.add_subplot(rows, columns, place + 2), sweep.points)
        key = {
            str(line.get_label()): line
            for axes in figure.axes
            for line in axes.get_legend_handles_labels()[0]
        }
        if key:
            figure.legend(key.values(), key, loc="outside lower center", ncols=len(key))
        if len(shown) < len(sweeps):
            figure.suptitle(f"The first {len(shown)} of {len(sweeps):,} scenarios")
    return figure


def _say_why_empty(axes: "Axes", sweep: Sweep) -> None:
    why = {Verdict.AGREE: "no plan at any horizon", Verdict.SKIPPED: "this kind has no horizon"}
    axes.text(0.5, 0.5, why.get(sweep.verdict, f"no points: {sweep.verdict}"), ha="center", va="center")
    axes.set(xticks=[], yticks=[])


def _costs(axes: "Axes", sweep: Sweep) -> None:
    points = sweep.points
    horizons = _horizon_axis(axes, points)
    cost_name = view_of(points[0].results[0].kind).cost_name
    axes.set_ylabel(f"least {cost_name}")
    if any(point.lost for point in points):
        axes.set_ylabel(f"{cost_name} of those saved")
        _losses(axes.twinx(), points, horizons)
    axes.margins(y=0.25)
    axes.step(horizons, [_number(point.cost) for point in points], where="post", color=GREY, linewidth=1)
    for side, look in enumerate((_NATIVE, _CPSAT)):
        costs = [_number(point.results[side].cost) for point in points]
        axes.plot(horizons, costs, linestyle="", label=method_title(points[0].results[side].method), **look)
    levels = {float(run.cost) for point in points for run in point.results if run.cost is not None}
    if len(levels) < 2:  # any other tick would be made up
        axes.set_yticks(list(levels))

    # A marker inside the axes would read as a cost.
    for impossible, run in groupby(points, lambda point: point.status in PROVED_IMPOSSIBLE):
        if impossible:
            span = [point.horizon or 0 for point in run]
            axes.axvspan(span[0] - 0.5, span[-1] + 0.5, label="no plan", **_NO_PLAN)
    if doubted := [point.horizon or 0 for point in points if point.verdict is not Verdict.AGREE]:
        top_edge: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "clip_on": False}
        axes.plot(doubted, [1] * len(doubted), "kD", markersize=4, label="not proved by both", **top_edge)
    for label, first, dashes in (
        ("first feasible", sweep.first_feasible, ":"),
        ("first optimal", sweep.first_optimal, (0, (6, 6))),
    ):
        if first is not None and horizons[0] <= first <= horizons[-1]:
            axes.axvline(first, color="black", linestyle=dashes, linewidth=1, label=label, zorder=0)


def _losses(axes: "Axes", points: Sequence[HorizonPoint], horizons: Sequence[int]) -> None:
    from matplotlib.ticker import MaxNLocator

    losses = [_number(point.lost) for point in points]
    axes.step(horizons, losses, where="post", label="lost (right axis)", **_LOST)
    axes.set_ylabel("lost", color=_LOST["color"])
    axes.set_ylim(bottom=-0.05 * max(point.lost or 0 for point in points))
    axes.yaxis.set_major_locator(MaxNLocator(nbins="auto", integer=True, min_n_ticks=1))
    axes.spines["right"].set_visible(True)
    axes.grid(False)


def _seconds(axes: "Axes", points: Sequence[HorizonPoint]) -> None:
    horizons = _horizon_axis(axes, points)
    for side, look in enumerate((_NATIVE, _CPSAT)):
        axes.plot(horizons, [point.results[side].seconds for point in points], linewidth=1, **look)
    _from_zero(axes, "seconds")


def _sizes(axes: "Axes", points: Sequence[HorizonPoint]) -> None:
    from matplotlib.ticker import MaxNLocator

    horizons = _horizon_axis(axes, points)
    axes.yaxis.set_major_locator(MaxNLocator(nbins="auto", integer=True, min_n_ticks=1))
    sizes = [point.results[1].model_size for point in points]
    variables = [_number(size and size.variables) for size in sizes]
    axes.plot(horizons, variables, linewidth=1, **_CPSAT)
    _from_zero(axes, "variables in CP-SAT's largest model")


def _from_zero(axes: "Axes", quantity: str) -> None:
    axes.set(ylabel=quantity, ylim=(0, 1.08 * axes.get_ylim()[1]))


def _horizon_axis(axes: "Axes", points: Sequence[HorizonPoint]) -> list[int]:
    from matplotlib.ticker import MaxNLocator

    horizons = [point.horizon or 0 for point in points]
    axes.set(xlabel="horizon", xlim=(horizons[0] - 0.5, horizons[-1] + 0.5))
    axes.xaxis.set_major_locator(MaxNLocator(nbins="auto", integer=True, min_n_ticks=1))
    return horizons


def _number(value: Any) -> float:
    """Matplotlib leaves a gap for NaN."""
    return math.nan if value is None else float(value)
