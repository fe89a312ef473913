"""A stop as it was driven, and what halts and breakdowns mean for those aboard."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .driving import Stretch
from .rules import EvacuationProblem

HALTS = ("halt", "breakdown")


class Call(NamedTuple):
    """One of `group`, `shelter` and `halt` is set."""

    group: int | None
    shelter: int | None
    place: str
    leaves: int  # the turn on which the truck set out for it
    arrives: int
    ends: int
    load: int  # the people aboard afterwards
    way: tuple[Stretch, ...]
    wheelchairs: int  # so many of the load
    halt: str | None = None  # one of HALTS
    source: int | None = None  # the broken truck at which the group waited
    done: int | None = None  # until this turn it is history, and is not judged


def halt_of(stop: Mapping[str, Any]) -> str | None:
    return next((noun for noun in HALTS if noun in stop), None)


def has_history(plan: Sequence[Sequence[Mapping[str, Any]]]) -> bool:
    """Whether it says what only a replanned plan does, so that it cannot be ranked with others."""
    return any(halt_of(stop) or "done" in stop for day in plan for stop in day)


def deadline_at(problem: EvacuationProblem, place: str) -> int | None:
    """For a broken truck's passengers: as long as any of the scenario's groups may wait there.

    Elsewhere the roads set it. On a map, all that lead out of a junction have closed when the fire comes.
    """
    deadlines = [group.deadline for group in problem.groups if group.at == place]
    return None if None in deadlines else max((turn or 0 for turn in deadlines), default=None)


def deadline_of(problem: EvacuationProblem, group: int, place: str, source: int | None) -> int | None:
    return problem.groups[group].deadline if source is None else deadline_at(problem, place)


def left_aboard(day: Sequence[Call]) -> list[Call]:
    """The pickups after the last unloading."""
    last = max((at for at, call in enumerate(day) if call.shelter is not None), default=0)
    return [call for call in day[last:] if call.group is not None]


def rescues(days: Sequence[Sequence[Call]]) -> dict[int, tuple[int, Call]]:
    """By group that reaches a shelter: the truck that takes it there, and its pickup."""
    found: dict[int, tuple[int, Call]] = {}
    for truck, day in enumerate(days):
        left = left_aboard(day) if day and day[-1].halt else []
        found |= {call.group: (truck, call) for call in day if call.group is not None and call not in left}
    return found
