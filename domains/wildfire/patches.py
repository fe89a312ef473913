"""Seeded patches of several fuels. Only whole numbers are used, so every platform gets the same ones."""

import hashlib
from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ...adapters.terrain.grids import bands

_PATCH = 12  # cells across, on average


def patches(codes: Sequence[int], seed: int, rows: range, columns: range) -> NDArray[np.int16]:
    """Each square of a lattice holds one point with a random fuel, and a cell takes that of the nearest."""
    key = np.uint64(int.from_bytes(hashlib.sha256(f"fuel {seed}".encode()).digest()[:8]))
    result = np.empty((len(rows), len(columns)), np.int16)
    across = np.array(columns)[None, :] + _PATCH  # so that every square has neighbours
    for band in bands(len(rows), len(columns)):
        down = np.array(rows[band])[:, None] + _PATCH
        nearest = np.full(result[band].shape, np.iinfo(np.int64).max)
        for below, beside in product((-1, 0, 1), repeat=2):
            row, column = down // _PATCH + below, across // _PATCH + beside
            bits = _scrambled((row * 2**32 + column).astype(np.uint64) + key)
            distance = (row * _PATCH + bits % _PATCH - down) ** 2
            distance += (column * _PATCH + (bits >> 10) % _PATCH - across) ** 2
            closer = distance < nearest
            result[band][closer] = np.array(codes, np.int16)[(bits[closer] >> 20) % len(codes)]
            nearest[closer] = distance[closer]
    return result


def _scrambled(bits: NDArray[np.uint64]) -> NDArray[np.int64]:
    """40 bits, by the mixing steps of SplitMix64."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return (bits >> np.uint64(24)).astype(np.int64)
