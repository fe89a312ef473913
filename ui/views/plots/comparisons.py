"""Comparisons: a labelled bar for each run's cost, nodes and seconds, and a row for each scenario."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ....core.experiments import ComparedResult
from ....core.results import PROVED_BEST, PROVED_IMPOSSIBLE
from ..comparisons import excess_text, run_title
from ..solution import lost_prefix
from ..text import decimal
from ..view import view_of
from .figures import BLUE, ORANGE, caption, drawing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_DRAWN = 12
_PROVED: dict[str, Any] = {"facecolor": BLUE, "edgecolor": BLUE}
_UNPROVED: dict[str, Any] = {"facecolor": "white", "edgecolor": ORANGE, "hatch": "////"}

Bar = tuple[float, str]  # its length and its label


def plot_comparisons(file: Path | None, comparisons: Sequence[Sequence[ComparedResult]]) -> "Figure":
    from matplotlib.patches import Patch

    shown = comparisons[:_MOST_DRAWN]
    heights = [len(runs) for runs in shown]
    with drawing(file, 11, 0.7 + 0.6 * len(shown) + 0.26 * sum(heights)) as figure:
        grid = figure.subplots(len(shown), 3, sharey="row", squeeze=False, height_ratios=heights)
        for runs, (costs, nodes, seconds) in zip(shown, grid, strict=True):
            costs.set_yticks(range(len(runs)), [caption(run_title(run)) for run in runs])
            costs.set_ylim(len(runs) - 0.5, -0.5)
            costs.set_title(caption(runs[0].name), loc="left", fontweight="bold")
            _bars(costs, view_of(runs[0].kind).cost_name, runs, [_cost(run) for run in runs])
            _bars(nodes, "nodes expanded", runs, [_nodes(run) for run in runs])
            _bars(seconds, "seconds", runs, [_seconds(run) for run in runs])
        key = [Patch(label="proved", **_PROVED), Patch(label="not proved", **_UNPROVED)]
        figure.legend(handles=key, loc="outside lower center", ncols=2)
        if len(shown) < len(comparisons):
            figure.suptitle(f"The first {len(shown)} of {len(comparisons):,} scenarios")
    return figure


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


def _nodes(run: ComparedResult) -> Bar:
    return (0, "n/a") if run.expanded is None else (run.expanded, f"{run.expanded:,}")
