"""From the numbers that a source stores to heights in metres."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .grids import Heights, Mask, bands
from .rasters import equals

_USUAL_FILLERS = (-9999.0, -99999.0, -999999.0, -32768.0, -32767.0, 32767.0, 65535.0)
_BEYOND_ANY_HEIGHT = 1e15  # the largest float is a common filler too
_LOWEST_LAND, _HIGHEST_LAND = -500.0, 9000.0
# Zero is a filler if varied ground begins this far above it.
_GAP_ABOVE_ZERO, _VARIED = 300.0, 100


@dataclass(frozen=True, kw_only=True)
class Encoding:
    nodata: float | None = None  # as stored
    scale: float = 1.0
    offset: float = 0.0
    unit: float = 1.0  # in metres

    def metres(self, stored: NDArray[Any]) -> NDArray[np.float64]:
        return (stored.astype(np.float64) * self.scale + self.offset) * self.unit


def read_heights(
    read: Callable[[range, range], tuple[NDArray[Any], Mask]], rows: range, columns: range, encoding: Encoding
) -> Heights:
    """NaN for nodata. The result is float32 unless that would change some height."""
    heights: Heights = np.empty((len(rows), len(columns)), np.float32)
    for band in bands(len(rows), len(columns)):
        stored, missing = read(rows[band], columns)
        with np.errstate(over="ignore", invalid="ignore"):
            metres = encoding.metres(stored)
        metres[missing | ~(np.abs(metres) < _BEYOND_ANY_HEIGHT)] = np.nan
        if encoding.nodata is not None:
            metres[equals(stored, encoding.nodata)] = np.nan
        if heights.dtype == np.float32 and not np.array_equal(metres.astype(np.float32), metres, True):
            done, heights = heights[: band.start], np.empty(heights.shape, np.float64)
            heights[: band.start] = done
            del done
        heights[band] = metres
    return heights


def clear_fillers(heights: Heights, encoding: Encoding) -> tuple[tuple[float, Mask], ...]:
    """Finds what looks like undeclared nodata: each value as stored, with its cells.

    Those that cannot be the ground become NaN. In a small unit a filler may be a real height, and stays.
    """
    found = []
    for stored, metres in zip(
        _USUAL_FILLERS, encoding.metres(np.array(_USUAL_FILLERS)).tolist(), strict=True
    ):
        if (cells := heights == metres).any():
            found.append((stored, cells))
            if not _LOWEST_LAND <= metres <= _HIGHEST_LAND:
                heights[cells] = np.nan
    zeros = heights == 0
    if zeros.any() and not encoding.offset and np.array_equal(heights < _GAP_ABOVE_ZERO, zeros):
        sample = heights.ravel()[:: max(1, heights.size // 10_000)]
        if len(np.unique(sample)) > _VARIED:
            found.append((0.0, zeros))
            heights[zeros] = np.nan
    return tuple(found)
