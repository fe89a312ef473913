"""Films a figure as a GIF. The ground is drawn once, and each frame adds only what moves."""

import io
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ....adapters.result_files import write_bytes

Moment = TypeVar("Moment")

_DOTS_PER_INCH = 90
_LAST_FRAME_MILLISECONDS = 2500


def write_gif(
    file: Path,
    figure: Figure,
    moving: Sequence[Artist],
    pose: Callable[[Moment], None],
    moments: Sequence[Moment],
    milliseconds: int,
) -> None:
    frames = list(_frames(figure, moving, pose, moments))
    # One palette for all frames keeps the ground from flickering.
    sample = np.concatenate([np.asarray(frames[at]) for at in (0, len(frames) // 2, -1)])
    palette = Image.fromarray(sample).quantize(method=Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [milliseconds] * len(rest) + [_LAST_FRAME_MILLISECONDS]
    movie = io.BytesIO()
    first.save(movie, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)
    write_bytes(file, movie.getvalue())


def _frames(
    figure: Figure, moving: Sequence[Artist], pose: Callable[[Moment], None], moments: Sequence[Moment]
) -> Iterator[Image.Image]:
    figure.set_dpi(_DOTS_PER_INCH)
    canvas = FigureCanvasAgg(figure)
    for artist in moving:
        artist.set_animated(True)  # which leaves it out of the ground
    canvas.draw()  # type: ignore[no-untyped-call]
    pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
    ground = pixels.copy()
    for moment in moments:
        pixels[:] = ground
        pose(moment)
        for artist in moving:
            figure.draw_artist(artist)
        yield Image.fromarray(pixels).convert("RGB")
