"""When the fire reached each cell, with the team's lines, routes and casualties."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure

from ....domains.wildfire.outcome import SimulationResult
from ....domains.wildfire.record import Record
from ....domains.wildfire.rules import WildfireProblem
from .figures import caption, drawing
from .fire_scene import CASUALTY, HALO, IGNITION, MARK, ROUTE, WIDTH, Scene, Style

_START: Style = MARK | {"marker": "o", "markersize": 5, "color": "white", "label": "start"}
_PLACE: Style = MARK | {"marker": "^", "markersize": 7, "color": "white", "label": "place"}
_LABEL_BOX = {"facecolor": "white", "linewidth": 0, "pad": 0.8, "alpha": 0.85}
_MOST_PLACES_NAMED = 20


def plot_fire(
    file: Path | None,
    problem: WildfireProblem,
    record: Record,
    result: SimulationResult,
    title: Sequence[str],
) -> Figure:
    scene = Scene(problem, record, result.unfought_minutes)
    with drawing(file, WIDTH, scene.height) as figure:
        axes = figure.subplots()
        ground = scene.draw_ground(axes)
        _draw_arrival(axes, scene)
        key: list[Artist] = [*axes.plot(*scene.places([fire.cell for fire in problem.ignitions]), **IGNITION)]
        key += [*scene.draw_line(axes)[1], *_draw_team(axes, scene), *scene.draw_unfought(axes), *ground]
        key += _draw_places(axes, scene)
        scene.finish(figure, result.name, title, key)
    return figure


def _draw_arrival(axes: Axes, scene: Scene) -> None:
    """In bands that grow lighter with time, each with its outline, so that they survive a grey print."""
    if not scene.burned.any():
        return
    minutes = np.where(scene.burned, scene.record.arrival, np.nan)
    levels, tints = scene.bands()
    colours = ListedColormap(tints)
    norm = BoundaryNorm(levels, colours.N, clip=True)
    bands = scene.paint(axes, minutes[scene.part], cmap=colours, norm=norm, alpha=0.85)
    axes.figure.colorbar(bands, cax=axes.inset_axes((1.02, 0, 0.025, 1)), label="fire arrives, minute")
    for level in (*levels[1:-1], np.inf):
        scene.outline(axes, minutes < level, colors="#401010", linewidths=0.4)


def _draw_places(axes: Axes, scene: Scene) -> list[Artist]:
    rows, columns = (range(size)[part] for size, part in zip(scene.burned.shape, scene.part, strict=True))
    seen = {name: cell for name, cell in scene.problem.places if cell[0] in rows and cell[1] in columns}
    spots = scene.places([*seen.values()])
    if len(seen) <= _MOST_PLACES_NAMED:
        for name, spot in zip(seen, spots.T, strict=True):
            style: Style = {"textcoords": "offset points", "ha": "center", "bbox": _LABEL_BOX, "zorder": 7}
            axes.annotate(caption(name, 20), tuple(spot), (0, 7), in_layout=False, **style)
    return [*axes.plot(*spots, **_PLACE)] if seen else []


def _draw_team(axes: Axes, scene: Scene) -> list[Artist]:
    agents = scene.record.agents
    if not agents:
        return []
    routes = [
        axes.plot(
            *scene.places([cell for _, cell in agent.track]), label="route", path_effects=HALO, **ROUTE
        )[0]
        for agent in agents
    ]
    key: list[Artist] = [
        routes[0],
        *axes.plot(*scene.places([agent.track[0][1] for agent in agents]), **_START),
    ]
    if fallen := [agent.track[-1][1] for agent in agents if agent.died is not None]:
        key += axes.plot(*scene.places(fallen), **CASUALTY)
    return key
