"""Replays an evacuation plan on the scenario's own roads. Its messages count from 0, as plans do."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from ...core.claims import Score
from ...core.errors import IllegalPlanError
from .driving import Stretch, road_map_of
from .rules import MILLISECONDS, EvacuationProblem, Truck
from .time_words import time_after, turn_and_time
from .titles import road_title
from .ways import Way

Stops = Sequence[Mapping[str, Any]]


class Call(NamedTuple):
    """A stop as it was driven. Either `group` or `shelter` is set."""

    group: int | None
    shelter: int | None
    place: str
    leaves: int  # the turn on which the truck set out for it
    arrives: int
    ends: int
    load: int  # the people aboard afterwards
    way: tuple[Stretch, ...]
    wheelchairs: int  # so many of the load


def replay(problem: EvacuationProblem, plan: Sequence[Stops]) -> tuple[tuple[Call, ...], ...]:
    """By truck. Raises IllegalPlanError.

    A stop may leave its turn unsaid. It takes the quickest open way, unless it has a Way under "way".
    """
    if not road_map_of(problem).havens:
        raise IllegalPlanError("no shelter is usable, so no plan is legal")
    if len(plan) != len(problem.trucks):
        raise IllegalPlanError(f"the plan has stops for {len(plan)} trucks, not {len(problem.trucks)}")
    fetched: set[int] = set()
    days = tuple(tuple(_drive(problem, truck, stops, fetched)) for truck, stops in enumerate(plan))
    if not problem.leave_behind and (left := set(range(len(problem.groups))) - fetched):
        raise IllegalPlanError(f"group {min(left)} is left behind, but leave_behind is false")
    for number, (shelter, heads) in enumerate(zip(problem.shelters, sheltered(problem, days), strict=True)):
        if shelter.capacity is not None and heads > shelter.capacity:
            raise IllegalPlanError(
                f"shelter {number} is over its capacity of {shelter.capacity} by {heads - shelter.capacity}: "
                f"the trucks unload {heads} there"
            )
    return days


def sheltered(problem: EvacuationProblem, days: Sequence[Sequence[Call]]) -> list[int]:
    """By shelter: the people who are unloaded there."""
    heads = [0] * len(problem.shelters)
    for day in days:
        for before, call in pairwise(day):
            if call.shelter is not None:
                heads[call.shelter] += before.load
    return heads


def score(problem: EvacuationProblem, plan: Sequence[Stops], horizon: int | None) -> Score:
    calls = [call for day in replay(problem, plan) for call in day]
    length = max((call.ends for call in calls), default=0)
    if horizon is not None and length > horizon:
        raise IllegalPlanError(
            f"the plan takes {length} turns, which passes the horizon of {turn_and_time(problem, horizon)}"
        )
    pickups = {call.group: call.ends for call in calls}
    weights = [group.size * group.priority for group in problem.groups]
    distress = sum(weight * pickups.get(group, 0) for group, weight in enumerate(weights))
    lost = sum(weight for group, weight in enumerate(weights) if group not in pickups)
    return Score(Fraction(distress), length, lost)


def _drive(problem: EvacuationProblem, truck: int, stops: Stops, fetched: set[int]) -> Iterator[Call]:
    vehicle, timed = problem.trucks[truck], partial(turn_and_time, problem)
    roads, tick = road_map_of(problem), problem.turn_seconds * MILLISECONDS
    if not stops and truck in roads.stranded_trucks:
        return
    place, turn, is_sheltered = vehicle.at, vehicle.ready, vehicle.at in roads.havens
    load = wheelchairs = 0
    for stop in stops:
        group, shelter = stop.get("group"), stop.get("shelter")
        title, there = _destination(problem, truck, group, shelter)
        way = roads.way(place, turn, there)
        if (named := stop.get("way")) and (way is None or not named.allows(way)):
            way = _named_way(problem, named, place, turn, there, f"truck {truck}'s way to {title}")
        if way is None:
            raise IllegalPlanError(f"truck {truck} has no open way to {title} after turn {timed(turn)}")
        arrives = -(-way[-1].arrives // tick) if way else turn
        ends = arrives + (problem.unloading if group is None else problem.boarding_of(problem.groups[group]))
        if stop.get("turn", ends) != ends:
            late = f"; the truck is not ready before turn {timed(turn)}" if 0 < turn == vehicle.ready else ""
            raise IllegalPlanError(
                f"truck {truck}'s stop at {title} ends on turn {timed(ends)}, not {timed(stop['turn'])}{late}"
            )
        if group is None:
            load = wheelchairs = 0
        else:
            load += problem.groups[group].size
            wheelchairs += problem.groups[group].wheelchairs
            if group in fetched:
                raise IllegalPlanError(f"{title} is picked up twice")
            fetched.add(group)
            if (deadline := problem.groups[group].deadline) is not None and ends > deadline:
                raise IllegalPlanError(
                    f"{title} is picked up on turn {timed(ends)}, after its deadline of {timed(deadline)}"
                )
            if excess := _excess(vehicle, load - wheelchairs, wheelchairs):
                raise IllegalPlanError(f"with {title}, truck {truck} carries {excess}")
        yield Call(group, shelter, there, turn, arrives, ends, load, way, wheelchairs)
        place, turn, is_sheltered = there, ends, group is None
    if not is_sheltered:
        hint = "; it is stranded, so it may have no stops" if truck in roads.stranded_trucks else ""
        usable = "" if all(one.usable for one in problem.shelters) else " that is usable"
        raise IllegalPlanError(f"truck {truck} does not end at a shelter{usable}{hint}")


def _excess(truck: Truck, seated: int, wheelchairs: int) -> str | None:
    if wheelchairs > truck.wheelchairs:
        users = f"{wheelchairs} wheelchair user{'s' * (wheelchairs > 1)}"
        return f"{users}, but has {truck.wheelchairs or 'no'} wheelchair place{'s' * (truck.wheelchairs > 1)}"
    if truck.seats is not None and seated > truck.seats:
        beside = ", beside those in wheelchairs" if wheelchairs else ""
        return f"{seated} {'person' if seated == 1 else 'people'} in {truck.seats} seats{beside}"
    return None


def _named_way(
    problem: EvacuationProblem, named: Way, start: str, turn: int, end: str, whose: str
) -> tuple[Stretch, ...]:
    roads, leaves = road_map_of(problem), turn * problem.turn_seconds * MILLISECONDS
    if (way := named.driven(roads, start, leaves, end)) is not None:
        return way
    if (way := named.driven(roads, start, leaves, end, despite_closings=True)) is None:
        raise IllegalPlanError(
            f"the roads named as {whose} do not lead there from {start}, or are no longer in the scenario; "
            f"to let it take any open way, {named.remedy}"
        )
    late = next(stretch for stretch in way if not roads.is_open(stretch))
    closes, arrives = (_second(problem, max(time, 0)) for time in (roads.closing_of(late.side), late.arrives))
    raise IllegalPlanError(
        f"{whose} takes a road that has closed: {road_title(problem.roads[late.road])} closes at second "
        f"{closes}, and the truck would reach its end at {arrives}; "
        f"to let it take any open way, {named.remedy}"
    )


def _second(problem: EvacuationProblem, milliseconds: int) -> str:
    of_day = "" if problem.clock is None else f" ({time_after(problem, milliseconds // MILLISECONDS)})"
    return f"{milliseconds / MILLISECONDS:,.10g}{of_day}"


def _destination(
    problem: EvacuationProblem, truck: int, group: int | None, shelter: int | None
) -> tuple[str, str]:
    """What to call it, and its place."""
    if group is not None and shelter is None and 0 <= group < len(problem.groups):
        return f"group {group}", problem.groups[group].at
    if shelter is not None and group is None and 0 <= shelter < len(problem.shelters):
        if not problem.shelters[shelter].usable:
            raise IllegalPlanError(f"truck {truck} stops at shelter {shelter}, which is not usable")
        return f"shelter {shelter}", problem.shelters[shelter].at
    if (group is None) == (shelter is None):
        raise IllegalPlanError(f"each stop of truck {truck} must name either a group or a shelter")
    missing = f"shelter {shelter}" if group is None else f"group {group}"
    raise IllegalPlanError(f"truck {truck} stops at {missing}, which does not exist; they count from 0")
