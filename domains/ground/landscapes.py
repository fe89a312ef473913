"""Seeded plains and mountains, from layers of gradient noise.

Only whole-number hashing and single additions and products are used, so every platform gets the same heights.
"""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

USUAL_CELL_SIZE = 30.0
_CELLS_AT_ONCE = 2**17

Heights = NDArray[np.float32]


@dataclass(frozen=True)
class _Layer:
    """Measured in cells, so that slopes do not depend on the size of a cell."""

    wavelength: int
    height: float
    ridged: bool = False  # folded at zero, which makes sharp crests


# The base height, and the layers on it.
FAMILIES = {
    "plains": (8.0, (_Layer(89, 2.6), _Layer(37, 1.3), _Layer(17, 0.5), _Layer(7, 0.12), _Layer(3, 0.03))),
    "mountains": (
        90.0,
        (
            _Layer(149, 30.0),
            _Layer(59, 42.0, ridged=True),
            _Layer(29, 16.0, ridged=True),
            _Layer(13, 4.0, ridged=True),
            _Layer(7, 1.1),
            _Layer(3, 0.25),
        ),
    ),
}


def landscape(
    family: str, *, seed: int, rows: int, columns: int, cell_size: float = USUAL_CELL_SIZE
) -> Heights:
    """Heights in metres. A smaller landscape is the top left of a larger one with the same seed."""
    base, layers = FAMILIES[family]
    heights = np.full((rows, columns), base, np.float32)
    rows_at_once = max(1, _CELLS_AT_ONCE // columns)
    for layer in layers:
        key = int.from_bytes(hashlib.sha256(f"{family} {seed} {layer.wavelength}".encode()).digest()[:8])
        for top in range(0, rows, rows_at_once):
            band = heights[top : top + rows_at_once]
            noise = _noise(key, layer.wavelength, np.arange(top, top + len(band)), np.arange(columns))
            band += (-np.abs(noise) if layer.ridged else noise) * np.float32(layer.height)
    heights *= np.float32(cell_size)
    return heights


def _noise(key: int, wavelength: int, rows: NDArray[np.int64], columns: NDArray[np.int64]) -> Heights:
    """Each knot of a coarse lattice holds a random tilted plane, and a cell blends the four around it."""
    above, down, down_blend = _between_knots(rows + key % 1009, wavelength)
    left, across, across_blend = _between_knots(columns + key % 1013, wavelength)
    tilt_down, tilt_across = _tilts(key, np.arange(above[0], above[-1] + 2), np.arange(left[-1] + 2))
    # Blend along each row of knots first, which leaves little to do for each cell.
    level = _blend(tilt_across[:, left] * across, tilt_across[:, left + 1] * (across - 1), across_blend)
    tilt = _blend(tilt_down[:, left], tilt_down[:, left + 1], across_blend)
    upper, lower, down = above - above[0], above - above[0] + 1, down[:, None]
    return _blend(
        level[upper] + tilt[upper] * down, level[lower] + tilt[lower] * (down - 1), down_blend[:, None]
    )


def _between_knots(places: NDArray[np.int64], wavelength: int) -> tuple[NDArray[np.int64], Heights, Heights]:
    """The knot before each place, the share of the way to the next, and that share eased at both ends."""
    share = ((places % wavelength + 0.5) / wavelength).astype(np.float32)
    return places // wavelength, share, (share * share * (3 - 2 * share)).astype(np.float32)


def _blend(first: Heights, second: Heights, share: Heights) -> Heights:
    return first + (second - first) * share


def _tilts(key: int, rows: NDArray[np.int64], columns: NDArray[np.int64]) -> tuple[Heights, Heights]:
    """Two numbers from -1 to 1 for each knot, by the mixing steps of SplitMix64."""
    bits = (rows[:, None] * 2**32 + columns).astype(np.uint64) + np.uint64(key)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    first, second = (
        ((bits >> np.uint64(shift)) & np.uint64(0xFFFF)).astype(np.float32) for shift in (48, 32)
    )
    return first / np.float32(2**15) - np.float32(1), second / np.float32(2**15) - np.float32(1)
