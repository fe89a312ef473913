"""What a legal plan means for each group, truck and shelter, as the referee replays it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Literal, TypeVar

from ...core.results import Result, number_and_fraction
from .calls import Call, rescues
from .driving import road_map_of
from .obstacles import Obstacles
from .referee import replay, sheltered
from .road_records import ways_of
from .rules import EvacuationProblem
from .time_words import time_of_day, turn_and_time
from .timetable import entries_of
from .titles import binding_fire, group_name
from .used_keys import UsedKeys

Row = dict[str, object]
_Result = TypeVar("_Result", bound=Result)


def with_people(
    problem: EvacuationProblem, result: _Result, why_left: Callable[[int], str] | None = None
) -> _Result:
    days, used = replay(problem, result.plan), UsedKeys.of(problem)
    pickups = {group: (truck, call.ends) for group, (truck, call) in rescues(days).items()}
    received, people = sheltered(problem, days), []
    why_left = why_left or reasons(problem, result, received)
    for number in range(len(problem.groups)):
        truck, turn = pickups.get(number, (None, None))
        people.append(_group(problem, used, number, truck, turn))
        if turn is None:
            people[-1]["reason"] = why_left(number)
    return replace(
        result,
        people=tuple(people),
        trucks=tuple(_truck(problem, used, number, day) for number, day in enumerate(days)),
        shelters=tuple(
            _whereabouts(problem, "shelters", number)
            | {"received": received[number], "usable": shelter.usable}
            | ({"capacity": shelter.capacity} if used.capacity else {})
            for number, shelter in enumerate(problem.shelters)
        ),
    )


def reasons(
    problem: EvacuationProblem, result: Result, received: Sequence[int], *, are_busy: bool = False
) -> Callable[[int], str]:
    """For the groups that are left behind by a plan whose shelters receive so many."""
    obstacles = Obstacles(problem, result.horizon, are_busy=are_busy)
    return lambda group: (
        obstacles.against_group(group) or _outweighed(problem, result, obstacles, group, received)
    )


def _group(
    problem: EvacuationProblem, used: UsedKeys, number: int, truck: int | None, turn: int | None
) -> Row:
    group = problem.groups[number]
    row = (
        _whereabouts(problem, "groups", number)
        | {"name": group_name(group), "count": group.size, "priority": group.priority}
        | {"deadline": group.deadline, "pickup_turn": turn, "truck": truck}
        | number_and_fraction("distress", None if turn is None else Fraction(group.weight * turn))
    )
    if used.wheelchairs:
        row["wheelchairs"] = group.wheelchairs
    if used.boarding:
        row["boarding"] = problem.boarding_of(group)
    if used.parts:
        row["part"] = group.part and group.part._asdict()
    if used.clock:
        row |= {
            "deadline_time": time_of_day(problem, group.deadline),
            "pickup_time": time_of_day(problem, turn),
        }
    return row


def _truck(problem: EvacuationProblem, used: UsedKeys, number: int, day: Sequence[Call]) -> Row:
    truck, roads = problem.trucks[number], road_map_of(problem)
    row = _whereabouts(problem, "trucks", number)
    row |= {"seats": truck.seats, "stranded": not day and number in roads.stranded_trucks}
    row["ways"] = ways_of(roads, [call.way for call in day])
    if used.wheelchairs:
        row["wheelchairs"] = truck.wheelchairs
    if used.ready:
        row["ready"] = truck.ready
    if used.clock:
        row["ready_time"] = time_of_day(problem, truck.ready)
        row["stop_times"] = [time_of_day(problem, call.ends) for call in day]
    if used.fires:
        row["road_fires"] = [entry.road_fire for entry in entries_of(problem, day)]
    return row


def _whereabouts(
    problem: EvacuationProblem, parts: Literal["groups", "trucks", "shelters"], number: int
) -> Row:
    part = getattr(problem, parts)[number]
    found = {"name": part.name, "at": part.at}
    if problem.geography:
        position = getattr(problem.geography, parts)[number]
        found |= zip(problem.geography.axes, position.point, strict=True)
        found["moved_m"] = round(position.moved_metres, 1)
    if problem.binding and parts != "trucks":
        found["fire"] = binding_fire(problem, parts, number)
    return found


def _outweighed(
    problem: EvacuationProblem, result: Result, obstacles: Obstacles, number: int, received: Sequence[int]
) -> str:
    within = (
        "" if result.horizon is None else f" within the horizon of {turn_and_time(problem, result.horizon)}"
    )
    is_proved, unproved = result.lost_bound == result.lost, "and this plan is not proved to lose the least"
    if full := obstacles.against_finding_room(number, received):
        return f"{full}, " + (
            f"and no plan{within} saves it without losing as much or more" if is_proved else unproved
        )
    return f"{obstacles.who_could_save(number)} could save it, " + (
        f"but no plan{within} does so without losing as much or more" if is_proved else unproved
    )
