"""One HTML file to print: a page for the coordinator, and then one for each driver."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ....core.replans import done_until
from ....core.results import Result
from ....domains.evacuation.road_words import RoadWords
from ....domains.evacuation.rules import EvacuationProblem
from ....domains.evacuation.timetable import timetable
from ..text import printable
from .coordinator import overview
from .driver import sheet_of, times_note
from .way_maps import WayMaps

_STATIC = Path(__file__).parent / "static"


def sheets(problem: EvacuationProblem, result: Result) -> str:
    days, now, words = timetable(problem, result.plan), done_until(result), RoadWords(problem)
    drivers = [sheet_of(problem, result, truck, day, words) for truck, day in enumerate(days)]
    maps = WayMaps(problem, days, now)
    templates = Environment(
        loader=FileSystemLoader(_STATIC),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return templates.get_template("sheets.html").render(
        name=result.name,
        times=times_note(problem, now),
        overview=overview(problem, result, days, words),
        drivers=[(driver, maps.of(truck)) for truck, driver in enumerate(drivers)],
    )


def _as_text(value: object) -> object:
    """Control characters are spelled out, but a note keeps its lines."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return "\n".join(map(printable, value.replace("\t", " ").replace("\xa0", " ").split("\n")))
    return value
