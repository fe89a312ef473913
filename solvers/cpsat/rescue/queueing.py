"""Drives a schedule by queueing, which always works. It points the grid model at a plan in any jam."""

from collections import deque

from ....core.budget import Budget
from .atlas import Atlas
from .schedules import Paths, Schedule


def queued_paths(atlas: Atlas, schedule: Schedule, budget: Budget) -> Paths:
    """Each truck keeps to one shortest way, and waits while the next cell is taken."""
    following = {leg.origin: leg.person for leg in schedule}
    ways = []
    for stop in atlas.trucks:
        way = [atlas.stops[stop]]
        while stop in following:
            stop = following[stop]
            way += atlas.shortest_path(way[-1], atlas.from_stop[stop])[1:]
        ways.append(deque(way + atlas.shortest_path(way[-1], atlas.to_exit)[1:]))

    paths = [[atlas.cell(way[0])] for way in ways]
    while driving := [truck for truck, way in enumerate(ways) if len(way) > 1]:
        budget.check()
        _play_turn(sorted((ways[truck] for truck in driving), key=len, reverse=True))
        for truck in driving:
            paths[truck].append(atlas.cell(ways[truck][0]))
    return paths


def _play_turn(ways: list[deque[int]]) -> None:
    """A way starts at its truck's cell, and earlier ways go first. Some truck always advances."""
    undecided = {way[0]: way for way in ways}
    taken: set[int] = set()
    for way in ways:
        line = []  # each of these trucks wants the cell of the next
        wanted = way[0]
        while wanted in undecided:
            line.append(undecided.pop(wanted))
            wanted = line[-1][1]
        cells = [member[0] for member in line]
        if wanted not in taken:
            # The whole line moves into a free cell. If it bites its own tail, only the ring moves.
            for member in line[cells.index(wanted) if wanted in cells else 0 :]:
                member.popleft()
        taken.update(member[0] for member in line)
