"""What a legal plan means for each group, as the referee replays it."""

from dataclasses import replace
from fractions import Fraction

from ...core.results import Result, number_and_fraction
from .obstacles import Obstacles
from .referee import replay
from .rules import EvacuationProblem


def with_people(problem: EvacuationProblem, result: Result) -> Result:
    days = replay(problem, result.plan)
    pickups = {call.group: (truck, call.ends) for truck, day in enumerate(days) for call in day}
    obstacles, people = Obstacles(problem, result.horizon), []
    for number, group in enumerate(problem.groups):
        truck, turn = pickups.get(number, (None, None))
        people.append(
            {"name": group.name, "at": group.at, **_position(problem, number)}
            | {"count": group.size, "priority": group.priority, "deadline": group.deadline}
            | {"pickup_turn": turn, "truck": truck}
            | number_and_fraction("distress", None if turn is None else Fraction(group.weight * turn))
            | ({"reason": obstacles.against_group(number) or _outweighed(result)} if turn is None else {})
        )
    return replace(result, people=tuple(people))


def _position(problem: EvacuationProblem, number: int) -> dict[str, object]:
    if problem.geography is None:
        return {}
    position = problem.geography.groups[number]
    axes = problem.geography.axes
    return {**dict(zip(axes, position.point, strict=True)), "moved_m": round(position.moved_metres, 1)}


def _outweighed(result: Result) -> str:
    within = "" if result.horizon is None else f" within the horizon of {result.horizon}"
    return "a truck could save it, " + (
        f"but no plan{within} does so without losing as much or more"
        if result.lost_bound == result.lost
        else "and this plan is not proved to lose the least"
    )
