"""A node of the tree: for each person, the turns on which the pickup may still happen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...adapters.kernel import Flags, Ints
from ...core.budget import TooLargeError
from ...domains.pickups import NEVER
from .columns import LEFT_BEHIND, Column, Stop, Timetable

MAX_ENTRIES = 8_000_000  # pricing keeps about ten tables of this size, at 8 bytes an entry


@dataclass(frozen=True)
class Windows:
    allowed: Flags  # by person and turn, with LEFT_BEHIND as one more turn

    @staticmethod
    def between(earliest: Ints, latest: Ints, may_be_left: Flags, put_off: int = NEVER) -> "Windows":
        """Turn `put_off` stands for all later ones too."""
        earliest = np.where(earliest <= latest, np.minimum(earliest, put_off), NEVER)
        latest = np.minimum(latest, put_off)
        count = int(latest[earliest <= latest].max(initial=0)) + 1
        if count * len(latest) > MAX_ENTRIES:
            raise TooLargeError("the drives are too long for the pricing tables to fit in memory")
        turns = np.arange(count)
        allowed = (earliest[:, np.newaxis] <= turns) & (turns <= latest[:, np.newaxis])
        allowed[:, LEFT_BEHIND] = may_be_left
        return Windows(allowed)

    @property
    def turns(self) -> int:
        return int(self.allowed.shape[1])

    @cached_property
    def sizes(self) -> Ints:
        sizes: Ints = self.allowed.sum(axis=1)
        return sizes

    @cached_property
    def may_be_left(self) -> Flags:
        return self.allowed[:, LEFT_BEHIND]

    @cached_property
    def first_turns(self) -> Timetable:
        """LEFT_BEHIND only for those who have no turn."""
        pickups = self.allowed.copy()
        pickups[:, LEFT_BEHIND] = False
        return tuple(pickups.argmax(axis=1).tolist())

    @cached_property
    def last_turns(self) -> Timetable:
        return tuple(((self.turns - 1 - self.allowed[:, ::-1].argmax(axis=1)) * (self.sizes > 0)).tolist())

    def admit(self, column: Column) -> bool:
        return all(turn < self.turns and self.allowed[person, turn] for person, turn in column.stops)

    def until(self, latest: Ints) -> "Windows":
        is_in_time = np.arange(self.turns) <= np.maximum(latest, LEFT_BEHIND)[:, np.newaxis]
        return Windows(self.allowed & is_in_time).trimmed()

    def trimmed(self) -> "Windows":
        """Without the late turns that nobody has."""
        return Windows(self.allowed[:, : np.flatnonzero(self.allowed.any(axis=0)).max(initial=0) + 1])

    def split(self, stop: Stop) -> tuple["Windows", "Windows"]:
        """The two branches: the person is picked up after this turn, or is not."""
        person, turn = stop
        later, sooner = self.allowed.copy(), self.allowed.copy()
        later[person, : turn + 1] = False
        sooner[person, turn + 1 :] = False
        return Windows(later), Windows(sooner)

    def middle_of_widest(self) -> Stop:
        person = int(self.sizes.argmax())
        return person, int(np.flatnonzero(self.allowed[person])[(self.sizes[person] - 1) // 2])
