"""Horizon sweeps: cost and bound, seconds, model size and effort for a few scenarios; the first for many."""

import math
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ....core.experiments import Sweep
from ....core.results import PROVED_IMPOSSIBLE, Verdict
from ..effort import search_totals
from ..text import method_title
from ..view import view_of
from .figures import BLUE, GREEN, GREY, ORANGE, caption, drawing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

_MOST_IN_DETAIL = 4
_MOST_DRAWN = 36
_COLUMNS = 4
_NATIVE: dict[str, Any] = {"color": BLUE, "marker": "o", "markersize": 8, "fillstyle": "none"}
_CPSAT: dict[str, Any] = {"color": ORANGE, "marker": "x", "markersize": 5}
_OPEN: dict[str, Any] = {
    "color": GREEN,
    "marker": "^",
    "markersize": 4,
    "linewidth": 1,
    "label": "open-ended model, and its bound",
}
_MARKS: tuple[dict[str, Any], ...] = (  # each shows through the others, since they often coincide
    {"color": "black", "linestyle": ":", "linewidth": 1, "zorder": 1.2},
    {"color": "black", "linestyle": (0, (6, 6)), "linewidth": 1, "zorder": 1.2},
    {"color": GREEN, "alpha": 0.25, "linewidth": 6, "zorder": 1.1},
)
_LOST: dict[str, Any] = {"color": "#9f1239", "marker": "s", "markersize": 4, "linestyle": "--"}
_NO_PLAN: dict[str, Any] = {"facecolor": "#eeeeee", "edgecolor": "#bbbbbb", "hatch": "///", "linewidth": 0}


def plot_sweeps(file: Path | None, sweeps: Sequence[Sweep]) -> "Figure":
    shown = sweeps[:_MOST_DRAWN]
    in_detail = len(shown) <= _MOST_IN_DETAIL
    rows, columns = (len(shown), 4) if in_detail else (math.ceil(len(shown) / _COLUMNS), _COLUMNS)
    with drawing(file, 14 if in_detail else 12, 1.0 + rows * (2.8 if in_detail else 2.2)) as figure:
        for number, sweep in enumerate(shown):
            place = number * 4 + 1 if in_detail else number + 1
            axes = figure.add_subplot(rows, columns, place)
            axes.set_title(caption(sweep.name, 32), loc="left", fontweight="bold")
            if not sweep.points:
                _say_why_empty(axes, sweep)
                continue
            _costs(axes, sweep)
            if in_detail:
                _seconds(figure.add_subplot(rows, columns, place + 1), sweep)
                _sizes(figure.add_subplot(rows, columns, place + 2), sweep)
                _effort(figure.add_subplot(rows, columns, place + 3), sweep)
        key = {
            str(line.get_label()): line
            for axes in figure.axes
            for line in axes.get_legend_handles_labels()[0]
        }
        if key:
            figure.legend(key.values(), key, loc="outside lower center", ncols=min(len(key), 6))
        if len(shown) < len(sweeps):
            figure.suptitle(f"The first {len(shown)} of {len(sweeps):,} scenarios")
    return figure


def _say_why_empty(axes: "Axes", sweep: Sweep) -> None:
    why = {Verdict.AGREE: "no plan at any horizon", Verdict.SKIPPED: "this kind has no horizon"}
    axes.text(0.5, 0.5, why.get(sweep.verdict, f"no points: {sweep.verdict}"), ha="center", va="center")
    axes.set(xticks=[], yticks=[])


def _costs(axes: "Axes", sweep: Sweep) -> None:
    points = sweep.points
    horizons = _horizon_axis(axes, sweep)
    cost_name = view_of(points[0].results[0].kind).cost_name
    axes.set_ylabel(f"least {cost_name}")
    if any(point.lost for point in points) or any(model.lost_bound for model in sweep.open_models):
        axes.set_ylabel(f"{cost_name} of those saved")
        _losses(axes.twinx(), sweep, horizons)
    axes.margins(y=0.25)
    axes.step(horizons, [_number(point.cost) for point in points], where="post", color=GREY, linewidth=1)
    for side, look in enumerate((_NATIVE, _CPSAT)):
        costs = [_number(point.results[side].cost) for point in points]
        axes.plot(horizons, costs, linestyle="", label=method_title(points[0].results[side].method), **look)
    levels = {float(run.cost) for point in points for run in point.results if run.cost is not None}
    if (optimum := sweep.unlimited) and optimum.cost is not None and sweep.open_models:
        axes.axhline(float(optimum.cost), color=GREY, linewidth=0.5, label="optimum", zorder=0)
        # A bound on cost says nothing of plans that lose more than its model does.
        bounds = [model.bound if model.lost_bound == optimum.lost else None for model in sweep.open_models]
        _open_line(axes, sweep, bounds)
        levels |= {float(bound) for bound in bounds if bound is not None}
    if len(levels) < 2:  # any other tick would be made up
        axes.set_yticks(list(levels))

    # A marker inside the axes would read as a cost.
    for impossible, run in groupby(points, lambda point: point.status in PROVED_IMPOSSIBLE):
        if impossible:
            span = [point.horizon or 0 for point in run]
            axes.axvspan(axes.get_xlim()[0], span[-1] + 0.5, label="no plan", **_NO_PLAN)
    if doubted := [point.horizon or 0 for point in points if point.verdict is not Verdict.AGREE]:
        top_edge: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "clip_on": False}
        axes.plot(doubted, [1] * len(doubted), "kD", markersize=4, label="not proved by both", **top_edge)


def _losses(axes: "Axes", sweep: Sweep, horizons: Sequence[int]) -> None:
    losses = [point.lost for point in sweep.points]
    axes.step(horizons, list(map(_number, losses)), where="post", label="lost (right axis)", **_LOST)
    axes.set_ylabel("lost", color=_LOST["color"])
    if models := sweep.open_models:
        bounds = [_number(model.lost_bound) for model in models]
        label = "bound on lost (right axis)"
        axes.plot([one.horizon or 0 for one in models], bounds, ":", color=_LOST["color"], label=label)
    axes.set_ylim(bottom=-0.05 * axes.get_ylim()[1])
    _whole_ticks(axes.yaxis)
    axes.spines["right"].set_visible(True)
    axes.grid(False)


def _seconds(axes: "Axes", sweep: Sweep) -> None:
    horizons = _horizon_axis(axes, sweep)
    for side, look in enumerate((_NATIVE, _CPSAT)):
        axes.plot(horizons, [point.results[side].seconds for point in sweep.points], linewidth=1, **look)
    _open_line(axes, sweep, [model.seconds for model in sweep.open_models])
    _from_zero(axes, "seconds")


def _sizes(axes: "Axes", sweep: Sweep) -> None:
    sizes = [point.results[1].model_size for point in sweep.points]
    variables = [_number(size and size.variables) for size in sizes]
    axes.plot(_horizon_axis(axes, sweep), variables, linewidth=1, **_CPSAT)
    _open_line(axes, sweep, [model.variables for model in sweep.open_models])
    _whole_ticks(axes.yaxis)
    _from_zero(axes, "variables in CP-SAT's largest model")


def _effort(axes: "Axes", sweep: Sweep) -> None:
    times = [search_totals(point.results[1]).get("deterministic_time") for point in sweep.points]
    axes.plot(_horizon_axis(axes, sweep), list(map(_number, times)), linewidth=1, **_CPSAT)
    _open_line(axes, sweep, [model.deterministic_time for model in sweep.open_models])
    _from_zero(axes, "CP-SAT's deterministic time")


def _open_line(axes: "Axes", sweep: Sweep, values: Sequence[Any]) -> None:
    if sweep.open_models:
        axes.plot([model.horizon or 0 for model in sweep.open_models], list(map(_number, values)), **_OPEN)


def _from_zero(axes: "Axes", quantity: str) -> None:
    axes.set(ylabel=quantity, ylim=(0, 1.08 * axes.get_ylim()[1]))


def _horizon_axis(axes: "Axes", sweep: Sweep) -> list[int]:
    """Spans all that is drawn and marks the findings. Gives the horizons of the points."""
    horizons = [point.horizon or 0 for point in sweep.points]
    drawn = horizons + [model.horizon or 0 for model in sweep.open_models]
    axes.set(xlabel="horizon", xlim=(min(drawn) - 0.5, max(drawn) + 0.5))
    _whole_ticks(axes.xaxis)
    proving = (
        ("first proving", sweep.first_proving)
        if sweep.open_models
        else ("proof horizon", sweep.proof_horizon)
    )
    marks = ("first feasible", sweep.first_feasible), ("first optimal", sweep.first_optimal), proving
    for (label, horizon), look in zip(marks, _MARKS, strict=True):
        if horizon is not None and min(drawn) <= horizon <= max(drawn):
            axes.axvline(horizon, label=label, **look)
    return horizons


def _whole_ticks(axis: "Axis") -> None:
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator(nbins="auto", integer=True, min_n_ticks=1))


def _number(value: Any) -> float:
    """Matplotlib leaves a gap for NaN."""
    return math.nan if value is None else float(value)
