"""Every column of the timetable, labelled, for each stop. A fact that does not apply is left out."""

from ....domains.evacuation.geography import Position
from ....domains.evacuation.road_words import RoadWords
from ....domains.evacuation.rules import EvacuationProblem
from ....domains.evacuation.time_words import time_of
from ....domains.evacuation.timetable import Entry
from ..text import printable

Facts = dict[str, str]


def start_facts(problem: EvacuationProblem, truck: int) -> Facts:
    own, position = problem.trucks[truck], problem.geography.trucks[truck] if problem.geography else None
    return _known(
        {"Leave": time_of(problem, own.ready), "Load": 0, "Turn": own.ready, **_where(own.at, position)}
    )


def stop_facts(problem: EvacuationProblem, entry: Entry, roads: RoadWords, is_last: bool) -> Facts:
    call, sign = entry.call, "-" if entry.noun == "shelter" else "+"
    return _known(
        {
            "Arrive": time_of(problem, call.arrives),
            "Stands from" if call.halt and is_last else "Leave": time_of(problem, call.ends),
            "People": f"{sign}{entry.people}" if entry.people else None,
            "Wheelchairs": f"{sign}{entry.wheelchairs}" if entry.wheelchairs else None,
            "Load": call.load,
            "Wheelchairs aboard": call.wheelchairs or None,
            "To spare": _minutes(entry.spare_minutes),
            "Fire": entry.fire,
            "Trip": entry.trip,
            "Turn": call.ends,
            **_where(call.place, entry.position),
            "Via": ", ".join(entry.streets) or None,
            "Tightest road": _tightest_road(problem, entry, roads),
            "To spare on it": _minutes(entry.road_spare_minutes),
            "Road fire": entry.road_fire,
        }
    )


def _tightest_road(problem: EvacuationProblem, entry: Entry, roads: RoadWords) -> str | None:
    tightest = (one.road for one in entry.call.way if problem.roads[one.road] is entry.tightest_road)
    return next(map(roads.of, tightest), None)


def _where(place: str, position: Position | None) -> dict[str, object]:
    moved = position and round(position.moved_metres)
    return {"Place": place, "Moved to road": f"{moved:,} m" if moved else None}


def _minutes(minutes: float | None) -> str | None:
    return None if minutes is None else f"{minutes:.1f} min"


def _known(facts: dict[str, object]) -> Facts:
    return {label: printable(str(value)) for label, value in facts.items() if value is not None}
