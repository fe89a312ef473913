"""How answers reach their tables, plots and HTML, which are made layers above them.

The package's `__init__` says where. It imports this module, which therefore imports nothing.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from os import PathLike
    from pathlib import Path
    from typing import Any, Protocol

    from matplotlib.figure import Figure

    class Presenter(Protocol):
        def html(self, shown: object) -> str: ...
        def rows(self, shown: Any) -> list[dict[str, Any]]: ...
        def figure(self, shown: Any) -> Figure: ...
        def summary(self, found: Any) -> list[dict[str, Any]]: ...
        def feedback(self, gradebook: Any, student: str) -> str: ...
        def page(self, record: Any) -> str: ...
        def export(self, file: "str | PathLike[str]", result: Any) -> None: ...
        def save(self, file: Path, record: Any) -> None: ...


presenter: "Callable[[], Presenter]"


def install(load: "Callable[[], Presenter]") -> None:
    global presenter
    presenter = load


class Shown:
    def _repr_html_(self) -> str:
        return presenter().html(self)
