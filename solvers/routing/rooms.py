"""Shelters that fill: their rows in the master problem, and where routes may end.

A last trip that could end at any shelter is left open, and so is that of somebody who is put off. Only the
row of all shelters together counts those, which spares the master problem a column for each choice.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from ...adapters.kernel import Flags, Ints
from ...domains.legs import FAR, Legs
from .columns import LEFT_BEHIND, NO_TRUCK, STRAIGHT, Column, MasterSolution, Stop
from .cuts import Counted, Cut

UNLIMITED = 1 << 40  # the room of a shelter that cannot fill
_SLIGHT = 0.01

Placing = tuple[int, int]  # a person, and a shelter from 0


@dataclass(frozen=True, eq=False, kw_only=True)
class RoomRow(Cut):
    counted: Counted = Counted.HEADS
    stops: frozenset[tuple[int, int]] = frozenset()
    heads: Sequence[int]
    shelter: int | None  # or all together

    def coefficient(self, column: Column) -> int:
        if self.shelter is None:
            return sum(self.heads[person] for person, turn in column.stops if turn != LEFT_BEHIND)
        return sum(self.heads[person] for person in column.people_bound_for(self.shelter))

    def can_bind(self, allowed: Flags) -> bool:
        return True


@dataclass(frozen=True, eq=False)
class Rooms:
    legs: Legs
    heads: Sequence[int]  # by person
    rows: Sequence[RoomRow]  # none if no shelter can fill
    horizon: int | None = None
    barred: frozenset[Placing] = frozenset()  # by branching

    @staticmethod
    def of(legs: Legs, heads: Sequence[int], rooms: Sequence[int | None]) -> "Rooms":
        """Each room is rounded down to what whole groups can fill."""
        sums = reduce(lambda sums, count: sums | sums << count, heads, 1) if set(rooms) - {None} else 1
        limited = {
            len(heads) + number: (sums & (2 << room) - 1).bit_length() - 1
            for number, room in enumerate(rooms)
            if room is not None
        }
        rows = [RoomRow(most=room, heads=heads, shelter=shelter) for shelter, room in limited.items()]
        if rows and len(rows) == len(rooms):
            rows.append(RoomRow(most=sum(limited.values()), heads=heads, shelter=None))
        return Rooms(legs, heads, rows)

    def within(self, horizon: int | None) -> "Rooms":
        return self if horizon == self.horizon else replace(self, horizon=horizon)

    def after(self, routes: Sequence[Column]) -> "Rooms":
        """What these routes leave."""
        rows = [replace(row, most=row.most - sum(map(row.coefficient, routes))) for row in self.rows]
        return replace(self, rows=rows) if rows else self

    def split(self, placing: Placing) -> tuple["Rooms", "Rooms"]:
        """The two branches: the person is taken anywhere but there, or only there."""
        others = {(placing[0], number) for number in range(self.legs.shelters)} - {placing}
        return replace(self, barred=self.barred | {placing}), replace(self, barred=self.barred | others)

    def most_disputed(self, solution: MasterSolution) -> Placing | None:
        """The most heads that the solution splits between shelters or leaves open, and a shelter for them."""
        shares, first = np.zeros((len(self.heads), self.legs.shelters + 1)), len(self.heads)
        for column, share in solution.shares.items():
            for number, shelter in enumerate([*range(first, first + self.legs.shelters), STRAIGHT]):
                if column.stops and column.stops[0][1] != LEFT_BEHIND:
                    shares[list(column.people_bound_for(shelter)), number] += share
        doubts = (
            (shares.sum(axis=1) - shares[:, :-1].max(axis=1)) * self.heads * (self.is_open_to.sum(axis=1) > 1)
        )
        person = int(doubts.argmax())
        own = [one for one in np.flatnonzero(self.is_open_to[person]).tolist() if self.free[one] < UNLIMITED]
        if doubts[person] < _SLIGHT or not own:
            return None
        return person, max(own, key=lambda number: (shares[person, number], -self.free[number]))

    @cached_property
    def is_open_to(self) -> Flags:
        """By person and shelter, from 0."""
        is_open = np.ones((len(self.heads), self.legs.shelters), np.bool_)
        for placing in self.barred:
            is_open[placing] = False
        return is_open

    @cached_property
    def free(self) -> list[int]:
        """By shelter, from 0."""
        limits = {row.shelter: row.most for row in self.rows}
        return [limits.get(len(self.heads) + number, UNLIMITED) for number in range(self.legs.shelters)]

    @cached_property
    def last_turns(self) -> Ints:
        """By person and shelter, from 0: the last pickup from which a truck is done there in time."""
        people, end = len(self.heads), FAR - 1 if self.horizon is None else min(self.horizon, FAR - 1)
        return self.legs.last_departures(range(people), range(people, people + self.legs.shelters), end)

    def prices(self, penalties: Mapping[Cut, int]) -> Ints:
        """For a head, by shelter from 0."""
        prices = np.zeros(self.legs.shelters, np.int64)
        for row in self.rows:
            prices[... if row.shelter is None else row.shelter - len(self.heads)] += penalties.get(row, 0)
        return prices

    def without_truck(self, stop: Stop) -> list[Column]:
        """The columns of somebody who is left behind or put off."""
        if not self.barred or stop[1] == LEFT_BEHIND or self.is_open_to[stop[0]].all():
            return [Column(NO_TRUCK, (stop,))]
        ends = len(self.heads) + np.flatnonzero(self.is_open_to[stop[0]])
        return [Column(NO_TRUCK, (stop,), end=end) for end in ends.tolist()]

    def ended(self, routes: Iterable[Column], prices: Ints | None = None) -> Iterator[Column]:
        """Those that may be driven, each with its end open if any would do, and else the cheapest."""
        first, shelters = len(self.heads), self.legs.shelters
        for route in routes:
            if not self.rows or not route.stops:
                yield route
                continue
            (person, turn), opened = route.stops[-1], route._replace(end=STRAIGHT)
            near = [number for number, last in enumerate(self.last_turns[person].tolist()) if turn <= last]
            if self.barred:
                if any(p in opened.people_bound_for(first + number) for p, number in self.barred):
                    continue
                aboard = list(opened.people_bound_for(STRAIGHT))
                near = [number for number in near if self.is_open_to[aboard, number].all()]
            if len(near) == shelters:
                yield opened
            elif prices is None and route.end - first in near:
                yield route
            elif near:
                end = min(near, key=lambda one: (0 if prices is None else prices[one], -self.free[one]))
                yield route._replace(end=first + end)
