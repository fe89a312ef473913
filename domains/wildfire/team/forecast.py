"""Where the leader expects a fire to go: the spread model, run on its own map and not on the true ground."""

from dataclasses import dataclass, replace

import numpy as np

from ....adapters.kernel import Flags, Floats
from ....core.budget import Budget
from ..fire.behaviour import HEADING_DOWN, HEADING_RIGHT, Behaviour
from ..fire.fuels import FUEL_MODELS
from ..fire.spread import Fire
from ..rules import NO_FUEL, Ignition, WildfireProblem
from .knowledge import BLACK, LINE, FireMap
from .windows import Window, beside

FORECAST_MINUTES = 480
_MARGIN = 32  # cells around the known fire
_LINE_RATES = np.full(max(FUEL_MODELS) + 1, np.inf)  # by the model's number
_LINE_RATES[list(FUEL_MODELS)] = [model.line_metres_per_minute for model in FUEL_MODELS.values()]
_LINE_FOR_A_SIDE = 1.15  # a cell's mean length of line, where some cells meet at corners


@dataclass(frozen=True, eq=False, kw_only=True)
class Forecast:
    """Its arrays cover the window."""

    window: Window
    cell_size: Floats  # metres down and across
    heights: Floats
    burned: Flags  # seen to have caught
    holds: Flags
    due: Floats  # minutes from now until the fire comes
    flames: Floats
    work: Floats  # the minutes that one worker needs to build line there
    heading: Floats  # of the head, as a unit vector


def forecast(problem: WildfireProblem, known: FireMap, box: Window, now: float, budget: Budget) -> Forecast:
    """For the fire that has been seen in a box. Of the problem, only the weather and the team are read."""
    assert problem.team
    window = box.widened(_MARGIN, problem.terrain)
    marks, fuel, terrain = known.marks[window], known.fuel(window), known.terrain(window)
    burned = np.zeros(marks.shape, np.bool_)
    burned[Window.holding(window.inner(box.first), window.inner(box.last))] = known.marks[box] >= BLACK
    rim = burned & beside(~burned)
    believed = replace(
        problem,
        terrain=terrain,
        fuel=np.where((marks == LINE) | ((marks >= BLACK) & ~rim), NO_FUEL, fuel).astype(np.int16),
        impassable=known.closed(window),
        ignitions=tuple(Ignition(window.inner(cell), known.caught.item(cell)) for cell in window.cells(rim)),
    )
    began = min((ignition.minute for ignition in believed.ignitions), default=now)
    fire = Fire(believed, Behaviour.of(believed, began), budget)
    heading = fire.behaviour.at(believed, now).cells[rim][:, [HEADING_DOWN, HEADING_RIGHT]].sum(axis=0)
    fire.advance(now + FORECAST_MINUTES)
    cell_size = np.array([terrain.cell_height, believed.cell_width])
    return Forecast(
        window=window,
        cell_size=cell_size,
        heights=terrain.heights.astype(np.float64),
        burned=burned,
        holds=fire.holds,
        due=fire.arrival - now,
        flames=fire.flame,
        work=_LINE_FOR_A_SIDE * cell_size.max() / (_LINE_RATES[fuel] * problem.team.crew_size),
        heading=heading / np.hypot(*heading) if heading.any() else np.array(problem.weather.at(now).downwind),
    )
