"""An evacuation along a time axis: each truck's stops and load, or with no plan each group's chances."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ....core.results import Result
from ....domains.evacuation.driving import road_map_of
from ....domains.evacuation.obstacles import Obstacles
from ....domains.evacuation.rules import EvacuationProblem
from ....domains.evacuation.timetable import Day, minutes_of
from ....domains.evacuation.titles import title
from .figures import BLUE, GREY, caption

# None is a colour of the fire.
_TRUCK_COLOURS = ("#0072b2", "#009e73", "#7b3294", "#222222", "#56b4e9", "#cc79a7", "#6b7a00", "#23308f")
_MOST_NUMBERED = 40  # stops of one truck
_LOAD_HEIGHT = 0.62  # of a row
_TIME_AXIS = "minutes after the trucks start"

RED = "#c4001a"
GROUP: dict[str, Any] = {"linestyle": "", "marker": "o", "markersize": 11, "markeredgecolor": "white"}
LEFT: dict[str, Any] = GROUP | {"marker": "X", "markersize": 12, "color": RED}
SHELTER: dict[str, Any] = GROUP | {"marker": "s", "color": "white", "markeredgecolor": "black"}
NUMBER: dict[str, Any] = {"fontsize": 6, "fontweight": "bold", "ha": "center", "va": "center_baseline"}


def truck_colour(truck: int) -> str:
    return _TRUCK_COLOURS[truck % len(_TRUCK_COLOURS)]


def draw_days(axes: Axes, problem: EvacuationProblem, days: Sequence[Day]) -> None:
    fullest = max((entry.call.load for day in days for entry in day), default=0)
    for truck, day in enumerate(days):
        colour, times = truck_colour(truck), [minutes_of(problem, entry.call.ends) for entry in day]
        tops = [truck - _LOAD_HEIGHT * entry.call.load / (fullest or 1) for entry in day]
        axes.fill_between(times, tops, truck, step="post", color=colour, alpha=0.25, linewidth=0)
        axes.plot([0, *times[-1:]], [truck] * (1 + bool(day)), color=colour, linewidth=1.5)
        is_numbered = len(day) <= _MOST_NUMBERED
        size = {} if is_numbered else {"markersize": 4}
        for time, entry in zip(times, day, strict=True):
            is_group = entry.call.group is not None
            axes.plot(time, truck, **(GROUP | {"color": colour} if is_group else SHELTER) | size)
            if is_numbered:
                look: dict[str, Any] = NUMBER | (
                    {"fontsize": 4.2} if entry.number > 99 else {}
                )  # fits a disc
                axes.text(time, truck, str(entry.number), color="white" if is_group else "black", **look)
    for truck in road_map_of(problem).stranded_trucks:
        axes.annotate("stranded", (0, truck), (4, 0), textcoords="offset points", va="center", color=RED)
    names = [caption(title("truck", at, truck.name), 26) for at, truck in enumerate(problem.trucks)]
    axes.set_yticks(range(len(days)), names)
    shading = f"; shading shows the load, up to {fullest}" if fullest else ""
    axes.set(ylim=(len(days) - 0.5, -0.85), xlabel=_TIME_AXIS + shading)
    _dress(axes)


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
    axes.set(ylim=(len(problem.groups) - 0.3, -0.7), ylabel="group", xlabel=_TIME_AXIS)
    _dress(axes)


def _dress(axes: Axes) -> None:
    axes.set_xlim(0, max(axes.get_xlim()[1], 1))
    axes.grid(axis="x", color="#e6e6e6", linewidth=0.6)
    axes.set_axisbelow(True)
    axes.tick_params(axis="y", length=0, pad=8)
