"""A figure that a notebook shows although pyplot knows nothing of it."""

import io

from matplotlib.figure import Figure

from .style import our_style


class ShownFigure(Figure):
    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        with our_style():
            self.savefig(image, format="png", dpi=100)
        return image.getvalue()
