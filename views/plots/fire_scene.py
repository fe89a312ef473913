"""What the map of a fire and its animation share: the ground, the wind, the marks and the legend."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray

from ...problems.terrain import Cell
from ...problems.wildfire.record import Record
from ...problems.wildfire.rules import NO_FUEL, WildfireProblem
from .figures import BLUE, caption
from .relief import Relief

Mask = NDArray[np.bool_]
Style = dict[str, Any]

WIDTH = 8.0  # inches
MARK: Style = {"linestyle": "", "markeredgecolor": "black", "zorder": 6, "clip_on": False}
IGNITION: Style = MARK | {"marker": "*", "markersize": 12, "color": "yellow", "label": "ignition"}
CASUALTY: Style = MARK | {"marker": "X", "markersize": 11, "color": "black", "markeredgecolor": "white"}
CASUALTY |= {"label": "casualty", "zorder": 7}
ROUTE: Style = {"color": BLUE, "linewidth": 1.0, "zorder": 5}
HALO = [withStroke(linewidth=2.2, foreground="white")]
_LINE: Style = {"facecolor": "#8fe3ff", "edgecolor": "black", "linewidth": 0.6}
_BARE = "#b4b4bc"
_LEAST_MARGIN, _LEAST_SIDE = 3, 20  # cells
_MOST_ZOOM_OUT = 2.5  # for the sake of the unfought fire


class Scene:
    def __init__(self, problem: WildfireProblem, record: Record, unfought_minutes: float) -> None:
        self.problem, self.record = problem, record
        self.burned = record.arrival <= record.minutes
        self.unfought = record.unfought_arrival <= unfought_minutes
        self.unfought_minutes = unfought_minutes
        self.relief = self._zoomed()
        self.part = (self.relief.rows, self.relief.columns)
        self.height = min(max(6.4 * self.relief.height_over_width, 2.5), 6.4) + 2.3

    def draw_ground(self, axes: Axes) -> list[Artist]:
        """Returns its entries in the legend, as the other methods do."""
        problem = self.problem
        key: list[Artist] = [*self.relief.draw(axes, problem.impassable, height_bar=False)]
        for entry in key:
            if entry.get_label() == "closed":
                entry.set_label("water or blocked")
        bare = (problem.fuel[self.part] == NO_FUEL) & ~problem.impassable[self.part]
        if bare.any():
            self.paint(axes, np.where(bare[..., None], to_rgba(_BARE, 0.9), 0.0))
            key.append(Patch(facecolor=_BARE, label="no fuel"))
        self._draw_wind(axes)
        return key

    def paint(self, axes: Axes, cells: NDArray[Any], **style: Any) -> Any:
        """One value or colour for each cell in view."""
        extent = (*axes.get_xlim(), *axes.get_ylim())
        return axes.imshow(cells, extent=extent, aspect=axes.get_aspect(), interpolation="nearest", **style)

    def draw_unfought(self, axes: Axes) -> list[Artist]:
        if self.problem.team is None:
            return []
        label = f"left alone to minute {self.unfought_minutes:g}"
        if np.count_nonzero(self.unfought[self.part]) < np.count_nonzero(self.unfought):
            label += " (runs out of view)"
        style: Style = {"color": "black", "linewidth": 1.2, "linestyle": (0, (2, 1.5))}
        axes.add_collection(LineCollection(self.outline(self.unfought), zorder=2.5, **style), autolim=False)
        return [Line2D([], [], label=label, **style)]

    def outline(self, cells: Mask) -> list[NDArray[np.float64]]:
        """The sides between these cells and the others, in view."""
        inside, sides = cells[self.part], []
        corner = np.array([self.part[0].start, self.part[1].start])
        for axis, ends in enumerate(([(0.5, -0.5), (0.5, 0.5)], [(-0.5, 0.5), (0.5, 0.5)])):
            before = np.argwhere(np.diff(inside, axis=axis)) + corner
            sides += list(self._placed(before[:, None, :] + np.array(ends)))
        return sides

    def draw_line(self, axes: Axes) -> tuple[PolyCollection, list[Artist]]:
        built = PolyCollection(self.line_by(self.record.minutes), zorder=4, **_LINE)
        axes.add_collection(built, autolim=False)
        return built, [Patch(label="line", **_LINE)] if built.get_paths() else []

    def line_by(self, minute: float) -> list[NDArray[np.float64]]:
        """A square for each cell of line."""
        cells = np.argwhere(self.record.line_built <= minute)
        corners = np.array([(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)])
        return list(self._placed(cells[:, None, :] + corners))

    def places(self, cells: Sequence[Cell]) -> NDArray[np.float64]:
        """The x and the y of these cells, if there are any."""
        return self.relief.places(cells) if cells else np.empty((2, 0))

    def finish(self, figure: Figure, name: str, lines: Sequence[str], key: Sequence[Artist]) -> None:
        figure.legend(handles=key, loc="outside lower center", ncols=4)
        figure.suptitle(f"{caption(name, 24)}: " + "\n".join(lines), fontsize=9, linespacing=1.5)

    def _placed(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """From (row, column) to (x, y), along the last axis."""
        terrain = self.problem.terrain
        return np.asarray((points * terrain.stride + terrain.corner + (terrain.stride - 1) / 2)[..., ::-1])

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
        text = (
            f"wind {weather.wind_speed:g} m/s from {weather.wind_from:g}°"
            if weather.wind_speed
            else "no wind"
        )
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
