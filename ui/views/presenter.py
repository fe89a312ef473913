"""The views behind the methods of answers, such as `plot` and `rows`: the Presenter of `core/display.py`."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core.experiments import Comparison, Sweep
from ...core.gradebook import Gradebook
from ...core.needs import Needs
from ...core.results import Result
from ...core.searches import SearchRecord
from ...domains.wildfire.outcome import SimulationResult
from ...experiments.sweeps.points import WhatIf
from . import comparisons, horizons, needs, pictures, wildfire
from .gradebook import feedback_lines
from .notebook import html_of
from .plan_exports import write_export
from .search.files import save
from .search.page import framed_page, search_page
from .search.table import rows_of
from .what_if import tables

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["export", "feedback", "figure", "html", "page", "rows", "save", "summary"]


def html(shown: object) -> str:
    return framed_page(shown) if isinstance(shown, SearchRecord) else html_of(shown)


def rows(shown: Sweep | Comparison | WhatIf | Needs | SearchRecord) -> list[dict[str, Any]]:
    match shown:
        case Sweep():
            return list(horizons.records(shown))
        case Comparison():
            return list(comparisons.records(shown))
        case WhatIf():
            return list(tables.records(shown))
        case Needs():
            return list(needs.records(shown))
        case SearchRecord():
            return list(rows_of(shown))


def figure(shown: Result | Sweep | Comparison | WhatIf | Needs | SimulationResult) -> "Figure":
    from .plots.comparisons import plot_comparisons
    from .plots.horizons import plot_sweeps
    from .plots.needs import plot_needs
    from .plots.what_if import plot_what_if

    match shown:
        case Result():
            return pictures.figure_of(shown)
        case Sweep():
            return plot_sweeps(None, [shown])
        case Comparison():
            return plot_comparisons(None, [shown])
        case WhatIf():
            return plot_what_if(None, shown)
        case Needs():
            return plot_needs(None, shown)
        case SimulationResult():
            return wildfire.figure_of(shown)


def export(file: str | PathLike[str], result: Result) -> None:
    write_export(Path(file), result)


def summary(found: WhatIf) -> list[dict[str, Any]]:
    return list(tables.summary_records(found))


def feedback(gradebook: Gradebook, student: str) -> str:
    return "\n".join(feedback_lines(gradebook, student)) + "\n"


def page(record: SearchRecord) -> str:
    return search_page(record)
