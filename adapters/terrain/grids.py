"""What every source of heights provides, before any cropping or coarsening."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...core.errors import ScenarioError
from ...core.terrain import MAX_CELLS, Cell, Georeference
from .coordinates import Pair, Transform, to_map

Mask = NDArray[np.bool_]
Heights = NDArray[np.floating]

_CELLS_AT_ONCE = 2**19


@dataclass(frozen=True, kw_only=True)
class Frame:
    """A whole raster's size and place."""

    rows: int
    columns: int
    transform: Transform | None = None
    crs: str | None = None

    @property
    def georeference(self) -> Georeference | None:
        return Georeference(self.crs, self.transform) if self.crs and self.transform else None

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.rows and 0 <= cell[1] < self.columns

    def outline(self, steps: int = 32) -> list[Pair]:
        """Points along the four edges, in map coordinates."""
        shares = [step / steps for step in range(steps + 1)]
        places = [place for share in shares for edge in (0, 1) for place in ((share, edge), (edge, share))]
        transform = self.transform or (1, 0, 0, 0, 1, 0)
        return [to_map(transform, down * self.rows, across * self.columns) for down, across in places]


def require_few_cells(rows: int, columns: int, remedy: str) -> None:
    if rows * columns > MAX_CELLS:
        raise ScenarioError(
            f"{rows:,} x {columns:,} cells are more than the limit of {MAX_CELLS:,}; {remedy}"
        )


def bands(rows: int, columns: int, multiple: int = 1) -> Iterator[slice]:
    """The rows of a grid, few enough at a time that working copies stay small."""
    step = max(1, _CELLS_AT_ONCE // (columns * multiple)) * multiple
    return (slice(top, min(top + step, rows)) for top in range(0, rows, step))
