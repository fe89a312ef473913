"""An evacuation along a time axis: each truck's stops and load, or with no plan each group's chances."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ....adapters.kernel import Floats
from ....core.results import Result
from ....domains.evacuation.obstacles import Obstacles
from ....domains.evacuation.rules import EvacuationProblem
from ....domains.evacuation.time_words import time_after
from ....domains.evacuation.timetable import Day, minutes_of
from ....domains.evacuation.titles import title
from ..evacuation import origin_of_time
from .figures import BLUE, GREY, caption
from .town_frame import stranded_in

# Those of player.css. None is a colour of the fire.
_TRUCK_COLOURS = ("#005f9e", "#a3268f", "#7d6200", "#007c89", "#5b3fd0", "#7a4326", "#4d7300", "#39424f")
_MOST_NUMBERED = 24  # trucks
_ROW_HEIGHT, _UNNUMBERED_ROW_HEIGHT = 0.5, 0.15  # inches
_LOAD_HEIGHT, _MARKS_BELOW = 0.4, 0.33  # of a row
_TICK_MINUTES = (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720)
_MOST_TICKS = 9

RED = "#c4001a"
GROUP: dict[str, Any] = {"linestyle": "", "marker": "o", "markersize": 11, "markeredgecolor": "white"}
LEFT: dict[str, Any] = GROUP | {"marker": "X", "markersize": 12, "color": RED}
SHELTER: dict[str, Any] = GROUP | {"marker": "s", "color": "white", "markeredgecolor": "black"}
BROKEN: dict[str, Any] = GROUP | {"marker": "v", "color": RED, "markeredgecolor": "black"}
APART = 12.5  # points between numbered marks
_HALT: dict[str, Any] = SHELTER | {"marker": "D", "markersize": 7}
_NUMBER: dict[str, Any] = {"fontsize": 6, "fontweight": "bold", "ha": "center", "va": "center_baseline"}


def truck_colour(truck: int) -> str:
    return _TRUCK_COLOURS[truck % len(_TRUCK_COLOURS)]


def draw_mark(axes: Axes, x: float, y: float, look: dict[str, Any], number: int | None) -> None:
    axes.plot(x, y, zorder=6, **look)
    if number is not None:
        text: dict[str, Any] = _NUMBER | ({"fontsize": 4.2} if number > 99 else {})  # fits a disc
        axes.text(x, y, str(number), color="black" if look is SHELTER else "white", zorder=6, **text)


def height_of(days: Sequence[Day]) -> float:
    return len(days) * (_ROW_HEIGHT if len(days) <= _MOST_NUMBERED else _UNNUMBERED_ROW_HEIGHT)


def draw_days(axes: Axes, problem: EvacuationProblem, days: Sequence[Day]) -> None:
    fullest = max((entry.call.load for day in days for entry in day), default=0)
    for truck, day in enumerate(days):
        colour, times = truck_colour(truck), [minutes_of(problem, entry.call.ends) for entry in day]
        tops = [truck - _LOAD_HEIGHT * entry.call.load / (fullest or 1) for entry in day]
        axes.fill_between(times, tops, truck, step="post", color=colour, alpha=0.25, linewidth=0)
        ready = minutes_of(problem, problem.trucks[truck].ready if day else 0)
        axes.plot([ready, *times[-1:]], [truck] * (1 + bool(day)), color=colour, linewidth=1.5)
        if ready:
            axes.plot(ready, truck, ">", color=colour)
            axes.annotate(
                "ready", (ready, truck), (0, 5), textcoords="offset points", ha="center", fontsize=7
            )
        chairs = [truck - _LOAD_HEIGHT * entry.call.wheelchairs / (fullest or 1) for entry in day]
        if any(entry.wheelchairs for entry in day):
            axes.fill_between(times, chairs, truck, step="post", color=colour, alpha=0.45, linewidth=0)
    for truck in stranded_in(problem, days):
        axes.annotate("stranded", (0, truck), (4, 0), textcoords="offset points", va="center", color=RED)
    nouns = {entry.noun for day in days for entry in day}
    for noun, look in (("halt", _HALT), ("breakdown", BROKEN)):
        if noun in nouns:
            axes.plot([], [], label=noun, **look)
    is_roomy = len(days) <= _MOST_NUMBERED
    names = [caption(title("truck", at, truck.name), 60) for at, truck in enumerate(problem.trucks)]
    axes.set_yticks(range(len(days)), [textwrap.fill(name, 26) if is_roomy else name for name in names])
    axes.tick_params(axis="y", labelsize=9 if is_roomy else 7)
    shading = f"; shading shows the load, up to {fullest}" if fullest else ""
    shading += ", with wheelchair users darker" * any(entry.wheelchairs for day in days for entry in day)
    axes.set(ylim=(len(days) - 0.4, -0.6))
    _dress(axes, problem, shading)


def draw_stops(axes: Axes, problem: EvacuationProblem, days: Sequence[Day]) -> None:
    """Numbers stand in order below the line, as near to their times as there is room for.

    The axes must have their final size.
    """
    last = axes.get_xlim()[1]
    apart = APART * last / (axes.bbox.width * 72 / axes.figure.dpi)  # minutes
    for truck, day in enumerate(days):
        looks = {
            "group": GROUP | {"color": truck_colour(truck)},
            "shelter": SHELTER,
            "halt": _HALT,
            "breakdown": BROKEN,
        }
        times = np.array([minutes_of(problem, entry.call.ends) for entry in day])
        if len(days) > _MOST_NUMBERED or len(day) * apart > last:
            for noun, look in looks.items():
                own = times[[at for at, entry in enumerate(day) if entry.noun == noun]]
                small: dict[str, Any] = look | {"markersize": 4, "markeredgewidth": 0.5}
                axes.plot(own, [truck] * len(own), **small)
            continue
        for time, spread, entry in zip(times, _spread(times, apart, last), day, strict=True):
            axes.plot([time, spread], [truck, truck + _MARKS_BELOW], color=truck_colour(truck), linewidth=0.8)
            number = None if entry.call.halt else entry.number
            draw_mark(axes, spread, truck + _MARKS_BELOW, looks[entry.noun], number)


def _spread(times: Floats, apart: float, last: float) -> Floats:
    """Halfway between pushing them all later, and all earlier."""
    room = apart * (np.arange(len(times)) + 0.5)
    later, earlier = np.maximum.accumulate(times - room), np.minimum.accumulate((times - room)[::-1])[::-1]
    spread: Floats = ((later + earlier) / 2).clip(0, last - apart * len(times)) + room
    return spread


def draw_chances(axes: Axes, problem: EvacuationProblem, result: Result) -> None:
    obstacles = Obstacles(problem, result.horizon)
    marks: dict[str, list[tuple[float, int]]] = {"earliest pickup": [], "deadline": [], "cannot be saved": []}
    for number, group in enumerate(problem.groups):
        pickup = obstacles.earliest_pickup(number)
        label = "cannot be saved" if obstacles.against_group(number) else "earliest pickup"
        marks[label].append((minutes_of(problem, pickup or 0), number))
        if group.deadline is not None:
            marks["deadline"].append((minutes_of(problem, group.deadline), number))
            span = minutes_of(problem, pickup or 0), minutes_of(problem, group.deadline)
            axes.plot(span, [number] * 2, color=GREY, linewidth=0.6)
    looks: list[dict[str, Any]] = [
        GROUP | {"color": BLUE, "markersize": 6},
        {"linestyle": "", "marker": "|", "color": "black"},
        LEFT,
    ]
    for (label, points), look in zip(marks.items(), looks, strict=True):
        if points:
            axes.plot(*zip(*points, strict=True), label=label, clip_on=False, **look)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(ylim=(len(problem.groups) - 0.3, -0.7), ylabel="group")
    _dress(axes, problem)


def _dress(axes: Axes, problem: EvacuationProblem, note: str = "") -> None:
    last = max(axes.get_xlim()[1], 1)
    axes.set(xlim=(0, last), xlabel=f"minutes after {origin_of_time(problem)}{note}")
    if problem.clock is not None:
        least = last / _MOST_TICKS
        step = 60 * next((step for step in _TICK_MINUTES if step >= least), 1440 * math.ceil(least / 1440))
        ticks = range(-problem.clock % step, int(60 * last) + 1, step)
        labels = [time_after(problem, second, with_seconds=False).replace(" ", "\n", 1) for second in ticks]
        axes.set_xticks([second / 60 for second in ticks], labels)
        axes.set_xlabel(f"time of day{note}")
    axes.grid(axis="x", color="#e6e6e6", linewidth=0.6)
    axes.set_axisbelow(True)
    axes.tick_params(axis="y", length=0, pad=8)
