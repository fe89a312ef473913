"""How answers show themselves in a notebook. The views are imported only when one asks."""

from .lazy import Lazy


class Shown:
    def _repr_html_(self) -> str:
        return str(Lazy("ui.views.notebook:html_of")(self))
