"""The words on the coordinator's page."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....core.replans import ReplanResult, done_until
from ....core.results import Result
from ....domains.evacuation.road_words import RoadWords
from ....domains.evacuation.rules import EvacuationProblem
from ....domains.evacuation.time_words import time_of
from ....domains.evacuation.timetable import Day, whereabouts
from ....domains.evacuation.titles import title
from ..evacuation import in_wheelchairs
from ..replans import change_facts
from ..solution import summary
from ..text import counted
from .driver import closing_time, first_to_close, place_words, why_idle

_FACTS = ("Status", "Reason", "Bound on lost", "Total distress", "Lower bound", "Horizon")
_MOST_SHELTERS_LISTED = 20  # past these, only those that receive somebody


class LeftBehind(NamedTuple):
    title: str
    place: str
    people: str
    reason: str
    details: dict[str, str]


class Overview(NamedTuple):
    facts: list[tuple[str, str]]
    left_behind: list[LeftBehind]
    shelters: list[tuple[str, ...]]
    shelters_unlisted: int
    trucks: list[tuple[str, ...]]  # one with no stops has only its title and the cause
    assumed: list[str]


def overview(problem: EvacuationProblem, result: Result, days: Sequence[Day], words: RoadWords) -> Overview:
    shelters = list(_shelters(problem, result, days))
    everybody = sum(group.size for group in problem.groups)
    saved = sum(group["count"] for group in result.people or () if group["truck"] is not None)
    outcome = f"{saved:,} of {everybody:,} people reach a shelter"
    outcome += f"; the last unloading ends at {time_of(problem, result.length)}" if result.length else ""
    changed = change_facts(result) if isinstance(result, ReplanResult) else ()
    return Overview(
        facts=[("Outcome", outcome), *changed, *(fact for fact in summary(result) if fact[0] in _FACTS)],
        left_behind=list(_left_behind(problem, result, days)),
        shelters=shelters,
        shelters_unlisted=len(problem.shelters) - len(shelters),
        trucks=[_truck(problem, number, day, done_until(result), words) for number, day in enumerate(days)],
        assumed=[*(result.warnings or ()), *_assumed(problem)],
    )


def _left_behind(problem: EvacuationProblem, result: Result, days: Sequence[Day]) -> Iterator[LeftBehind]:
    found = whereabouts(problem, days)
    for number, (group, row) in enumerate(zip(problem.groups, result.people or (), strict=True)):
        if row["truck"] is None:
            place, position = found[number]
            yield LeftBehind(
                title("Group", number, row["name"]),
                place_words(problem, place, position),
                _people(group.size, group.wheelchairs),
                row["reason"],
                group.details.filled,
            )


def _shelters(problem: EvacuationProblem, result: Result, days: Sequence[Day]) -> Iterator[tuple[str, ...]]:
    unloadings = [entry for day in days for entry in day if entry.noun == "shelter" and entry.people]
    for number, shelter in enumerate(problem.shelters):
        own = [entry for entry in unloadings if entry.number == number]
        if own or len(problem.shelters) <= _MOST_SHELTERS_LISTED:
            received, arrivals = sum(entry.people for entry in own), sorted(one.call.arrives for one in own)
            room = "no limit" if shelter.capacity is None else f"{shelter.capacity:,}"
            yield (
                title("Shelter", number, shelter.name or (None if problem.geography else shelter.at)),
                _people(received, sum(entry.wheelchairs for entry in own)),
                room + ", full" * (received == shelter.capacity) if shelter.usable else "not usable",
                *(time_of(problem, arrivals[end]) if own else "-" for end in (0, -1)),
            )


def _truck(problem: EvacuationProblem, number: int, day: Day, now: int, words: RoadWords) -> tuple[str, ...]:
    name = title("Truck", number, problem.trucks[number].name)
    if not day:
        return name, why_idle(problem, number)
    pickups, first = [entry for entry in day if entry.noun == "group"], first_to_close(problem, day, now)
    road = first and first.stretch.road
    ending = {"breakdown": ", broken down", "halt": ", cut off"}.get(day[-1].noun, "")
    return (
        name,
        time_of(problem, problem.trucks[number].ready),
        time_of(problem, day[-1].call.ends) + ending,
        str(len(pickups)),
        _people(sum(one.people for one in pickups), sum(one.wheelchairs for one in pickups)),
        "none" if road is None else f"{closing_time(problem, problem.roads[road])}, {words.of(road)}",
    )


def _assumed(problem: EvacuationProblem) -> Iterator[str]:
    own = ", unless a group has its own time" * any(group.boarding for group in problem.groups)
    yield (
        f"boarding takes {_span(problem.boarding * problem.turn_seconds)}{own}, "
        f"and unloading {_span(problem.unloading * problem.turn_seconds)}; "
        f"each drive is rounded up to a whole turn of {_span(problem.turn_seconds)}"
    )
    if evidence := problem.geography and problem.geography.evidence:
        fires = ", ".join(f"'{fire.name}' from its minute {fire.start:,.0f}" for fire in evidence.fires)
        yield (
            f"the fire is {'each of ' * (len(evidence.fires) > 1)}{fires}; roads close, and deadlines fall, "
            + (f"{evidence.margin:g} min before" if evidence.margin else "when")
            + (f" it comes within {evidence.clearance:,g} m" if evidence.clearance else " it arrives")
        )
    yield "nothing is allowed for traffic, smoke, or a fire that differs from its forecast"


def _people(count: int, wheelchairs: int) -> str:
    return f"{count:,}{in_wheelchairs(wheelchairs)}"


def _span(seconds: int) -> str:
    return counted(seconds, "second") if seconds % 60 else counted(seconds // 60, "minute")
