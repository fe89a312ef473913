"""A run as a GIF."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch

from ....core.terrain import Cell
from ....domains.wildfire.outcome import SimulationResult
from ....domains.wildfire.record import Record
from ....domains.wildfire.rules import WildfireProblem
from ..pace import current_pace
from .figures import blank_figure
from .fire_scene import BURNED_OUT, BURNING, CASUALTY, IGNITION, MARK, ROUTE, WIDTH, Scene, Style
from .gif import write_gif

_FRAMES, _FRAME_MILLISECONDS = 48, 130
_WORKER: Style = MARK | {"marker": "o", "markersize": 6, "color": "white", "label": "worker"}
_LEADER: Style = MARK | {"marker": "^", "markersize": 9, "color": "white", "label": "leader"}


def animate_fire(
    file: Path, problem: WildfireProblem, record: Record, result: SimulationResult, title: Sequence[str]
) -> None:
    current_pace().stop_if_interrupted()
    scene = Scene(problem, record, result.unfought_minutes)
    with blank_figure(WIDTH, scene.height) as figure:
        axes = figure.subplots()
        ground = scene.draw_ground(axes)
        cast = _Cast(axes, scene)
        scene.finish(figure, result.name, title, [*cast.key, *scene.draw_unfought(axes), *ground])
        minutes = np.linspace(0, record.minutes, _FRAMES).tolist()
        write_gif(file, figure, cast.artists, cast.pose, minutes, _FRAME_MILLISECONDS)


class _Cast:
    """The artists that change from frame to frame."""

    def __init__(self, axes: Axes, scene: Scene) -> None:
        self._scene = scene
        self._fire = scene.paint(axes, np.zeros((*scene.relief.shape, 4)))
        self._line, line_key = scene.draw_line(axes)
        self._routes = LineCollection([], **ROUTE)
        axes.add_collection(self._routes, autolim=False)
        self._marks = [axes.plot([], [], **style)[0] for style in (IGNITION, _WORKER, _LEADER, CASUALTY)]
        box = {"facecolor": "white", "linewidth": 0.5}
        self._clock = axes.text(0.02, 0.975, "", transform=axes.transAxes, va="top", fontsize=11, bbox=box)
        self.artists: list[Artist] = [self._fire, self._routes, self._line, *self._marks, self._clock]
        self.key: list[Artist] = [
            Patch(facecolor=BURNING, label="burning"),
            Patch(facecolor=BURNED_OUT, label="burned out"),
            *line_key,
            *self._marks[: None if scene.record.agents else 1],
        ]

    def pose(self, minute: float) -> None:
        scene, record = self._scene, self._scene.record
        state = (record.arrival[scene.part] <= minute) * (1 + (record.burned_out[scene.part] <= minute))
        self._fire.set_data(np.array([(0, 0, 0, 0), to_rgba(BURNING), to_rgba(BURNED_OUT, 0.85)])[state])
        self._line.set_verts(scene.line_by(minute))
        tracks = [[cell for when, cell in agent.track if when <= minute] for agent in record.agents]
        self._routes.set_segments([scene.places(track).T for track in tracks])
        workers: list[Cell] = []
        leaders: list[Cell] = []
        fallen: list[Cell] = []
        for agent, track in zip(record.agents, tracks, strict=True):
            leads = agent.number == 0 or (agent.led_from is not None and agent.led_from <= minute)
            is_dead = agent.died is not None and agent.died <= minute
            (fallen if is_dead else leaders if leads else workers).extend(track[-1:])
        lit = [fire.cell for fire in scene.problem.ignitions if fire.minute <= minute]
        for mark, cells in zip(self._marks, (lit, workers, leaders, fallen), strict=True):
            mark.set_data(*scene.places(cells))
        self._clock.set_text(f"minute {minute:.0f}")
