"""The table of each kind's pictures and exports. Matplotlib is imported only to draw."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ...adapters.outputs.result_files import write_text
from ...checking.compiling import compiled_of
from ...checking.solving import require_planning
from ...core.deferred import Deferred, DeferredTable
from ...core.results import Result
from ...core.scenario import Scenario

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ...domains.convoy.rules import ConvoyProblem
    from ...domains.evacuation.rules import EvacuationProblem
    from ...domains.parking.rules import ParkingProblem
    from ...domains.rescue.rules import RescueProblem
    from ...domains.route.rules import RouteProblem
    from .films.film import Film
    from .scenes.poses import Scenes

ProblemT = TypeVar("ProblemT")
Plot = Callable[[Path | None, ProblemT, Result], "Figure"]  # it saves the figure too, if there is a file


@dataclass(frozen=True, kw_only=True)
class Views(Generic[ProblemT]):
    """Each takes the problem, and a result that may have no plan."""

    plot: Plot[ProblemT]
    film: Callable[[ProblemT, Result], Film] | None = None  # None: it has no GIF, and needs a `page`
    page: Callable[[ProblemT, Result], str] | None = None  # its own HTML, in place of the film's
    scenes: Callable[[Any], Scenes] | None = None  # of a recorded search, from what was compiled
    exporter: Callable[[Path, ProblemT], Callable[[Result], None]] | None = (
        None  # refuses what it cannot serve
    )


@Deferred
def _rescue_plot() -> Plot[RescueProblem]:
    from .plots.plans import plot_paths

    return plot_paths


@Deferred
def _evacuation_plot() -> Plot[EvacuationProblem]:
    from .plots.evacuation import plot_evacuation

    return plot_evacuation


@Deferred
def _convoy_plot() -> Plot[ConvoyProblem]:
    from .plots.plans import plot_boards

    return plot_boards


@Deferred
def _parking_plot() -> Plot[ParkingProblem]:
    from .plots.plans import plot_lot

    return plot_lot


@Deferred
def _route_plot() -> Plot[RouteProblem]:
    from .plots.route import plot_route

    return plot_route


@Deferred
def _route_film() -> Callable[[RouteProblem, Result], Film]:
    from .films.route import film

    return film


def _rescue() -> Views[RescueProblem]:
    from .films.rescue import film
    from .scenes.rescue import RescueScenes

    return Views(plot=_rescue_plot, film=film, scenes=RescueScenes)


def _evacuation_exporter(file: Path, problem: EvacuationProblem) -> Callable[[Result], None]:
    if file.suffix.lower() == ".html":
        from .drivers_sheets import sheets

        return lambda result: write_text(file, sheets(problem, result))
    from ...domains.evacuation.exports import exporter

    return exporter(file, problem)


def _evacuation() -> Views[EvacuationProblem]:
    from .evacuation_page import page

    return Views(plot=_evacuation_plot, page=page, exporter=_evacuation_exporter)


def _convoy() -> Views[ConvoyProblem]:
    from .films.convoy import film
    from .scenes.convoy import ConvoyScenes

    return Views(plot=_convoy_plot, film=film, scenes=ConvoyScenes)


def _parking() -> Views[ParkingProblem]:
    from .films.parking import film

    return Views(plot=_parking_plot, film=film)


def _route() -> Views[RouteProblem]:
    from ...domains.route.exports import exporter
    from .ground_pages.route import page
    from .scenes.route import RouteScenes

    return Views(plot=_route_plot, film=_route_film, page=page, scenes=RouteScenes, exporter=exporter)


VIEWS = DeferredTable[Views[Any]](
    rescue=_rescue, evacuation=_evacuation, convoy=_convoy, parking=_parking, route=_route
)


def film_of(problem: Any, result: Result) -> Film:
    film = VIEWS[result.kind].film
    assert film is not None, "a kind that has no film is refused before it is solved"
    return film(problem, result)


def scenes_of(scenario: Scenario) -> Scenes:
    make = VIEWS[scenario.kind].scenes
    assert make is not None, "a kind without scenes is refused before it is searched"
    scenes: Scenes = make(compiled_of(require_planning(scenario), scenario.problem))
    return scenes
