"""The referee's check of the task: a task that allowed too little would make both solvers wrong alike."""

from collections.abc import Iterator
from typing import Any

from ...core.budget import Budget
from .driving import road_map_of
from .rules import EvacuationProblem

_MOST_ROADS_SEARCHED = 20_000_000  # beyond that, evenly spaced departures stand for the others
_LONGER_THAN_ANY_PLAN = 1 << 29


def task_fault(problem: EvacuationProblem, compiled: Any) -> str | None:
    geography = problem.geography
    if geography and geography.evidence:
        from .maps.fire_check import derivation_faults

        if fault := next(derivation_faults(problem, geography, geography.evidence), None):
            return fault
    return next(_faults(problem, compiled), None)


def _faults(problem: EvacuationProblem, compiled: Any) -> Iterator[str]:
    task, places, roads = compiled.task, compiled.stop_places, road_map_of(problem)
    groups, everybody = problem.groups, sum(group.size for group in problem.groups)
    wheelchairs = sum(group.wheelchairs for group in groups)
    resources = 2 if wheelchairs else 1
    shelters = tuple(number for number, shelter in enumerate(problem.shelters) if shelter.usable)
    trucks = tuple(one for one in range(len(problem.trucks)) if shelters and one not in roads.stranded_trucks)
    stops = [(group.at, group.boarding or problem.boarding) for group in groups]
    stops += [(problem.shelters[number].at, problem.unloading) for number in shelters]
    if task.may_leave_behind != problem.leave_behind:
        yield "whether groups may be left behind"
    if compiled.shelter_numbers != shelters:
        yield "which shelters are usable"
    if compiled.truck_numbers != trucks:
        yield "which trucks are stranded"
    if (len(task.people), task.shelters, len(task.trucks)) != (
        len(groups),
        range(len(groups), len(groups) + max(len(shelters), 1)),
        max(len(trucks), 1),
    ):
        yield "the number of groups, shelters or trucks"
    for number, (group, person, size) in enumerate(zip(groups, task.people, task.heads, strict=True)):
        weight = group.size * group.priority
        stated = group.at, group.size, weight, weight, 7 * weight
        last_turn = _LONGER_THAN_ANY_PLAN if group.deadline is None else max(group.deadline, 0)
        if (places[number], size, person.weight, person.cost(1), person.cost(7)) != stated:
            yield f"the place, size or weight of group {number}"
        if min(person.last_turn, _LONGER_THAN_ANY_PLAN) != last_turn:
            yield f"the deadline of group {number}"
        if task.demands[number] != (group.size - group.wheelchairs, group.wheelchairs)[:resources]:
            yield f"the seats or wheelchair places that group {number} needs"
    for number, room in zip(shelters, task.rooms, strict=bool(shelters)):
        if _at_most(everybody, room) != _at_most(everybody, problem.shelters[number].capacity):
            yield f"the capacity of shelter {number}"
    legs = task.legs(Budget())
    longest = int(legs.pieces[:, 0].max(initial=0, where=legs.pieces[:, 0] < _LONGER_THAN_ANY_PLAN))
    if not trucks:
        if (task.trucks[0].start in task.shelters) != bool(shelters) or longest:
            yield "the stand-in for a fleet that cannot drive"
        return
    for number, (start, capacity, ready) in zip(trucks, task.trucks, strict=True):
        truck = problem.trucks[number]
        stated_truck = truck.at, truck.at in roads.havens, _at_most(everybody - wheelchairs, truck.seats)
        if (places[start], start in task.shelters, capacity[0]) != stated_truck:
            yield f"the start or seats of truck {number}"
        if capacity[1:] != (min(wheelchairs, truck.wheelchairs),)[: resources - 1]:
            yield f"the wheelchair places of truck {number}"
        if ready != truck.ready:
            yield f"the turn on which truck {number} is ready"

    work = longest * max(1, 2 * len(groups))  # a trip for each group, there and back
    if legs.last_useful_turn < max(truck.ready for truck in task.trucks) + work:
        yield "the last turn that a plan may need"
    departures = list(_departures(task, legs, len(places)))
    for stop, turn in departures[:: 1 + len(departures) * len(problem.roads) // _MOST_ROADS_SEARCHED]:
        drives = roads.leaving(places[stop], turn)
        for (place, stay), turns in zip(stops, legs.leaving(stop, turn).tolist(), strict=True):
            arrives = drives.arrival_turn(place)
            if turns != (_LONGER_THAN_ANY_PLAN if arrives is None else arrives + stay - turn):
                yield f"the drive from {places[stop]!r} to {place!r} after turn {turn}"


def _at_most(most: int, limit: int | None) -> int:
    return most if limit is None else min(most, limit)


def _departures(task: Any, legs: Any, stops: int) -> Iterator[tuple[int, int]]:
    """The turns on both sides of each change. Drives only get slower, so those vouch for all between."""
    for stop in range(stops):
        readies = [truck.ready for truck in task.trucks if truck.start == stop]
        last = legs.last_useful_turn if stop < task.shelters.stop else max(readies, default=0)
        last = min(last, task.people[stop].last_turn) if stop < len(task.people) else last
        changes = [turn for turn in legs.changes(stop) if turn <= last]
        yield from ((stop, turn) for turn in sorted({0, last, *changes, *(turn - 1 for turn in changes)}))
