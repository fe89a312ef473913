"""The master problem's further rows: each counts something among a set of stops, and allows so many."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import groupby

import numpy as np

from ...adapters.kernel import Flags, Ints
from .columns import LEFT_BEHIND, NO_TRUCK, Column, MasterSolution, Stop

_SLIGHT = 0.01  # a cut violated by less is not worth adding


class Counted(Enum):
    """What a cut counts, on each column."""

    STOPS = auto()  # each stop in its set
    ENTRIES = auto()  # each such stop that does not follow another
    DEPARTURES = auto()  # each such stop that is not followed by another
    PAIRS = auto()  # every second visit to some people: see `subset_rows.py`
    HEADS = auto()  # those whom it takes to a shelter: see `rooms.py`


@dataclass(frozen=True, eq=False)
class Cut:
    """No plan that is still of interest counts more than `most`, even with some of its stops overlooked."""

    counted: Counted
    stops: frozenset[Stop]
    most: int
    idle_trucks: frozenset[int] = frozenset()  # each counts once if it makes no stop at all
    weights: Sequence[int] | None = None  # by person: what one of their STOPS counts, if not 1

    @staticmethod
    def forbidding(stops: Iterable[Stop]) -> "Cut":
        """These stops may not all be made."""
        members = frozenset(stops)
        return Cut(Counted.STOPS, members, len(members) - 1)

    @staticmethod
    def losing_at_most(most: int, weights: Sequence[int]) -> "Cut":
        stops = frozenset((person, LEFT_BEHIND) for person in range(len(weights)))
        return Cut(Counted.STOPS, stops, most, weights=weights)

    @property
    def witness(self) -> dict[str, object]:
        """The cut as a proof states it, for those that need no lemma."""
        raise NotImplementedError

    def absent(self, turn: int) -> list[int]:
        """The people whom it counts if they are given this turn and no truck."""
        return [person for person, own in self.stops if own == turn] if self.counted is Counted.STOPS else []

    def coefficient(self, column: Column) -> int:
        if not column.stops or (column.truck == NO_TRUCK and self.counted is not Counted.STOPS):
            return int(column.truck in self.idle_trucks)
        if self.weights:
            return sum(self.weights[stop[0]] for stop in column.stops if stop in self.stops)
        inside = map(self.stops.__contains__, column.stops)
        return sum(inside if self.counted is Counted.STOPS else (run for run, _ in groupby(inside)))

    def is_violated_by(self, solution: MasterSolution) -> bool:
        count = sum(share * self.coefficient(column) for column, share in solution.shares.items())
        return count > self.most + _SLIGHT

    def can_bind(self, allowed: Flags) -> bool:
        people, turns = self.index(allowed.shape[1])
        possible = people[allowed[people, turns]]
        count = sum(self.weights[person] for person in possible) if self.weights else len(possible)
        return bool(self.idle_trucks) or count > self.most

    def index(self, turns: int) -> tuple[Ints, Ints]:
        """Where the stops are in a table by person and turn that has this many turns."""
        people, stop_turns = self._stop_array
        inside = stop_turns < turns
        return people[inside], stop_turns[inside]

    @cached_property
    def _stop_array(self) -> Ints:
        return np.array(list(self.stops), np.int64).reshape(-1, 2).T
