"""A route's page: the route on its ground, its profile and its steep parts."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....core.results import Result
from ....domains.route.figures import Step, steps_of
from ....domains.route.rules import MICRO, RouteProblem
from ..films.no_plan import no_plan_words
from ..plots.figures import ORANGE
from ..plots.route import relief_for
from ..relief import Relief
from ..solution import summary
from .ground import ground, ground_page, in_view, overlay, sharpened

_MOST_FRAMES = 2000
_COLOURS = {"route": ORANGE, "climb": "#7a0c2e", "descent": "#1746c4", "cliff": "#5b2a86"}
_CLIFF_PIXELS = 3  # on each side of the border between two cells


def page(problem: RouteProblem, result: Result) -> str:
    cells = [problem.terrain.from_raster(cell) for cell in result.plan or ()]
    relief = sharpened(relief_for(problem, cells))
    cliffs = _cliffs(relief, problem.costs.max_slope)
    film: dict[str, Any] = {
        "frame_name": "step",
        "captions": [""],
        "ground": ground(relief, relief.shaded(problem.closed)),
        "colours": _COLOURS,
        "start": in_view(relief, problem.start),
        "finish": in_view(relief, problem.goal),
        "cliffs": overlay(cliffs, _COLOURS["cliff"]) if cliffs.any() else None,
        "max_slope": problem.costs.max_slope,
        "easy_slope": problem.costs.easy_slope,
        "cells": [in_view(relief, cell) for cell in cells],
    }
    if result.plan is None:
        film["no_plan"] = no_plan_words(result)
    else:
        film |= _walk(problem, steps_of(problem, result.plan))
    return ground_page(result.name, film, summary(result)[1:], "RouteStage", ["route"])


def _walk(problem: RouteProblem, steps: Sequence[Step]) -> dict[str, Any]:
    """A very long route is drawn whole, but played at evenly spread steps."""
    terrain, unit = problem.terrain, problem.costs.unit
    cells = [problem.start, *(step.beside for step in steps)]
    along = list(accumulate((step.run for step in steps), initial=0.0))
    spent = list(accumulate((problem.step_cost(step.cell, step.beside) or 0 for step in steps), initial=0))
    shown = np.linspace(0, len(steps), min(len(steps), _MOST_FRAMES) + 1).round().astype(int).tolist()

    def caption(at: int) -> str:
        place = f"{terrain.to_raster(cells[at])}, {terrain.heights[cells[at]]:,.0f} m high"
        if not at:
            return f"At the start, {place}."
        slope = steps[at - 1].rise / steps[at - 1].run
        cost = f"Cost so far: {spent[at] / MICRO:,.1f} of {spent[-1] / MICRO:,.1f} {unit}"
        return f"At {place}, after {along[at]:,.0f} m. Slope {slope:+.0%}. {cost}."

    return {
        "frame_name": "step" if len(shown) == len(cells) else "frame",
        "captions": [caption(at) for at in shown],
        "steps": shown,
        "profile": [(round(along[at], 2), round(float(terrain.heights[cells[at]]), 2)) for at in shown],
        "steep": list(_steep_parts(steps, along, problem.costs.easy_slope)),
    }


def _steep_parts(steps: Sequence[Step], along: Sequence[float], easy: float) -> Iterator[dict[str, Any]]:
    """Each unbroken climb or descent that is steeper than `easy`, between two points of the route."""
    first = 0
    slopes = (step.rise / step.run for step in steps)
    for way, run in groupby(slopes, key=lambda slope: (slope > easy) - (slope < -easy)):
        part = list(run)
        last = first + len(part)
        if way:
            yield {
                "way": "climb" if way > 0 else "descent",
                "steps": (first, last),
                "metres": (round(along[first], 2), round(along[last], 2)),
                "slope": round(max(map(abs, part)), 4),
            }
        first = last


def _cliffs(relief: Relief, max_slope: float) -> NDArray[np.bool_]:
    """The pixels on a border between two cells, side by side, that is too steep to cross."""
    terrain, under = relief.terrain, relief.pixel_cells()
    heights = terrain.heights[relief.rows, relief.columns]
    runs = terrain.cell_height, terrain.cell_widths[relief.rows][under[0], None]
    marked = np.zeros([len(cells) for cells in under], bool)
    for axis, size in enumerate(relief.shape):
        pixel = size / len(under[axis])
        middles = (np.arange(len(under[axis])) + 0.5) * pixel
        reach = min(_CLIFF_PIXELS * pixel, 0.2) if pixel < 0.25 else 0.5
        before, after = (
            heights[np.ix_(cells, under[1]) if axis == 0 else np.ix_(under[0], cells)].astype(float)
            for side in (-reach, reach)
            for cells in [np.floor(middles + side).astype(int).clip(0, size - 1)]
        )
        marked |= abs(after - before) / runs[axis] > max_slope
    return marked
