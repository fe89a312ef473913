"""One frame of a film on Matplotlib axes. Each sort of thing has its own shape as well as its own colour."""

import base64
import io
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from ..films.film import Cell, Film
from .figures import BLUE, ORANGE
from .zones import Zones

_MOST_CELLS_RULED = 64  # along a side
_LEAST_POINTS_LABELLED = 13
_LEAST_POINTS_NOTED = 20
_GREEN, _WALL, _LATER = "#00694b", "#4b5563", "#fff3c4"
_NOTES = "\N{MULTIPLICATION SIGN} priority, by deadline"
_LOADS = "1/2: 1 on board, 2 seats"
_MARKERS: dict[str, dict[str, Any]] = {
    "truck": {"marker": "s", "color": BLUE, "label": "truck"},
    "person": {"marker": "o", "color": _GREEN, "label": "person"},
    "left": {"marker": "X", "color": "#9f1239", "label": "left behind"},
    "ccv": {"marker": "D", "color": "#6b21a8", "label": "CCV"},
    "crew": {"marker": "o", "color": "white", "markeredgecolor": "black", "label": "crew"},
    "goal": {"marker": "*", "color": BLUE, "label": "goal"},
    "fire": {"marker": "^", "color": ORANGE, "label": "fire"},
}


def fitted(film: Film, most_width: float, most_height: float) -> tuple[float, float]:
    """The inches of the largest picture of its grid that fits, with cells of at most 0.7."""
    cell = min(most_width / film.columns, most_height / (film.rows * film.cell_aspect), 0.7)
    return cell * film.columns, cell * film.rows * film.cell_aspect


def _indices(cells: tuple[Cell, ...]) -> tuple[np.ndarray, ...]:
    return tuple(np.array(cells, int).reshape(-1, 2).T)


class Stage:
    def __init__(self, axes: Axes, film: Film, inches_wide: float, *, is_numbered: bool = True) -> None:
        self._axes, self._film = axes, film
        self.points = 72 * inches_wide / film.columns  # across one cell
        size = 11 if film.backdrop else max(0.68 * self.points, 3.5)
        self._burn_turns: dict[Artist, int] = {}
        self._lines: list[Artist] = []  # which lie over the ground
        self._draw_ground(is_numbered)
        self._zones = Zones(axes, film, self.points, is_labelled=self.points > _LEAST_POINTS_NOTED)
        self._trail = axes.plot([], [], color=ORANGE, linewidth=2)[0]
        self._conflicts = axes.plot([], [], color="#be123c", linewidth=1.5, label="conflict")[0]
        self._shapes = ["left" if actor.is_left_behind else actor.shape for actor in film.actors]
        shapes = dict.fromkeys(self._shapes)
        self._marks = {shape: self._mark(shape, size * (0.8 if shape == "ccv" else 1)) for shape in shapes}
        style: dict[str, Any] = {"ha": "center", "va": "center_baseline", "color": "white", "weight": "bold"}
        labelled = film.actors if self.points >= _LEAST_POINTS_LABELLED else ()
        self._labels = [
            (actor, axes.text(0, 0, actor.label, fontsize=size / 2, zorder=5, **style)) for actor in labelled
        ]
        noted = [actor for actor in film.actors if actor.note_on(0) and self.points > _LEAST_POINTS_NOTED]
        above: dict[str, Any] = {"ha": "center", "va": "bottom", "fontsize": 7, "zorder": 6}
        above["transform"] = offset_copy(
            axes.transData, axes.get_figure(root=True), y=size / 2, units="points"
        )
        self._notes = [(actor, axes.text(0, 0, "", **above)) for actor in noted]
        self._labels += self._notes
        self.moving: list[Artist] = [self._trail, *self._marks.values(), *(text for _, text in self._labels)]
        self.moving[:0] = [*self._zones.artists, self._conflicts]
        if film.later_fires:
            self.moving = [self._ground, *self._lines, self._flames, *self._burn_turns, *self.moving]
        self.key: list[Artist] = [Line2D([], [], linestyle="", **_MARKERS[shape]) for shape in shapes]
        self.key += [Line2D([], [], linestyle="", **_MARKERS["fire"])] * bool(film.fires or film.later_fires)
        later = "burns from the turn shown" if self._burn_turns else "burns later (paler: later)"
        self.key += [Patch(color=_LATER, label=later)] * bool(film.later_fires)
        self.key += [self._conflicts] * bool(film.conflicts)
        self.key += [Patch(color=_WALL, label="wall")] * bool(film.walls)
        self.key += [Line2D([], [], color=_GREEN, linewidth=4, label="exit")] * bool(film.exits)
        self.key += self._zones.key
        self.key += [Patch(color="none", label=_NOTES)] * any(actor.note for actor in noted)
        self.key += [Patch(color="none", label=_LOADS)] * any(actor.seats for actor in noted)

    def pose(self, frame: int, *, shows_all_zones: bool = False) -> None:
        actors = self._film.actors
        if not shows_all_zones:
            self._zones.pose(frame)
        for actor, text in self._notes:
            text.set_text(actor.note_on(frame))
        for shape, mark in self._marks.items():
            alike = (actor for actor, its in zip(actors, self._shapes, strict=True) if its == shape)
            cells = [cell for actor in alike if (cell := actor.cell_on(frame))]
            mark.set_data([column for _, column in cells], [row for row, _ in cells])
        for actor, text in self._labels:
            cell = actor.cell_on(frame)
            text.set(visible=cell is not None, position=(cell or (0, 0))[::-1])
        for crew in (actor for actor in actors if actor.shape == "crew"):
            self._trail.set_data(*np.array(crew.cells[: frame + 1]).T[::-1])
        if self._film.conflicts:
            pairs, gap = self._film.conflicts[frame], (np.nan, np.nan)
            ends = [(actors[one].cells[frame], actors[other].cells[frame], gap) for one, other in pairs]
            self._conflicts.set_data(*np.reshape(ends, (-1, 2)).T[::-1])
        if self._film.later_fires:
            self._burn(frame)

    def _burn(self, frame: int) -> None:
        turns = self._turns
        colours = np.ones((*turns.shape, 3))
        burns = np.isfinite(turns)
        lateness = (turns[burns] / max(turns[burns].max(initial=0), 1))[:, np.newaxis]
        colours[burns] = (1 - lateness) * to_rgb("#ffe98f") + lateness * to_rgb("#fffcee")
        colours[turns <= frame] = to_rgb("#ffcfa8" if self._is_ruled else "#e8793a")
        colours[_indices(self._film.walls)] = to_rgb(_WALL)
        self._ground.set_data(colours)
        if self._is_ruled:
            self._flames.set_data(*np.nonzero(turns <= frame)[::-1])
        for text, turn in self._burn_turns.items():
            text.set_visible(frame < turn)

    def _draw_fire_and_walls(self, extent: tuple[float, float, float, float]) -> None:
        axes, film = self._axes, self._film
        self._turns = np.full((film.rows, film.columns), np.inf)
        self._turns[_indices(film.fires)] = 0
        for row, column, turn in film.later_fires:
            self._turns[row, column] = turn
            if self.points > _LEAST_POINTS_NOTED:
                corner = axes.text(
                    column - 0.42, row + 0.45, str(turn), va="bottom", fontsize=7, color="#9a3412"
                )
                self._burn_turns[corner] = turn
        self._ground = axes.imshow(np.ones((1, 1, 3)), extent=extent, interpolation="nearest")
        self._flames = self._mark("fire", 0.55 * self.points)
        self._flames.set_zorder(3)
        self._burn(0)

    def _draw_exit(self, side: str, at: int | None) -> Line2D:
        film, is_upright = self._film, side in ("left", "right")
        edge = {"right": film.columns, "bottom": film.rows}.get(side, 0) - 0.5
        first, last = (0, (film.rows if is_upright else film.columns) - 1) if at is None else (at, at)
        ends = [edge, edge], [first - 0.5, last + 0.5]
        style: dict[str, Any] = {"linewidth": 5, "clip_on": False, "zorder": 3}
        style["solid_capstyle"] = "butt" if self._is_ruled else "projecting"  # a tiny cell must still show
        return self._axes.plot(*(ends if is_upright else ends[::-1]), color=_GREEN, **style)[0]

    def _mark(self, shape: str, size: float) -> Line2D:
        return self._axes.plot([], [], linestyle="", markersize=size, zorder=4, **_MARKERS[shape])[0]

    def _draw_ground(self, is_numbered: bool) -> None:
        axes, film = self._axes, self._film
        extent = (-0.5, film.columns - 0.5, film.rows - 0.5, -0.5)
        self._is_ruled = not film.backdrop and max(film.rows, film.columns) <= _MOST_CELLS_RULED
        if film.backdrop:
            axes.imshow(imread(io.BytesIO(base64.b64decode(film.backdrop.partition(",")[2]))), extent=extent)
        elif film.fires or film.later_fires or film.walls:
            self._draw_fire_and_walls(extent)
        if self._is_ruled:
            self._lines += [
                axes.vlines(np.arange(film.columns) - 0.5, *extent[2:], color="#c5ccd6", linewidth=0.5),
                axes.hlines(np.arange(film.rows) - 0.5, *extent[:2], color="#c5ccd6", linewidth=0.5),
            ]
        self._lines += [*axes.spines.values(), *(self._draw_exit(*way) for way in film.exits)]
        axes.set(xlim=extent[:2], ylim=extent[2:], aspect=film.cell_aspect)
        axes.spines[:].set(visible=True, linewidth=1.5)
        if is_numbered and not film.backdrop:
            axes.set(xlabel="column", ylabel="row")
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
        else:
            axes.set(xticks=[], yticks=[])
