"""An evacuation on a map or a schematic, above the trucks' timeline."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import offset_copy

from ....core.results import Result
from ....domains.evacuation.driving import road_map_of
from ....domains.evacuation.geography import Geography, Point
from ....domains.evacuation.rules import EvacuationProblem
from ....domains.evacuation.timetable import Day, line_of, minutes_of, timetable
from ..evacuation import VIEW
from ..solution import headline
from ..text import counted
from .evacuation_timeline import GROUP, LEFT, NUMBER, RED, SHELTER, draw_chances, draw_days, truck_colour
from .figures import GREY, caption, drawing
from .town import HALO, Town, front_minutes
from .town_frame import points_to_frame

_WIDTH, _MAP_WIDTH, _SCHEMATIC_WIDTH, _ROW_HEIGHT = 9.0, 7.6, 5.0, 0.3  # inches
_LETTERS_ACROSS = 120
_MOST_NUMBERED = 80  # groups
_MOST_NAMED = 12  # groups left behind
_MOST_WARNINGS = 4
_MOST_NESTED = 5  # trucks, whose lines differ in width so that all show on a shared road
_MOST_IN_A_ROW = 3  # marks at one place
_APART = 12  # points between marks at one place
_START: dict[str, Any] = SHELTER | {"marker": "^", "markersize": 10}
_STRANDED: dict[str, Any] = _START | {"color": RED, "markeredgecolor": "white", "markersize": 13}
_UNUSABLE: dict[str, Any] = SHELTER | {"color": RED, "markeredgecolor": "black"}


class _Mark(NamedTuple):
    look: dict[str, Any]
    number: int | None = None


def plot_evacuation(file: Path | None, problem: EvacuationProblem, result: Result) -> Figure:
    days = () if result.plan is None else timetable(problem, result.plan)
    town = Town.around(problem, days)
    across = _SCHEMATIC_WIDTH if town and town.is_labelled else _MAP_WIDTH
    heights = [across * town.height_over_width] if town else []
    heights.append(0.3 + _ROW_HEIGHT * len(days) if days else min(0.8 + 0.07 * len(problem.groups), 5))
    lines = _title_lines(result)
    with drawing(file, _WIDTH, sum(heights) + 1.3 + 0.2 * len(lines)) as figure:
        *above, below = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
        key = [_key(SHELTER, "shelter"), _key(GROUP | {"color": GREY}, "group")] if town or days else []
        if days:
            draw_days(below, problem, days)
        else:
            draw_chances(below, problem, result)
        if town:
            close_up = town.close_up()
            driven = points_to_frame(town.geography, days, is_whole=False)
            corner = town.free_corner(driven) if close_up else None
            key += _draw_map(above[0], town, problem, result, days, close_up)
            if problem.geography:
                town.draw_scale(above[0], corner)
            if close_up and corner:
                inset = town.inset(above[0], close_up, corner)
                _draw_map(inset, close_up, problem, result, days, None)
                close_up.draw_scale(inset, None)
        key += below.get_legend_handles_labels()[0]
        figure.legend(handles=key, loc="outside lower center", ncols=5, fontsize=8)
        figure.suptitle("\n".join(lines), fontsize=9, linespacing=1.5)
    return figure


def _title_lines(result: Result) -> list[str]:
    lines = [f"{caption(result.name)}: {headline(result)}"]
    left = {number: group for number, group in enumerate(result.people or ()) if group["truck"] is None}
    if left:
        names = [
            f"{at} {caption(group['name'] or '', 36 if group.get('part') else 24)}".strip()
            for at, group in left.items()
        ]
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
    return [part for line in lines for part in textwrap.wrap(line, _LETTERS_ACROSS)]


def _draw_map(
    axes: Axes,
    town: Town,
    problem: EvacuationProblem,
    result: Result,
    days: Sequence[Day],
    close_up: Town | None,
) -> list[Artist]:
    """The groups in the close-up are numbered only there."""
    deadlines = [group.deadline or 0 for group in problem.groups]
    minutes = front_minutes(minutes_of(problem, result.length or max(deadlines, default=0)))
    town.frame(axes)
    key = [_key(_START, "trucks' start"), *([_key(LEFT, "left behind")] if result.lost else [])]
    if road_map_of(problem).stranded_trucks:
        key.append(_key(_STRANDED, "stranded truck"))
    if not all(shelter.usable for shelter in problem.shelters):
        key.append(_key(_UNUSABLE, "unusable shelter"))
    for truck, day in enumerate(days):
        if day:
            nested = 1.4 + 1.5 * (len(days) - 1 - truck) if len(days) <= _MOST_NESTED else 1.4
            look: dict[str, Any] = {"color": truck_colour(truck), "solid_capstyle": "round", "zorder": 3}
            axes.plot(*town.on_page(line_of(town.geography, day)).T, linewidth=nested, **look)
            if len(days) <= _MOST_NESTED:
                key.append(_key(look | {"linewidth": nested}, f"truck {truck}"))
    key += town.draw_roads(axes, minutes[-1]) + town.draw_fire(axes, minutes)
    if not problem.geography:
        note = "a schematic, not to scale" + "; roads show their minutes" * town.is_labelled
        axes.set_xlabel(note, fontsize=8, color=GREY)
    if town.is_labelled:
        town.label_schematic(axes)
    _draw_marks(axes, town, _marks(problem, town.geography, result, close_up))
    return key


def _marks(
    problem: EvacuationProblem, geography: Geography, result: Result, close_up: Town | None
) -> dict[Point, list[_Mark]]:
    marks: dict[Point, list[_Mark]] = defaultdict(list)
    stranded = road_map_of(problem).stranded_trucks
    for point in dict.fromkeys(one.point for at, one in enumerate(geography.trucks) if at not in stranded):
        marks[point].append(_Mark(_START))
    for number in sorted(stranded):
        marks[geography.trucks[number].point].append(_Mark(_STRANDED, number))
    for number, shelter in enumerate(geography.shelters):
        marks[shelter.point].append(_Mark(SHELTER if problem.shelters[number].usable else _UNUSABLE, number))
    for number, group in enumerate(geography.groups):
        is_numbered = len(problem.groups) <= _MOST_NUMBERED and not (close_up and close_up.holds(group.point))
        look = GROUP | {"color": GREY}
        if result.people:
            truck = result.people[number]["truck"]
            look = LEFT if truck is None else GROUP | {"color": truck_colour(truck)}
        marks[group.point].append(_Mark(look, number) if is_numbered else _Mark(look | {"markersize": 6}))
    return marks


def _draw_marks(axes: Axes, town: Town, marks: dict[Point, list[_Mark]]) -> None:
    """Those at one place stand side by side, or in a block if they are many."""
    figure = axes.get_figure(root=True)
    for point, together in marks.items():
        x, y = town.on_page(point)
        across = len(together) if len(together) <= _MOST_IN_A_ROW else math.ceil(math.sqrt(len(together)))
        is_small = across < len(together) and all(mark.number is None for mark in together)
        apart = _APART / 2 if is_small else _APART
        for at, (look, number) in enumerate(together):
            shift = apart * (at % across - (across - 1) / 2), -apart * (at // across)
            there = offset_copy(axes.transData, figure, *shift, "points")
            # Each number lies just above its own mark, so that a neighbour hides both or neither.
            layer = 6 + (look["marker"] in (LEFT["marker"], SHELTER["marker"])) + len(axes.lines) / 10_000
            axes.plot(x, y, transform=there, zorder=layer, **look)
            text: dict[str, Any] = NUMBER | {"transform": there, "zorder": layer, "color": "white"}
            if look is _UNUSABLE:
                axes.plot(x, y, "x", color="white", markersize=9, transform=there, zorder=layer)
            if look in (LEFT, _STRANDED, _UNUSABLE):
                below = offset_copy(there, figure, 0, -11, "points")
                text |= {"transform": below, "color": RED, "fontsize": 7, "path_effects": HALO}
            elif look is SHELTER:
                text["color"] = "black"
            if number is not None:
                word = " stranded" * (look is _STRANDED) + " unusable" * (look is _UNUSABLE)
                axes.text(x, y, f"{number}{word}", clip_on=True, **text)


def _key(look: dict[str, Any], label: str) -> Artist:
    line = Line2D([], [], label=label, **look)
    line.set_markersize(8)
    return line
