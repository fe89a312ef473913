"""Shelters that fill: their rows in the master problem, and where routes may end.

A last trip that could end at any shelter is left open, and so is that of somebody who is put off. Only the
row of all shelters together counts those, which spares the master problem a column for each choice.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from ...adapters.kernel import Flags, Ints
from ...domains.evacuation.task import FAR
from .columns import LEFT_BEHIND, STRAIGHT, Column
from .cuts import Counted, Cut
from .legs import Legs

UNLIMITED = 1 << 40  # the room of a shelter that cannot fill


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

    def ended(self, route: Column, prices: Ints | None = None) -> Column:
        """With its end open, if all are in reach. If not, its own is kept unless there are prices."""
        if not self.rows or not route.stops:
            return route
        (person, turn), first = route.stops[-1], len(self.heads)
        near = [number for number, last in enumerate(self.last_turns[person].tolist()) if turn <= last]
        if len(near) in (0, self.legs.shelters):
            return route._replace(end=STRAIGHT)
        if prices is None and route.end - first in near:
            return route
        end = min(near, key=lambda number: (0 if prices is None else prices[number], -self.free[number]))
        return route._replace(end=first + end)
