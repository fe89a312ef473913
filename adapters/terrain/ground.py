"""A terrain as it was read, and the coarser grid that `resample` makes of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.terrain import Georeference, Terrain
from .coordinates import part_of
from .grids import Frame, Heights, Mask, bands


@dataclass(frozen=True, eq=False, kw_only=True)
class Ground:
    frame: Frame  # the whole raster
    fine: Terrain  # the window, in the raster's own cells
    stride: int = 1
    blocked: Mask | None = None  # a Moving AI map's obstacles, on the fine grid
    water: Mask | None = None  # those of them that are open from water
    suspects: tuple[tuple[float, Mask], ...] = ()  # likely nodata that nobody declared: as stored, and where

    @property
    def window(self) -> Frame:
        """The size and place of the fine grid."""
        transform = self.frame.transform and part_of(self.frame.transform, self.fine.corner)
        return Frame(rows=self.fine.rows, columns=self.fine.columns, transform=transform, crs=self.frame.crs)

    @cached_property
    def terrain(self) -> Terrain:
        """Each block of fine cells becomes one cell at their mean height, or nodata if any of them is."""
        fine, stride = self.fine, self.stride
        if stride == 1:
            return fine
        tops, lefts = np.arange(0, fine.rows, stride), np.arange(0, fine.columns, stride)
        tall, wide = np.diff(tops, append=fine.rows), np.diff(lefts, append=fine.columns)
        sums = [
            np.add.reduceat(
                np.add.reduceat(fine.heights[band], lefts, axis=1, dtype=np.float64),
                np.arange(0, band.stop - band.start, stride),
            )
            for band in bands(fine.rows, fine.columns, stride)
        ]
        place = fine.georeference
        return Terrain(
            heights=np.concatenate(sums) / np.outer(tall, wide),
            cell_widths=np.add.reduceat(fine.cell_widths, tops) * (stride / tall),
            cell_height=fine.cell_height * stride,
            corner=fine.corner,
            stride=stride,
            georeference=place and Georeference(place.crs, part_of(place.transform, (0, 0), stride)),
        )

    def coarsened(self, closed: Mask) -> Mask:
        """A block is closed if any of its cells is, so that coarsening never hides a hazard."""
        if self.stride > 1:
            for axis in (1, 0):
                closed = np.logical_or.reduceat(closed, np.arange(0, closed.shape[axis], self.stride), axis)
        return closed

    def steeper_than(self, slope: float) -> Mask:
        """The fine cells whose ground is steeper than this in its steepest direction."""
        fine = self.fine
        steep = np.empty(fine.heights.shape, np.bool_)
        for band in bands(fine.rows, fine.columns):
            top = max(band.start - 1, 0)
            heights = fine.heights[top : band.stop + 1].astype(np.float64)
            own = slice(band.start - top, band.stop - top)
            down = _change_per_row(heights)[own] / fine.cell_height
            across = _change_per_row(heights[own].T).T / fine.cell_widths[band, None]
            steep[band] = np.hypot(down, across) > slope
        return steep


def _change_per_row(heights: Heights) -> Heights:
    """By central differences, which are one-sided at an edge or beside nodata."""
    padded = np.pad(heights, ((1, 1), (0, 0)), constant_values=np.nan)
    before, after = padded[:-2], padded[2:]
    lacks_before, lacks_after = np.isnan(before), np.isnan(after)
    change = np.where(lacks_after, heights, after) - np.where(lacks_before, heights, before)
    return np.where(lacks_before | lacks_after, change, change / 2)
