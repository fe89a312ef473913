"""One frame of a film on Matplotlib axes. Each sort of thing has its own shape as well as its own colour."""

import base64
import io
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.image import imread
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ..films.film import Film
from .figures import BLUE, ORANGE

_MOST_CELLS_RULED = 64  # along a side
_LEAST_POINTS_LABELLED = 13
_MARKERS: dict[str, dict[str, Any]] = {
    "truck": {"marker": "s", "color": BLUE, "label": "truck"},
    "person": {"marker": "o", "color": "#00694b", "label": "person"},
    "ccv": {"marker": "D", "color": "#6b21a8", "label": "CCV"},
    "crew": {"marker": "o", "color": "white", "markeredgecolor": "black", "label": "crew"},
    "goal": {"marker": "*", "color": BLUE, "label": "goal"},
    "fire": {"marker": "^", "color": ORANGE, "label": "fire"},
}


def fitted(film: Film, most_width: float, most_height: float) -> tuple[float, float]:
    """The inches of the largest picture of its grid that fits, with cells of at most 0.7."""
    cell = min(most_width / film.columns, most_height / (film.rows * film.cell_aspect), 0.7)
    return cell * film.columns, cell * film.rows * film.cell_aspect


class Stage:
    def __init__(self, axes: Axes, film: Film, inches_wide: float, *, is_numbered: bool = True) -> None:
        self._axes, self._film = axes, film
        self.points = 72 * inches_wide / film.columns  # across one cell
        size = 11 if film.backdrop else max(0.68 * self.points, 3.5)
        self._draw_ground(is_numbered)
        self._trail = axes.plot([], [], color=ORANGE, linewidth=2)[0]
        shapes = dict.fromkeys(actor.shape for actor in film.actors)
        self._marks = {shape: self._mark(shape, size * (0.8 if shape == "ccv" else 1)) for shape in shapes}
        style: dict[str, Any] = {"ha": "center", "va": "center_baseline", "color": "white", "weight": "bold"}
        labelled = film.actors if self.points >= _LEAST_POINTS_LABELLED else ()
        self._labels = [
            (actor, axes.text(0, 0, actor.label, fontsize=size / 2, zorder=5, **style)) for actor in labelled
        ]
        self.moving: list[Artist] = [self._trail, *self._marks.values(), *(text for _, text in self._labels)]
        self.key = [Line2D([], [], linestyle="", **_MARKERS[shape]) for shape in shapes]
        self.key += [Line2D([], [], linestyle="", **_MARKERS["fire"])] * bool(film.fires)

    def pose(self, frame: int) -> None:
        actors = self._film.actors
        for shape, mark in self._marks.items():
            cells = [cell for actor in actors if actor.shape == shape and (cell := actor.cell_on(frame))]
            mark.set_data([column for _, column in cells], [row for row, _ in cells])
        for actor, text in self._labels:
            cell = actor.cell_on(frame)
            text.set(visible=cell is not None, position=(cell or (0, 0))[::-1])
        for crew in (actor for actor in actors if actor.shape == "crew"):
            self._trail.set_data(*np.array(crew.cells[: frame + 1]).T[::-1])

    def _mark(self, shape: str, size: float) -> Line2D:
        return self._axes.plot([], [], linestyle="", markersize=size, zorder=4, **_MARKERS[shape])[0]

    def _draw_ground(self, is_numbered: bool) -> None:
        axes, film = self._axes, self._film
        extent = (-0.5, film.columns - 0.5, film.rows - 0.5, -0.5)
        is_ruled = not film.backdrop and max(film.rows, film.columns) <= _MOST_CELLS_RULED
        if film.backdrop:
            axes.imshow(imread(io.BytesIO(base64.b64decode(film.backdrop.partition(",")[2]))), extent=extent)
        elif film.fires:
            burning, (rows, columns) = np.zeros((film.rows, film.columns)), np.array(film.fires).T
            burning[rows, columns] = 1
            colours = ListedColormap(["white", "#ffdfc2" if is_ruled else "#f0a878"])
            axes.imshow(burning, cmap=colours, vmin=0, vmax=1, extent=extent, interpolation="nearest")
            if is_ruled:
                self._mark("fire", 0.55 * self.points).set_data(columns, rows)
        if is_ruled:
            axes.vlines(np.arange(film.columns) - 0.5, *extent[2:], color="#c5ccd6", linewidth=0.5)
            axes.hlines(np.arange(film.rows) - 0.5, *extent[:2], color="#c5ccd6", linewidth=0.5)
        axes.set(xlim=extent[:2], ylim=extent[2:], aspect=film.cell_aspect)
        axes.spines[:].set(visible=True, linewidth=1.5)
        if film.has_exit:
            axes.spines["left"].set(linestyle=":", color="#00694b")
        if is_numbered and not film.backdrop:
            axes.set(xlabel="column", ylabel="row; trucks exit on this side" if film.has_exit else "row")
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
        else:
            axes.set(xticks=[], yticks=[])
