"""What both pages stand on: a picture of the ground with its key, and the player's frame."""

import base64
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.colors import to_hex
from numpy.typing import NDArray
from PIL import Image

from ....core.terrain import Cell
from ..player import player_page
from ..relief import CLOSED, STRIPE, TINTS, Relief, Shading

_STATIC = Path(__file__).parent / "static"
_MOST_PIXELS = 1400
_MOST_LOSSLESS_BYTES = 200_000


def ground_page(
    title: str, film: Mapping[str, Any], facts: Iterable[tuple[str, str]], stage: str, scripts: Sequence[str]
) -> str:
    return player_page(
        title,
        film,
        facts,
        stage=stage,
        scripts=[_STATIC / f"{name}.js" for name in ("map", "chart", "panels", *scripts)],
        styles=[_STATIC / "ground.css"],
        panels='<section class="card" id="ground-panels"></section>',
    )


def sharpened(relief: Relief) -> Relief:
    """With a whole number of pixels to a cell, where they fit, since a page can be zoomed."""
    cells = max(relief.shape)
    return replace(relief, pixels=min(cells * -(-relief.pixels // cells), _MOST_PIXELS))


def in_view(relief: Relief, cell: Cell) -> Cell:
    return int(cell[0]) - relief.rows.start, int(cell[1]) - relief.columns.start


def ground(relief: Relief, shading: Shading) -> dict[str, Any]:
    terrain = relief.terrain
    return {
        "shape": relief.shape,
        "corner": terrain.to_raster((relief.rows.start, relief.columns.start)),
        "stride": terrain.stride,
        "cell_metres": (terrain.cell_height, relief.cell_width),
        "picture": _picture(shading.colours),
        "heights": shading.span,
        "tints": [to_hex(TINTS(level)) for level in np.linspace(0, 1, 7)],
        "closed": [to_hex(CLOSED), to_hex(STRIPE)] if shading.has_closed else None,
        "has_unknown": shading.has_unknown,
    }


def overlay(marked: NDArray[np.bool_], colour: str) -> str:
    """A picture that is clear wherever it is not marked."""
    image = Image.fromarray(marked.astype(np.uint8))
    image.putpalette(bytes.fromhex(colour[1:]) * 2)
    return _data_url(image, "png", transparency=0, bits=1)


def _picture(colours: NDArray[np.float64]) -> str:
    image = Image.fromarray((colours * 255).round().astype(np.uint8))
    exact = _data_url(image, "png")
    if len(exact) <= _MOST_LOSSLESS_BYTES:
        return exact
    return min(exact, _data_url(image, "jpeg", quality=82), key=len)


def _data_url(image: Image.Image, kind: str, **options: Any) -> str:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
