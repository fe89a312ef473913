"""One HTML file that plays an evacuation on its map, beside a timeline."""

from pathlib import Path

from ....core.results import Result
from ....domains.evacuation.rules import EvacuationProblem
from ....domains.evacuation.timetable import timetable
from ..films.no_plan import no_plan_words
from ..player import joined, player_page
from ..solution import summary
from .ground import ground
from .schedule import captions, frame_turns, group_rows, shelter_rows, truck_rows

_STATIC = Path(__file__).parent / "static"
_SCRIPTS = ("states.js", "terrain.js", "marks.js", "timeline.js", "details.js", "town.js")


def page(problem: EvacuationProblem, result: Result) -> str:
    days = () if result.plan is None else timetable(problem, result.plan)
    groups = group_rows(problem, result, days)
    turns = frame_turns(days, groups)
    facts = summary(result, with_reasons=False)[1:]
    film = {
        "frame_name": "turn" if turns[-1] < len(turns) else "step",
        "captions": captions(problem, days, turns),
        "turns": turns,
        "turn_seconds": problem.turn_seconds,
        "clock": problem.clock,
        "no_plan": no_plan_words(result),
        "trucks": truck_rows(problem, days),
        "groups": groups,
        "shelters": shelter_rows(problem),
        "ground": ground(problem, days, turns[-1]),
    }
    return player_page(
        result.name,
        film,
        [*facts, *(("Warning", warning) for warning in result.warnings or ())],
        stage="TownStage",
        scripts=[_STATIC / name for name in _SCRIPTS],
        styles=[_STATIC / "town.css"],
        panels=joined([_STATIC / "panels.html"]),
    )
