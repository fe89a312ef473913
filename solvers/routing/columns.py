"""Columns, and the master problem's solutions, which take a share of each."""

import math
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

Stop = tuple[int, int]  # a pickup: (person, turn)
Timetable = tuple[int, ...]  # by person: the pickup turn, or LEFT_BEHIND

LEFT_BEHIND = 0  # stands in for a pickup turn, as nobody is picked up on turn 0
NO_TRUCK = -1
STRAIGHT = -1  # in place of a shelter
TOLERANCE = 1e-6


class Column(NamedTuple):
    """One truck's pickups, in order. Pricing may visit a person twice; a real plan never does."""

    truck: int  # its class, where several are alike
    stops: tuple[Stop, ...]
    unloads: tuple[int, ...] = ()  # by stop: the shelter on the way to it, or STRAIGHT; or left open
    end: int = STRAIGHT  # the shelter of its last trip; or left open

    @staticmethod
    def of(truck: int, stops: Sequence[Stop], unloads: Sequence[int], end: int = STRAIGHT) -> "Column":
        return Column(
            truck, tuple(stops), tuple(unloads) if max(unloads, default=STRAIGHT) != STRAIGHT else (), end
        )

    def people_bound_for(self, shelter: int) -> Iterator[int]:
        """STRAIGHT gives those of a last trip that is left open."""
        bound = self.end
        for (person, _), before in zip(
            self.stops[::-1], self.unloads[::-1] or repeat(STRAIGHT), strict=False
        ):
            if bound == shelter:
                yield person
            bound = bound if before == STRAIGHT else before

    def without(self, people: Container[int]) -> "Column":
        """The others keep their turns and their shelters."""
        if not any(person in people for person, _ in self.stops):
            return self
        stops: list[Stop] = []
        unloads, shelter = [], STRAIGHT
        for stop, before in zip(self.stops, self.unloads or repeat(STRAIGHT), strict=False):
            shelter = before if stops and shelter == STRAIGHT else shelter
            if stop[0] not in people:
                stops.append(stop)
                unloads.append(shelter)
                shelter = STRAIGHT
        return Column.of(self.truck, stops, unloads, self.end if shelter == STRAIGHT else shelter)


def timetable_of(columns: Iterable[Column], people: int) -> Timetable:
    turns = dict(stop for column in columns for stop in column.stops)
    return tuple(turns.get(person, LEFT_BEHIND) for person in range(people))


def stops_of(timetable: Timetable) -> list[Stop]:
    return [(person, turn) for person, turn in enumerate(timetable) if turn != LEFT_BEHIND]


@dataclass(frozen=True)
class MasterSolution:
    people: int
    shares: Mapping[Column, float]

    @cached_property
    def routes(self) -> list[Column]:
        """The columns that trucks drive."""
        return sorted(column for column in self.shares if column.truck != NO_TRUCK)

    def timetable(self) -> Timetable | None:
        """Each person's turn, if the columns agree on it."""
        if any(len(turns) != 1 for turns in self._turns):
            return None
        return tuple(min(turns) for turns in self._turns)

    def has_turn(self, turn: int) -> bool:
        return any(turn in turns for turns in self._turns)

    def surely_saved(self) -> list[int]:
        return [person for person, turns in enumerate(self._turns) if LEFT_BEHIND not in turns]

    def is_whole(self) -> bool:
        """Whether the routes with stops are whole, and agree on a timetable."""
        shares = (self.shares[route] for route in self.routes if route.stops)
        return all(abs(share - 1) < TOLERANCE for share in shares) and self.timetable() is not None

    def most_disputed(self, rates: Sequence[float], count: int) -> list[Stop]:
        """People on whom the columns differ, each with a turn that parts them. Who is saved comes first."""
        disputes = []
        for person, turns in enumerate(self._turns):
            if len(turns) > 1 and LEFT_BEHIND in turns:
                doubt = turns[LEFT_BEHIND] * (1 - turns[LEFT_BEHIND])
                disputes.append((True, doubt * rates[person], (person, LEFT_BEHIND)))
            elif len(turns) > 1:
                mean = sum(turn * share for turn, share in turns.items()) / sum(turns.values())
                spread = sum(abs(turn - mean) * share for turn, share in turns.items())
                parting = min(max(math.floor(mean), min(turns)), max(turns) - 1)
                disputes.append((False, spread * rates[person], (person, parting)))
        disputes.sort(reverse=True)
        return [stop for is_saving, _, stop in disputes[:count] if is_saving == disputes[0][0]]

    @cached_property
    def _turns(self) -> list[dict[int, float]]:
        turns: list[dict[int, float]] = [{} for _ in range(self.people)]
        for column, share in self.shares.items():
            for person, turn in column.stops:
                turns[person][turn] = turns[person].get(turn, 0) + share
        return turns
