"""Films a figure as a GIF. The ground is drawn once, and each frame adds only what moves."""

import io
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ....adapters.outputs.result_files import write_bytes
from ....core.clock import SOLVER_CLOCK
from ..pace import Pace, current_pace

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
    """Frames are left out to keep to the time limit, but never the first or the last."""
    pace, last = current_pace(), len(moments) - 1
    photograph = _camera(figure, moving, pose)
    pace.stop_if_interrupted()
    samples = {at: photograph(moments[at]) for at in {0, len(moments) // 2, last}}
    # One palette for all frames keeps the ground from flickering.
    sample = np.concatenate([np.asarray(samples[at]) for at in sorted(samples)])
    palette = Image.fromarray(sample).quantize(method=Image.Quantize.FASTOCTREE)
    shown = []

    def frames() -> Iterator[Image.Image]:
        for at in _in_time(last, pace):
            picture = samples[at] if at in samples else photograph(moments[at])
            frame = picture.quantize(palette=palette, dither=Image.Dither.NONE)
            frame.info["duration"] = _LAST_FRAME_MILLISECONDS if at == last else milliseconds
            shown.append(at)
            yield frame

    movie, rest = io.BytesIO(), frames()
    next(rest).save(
        movie, "GIF", save_all=True, append_images=rest, loop=0, optimize=False, comment="emberplan"
    )
    write_bytes(file, movie.getvalue())
    if len(shown) < len(moments):
        pace.tell(f"{file} was thinned to {len(shown)} of {len(moments)} frames, to keep to the time limit")


def _in_time(last: int, pace: Pace) -> Iterator[int]:
    """From 0 to `last`, in strides that will end by the deadline at the speed so far."""
    started, at, done = SOLVER_CLOCK.now(), 0, 0
    while at < last:
        pace.stop_if_interrupted()
        yield at
        done, now = done + 1, SOLVER_CLOCK.now()
        affordable = (pace.deadline - now) * done / max(now - started, 1e-9)
        at += max(1, math.ceil((last - at) / max(affordable, 1)))
    yield last


def _camera(
    figure: Figure, moving: Sequence[Artist], pose: Callable[[Moment], None]
) -> Callable[[Moment], Image.Image]:
    figure.set_dpi(_DOTS_PER_INCH)
    canvas = FigureCanvasAgg(figure)
    for artist in moving:
        artist.set_animated(True)  # which leaves it out of the ground
    canvas.draw()  # type: ignore[no-untyped-call]
    pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
    ground = pixels.copy()

    def photograph(moment: Moment) -> Image.Image:
        pixels[:] = ground
        pose(moment)
        for artist in moving:
            figure.draw_artist(artist)
        return Image.fromarray(pixels).convert("RGB")

    return photograph
