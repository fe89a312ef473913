"""What a legal plan means for each group, truck and shelter, as the referee replays it."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Literal

from ...core.results import Result, number_and_fraction
from .driving import road_map_of
from .obstacles import Obstacles
from .referee import replay
from .road_records import ways_of
from .rules import EvacuationProblem


def with_people(problem: EvacuationProblem, result: Result) -> Result:
    days = replay(problem, result.plan)
    pickups = {call.group: (truck, call.ends) for truck, day in enumerate(days) for call in day}
    obstacles, people = Obstacles(problem, result.horizon), []
    for number, group in enumerate(problem.groups):
        truck, turn = pickups.get(number, (None, None))
        people.append(
            _whereabouts(problem, "groups", number)
            | {"count": group.size, "priority": group.priority, "deadline": group.deadline}
            | {"pickup_turn": turn, "truck": truck}
            | number_and_fraction("distress", None if turn is None else Fraction(group.weight * turn))
            | ({"reason": obstacles.against_group(number) or _outweighed(result)} if turn is None else {})
        )
    roads, received = road_map_of(problem), Counter[int | None]()
    for day in days:
        for before, call in pairwise(day):
            received[call.shelter] += before.load
    return replace(
        result,
        people=tuple(people),
        trucks=tuple(
            _whereabouts(problem, "trucks", number)
            | {
                "seats": truck.seats,
                "stranded": number in roads.stranded_trucks,
                "ways": ways_of(roads, days[number]),
            }
            for number, truck in enumerate(problem.trucks)
        ),
        shelters=tuple(
            _whereabouts(problem, "shelters", number)
            | {"received": received[number], "usable": shelter.usable}
            for number, shelter in enumerate(problem.shelters)
        ),
    )


def _whereabouts(
    problem: EvacuationProblem, parts: Literal["groups", "trucks", "shelters"], number: int
) -> dict[str, object]:
    part = getattr(problem, parts)[number]
    found = {"name": part.name, "at": part.at}
    if problem.geography:
        position = getattr(problem.geography, parts)[number]
        found |= zip(problem.geography.axes, position.point, strict=True)
        found["moved_m"] = round(position.moved_metres, 1)
    return found


def _outweighed(result: Result) -> str:
    within = "" if result.horizon is None else f" within the horizon of {result.horizon}"
    return "a truck could save it, " + (
        f"but no plan{within} does so without losing as much or more"
        if result.lost_bound == result.lost
        else "and this plan is not proved to lose the least"
    )
