"""The look of every plot."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

_STYLE = {
    "text.parse_math": False,  # a $ in a name is a $; a log axis therefore needs its own tick labels
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "emberplan",
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.formatter.use_mathtext": False,
    "legend.frameon": False,
}


@contextmanager
def our_style() -> Iterator[None]:
    from matplotlib import style

    with style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield
