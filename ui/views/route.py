"""A crew's route as cells, figures, a picture and files for maps."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...core.results import Result
from .text import PAGE_WIDTH, table
from .words import View

if TYPE_CHECKING:
    from ...domains.route.rules import Plan, RouteProblem

_MOST_LISTED = 80
_SHOWN_AT_EACH_END = 3
_PACES = {"tobler": "by Tobler's hiking function", "crew": "at the pace of a loaded crew"}


def plan_lines(problem: "RouteProblem", plan: "Plan") -> Iterator[str]:
    yield "Cells, as (row, column) from 0:"
    cells = [f"({row},{column})" for row, column in plan]
    if len(cells) <= _MOST_LISTED:
        yield from textwrap.wrap(" ".join(cells), PAGE_WIDTH)
    else:
        yield " ".join([*cells[:_SHOWN_AT_EACH_END], "...", *cells[-_SHOWN_AT_EACH_END:]])
        yield f"--trace, --json or --out FILE gives all {len(cells):,} cells."
    yield ""


def trace_lines(problem: "RouteProblem", result: Result) -> Iterator[str]:
    from ...domains.route.figures import steps_of
    from ...domains.route.rules import MICRO

    if result.plan is None:
        return
    unit, heights = problem.costs.unit, problem.terrain.heights
    rows = [
        ["step", "move", "cell", "height, m", "run, m", "slope", f"cost, {unit}", f"so far, {unit}"],
        ["0", "-", str(tuple(result.plan[0])), f"{heights[problem.start]:.1f}", "-", "-", "-", "0.000"],
    ]
    total = 0
    for number, step in enumerate(steps_of(problem, result.plan), start=1):
        cost = problem.step_cost(step.cell, step.beside) or 0
        total += cost
        down, right = step.beside[0] - step.cell[0], step.beside[1] - step.cell[1]
        move = ("N", "", "S")[down + 1] + ("W", "", "E")[right + 1]
        ground = [f"{heights[step.beside]:.1f}", f"{step.run:.1f}", f"{step.rise / step.run:+.1%}"]
        costs = [f"{cost / MICRO:.3f}", f"{total / MICRO:.3f}"]
        rows.append([str(number), move, str(tuple(result.plan[number])), *ground, *costs])
    yield from table(rows, right={0, 3, 4, 5, 6, 7})
    yield ""


def figure_facts(result: Result) -> Iterator[tuple[str, str]]:
    if figures := result.route:
        yield "Distance", f"{figures['distance_m']:,.1f} m on the map"
        yield "Climb", f"{figures['climb_m']:,.1f} m"
        yield "Descent", f"{figures['descent_m']:,.1f} m"
        yield "Steepest step", f"{figures['steepest_step']:.1%}"
        yield "Steepest ground", f"{figures['steepest_ground']:.1%}"
        yield "Time", f"{_duration(figures['time_s'])}, {_PACES[figures['time_model']]}"


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes < 60:
        return f"{minutes} min {rest} s" if minutes else f"{rest} s"
    return "{:,} h {} min".format(*divmod(round(seconds / 60), 60))


VIEW = View(
    cost_name="cost",
    length_unit="step",
    plan_lines=plan_lines,
    trace_lines=trace_lines,
    cost_unit=lambda result: result.route["cost_unit"] if result.route else "",
    figure_facts=figure_facts,
)
