"""Drives a schedule by queueing, which works in any jam unless time runs out. It points CP-SAT at a plan."""

from collections import deque

from ....core.budget import Budget
from ....domains.rescue.task import Paths
from .distances import DistanceTable
from .schedules import Schedule


def unhindered_paths(table: DistanceTable, schedule: Schedule, budget: Budget) -> Paths | None:
    """Each truck takes one quickest way along its route and out, as if alone. None if one is cut off."""
    following = {leg.origin: leg for leg in schedule}
    paths = []
    for truck in table.trucks:
        path, stop = [table.stops[truck]], truck
        while True:
            budget.check()
            person = following[stop].person if stop in following else None
            if (way := table.quickest_way(path[-1], len(path) - 1, person)) is None:
                return None
            if stop == truck and stop in following:  # it lets those ahead of it in a queue go first
                path *= max(1, following[stop].arrival + 2 - len(way))
            path += way[1:]
            if person is None:
                break
            stop = person
        paths.append(path)
    return paths


def queued_paths(unhindered: Paths, may_follow: bool, budget: Budget) -> Paths:
    """Each truck keeps to its way, and waits while the next place is taken.

    Trucks in a ring all advance even if they may not follow. That fills the same places as if they had stood
    still and traded routes, which is legal.
    """
    ways = [deque(path) for path in unhindered]
    paths = [[way[0]] for way in ways]
    leaving = {way[0] for way in ways if len(way) == 1}
    while driving := [truck for truck, way in enumerate(ways) if len(way) > 1]:
        budget.check()
        in_order = sorted((ways[truck] for truck in driving), key=len, reverse=True)
        _play_turn(in_order, set() if may_follow else leaving | {way[0] for way in in_order})
        for truck in driving:
            paths[truck].append(ways[truck][0])
        leaving = {way[0] for way in in_order if len(way) == 1}
    return paths


def _play_turn(ways: list[deque[int]], barred: set[int]) -> None:
    """A way starts at its truck's place, and earlier ways go first. Only a ring enters barred places."""
    undecided = {way[0]: way for way in ways}
    taken: set[int] = set()
    for way in ways:
        line = []  # each of these trucks wants the place of the next
        wanted = way[0]
        while wanted in undecided:
            line.append(undecided.pop(wanted))
            wanted = line[-1][1]
        places = [member[0] for member in line]
        if wanted in places:
            movers = line[places.index(wanted) :]
        else:
            movers = [] if wanted in taken else [member for member in line if member[1] not in barred]
        for member in movers:
            member.popleft()
        taken.update(member[0] for member in line)
