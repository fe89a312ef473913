"""What the map of a fire and its animation share: the ground, the wind, the marks and the legend."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from ....core.terrain import Cell
from ....domains.wildfire.record import Record
from ....domains.wildfire.rules import NO_FUEL, WildfireProblem
from ..relief import Relief
from .figures import BLUE, caption

Mask = NDArray[np.bool_]
Style = dict[str, Any]

WIDTH = 8.0  # inches
MARK: Style = {"linestyle": "", "markeredgecolor": "black", "zorder": 6, "clip_on": False}
IGNITION: Style = MARK | {"marker": "*", "markersize": 12, "color": "yellow", "label": "ignition"}
CASUALTY: Style = MARK | {"marker": "X", "markersize": 11, "color": "black", "markeredgecolor": "white"}
CASUALTY |= {"label": "casualty", "zorder": 7}
ROUTE: Style = {"color": BLUE, "linewidth": 0.8, "zorder": 3}
HALO = [withStroke(linewidth=1.6, foreground="white", alpha=0.5)]
LINE: Style = {"facecolor": "#8fe3ff", "edgecolor": "black", "linewidth": 0.8}
_DOTS = (0, (2, 1.5))
BURNING, BURNED_OUT, BARE = "#ff6a00", "#3b3030", "#a0a0aa"
VEIL = 0.3  # over the relief, so that dark marks show on shaded slopes
_LEAST_MARGIN, _LEAST_SIDE = 3, 20  # cells
_MOST_ZOOM_OUT = 2.5  # for the sake of the unfought fire


def draw_outline(
    axes: Axes, inside: Mask, across: Sequence[float], down: Sequence[float], **style: Any
) -> list[NDArray[np.float64]]:
    """Each cell is sampled just inside its corners, so that the contour follows its sides."""
    if inside.all() or not inside.any():
        return []
    x, y = (
        np.linspace(first, last, size + 1).repeat(2)[1:-1] + np.tile([0.01, -0.01], size)
        for (first, last), size in ((across, inside.shape[1]), (down, len(inside)))
    )
    return list(axes.contour(x, y, inside.repeat(2, 0).repeat(2, 1), levels=[0.5], **style).allsegs[0])


class Scene:
    def __init__(self, problem: WildfireProblem, record: Record, unfought_minutes: float) -> None:
        self.problem, self.record = problem, record
        self.burned = record.arrival <= record.minutes
        self.unfought = record.unfought_arrival <= unfought_minutes
        self.unfought_minutes = unfought_minutes
        self.relief = self._zoomed()
        self.part = (self.relief.rows, self.relief.columns)
        self.height = min(max(6.4 * self.relief.height_over_width, 2.5), 6.4) + 2.5

    def draw_ground(self, axes: Axes) -> list[Artist]:
        """Returns its entries in the legend, as the other methods do."""
        problem = self.problem
        key: list[Artist] = [*self.relief.draw(axes, problem.impassable, height_bar=False)]
        for entry in key:
            if entry.get_label() == "closed":
                entry.set_label("water or blocked")
        bare = (problem.fuel[self.part] == NO_FUEL) & ~problem.impassable[self.part]
        veil = np.where(problem.impassable[self.part][..., None], 0.0, to_rgba("white", VEIL))
        self.paint(axes, np.where(bare[..., None], to_rgba(BARE, 0.9), veil))
        if bare.any():
            key.append(Patch(facecolor=BARE, label="no fuel"))
        for ignition in problem.ignitions:
            if ignition.rest is not None:
                lit = np.zeros_like(self.burned)
                lit[tuple(ignition.cells.T)] = True
                self.outline(axes, lit, colors="yellow", linewidths=1.2, zorder=5)
        self._draw_wind(axes)
        return key

    def bands(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Round minutes that divide the arrival into bands, and a colour for each, lighter with time."""
        latest = self.record.arrival[self.burned].max(initial=0) or max(self.record.minutes, 1)
        levels = np.asarray(MaxNLocator(8, steps=[1, 1.5, 2, 3, 6, 10]).tick_values(0, latest))
        return levels, np.asarray(colormaps["inferno"](np.linspace(0.2, 0.9, len(levels) - 1)))

    @property
    def unfought_label(self) -> str:
        is_cut = np.count_nonzero(self.unfought[self.part]) < np.count_nonzero(self.unfought)
        return f"left alone to minute {self.unfought_minutes:g}" + (" (runs out of view)" if is_cut else "")

    def paint(self, axes: Axes, cells: NDArray[Any], **style: Any) -> Any:
        """One value or colour for each cell in view."""
        extent = (*axes.get_xlim(), *axes.get_ylim())
        return axes.imshow(cells, extent=extent, aspect=axes.get_aspect(), interpolation="nearest", **style)

    def draw_unfought(self, axes: Axes) -> list[Artist]:
        if self.problem.team is None:
            return []
        self.outline(axes, self.unfought, colors="black", linewidths=1.2, linestyles=[_DOTS], zorder=2.5)
        return [Line2D([], [], label=self.unfought_label, color="black", linewidth=1.2, linestyle=_DOTS)]

    def outline(self, axes: Axes, cells: Mask, **style: Any) -> None:
        draw_outline(axes, cells[self.part], axes.get_xlim(), axes.get_ylim()[::-1], **style)

    def draw_line(self, axes: Axes) -> tuple[PolyCollection, list[Artist]]:
        built = PolyCollection(self.line_by(self.record.minutes), zorder=4, **LINE)
        axes.add_collection(built, autolim=False)
        return built, [Patch(label="line", **LINE)] if built.get_paths() else []

    def line_by(self, minute: float) -> list[NDArray[np.float64]]:
        """A square for each cell of line."""
        centres = self.places(
            [(row, column) for row, column in np.argwhere(self.record.line_built <= minute)]
        ).T
        corners = np.array([(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)])
        return list(centres[:, None, :] + corners * self.problem.terrain.stride)

    def places(self, cells: Sequence[Cell]) -> NDArray[np.float64]:
        """The x and the y of these cells, if there are any."""
        return self.relief.places(cells) if cells else np.empty((2, 0))

    def finish(self, figure: Figure, name: str, lines: Sequence[str], key: Sequence[Artist]) -> None:
        figure.legend(handles=key, loc="outside lower center", ncols=4)
        figure.suptitle(f"{caption(name, 24)}: " + "\n".join(lines), fontsize=9, linespacing=1.5)

    def _zoomed(self) -> Relief:
        """All that happened, and as much of the unfought fire as leaves that readable."""
        record, terrain = self.record, self.problem.terrain
        cells = [ignition.cell for ignition in self.problem.ignitions]
        cells += [cell for agent in record.agents for _, cell in agent.track]
        action = np.concatenate([cells, np.argwhere(self.burned | np.isfinite(record.line_built))])
        low, high = action.min(axis=0), action.max(axis=0)
        room = int(max(int((high - low).max()), _LEAST_SIDE) * (_MOST_ZOOM_OUT - 1) / 2)
        wider = np.concatenate([action, np.argwhere(self.unfought).clip(low - room, high + room)])
        low, high = wider.min(axis=0), wider.max(axis=0)
        longer = int((high - low).max())
        margin = np.maximum(
            (max(_LEAST_SIDE, longer * 2 // 3) - (high - low)) // 2, _LEAST_MARGIN + longer // 25
        )
        first, last = np.maximum(low - margin, 0), np.minimum(high + margin + 1, terrain.heights.shape)
        return Relief(terrain, slice(int(first[0]), int(last[0])), slice(int(first[1]), int(last[1])))

    def _draw_wind(self, axes: Axes) -> None:
        """Above the map, opposite the scale."""
        weather = self.problem.weather
        text = weather.wind_in_words
        if shifts := [each for each in weather.later if each.since < self.record.minutes]:
            text += f" at first;\n{shifts[-1].wind_in_words} after minute {shifts[-1].since:g}"
        corner: Style = {"xy": (0, 1), "xycoords": "axes fraction", "textcoords": "offset points"}
        axes.annotate(text, xytext=(36 if weather.wind_speed else 0, 16), va="center", **corner)
        if weather.wind_speed:
            down, right = weather.downwind
            arrow: Style = {
                "ha": "center",
                "va": "center",
                "rotation_mode": "anchor",
                "fontsize": 26,
            }
            axes.annotate(
                "→", xytext=(16, 16), rotation=math.degrees(math.atan2(-down, right)), **corner, **arrow
            )
