"""The grids of a wildfire's page, in a form whose size is bounded however large the terrain is."""

import base64
import zlib
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from numpy.typing import NDArray

from ....domains.wildfire.rules import NO_FUEL
from ..plots.fire_scene import BARE, VEIL, Scene, draw_outline
from .ground import ground, sharpened

_MOST_CELLS = 1000  # along a side
_MOST_OUTLINE_POINTS = 20_000


def fire_ground(scene: Scene) -> dict[str, Any]:
    """Paled as on the still map, and grey where there is no fuel."""
    problem, relief = scene.problem, sharpened(scene.relief)
    shading = relief.shaded(problem.impassable)
    veil = VEIL * (1 - relief.share_of(problem.impassable))[..., None]
    bare = 0.9 * relief.share_of((problem.fuel == NO_FUEL) & ~problem.impassable)[..., None]
    colours = (shading.colours * (1 - veil) + veil) * (1 - bare) + bare * to_rgb(BARE)
    picture = ground(relief, shading._replace(colours=colours))
    picture["tints"] = [to_hex(np.array(to_rgb(tint)) * (1 - VEIL) + VEIL) for tint in picture["tints"]]
    return {"ground": picture, "has_bare": bool(bare.any())}


def fire_layers(scene: Scene, minutes: NDArray[np.float64]) -> dict[str, Any]:
    """Three grids of bytes, deflated: the frames on which a cell ignites and goes out, and its band."""
    record = scene.record
    arrival = _pooled(scene, record.arrival, np.minimum)
    burned_out = _pooled(scene, np.where(scene.burned, record.burned_out, 0), np.maximum)
    band = np.searchsorted(scene.bands()[0][1:-1], arrival, side="right")
    grids = np.array(
        [np.searchsorted(minutes, arrival), np.searchsorted(minutes, burned_out), band], np.uint8
    )
    return {"shape": arrival.shape, "bytes": base64.b64encode(zlib.compress(grids.tobytes())).decode()}


def unfought_outline(scene: Scene) -> str:
    """An SVG path, in cells. Of a very patchy fire, only the longest outlines are kept."""
    inside, (rows, columns) = _pooled(scene, scene.unfought, np.maximum), scene.relief.shape
    outlines = map(_corners, draw_outline(Figure().subplots(), inside, (0, columns), (0, rows)))
    path, room = "", _MOST_OUTLINE_POINTS
    for points in sorted(outlines, key=len, reverse=True):
        if room <= 0:
            break
        room -= len(points)
        path += "M" + " ".join(f"{value:g}" for value in points.ravel())
    return path


def _corners(outline: NDArray[np.float64]) -> NDArray[np.float64]:
    points = outline.round(1)
    points = points[np.r_[True, np.diff(points, axis=0).any(axis=1)]]
    headings = np.sign(np.diff(points, axis=0))
    return np.asarray(points[np.r_[True, np.diff(headings, axis=0).any(axis=1), True][: len(points)]])


def _pooled(scene: Scene, cells: NDArray[Any], combine: np.ufunc) -> NDArray[Any]:
    """The cells in view, merged into blocks if there are too many."""
    relief = scene.relief
    rows, columns = replace(relief, pixels=min(max(relief.shape), _MOST_CELLS)).pixel_cells()
    return np.asarray(combine.reduceat(combine.reduceat(cells[scene.part], rows, axis=0), columns, axis=1))
