"""An evacuation on a map or a schematic, above the trucks' timeline."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ....core.results import Result
from ....domains.evacuation.rules import EvacuationProblem
from ....domains.evacuation.timetable import Day, line_of, minutes_of, timetable
from ..evacuation import VIEW
from ..solution import headline
from ..text import counted
from .evacuation_timeline import (
    GROUP,
    LEFT,
    SHELTER,
    draw_chances,
    draw_days,
    draw_stops,
    height_of,
    truck_colour,
)
from .figures import GREY, caption, drawing
from .town import Town, front_minutes
from .town_frame import stranded_in
from .town_marks import START, STRANDED, UNUSABLE, draw_marks, marks_of

_WIDTH, _MAP_WIDTH, _SCHEMATIC_WIDTH = 9.0, 7.6, 5.0  # inches
_WIDTH_WITH_CLOSE_UP = 14.0
_LETTERS_ACROSS = 120  # of the usual width
_MOST_NAMED = 12  # groups left behind
_MOST_WARNINGS = 4
_MOST_NESTED = 5  # trucks, whose lines differ in width so that all show on a shared road


def plot_evacuation(file: Path | None, problem: EvacuationProblem, result: Result) -> Figure:
    days = () if result.plan is None else timetable(problem, result.plan)
    town = Town.around(problem, days)
    close_up = town and town.close_up()
    maps = [one for one in (town, close_up) if one]
    shapes = [1 / one.height_over_width for one in maps]
    width, across = _WIDTH, _SCHEMATIC_WIDTH if town and town.is_labelled else _MAP_WIDTH
    if close_up:
        width, across = _WIDTH_WITH_CLOSE_UP, _WIDTH_WITH_CLOSE_UP - 0.4
    heights = [across / sum(shapes)] if town else []
    heights.append(0.5 + (height_of(days) if days else min(0.8 + 0.07 * len(problem.groups), 5)))
    lines = _title_lines(result, round(_LETTERS_ACROSS * width / _WIDTH))
    with drawing(file, width, sum(heights) + 0.9 + 0.2 * len(lines)) as figure:
        *above, lowest = figure.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]
        panels = above[0].subplots(1, len(maps), squeeze=False, width_ratios=shapes)[0] if town else []
        below = lowest.subplots()
        key = [_key(SHELTER, "shelter"), _key(GROUP | {"color": GREY}, "group")] if town or days else []
        if days:
            draw_days(below, problem, days)
        else:
            draw_chances(below, problem, result)
        keys = [_draw_map(axes, one, problem, result, days) for axes, one in zip(panels, maps, strict=True)]
        if close_up:
            close_up.outline(panels[0])
            panels[1].set_xlabel(
                "close-up of the box; marks that would overlap are moved aside", fontsize=8, color=GREY
            )
        key += [*(keys[0] if keys else ()), *below.get_legend_handles_labels()[0]]
        figure.legend(handles=key, loc="outside lower center", ncols=int(width / 1.7), fontsize=8)
        figure.suptitle("\n".join(lines), fontsize=9, linespacing=1.5)
        _settle(figure)
        if days:
            draw_stops(below, problem, days)
        for axes, one in zip(panels, maps, strict=True):
            draw_marks(axes, one, marks_of(problem, result, days, one, None if one is close_up else close_up))
    return figure


def _settle(figure: Figure) -> None:
    """Fixes the layout, so that marks can be kept apart on the page."""
    if layout := figure.get_layout_engine():
        layout.execute(figure)
    figure.set_layout_engine("none")
    for axes in figure.axes:
        axes.apply_aspect()
        axes.autoscale(False)


def _title_lines(result: Result, letters_across: int) -> list[str]:
    lines = [f"{caption(result.name)}: {headline(result)}"]
    left = {number: group for number, group in enumerate(result.people or ()) if group["truck"] is None}
    if left:
        names = [f"{at} {caption(group['name'] or '', 60)}".strip() for at, group in left.items()]
        listed = ", ".join(names[:_MOST_NAMED]) + (", …" if len(names) > _MOST_NAMED else "")
        lines.append(f"left behind: {VIEW.head_count(list(left.values()))} (no. {listed})")
    if figures := "; ".join(f"{label.lower()}: {value}" for label, value in VIEW.figure_facts(result)):
        lines.append(caption(figures, 2 * _LETTERS_ACROSS - 30))
    lines.append(caption(result.reason or "", 3 * _LETTERS_ACROSS))
    warnings = result.warnings or ()
    lines += [
        f"warning: {caption(warning, 3 * _LETTERS_ACROSS - 40)}" for warning in warnings[:_MOST_WARNINGS]
    ]
    if (more := len(warnings) - _MOST_WARNINGS) > 0:
        lines.append(f"and {counted(more, 'more warning')}, in the text and the JSON")
    return [part for line in lines for part in textwrap.wrap(line, letters_across)]


def _draw_map(
    axes: Axes,
    town: Town,
    problem: EvacuationProblem,
    result: Result,
    days: Sequence[Day],
) -> list[Artist]:
    deadlines = [group.deadline or 0 for group in problem.groups]
    minutes = front_minutes(minutes_of(problem, result.length or max(deadlines, default=0)))
    town.frame(axes)
    key = [_key(START, "trucks' start"), *([_key(LEFT, "left behind")] if result.lost else [])]
    if stranded_in(problem, days):
        key.append(_key(STRANDED, "stranded truck"))
    if not all(shelter.usable for shelter in problem.shelters):
        key.append(_key(UNUSABLE, "unusable shelter"))
    for truck, day in enumerate(days):
        if day:
            nested = 1.3 + 1.4 * (len(days) - 1 - truck) * (len(days) <= _MOST_NESTED)
            look: dict[str, Any] = {"color": truck_colour(truck), "solid_capstyle": "round", "zorder": 3}
            axes.plot(*town.on_page(line_of(town.geography, day)).T, linewidth=nested, **look)
            if len(days) <= _MOST_NESTED:
                key.append(_key(look | {"linewidth": nested}, f"truck {truck}"))
    key += town.draw_roads(axes, minutes[-1]) + town.draw_fire(axes, minutes)
    if problem.geography:
        town.draw_scale(axes)
    else:
        note = "a schematic, not to scale" + "; roads show their minutes" * town.is_labelled
        axes.set_xlabel(note, fontsize=8, color=GREY)
    if town.is_labelled:
        town.label_schematic(axes)
    return key


def _key(look: dict[str, Any], label: str) -> Artist:
    line = Line2D([], [], label=label, **look)
    line.set_markersize(8)
    return line
