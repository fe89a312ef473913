"""The ground under an evacuation: roads, the fire's fronts, and a scale."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from ....adapters.kernel import Floats
from ....domains.evacuation.rules import MILLISECONDS
from ....domains.evacuation.time_words import time_after
from .figures import caption
from .town_frame import TownFrame

HALO = [withStroke(linewidth=2.5, foreground="white")]

_FIRE_TINTS = ("#d9765a", "#ee9f72", "#f7c28f", "#fbdcb0", "#fdf0d3")  # from the earliest
_OPEN, _CLOSED = "#b0b0b0", "#a8402a"
_PLATE = {"facecolor": "white", "linewidth": 0, "pad": 1}
_MOST_LINES = 2_000


class Town(TownFrame):
    """Draws in its frame's metres."""

    def frame(self, axes: Axes) -> None:
        low, high = self.centre - self.size / 2, self.centre + self.size / 2
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xticks=[], yticks=[], aspect="equal")
        axes.spines[:].set(visible=True, color=_OPEN)

    def outline(self, axes: Axes) -> None:
        """Shows on a wider map where this one lies."""
        x, y = self.centre - self.size / 2
        axes.add_artist(Rectangle((x, y), *self.size, fill=False, linewidth=0.8, zorder=5))

    def draw_roads(self, axes: Axes, last_minute: float) -> list[Artist]:
        """Returns the legend's entries, as the others do."""
        roads, last = self._problem.roads, last_minute * 60 * MILLISECONDS
        width = 0.6 if len(roads) > 1_000 else 1.0
        key: list[Artist] = []
        for is_closed, colour, label in (
            (False, _OPEN, "road"),
            (True, _CLOSED, f"road that closes by {self._time(last_minute)}"),
        ):
            lines = [
                line
                for road, line in zip(roads, self.geography.lines, strict=True)
                if (road.closes is not None and road.closes <= last) == is_closed
            ]
            if lines:
                look: dict[str, Any] = {
                    "color": colour,
                    "linewidth": width,
                    "rasterized": len(lines) > 20_000,
                }
                axes.add_collection(LineCollection(self._in_bundles(lines), zorder=2, **look), autolim=False)
                key.append(Line2D([], [], color=colour, linewidth=1, label=label))
        return key

    def _in_bundles(self, lines: Sequence[Floats]) -> list[Floats]:
        """Matplotlib pays for each line, so very many are drawn as few, with gaps."""
        size, gap = 1 + len(lines) // _MOST_LINES, np.full((1, 2), np.nan)
        bundles = (lines[first : first + size] for first in range(0, len(lines), size))
        return [
            self.on_page(np.concatenate([one for line in own for one in (gap, line)][1:])) for own in bundles
        ]

    def draw_fire(self, axes: Axes, minutes: Sequence[float]) -> list[Artist]:
        key: list[Artist] = []
        fire = self.geography.fire
        for minute, tint in reversed(list(zip(minutes, _FIRE_TINTS, strict=False))):
            polygons = fire.burnt_by(self.geography.start + minute) if fire else ()
            rings = [
                self._ring(ring, is_hole=at > 0) for polygon in polygons for at, ring in enumerate(polygon)
            ]
            if rings:
                axes.add_artist(
                    PathPatch(Path.make_compound_path(*rings), color=tint, linewidth=0.6, zorder=1)
                )
                key.insert(
                    0, Patch(color=tint, label=f"fire by {self._time(minute)}" if minute else "fire at start")
                )
        return key

    def draw_scale(self, axes: Axes) -> None:
        power = 10 ** math.floor(math.log10(self.size[0] / 4))
        metres = max(step * power for step in (1, 2, 5) if step * power <= self.size[0] / 4)
        ends = 0.03, 0.03 + metres / self.size[0]
        on_top: dict[str, Any] = {"transform": axes.transAxes, "path_effects": HALO, "zorder": 9}
        axes.plot(ends, [0.03] * 2, color="black", linewidth=1.2, marker="|", **on_top)
        label = f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m"
        axes.text(sum(ends) / 2, 0.04, label, ha="center", va="bottom", fontsize=8, **on_top)
        if self.geography.crs:
            axes.text(0.97, 0.97, "↑\nN", ha="center", va="top", **on_top)

    def label_schematic(self, axes: Axes) -> None:
        look: dict[str, Any] = {"ha": "center", "path_effects": HALO, "zorder": 5}
        for name, point in self.geography.places.items():
            x, y = self.on_page(point)
            axes.plot(x, y, "o", color="#777777", markersize=4, zorder=4)
            label = textwrap.fill(caption(name, 60), 20)
            axes.annotate(label, (x, y), (0, 10), textcoords="offset points", fontsize=8, **look)
        for road, line, (x, y), label in self.road_labels():
            axes.text(x, y, label, ha="center", va="center", fontsize=7, bbox=_PLATE, zorder=5)
            if road.one_way:
                arrow = {"arrowstyle": "-|>", "color": "#444444", "shrinkA": 0, "shrinkB": 0}
                axes.annotate("", tuple(line[-3]), tuple(line[-4]), arrowprops=arrow, zorder=5)

    def _time(self, minute: float) -> str:
        if self._problem.clock is None:
            return f"{minute:g} min"
        return time_after(self._problem, round(60 * minute), with_seconds=False)

    def _ring(self, ring: Floats, is_hole: bool) -> Path:
        """Matplotlib leaves a hole only if it winds the other way."""
        points = self.on_page(ring)
        x, y = points.T
        is_clockwise = x @ np.roll(y, -1) < y @ np.roll(x, -1)
        points = points if is_clockwise == is_hole else points[::-1]
        return Path(np.vstack([points, points[:1]]), closed=True)


def front_minutes(last_minute: float) -> list[float]:
    """Round times from the start, of which the last is not before this one."""
    locator = MaxNLocator(len(_FIRE_TINTS) - 1, steps=[1, 1.5, 2, 3, 4, 5, 6, 10], integer=True)
    return [float(minute) for minute in locator.tick_values(0, max(last_minute, 1))][: len(_FIRE_TINTS)]
