"""What messages, timetables and maps call a group, a truck, a shelter or a road."""

from typing import Literal

from .rules import EvacuationProblem, Group, Road


def title(noun: str, number: int, name: str | None) -> str:
    """Numbers count from 0, as in a plan."""
    return f"{noun} {number} ({name})" if name else f"{noun} {number}"


def group_name(group: Group) -> str | None:
    """A part of a divided group is such as "Care home, 14 of 40"."""
    return f"{group.name or group.at}, {group.size:,} of {group.part.of:,}" if group.part else group.name


def binding_fire(
    problem: EvacuationProblem, parts: Literal["groups", "shelters", "roads"], number: int
) -> str | None:
    """Of several fires, the one that comes there first."""
    return getattr(problem.binding, parts)[number] if problem.binding else None


def place_title(problem: EvacuationProblem, place: str) -> str:
    """A map's names for places mean nothing to a driver, so they come with their streets."""
    if problem.geography is None:
        return place
    roads = (problem.road_columns.ends == problem.places[place]).any(axis=1).nonzero()[0]
    streets = " / ".join(dict.fromkeys(filter(None, (problem.roads[road].name for road in roads))))
    return f"{place} ({streets})" if streets else place


def road_title(road: Road) -> str:
    return road.name or f"{road.start} to {road.end}"
