"""Terrain as shaded relief in true proportions. Axes count the whole raster's rows and columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar  # type: ignore[import-untyped]
from numpy.typing import NDArray

from ...core.terrain import Cell, Terrain

_LEAST_MARGIN = 64  # cells
TINTS = LinearSegmentedColormap.from_list("heights", ["#8fb58a", "#d9d3a0", "#e6cfb0", "#faf6f0"])
CLOSED, STRIPE = (0.16, 0.2, 0.3), (0.45, 0.5, 0.6)


class Shading(NamedTuple):
    colours: NDArray[np.float64]  # red, green and blue by pixel, from 0 to 1
    span: tuple[float, float] | None  # the heights at the two ends of TINTS; None on flat ground
    has_closed: bool
    has_unknown: bool


@dataclass(frozen=True)
class Relief:
    """The part of a terrain that is drawn, in the terrain's own cells."""

    terrain: Terrain
    rows: slice
    columns: slice
    pixels: int = 800  # along the longer side, however many cells there are

    @classmethod
    def around(cls, terrain: Terrain, cells: Sequence[Cell]) -> Self:
        """These cells with room to spare, so that a short trip is not lost in a large raster."""
        low, high = np.min(cells, axis=0), np.max(cells, axis=0)
        margin = max(_LEAST_MARGIN, int((high - low).max()) // 2)
        first, last = np.maximum(low - margin, 0), np.minimum(high + margin + 1, terrain.heights.shape)
        return cls(terrain, slice(int(first[0]), int(last[0])), slice(int(first[1]), int(last[1])))

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.stop - self.rows.start, self.columns.stop - self.columns.start

    @property
    def cell_width(self) -> float:
        return float(self.terrain.cell_widths[self.rows].mean())

    @property
    def height_over_width(self) -> float:
        return self.shape[0] * self.terrain.cell_height / (self.shape[1] * self.cell_width)

    def places(self, cells: Sequence[Cell]) -> NDArray[np.float64]:
        """The x and the y of these cells' centres."""
        stride = self.terrain.stride
        centres = np.array(cells, float) * stride + self.terrain.corner + (stride - 1) / 2
        return np.asarray(centres.T[::-1])

    def draw(
        self, axes: Axes, closed: NDArray[np.bool_] | None = None, *, height_bar: bool = True
    ) -> list[Patch]:
        """Returns the entries that it needs in a legend."""
        shading, key = self.shaded(closed), []
        self._show(axes, shading.colours)
        if shading.has_closed:
            key.append(Patch(facecolor=CLOSED, edgecolor=STRIPE, hatch="////", label="closed"))
        if shading.has_unknown:
            key.append(Patch(facecolor="white", edgecolor="#888888", hatch="....", label="no data"))
        if height_bar and shading.span:
            tints = ScalarMappable(Normalize(*shading.span), TINTS)
            axes.figure.colorbar(tints, cax=axes.inset_axes((1.02, 0, 0.025, 1)), label="height, m")
        return key

    def pixel_cells(self) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
        """The row in view at which each row of pixels begins, and likewise the columns."""
        rows, columns = (
            np.arange(pixels) * size // pixels
            for size in self.shape
            for pixels in [max(1, size * self.pixels // max(self.shape))]
        )
        return rows, columns

    def share_of(self, mask: NDArray[np.bool_]) -> NDArray[np.float64]:
        """How much of each pixel is marked, so that a thin wall on a large raster still shows."""
        return _share(mask[self.rows, self.columns], *self.pixel_cells())

    def shaded(self, closed: NDArray[np.bool_] | None = None) -> Shading:
        rows, columns = self.pixel_cells()
        heights, light = self._lit(rows, columns)
        unknown = np.isnan(heights)
        known = heights[~unknown]
        span = (float(known.min()), float(known.max())) if known.size and np.ptp(known) else None
        levels = Normalize(*span)(heights) if span else np.full(heights.shape, 0.9)
        colours = np.asarray(TINTS(levels))[..., :3] * light
        has_closed = False
        if closed is not None:
            share = np.where(unknown, 0, self.share_of(closed))[..., None]
            striped = (np.add.outer(np.arange(len(rows)), np.arange(len(columns))) % 10 < 2)[..., None]
            colours = colours * (1 - share) + np.where(striped, STRIPE, CLOSED) * share
            has_closed = bool(share.any())
        if unknown.any():
            dots = np.logical_and.outer(np.arange(len(rows)) % 8 < 2, np.arange(len(columns)) % 8 < 2)
            colours[unknown] = np.where(dots, 0.6, 1.0)[unknown, None]
        return Shading(colours.clip(0, 1), span, has_closed, bool(unknown.any()))

    def _lit(
        self, rows: NDArray[np.int_], columns: NDArray[np.int_]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Each pixel's height, and its brightness under a light from the top left."""
        skip = max(1, max(self.shape) // self.pixels)
        heights = self.terrain.heights[self.rows, self.columns][::skip, ::skip].astype(float)
        down, right = (
            np.nan_to_num(np.gradient(heights, metres * skip, axis=axis))
            if heights.shape[axis] > 1
            else np.zeros_like(heights)
            for axis, metres in enumerate((self.terrain.cell_height, self.cell_width))
        )
        facing = (1 + down + right) / np.sqrt(1 + 2 * (down**2 + right**2))
        pixels = np.ix_(rows // skip, columns // skip)
        return heights[pixels], (0.55 + 0.42 * facing.clip(0))[pixels][..., None]

    def _show(self, axes: Axes, colours: NDArray[np.float64]) -> None:
        top, left = self.terrain.to_raster((self.rows.start, self.columns.start))
        bottom, right = self.terrain.to_raster((self.rows.stop, self.columns.stop))
        extent = (left - 0.5, right - 0.5, bottom - 0.5, top - 0.5)
        axes.imshow(colours, extent=extent, aspect=self.terrain.cell_height / self.cell_width)
        axes.set(xlabel="column", ylabel="row", xlim=extent[:2], ylim=extent[2:])
        axes.spines[:].set_visible(True)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
        # The bar stands above the map, where it hides nothing.
        metres = _round_down(self.shape[1] * self.cell_width / 4)
        label = f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m"
        bar = AnchoredSizeBar(
            axes.transData,
            metres / self.cell_width * self.terrain.stride,
            label,
            "lower right",
            bbox_to_anchor=(1, 1),
            bbox_transform=axes.transAxes,
            frameon=False,
            label_top=True,
            borderpad=0.4,
        )
        axes.add_artist(bar).set_clip_on(False)


def _share(mask: NDArray[np.bool_], rows: NDArray[np.int_], columns: NDArray[np.int_]) -> NDArray[np.float64]:
    counts = np.add.reduceat(np.add.reduceat(mask, columns, axis=1, dtype=np.int32), rows, axis=0)
    tall, wide = (
        np.diff(starts, append=size).clip(1) for starts, size in zip((rows, columns), mask.shape, strict=True)
    )
    return np.asarray(counts / np.outer(tall, wide))


def _round_down(metres: float) -> float:
    power = 10.0 ** math.floor(math.log10(metres))
    return power * max((digit for digit in (2, 5) if digit * power <= metres), default=1)
