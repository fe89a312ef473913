"""All that a solver knows of an evacuation: stops, and the turns that lie between them. It has no roads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from ...adapters.kernel import Ints
from ...core.budget import Budget
from ...core.claims import Score
from ..legs import Legs
from ..pickups import Person, score_of

Visit = tuple[int, int]  # a stop, and the turn on which it ends
Load = tuple[int, ...]  # an amount of each resource that trucks have, such as seats
Tours = tuple[tuple[Visit, ...], ...]  # by truck


class Vehicle(NamedTuple):
    start: int  # a stop; a shelter's, if it may stay where it is
    capacity: Load
    ready: int  # the turn on which it sets out; if it stays, it adds nothing to the length


class Measure(Protocol):
    def __call__(self, budget: Budget, cores: int = 1, /) -> Legs: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class EvacuationTask:
    """The stops are numbered: the groups, then the shelters, then the other places where trucks start."""

    people: tuple[Person, ...]  # the groups; each one's place is its stop
    demands: tuple[Load, ...]  # by group: what it takes of a truck
    heads: tuple[int, ...]  # by group: what it takes of a shelter's room
    shelters: range
    rooms: tuple[int | None, ...]  # by shelter, from 0; None where it cannot fill
    trucks: tuple[Vehicle, ...]
    may_leave_behind: bool
    # From the end of one stop to the end of the next. They hold only for departures that can happen: from a
    # group until its last turn, and from a mere start until its last truck is ready.
    # On a large network the table is most of the work, so it is made when first asked for, on that clock.
    legs: Measure
    # Without the table, from a stop and a turn: of some stops, those at so many of the nearest places.
    soonest: Callable[[int, int, Ints, int], list[Visit]]

    @cached_property
    def fleet(self) -> dict[Vehicle, list[int]]:
        """The numbers of the trucks that are interchangeable."""
        classes: dict[Vehicle, list[int]] = {}
        for number, truck in enumerate(self.trucks):
            classes.setdefault(truck, []).append(number)
        return classes

    def score(self, tours: Sequence[Sequence[Visit]]) -> Score:
        turns = dict(visit for tour in tours for visit in tour)
        length = max((tour[-1][1] for tour in tours if tour), default=0)
        return score_of(self.people, 1, map(turns.get, range(len(self.people))), length)
