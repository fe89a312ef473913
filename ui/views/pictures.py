"""What `solve --plot` writes, by the file's suffix."""

from pathlib import Path
from typing import TYPE_CHECKING

from ...adapters.outputs.result_files import write_text
from ...core.errors import ScenarioError
from ...core.results import Result, scenario_behind
from ...core.scenario import Scenario
from .kinds import VIEWS, film_of
from .pace import current_pace
from .plots.figures import check_plot_suffix
from .solution import summary
from .view import view_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PLAYED = (".gif", ".html")


def check_picture(file: Path, scenario: Scenario) -> None:
    """Refuse now what could not be drawn after a long solve."""
    views = VIEWS[scenario.kind]
    if file.suffix.lower() == ".gif" and not views.film:
        raise ScenarioError(f"{file}: {scenario.kind} plans have no GIF; use .html, .png or .svg")
    check_plot_suffix(file, _PLAYED if views.film else (".html",))
    if file.suffix.lower() in _PLAYED:
        view_of(scenario.kind).require_playable(scenario.problem)


def needs_trace(file: Path | None, scenario: Scenario) -> bool:
    return file is not None and file.suffix.lower() in _PLAYED and view_of(scenario.kind).film_needs_trace


def figure_of(result: Result) -> "Figure":
    if (scenario := scenario_behind(result)) is None:
        raise ScenarioError(f"{result.name}: this result has no scenario to be drawn on; solve it again")
    return VIEWS[result.kind].plot(None, scenario.problem, result)


def write_picture(file: Path, scenario: Scenario, result: Result) -> None:
    view, suffix = VIEWS[scenario.kind], file.suffix.lower()
    if suffix == ".html" and view.page:
        write_text(file, view.page(scenario.problem, result))
    elif suffix == ".html":
        from .player import player_page

        facts = summary(result, with_reasons=False)[1:]
        write_text(file, player_page(result.name, film_of(scenario.problem, result), facts))
    elif suffix == ".gif":
        current_pace().stop_if_interrupted()
        from .plots.plans import animate

        animate(file, film_of(scenario.problem, result), result)
    else:
        view.plot(file, scenario.problem, result)
