"""A route on shaded relief, above its elevation profile."""

import textwrap
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from ....core.results import Result
from ....core.terrain import Cell
from ....domains.route.figures import steps_of
from ....domains.route.rules import Plan, RouteProblem
from ..relief import Relief
from ..route import figure_facts
from ..solution import headline
from .figures import BLUE, ORANGE, caption, drawing

_WIDTH, _PROFILE_HEIGHT = 8.0, 1.5  # inches
_LETTERS_ACROSS = 100
_MARK: dict[str, Any] = {"linestyle": "", "markeredgecolor": "black", "clip_on": False, "zorder": 4}
_START: dict[str, Any] = _MARK | {"marker": "o", "markersize": 9, "color": "white", "label": "start"}
_GOAL: dict[str, Any] = _MARK | {"marker": "*", "markersize": 15, "color": BLUE, "label": "goal"}


def relief_for(problem: RouteProblem, cells: Sequence[Cell]) -> Relief:
    """With no route, all the terrain is drawn, which shows what is in the way."""
    terrain = problem.terrain
    return Relief.around(terrain, cells or [(0, 0), (terrain.rows, terrain.columns)])


def plot_route(file: Path | None, problem: RouteProblem, result: Result) -> Figure:
    terrain, figures = problem.terrain, [*figure_facts(result)]
    cells = [terrain.from_raster(cell) for cell in result.plan or ()]
    relief = relief_for(problem, cells)
    heights = [min(max(6.4 * relief.height_over_width, 1.5), 6.4), *([_PROFILE_HEIGHT] if cells else [])]
    with drawing(file, _WIDTH, sum(heights) + 2.2) as figure:
        ground, *below = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
        key = relief.draw(ground, problem.closed)
        if cells:
            outline = [withStroke(linewidth=4.5, foreground="white")]
            ground.plot(*relief.places(cells), color=ORANGE, linewidth=2, path_effects=outline, label="route")
            _profile(below[0], problem, result.plan)
        ground.plot(*relief.places([problem.start]), **_START)
        ground.plot(*relief.places([problem.goal]), **_GOAL)
        figure.legend(handles=[*ground.get_lines(), *key], loc="outside lower center", ncols=5)
        notes = [f"{label.lower()} {value}" for label, value in figures]
        lines = [
            f"{caption(result.name)}: {headline(result)}",
            *("; ".join(notes[at : at + 3]) for at in range(0, len(notes), 3)),
        ]
        lines += textwrap.wrap(result.reason or "", _LETTERS_ACROSS)
        figure.suptitle("\n".join(lines), fontsize=9, linespacing=1.5)
    return figure


def _profile(axes: Axes, problem: RouteProblem, plan: Plan) -> None:
    steps = steps_of(problem, plan)
    along = list(accumulate((step.run for step in steps), initial=0.0))
    heights = [float(problem.terrain.heights[cell]) for cell in (problem.start, *(s.beside for s in steps))]
    room = max((max(heights) - min(heights)) * 0.12, 1)
    floor = min(heights) - room
    axes.fill_between(along, heights, floor, color="#e4e0d0")
    axes.plot(along, heights, color=ORANGE, linewidth=1.5)
    axes.plot(along[0], heights[0], **_START)
    axes.plot(along[-1], heights[-1], **_GOAL)
    axes.set(xlabel="distance on the map, m", ylabel="height, m")
    axes.set(xlim=(0, along[-1] or 1), ylim=(floor, max(heights) + room))
