"""What happens when, to each truck and group. Times are turns, and words are the timetable's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import itemgetter
from typing import Any

from ....core.results import Result
from ....domains.evacuation.obstacles import Obstacles
from ....domains.evacuation.road_words import RoadWords
from ....domains.evacuation.rules import MILLISECONDS, EvacuationProblem
from ....domains.evacuation.time_words import time_of
from ....domains.evacuation.timetable import Day, Entry
from ....domains.evacuation.titles import binding_fire, group_name, title
from ..evacuation import in_wheelchairs
from ..plots.town_frame import stranded_in
from ..text import counted, counted_people, printable
from .stop_facts import start_facts, stop_facts

_MOST_FRAMES = 2_000
_MOST_EVENTS_TOLD = 3  # in one caption
_MOST_STRETCHES_TOLD = 2  # of those that close on one turn


def name_of(noun: str, number: int, name: str | None) -> str:
    return printable(title(noun, number, name))


def closing_turn(problem: EvacuationProblem, closes: int) -> int:
    """The first on which nobody can finish the road any more."""
    return max(0, closes // (problem.turn_seconds * MILLISECONDS) + 1)


def truck_rows(problem: EvacuationProblem, days: Sequence[Day]) -> list[dict[str, Any]]:
    roads, stranded = RoadWords(problem), stranded_in(problem, days)
    return [
        {
            "title": name_of("Truck", number, truck.name),
            "name": printable(truck.name or ""),
            "seats": truck.seats,
            "wheelchairs": truck.wheelchairs,
            "ready": truck.ready,
            "stranded": number in stranded,
            "start": start_facts(problem, number),
            "stops": [
                _stop(entry) | {"facts": stop_facts(problem, entry, roads, entry is days[number][-1])}
                for entry in (days[number] if days else ())
            ],
        }
        for number, truck in enumerate(problem.trucks)
    ]


def _stop(entry: Entry) -> dict[str, Any]:
    call = entry.call
    return {
        "noun": entry.noun,
        "number": entry.number,
        "title": printable(entry.title),
        "arrives": call.arrives,
        "ends": call.ends,
        "load": call.load,
        "wheelchairs": call.wheelchairs,
        "people": entry.people,
    }


def shelter_rows(problem: EvacuationProblem) -> list[dict[str, Any]]:
    """Empty, unless one may fill."""
    if all(shelter.capacity is None for shelter in problem.shelters):
        return []
    return [
        {
            "title": name_of("Shelter", number, shelter.name),
            "name": printable(shelter.name or ""),
            "capacity": shelter.capacity,
            "usable": shelter.usable,
        }
        for number, shelter in enumerate(problem.shelters)
    ]


def group_rows(problem: EvacuationProblem, result: Result, days: Sequence[Day]) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [
        {
            "title": name_of("Group", number, group_name(group)),
            "name": printable(group_name(group) or ""),
            "people": group.size,
            "wheelchairs": group.wheelchairs,
            "priority": group.priority,
            "deadline": group.deadline,
            "fire": printable(binding_fire(problem, "groups", number) or ""),
            "rides": [],
        }
        for number, group in enumerate(problem.groups)
    ]
    if result.plan is None:
        obstacles = Obstacles(problem, result.horizon)
        for number, row in enumerate(rows):
            row.update(earliest=obstacles.earliest_pickup(number), reason=obstacles.against_group(number))
    for row, group in zip(rows, result.people or (), strict=False):
        row["reason"] = group.get("reason")
    for truck, day in enumerate(days):
        trip_ends = {entry.trip: entry for entry in day}
        for entry in day:
            if entry.noun == "group":
                row, end = rows[entry.number], trip_ends[entry.trip]
                ride = {"truck": truck, "pickup": entry.call.ends, "ends": end.call.ends, "end": end.noun}
                row["rides"] = sorted([*row["rides"], ride], key=itemgetter("pickup"))
    return rows


def frame_turns(days: Sequence[Day], groups: Sequence[dict[str, Any]]) -> list[int]:
    """Every turn, or evenly spread ones. With no plan, they run until the deadlines have passed."""
    last = max((day[-1].call.ends for day in days if day), default=0)
    if not last:
        turns = [group.get(key) or 0 for group in groups for key in ("deadline", "earliest")]
        last = max([0, *(turn + 1 for turn in turns if turn > 0)])
    return [*range(0, last, -(-last // _MOST_FRAMES) or 1), last]


def captions(problem: EvacuationProblem, days: Sequence[Day], turns: Sequence[int]) -> list[str]:
    stride, told = turns[1] if len(turns) > 1 else 1, defaultdict(list)
    for turn, event in (*_closings(problem, days, turns), *_events(problem, days)):
        if turn <= turns[-1]:
            told[-(-turn // stride)].append(event)
    lines, latest = [], ""
    for frame, turn in enumerate(turns):
        events, more = told[frame][:_MOST_EVENTS_TOLD], len(told[frame]) - _MOST_EVENTS_TOLD
        events += [f"And {counted(more, 'more event')}."] * (more > 0)
        clock, news = time_of(problem, turn), " ".join(events)
        lines.append(f"{clock} — {news or latest}" if news or latest else clock)
        if news:  # it stays, as one frame is too short to read it in
            latest = f"Earlier, at {clock}: {news}"
    return lines


def _events(problem: EvacuationProblem, days: Sequence[Day]) -> Iterator[tuple[int, str]]:
    fetched = {entry.call.group for day in days for entry in day}
    for number, group in enumerate(problem.groups):
        if number not in fetched and group.deadline is not None:
            yield (
                max(0, group.deadline + 1),
                f"The deadline of {name_of('group', number, group_name(group))} has passed.",
            )
    for truck, day in enumerate(days):
        if day and (ready := problem.trucks[truck].ready):
            yield ready, f"{name_of('Truck', truck, problem.trucks[truck].name)} is ready, and sets out."
        for entry in day:
            yield (
                entry.call.ends,
                f"{name_of('Truck', truck, problem.trucks[truck].name)} {_deed(entry, day)}.",
            )


def _deed(entry: Entry, day: Day) -> str:
    call, where = entry.call, printable(entry.title)
    people = counted_people(entry.people) + in_wheelchairs(entry.wheelchairs)
    if entry.noun == "group":
        return f"picks up {where}, {people}"
    if entry.noun == "shelter":
        return (
            f"unloads {people}{',' * bool(entry.wheelchairs)} at {where}"
            if entry.people
            else f"ends at {where}"
        )
    if entry is not day[-1]:
        return f"goes on from its {where}"
    left = f", with {counted_people(call.load)} aboard" * bool(call.load)
    return f"{'breaks down' if entry.noun == 'breakdown' else 'is cut off'} at {printable(call.place)}{left}"


def driven_roads(days: Sequence[Day]) -> set[int]:
    return {stretch.road for day in days for entry in day for stretch in entry.call.way}


def _closings(
    problem: EvacuationProblem, days: Sequence[Day], turns: Sequence[int]
) -> Iterator[tuple[int, str]]:
    """The stretches that the plan drives are named first, and then those of streets that have a name."""
    closing, driven, words = defaultdict(list), driven_roads(days), RoadWords(problem)
    for number, road in enumerate(problem.roads):
        if road.closes is not None and (turn := closing_turn(problem, road.closes)) <= turns[-1]:
            closing[turn].append(number)
    for turn, roads in sorted(closing.items()):
        roads.sort(key=lambda road: (road not in driven, not problem.roads[road].name))
        told = list(islice(words.of_all(roads), _MOST_STRETCHES_TOLD))
        names = [printable(name) for name, _ in told]
        if more := len(roads) - sum(len(covered) for _, covered in told):
            names.append(f"and {more:,} more {'stretch' if more == 1 else 'stretches'}")
        yield turn, f"Now closed: {'; '.join(names)}."
