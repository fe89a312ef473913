"""Makes a figure and saves it, with no window and no global state."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ....adapters.outputs.result_files import write_bytes
from ....core.errors import ScenarioError
from ..text import printable
from .style import our_style

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# These stay apart under the common kinds of colour blindness. Pair each with a shape or a pattern.
BLUE, ORANGE, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#666666"

# The maker's name is what lets a later plot replace the file.
_METADATA: dict[str, dict[str, str | None]] = {
    ".png": {"Software": "emberplan"},
    ".svg": {"Creator": "emberplan", "Date": None},
}
_SUFFIXES = tuple(_METADATA)


def check_plot_suffix(file: Path, also: tuple[str, ...] = ()) -> None:
    if file.suffix.lower() not in _SUFFIXES + also:
        raise ScenarioError(f"{file}: end the name of a plot in {' or '.join(_SUFFIXES + also)}")


def caption(text: str, most: int = 40) -> str:
    """A user's text, fit to draw. A long one loses its middle, since names tend to differ at the end."""
    text = printable(text)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-(most // 2 - 1) :]}"


@contextmanager
def blank_figure(width: float, height: float) -> Iterator["Figure"]:
    """A figure of this many inches. Our style holds until the block ends."""
    from .shown_figure import ShownFigure

    with our_style():
        yield ShownFigure(figsize=(width, height), layout="constrained")


@contextmanager
def drawing(file: Path | None, width: float, height: float) -> Iterator["Figure"]:
    """A figure of this many inches, which is saved when the block ends if there is a file."""
    image = io.BytesIO()
    with blank_figure(width, height) as figure:
        yield figure
        if file is None:
            return
        suffix = file.suffix.lower()
        figure.savefig(image, format=suffix[1:], dpi=130, metadata=_METADATA[suffix])
    write_bytes(file, image.getvalue())
