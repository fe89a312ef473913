"""Replays an evacuation plan on the scenario's own roads. Its messages count from 0, as plans do."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from ...core.claims import Score
from ...core.errors import IllegalPlanError
from .driving import Stretch, road_map_of
from .rules import EvacuationProblem

Stops = Sequence[Mapping[str, int]]


class Call(NamedTuple):
    """A stop as it was driven. Either `group` or `shelter` is set."""

    group: int | None
    shelter: int | None
    place: str
    leaves: int  # the turn on which the truck set out for it
    arrives: int
    ends: int
    load: int  # afterwards
    way: tuple[Stretch, ...]


def replay(problem: EvacuationProblem, plan: Sequence[Stops]) -> tuple[tuple[Call, ...], ...]:
    """By truck. A stop may leave its turn unsaid. Raises IllegalPlanError."""
    if len(plan) != len(problem.trucks):
        raise IllegalPlanError(f"the plan has stops for {len(plan)} trucks, not {len(problem.trucks)}")
    fetched: set[int] = set()
    days = tuple(tuple(_drive(problem, truck, stops, fetched)) for truck, stops in enumerate(plan))
    if not problem.leave_behind and (left := set(range(len(problem.groups))) - fetched):
        raise IllegalPlanError(f"group {min(left)} is left behind, but leave_behind is false")
    return days


def score(problem: EvacuationProblem, plan: Sequence[Stops], horizon: int | None) -> Score:
    calls = [call for day in replay(problem, plan) for call in day]
    length = max((call.ends for call in calls), default=0)
    if horizon is not None and length > horizon:
        raise IllegalPlanError(f"the plan takes {length} turns, which passes the horizon of {horizon}")
    pickups = {call.group: call.ends for call in calls}
    weights = [group.size * group.priority for group in problem.groups]
    distress = sum(weight * pickups.get(group, 0) for group, weight in enumerate(weights))
    lost = sum(weight for group, weight in enumerate(weights) if group not in pickups)
    return Score(Fraction(distress), length, lost)


def _drive(problem: EvacuationProblem, truck: int, stops: Stops, fetched: set[int]) -> Iterator[Call]:
    place, seats, _ = problem.trucks[truck]
    turn, load, is_sheltered = 0, 0, any(shelter.at == place for shelter in problem.shelters)
    for stop in stops:
        group, shelter = stop.get("group"), stop.get("shelter")
        title, there = _destination(problem, truck, group, shelter)
        drives = road_map_of(problem).leaving(place, turn, there)
        arrives = drives.arrival_turn(there)
        if arrives is None:
            raise IllegalPlanError(f"truck {truck} has no open way to {title} after turn {turn}")
        ends = arrives + (problem.unloading if group is None else problem.boarding)
        if stop.get("turn", ends) != ends:
            raise IllegalPlanError(f"truck {truck}'s stop at {title} ends on turn {ends}, not {stop['turn']}")
        load = 0 if group is None else load + problem.groups[group].size
        if group is not None:
            if group in fetched:
                raise IllegalPlanError(f"{title} is picked up twice")
            fetched.add(group)
            if (deadline := problem.groups[group].deadline) is not None and ends > deadline:
                raise IllegalPlanError(
                    f"{title} is picked up on turn {ends}, after its deadline of {deadline}"
                )
            if seats is not None and load > seats:
                raise IllegalPlanError(f"with {title}, truck {truck} carries {load} people in {seats} seats")
        yield Call(group, shelter, there, turn, arrives, ends, load, drives.way_to(there))
        place, turn, is_sheltered = there, ends, group is None
    if not is_sheltered:
        raise IllegalPlanError(f"truck {truck} does not end at a shelter")


def _destination(
    problem: EvacuationProblem, truck: int, group: int | None, shelter: int | None
) -> tuple[str, str]:
    """What to call it, and its place."""
    if group is not None and shelter is None and 0 <= group < len(problem.groups):
        return f"group {group}", problem.groups[group].at
    if shelter is not None and group is None and 0 <= shelter < len(problem.shelters):
        return f"shelter {shelter}", problem.shelters[shelter].at
    if (group is None) == (shelter is None):
        raise IllegalPlanError(f"each stop of truck {truck} must name either a group or a shelter")
    missing = f"shelter {shelter}" if group is None else f"group {group}"
    raise IllegalPlanError(f"truck {truck} stops at {missing}, which does not exist; they count from 0")
