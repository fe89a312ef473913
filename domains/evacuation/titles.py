"""What messages, timetables and maps call a group, a truck, a shelter or a road."""

from .rules import Road


def title(noun: str, number: int, name: str | None) -> str:
    """Numbers count from 0, as in a plan."""
    return f"{noun} {number} ({name})" if name else f"{noun} {number}"


def road_title(road: Road) -> str:
    return road.name or f"{road.start} to {road.end}"
