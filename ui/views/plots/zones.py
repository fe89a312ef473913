"""A film's constraints on Matplotlib axes: closed cells, limited areas, and who comes first."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch

from ..films.film import Film, Zone

_RED, _PURPLE = "#9f1239", "#6b21a8"
_CORNERS = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
_FILLS: dict[str, dict[str, Any]] = {
    "closed": {"facecolor": "none", "edgecolor": f"{_RED}99", "hatch": "////"},
    "limited": {"facecolor": f"{_PURPLE}22", "edgecolor": _PURPLE},
}
_WORDS = {"closed": "closed on the turns shown", "limited": "at most so many trucks"}


class Zones:
    def __init__(self, axes: Axes, film: Film, points: float, *, is_labelled: bool) -> None:
        self._film = film
        self._fills = [axes.add_collection(_fill(zone)) for zone in film.zones]
        self._outlines = [axes.add_collection(_outline(zone)) for zone in film.zones]
        style: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 14, "connectionstyle": "arc3,rad=0.2"}
        style |= {"color": _PURPLE, "shrinkA": 0.35 * points, "shrinkB": 0.35 * points, "zorder": 3.5}
        self._arrows = [
            axes.add_patch(FancyArrowPatch(first[::-1], then[::-1], **style)) for first, then in film.orders
        ]
        box = {"facecolor": "white", "linewidth": 0, "pad": 0.5, "alpha": 0.8}
        signs = [
            axes.text(column - 0.44, row - 0.44, text, va="top", fontsize=7, zorder=4.5, bbox=box)
            for row, column, text in (film.signs if is_labelled else ())
        ]
        self.artists: list[Artist] = [*self._fills, *self._outlines, *self._arrows, *signs]
        shapes = dict.fromkeys(zone.shape for zone in film.zones)
        self.key: list[Artist] = [Patch(**_FILLS[shape], label=_WORDS[shape]) for shape in shapes]
        if film.orders:
            self.key.append(Line2D([], [], linewidth=1, marker=">", color=_PURPLE, label="first, then"))

    def pose(self, frame: int) -> None:
        """Until this is called, all of them show."""
        for zone, fill, outline in zip(self._film.zones, self._fills, self._outlines, strict=True):
            is_over = zone.last is not None and frame > zone.last
            fill.set_visible(zone.first <= frame and not is_over)
            outline.set_visible(not is_over)
        waiting = {actor.cell_on(frame) for actor in self._film.actors if actor.shape == "person"}
        for (first, _), arrow in zip(self._film.orders, self._arrows, strict=True):
            arrow.set_visible(first in waiting)


def _fill(zone: Zone) -> PolyCollection:
    squares = [[(column + x, row + y) for x, y in _CORNERS] for row, column in zone.cells]
    return PolyCollection(squares, linewidth=0, **_FILLS[zone.shape])


def _outline(zone: Zone) -> LineCollection:
    lines = [[(column - 0.5, row - 0.5) for row, column in ends] for ends in zone.outline]
    colour, dashes = (_RED, ":") if zone.shape == "closed" else (_PURPLE, "-")
    return LineCollection(lines, color=colour, linestyle=dashes, linewidth=1.5, zorder=2.5)
