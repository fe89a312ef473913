"""How long a lone truck takes from an origin to a goal, by the turn on which it sets out.

A *goal* is a person or, numbered after them, an *end*, where a truck is emptied. An *origin* is a person,
an end that can be left, or a start. Setting out later never takes less, nor does a way by another goal.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..adapters.kernel import Ints, SmallInts, inlined_helper

FAR = 1 << 29  # the turns of a leg that cannot be driven
TAKES, UNTIL, LATER = range(3)  # of a piece: its turns, the last turn to set out, and the piece after that
ALWAYS = np.iinfo(np.int32).max


class Legs(NamedTuple):
    """Turns by the turn of leaving, in pieces. A leg's first piece is row `origin * goals + goal`."""

    pieces: SmallInts
    origins: int
    goals: int
    shelters: int = 0  # how many of the last goals are ends that can be left
    last_useful_turn: int = (
        FAR  # no plan is longer, unless a truck calls at a shelter with nobody and goes on
    )

    @staticmethod
    def of(origins: Iterable[tuple[Ints | SmallInts, Ints]]) -> "Legs":
        """Each origin has two tables by piece and goal: the turns or FAR, and the last turn to leave."""
        takes, until, counts = [], [], []
        for turns, last_turns in origins:
            is_kept = np.diff(turns, axis=0, append=-1).T != 0
            takes.append(turns.T[is_kept])
            until.append(np.minimum(np.broadcast_to(last_turns, turns.shape).T[is_kept], ALWAYS))
            counts.append(is_kept.sum(axis=1))
        if not counts:
            return Legs(np.empty((0, 3), np.int32), 0, 1)
        is_later = np.ones(np.sum(counts), np.bool_)
        is_later[np.cumsum(counts) - np.ravel(counts)] = False
        order = np.argsort(is_later, kind="stable")
        pieces = np.column_stack((np.concatenate(takes), np.concatenate(until), np.roll(order.argsort(), -1)))
        return Legs(pieces[order].astype(np.int32), len(counts), len(counts[0]))

    @property
    def shortest(self) -> Ints:
        """By origin and goal."""
        return (
            self.pieces[: self.origins * self.goals, TAKES].reshape(self.origins, self.goals).astype(np.int64)
        )

    def reversed(self, people: int) -> "Legs":
        """Back in time among the people and the shelters, with each leg at its shortest."""
        stops = people + self.shelters
        takes = self.shortest[:stops, :stops].T.ravel()
        pieces = np.column_stack((takes, np.full((len(takes), 2), ALWAYS))).astype(np.int32)
        return Legs(pieces, stops, stops, self.shelters)

    def last_departures(self, origins: range, goals: range, end: int) -> Ints:
        """By origin and goal: the last turn to set out on and be done by the end, which is before FAR."""
        pieces = np.add.outer(np.array(origins, np.int64) * self.goals, np.array(goals, np.int64))
        lasts: Ints = np.full_like(pieces, -1)
        while True:
            takes, until, later = np.moveaxis(self.pieces[pieces], 2, 0)
            np.maximum(lasts, np.minimum(until, end - takes), out=lasts)
            if (until >= FAR).all():
                return lasts
            pieces = np.where(until < FAR, later, pieces)

    def leaving(self, origin: int, turn: int) -> SmallInts:
        """By goal: the turns until it is done, or FAR."""
        pieces = self.pieces[origin * self.goals : (origin + 1) * self.goals].copy()
        while len(closed := np.flatnonzero(pieces[:, UNTIL] < min(turn, FAR))):
            pieces[closed] = self.pieces[pieces[closed, LATER]]
        return pieces[:, TAKES]

    def changes(self, origin: int) -> list[int]:
        """The turns from which some leg out of it takes longer, in order."""
        pieces, turns = self.pieces[origin * self.goals : (origin + 1) * self.goals], set()
        while len(pieces := pieces[pieces[:, UNTIL] < FAR]):
            turns.update((pieces[:, UNTIL] + 1).tolist())
            pieces = self.pieces[pieces[:, LATER]]
        return sorted(turns)

    def arrival(self, origin: int, turn: int, goal: int) -> int:
        return arrival(self, origin, turn, goal)


@inlined_helper
def arrival(legs: Legs, origin: int, turn: int, goal: int) -> int:
    """FAR or more if there is no way."""
    piece = origin * legs.goals + goal
    while legs.pieces[piece, UNTIL] < min(turn, FAR):
        piece = int(legs.pieces[piece, LATER])
    return turn + int(legs.pieces[piece, TAKES])
