"""Comparisons: effort against size for several scenarios, and labelled bars for the runs of a few."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ....core.experiments import ComparedResult
from ....core.results import PROVED_BEST, PROVED_IMPOSSIBLE
from ..comparisons import excess_text, run_title
from ..effort import effort_text, efforts
from ..solution import lost_prefix
from ..text import decimal
from ..view import view_of
from .figures import BLUE, ORANGE, caption, drawing
from .scaling import draw_scaling, scaling_height, scaling_panels

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

_MOST_IN_BARS = 12
_PROVED: dict[str, Any] = {"facecolor": BLUE, "edgecolor": BLUE}
_UNPROVED: dict[str, Any] = {"facecolor": "white", "edgecolor": ORANGE, "hatch": "////"}

Bar = tuple[float, str]  # its length and its label


def plot_comparisons(file: Path | None, comparisons: Sequence[Sequence[ComparedResult]]) -> "Figure":
    shown = comparisons if len(comparisons) <= _MOST_IN_BARS else []
    panels = [kind for kind in scaling_panels(comparisons) if len(kind.sizes) > 1 or not shown]
    heights = [scaling_height(kind) for kind in panels]
    heights += [0.7 + sum(0.6 + 0.26 * len(runs) for runs in shown)] * bool(shown)
    with drawing(file, 12, sum(heights)) as figure:
        parts = figure.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]
        for part, kind in zip(parts, panels, strict=False):
            draw_scaling(part, kind)
        if shown:
            _draw_runs(parts[-1], shown)
    return figure


def _draw_runs(figure: "SubFigure", shown: Sequence[Sequence[ComparedResult]]) -> None:
    from matplotlib.patches import Patch

    heights = [len(runs) for runs in shown]
    grid = figure.subplots(len(shown), 3, sharey="row", squeeze=False, height_ratios=heights)
    for runs, (costs, effort, seconds) in zip(shown, grid, strict=True):
        costs.set_yticks(range(len(runs)), [caption(run_title(run)) for run in runs])
        costs.set_ylim(len(runs) - 0.5, -0.5)
        costs.set_title(caption(runs[0].name), loc="left", fontweight="bold")
        _bars(costs, view_of(runs[0].kind).cost_name, runs, [_cost(run) for run in runs])
        _bars(effort, "effort, each in its own measure", runs, [_effort(run) for run in runs])
        effort.set_xlim(right=1.25 * effort.get_xlim()[1])  # for its longer labels
        _bars(seconds, "seconds", runs, [_seconds(run) for run in runs])
    key = [Patch(label="proved", **_PROVED), Patch(label="not proved", **_UNPROVED)]
    figure.legend(handles=key, loc="outside lower center", ncols=2)


def _bars(axes: "Axes", quantity: str, runs: Sequence[ComparedResult], bars: Sequence[Bar]) -> None:
    for place, (run, (length, label)) in enumerate(zip(runs, bars, strict=True)):
        proved = run.status in PROVED_BEST | PROVED_IMPOSSIBLE and not run.conflict
        bar = axes.barh(place, length, height=0.7, **(_PROVED if proved else _UNPROVED))
        axes.bar_label(bar, [label], padding=3)
    axes.set(xlabel=quantity, xticks=[], xlim=(0, 1.5 * max(length for length, _ in bars) or 1))
    axes.tick_params(left=False)


def _cost(run: ComparedResult) -> Bar:
    if run.cost is None:
        return 0, "there is no plan" if run.status in PROVED_IMPOSSIBLE else "no plan was found"
    view = view_of(run.kind)
    label = view.cost_text(run, run.cost) if view.cost_unit else decimal(run.cost)
    return float(run.cost), lost_prefix(run) + label + (f" ({excess_text(run)})" if run.excess else "")


def _seconds(run: ComparedResult) -> Bar:
    """With at least two significant digits, so that bars that look different are labelled differently."""
    places = max(3, 1 - math.floor(math.log10(run.seconds))) if run.seconds > 0 else 0
    return run.seconds, f"{run.seconds:.{places}f}"


def _effort(run: ComparedResult) -> Bar:
    first = dict(list(efforts(run).items())[:1])
    return sum(first.values()), effort_text(first) or "n/a"
