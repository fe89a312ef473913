"""All that a rescue solver may know: numbered places and the moves between them. There is no grid here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...adapters.kernel import Flags, Ints, SmallInts
from ...core.claims import Score
from ..pickups import NEVER, Person, score_of
from .placed import NO_PLACE as NO_PLACE
from .placed import Memories, PlacedConstraints

# A solver's plan: for each of `starts`, the truck's place after turn 0, 1, ... It exits on the turn after.
Paths = Sequence[Sequence[int]]


@dataclass(frozen=True, eq=False, kw_only=True)
class RescueTask:
    """On each turn every truck waits, moves to a successor, or exits. Every truck must exit in the end.

    No two trucks end a turn on one place, and trucks are interchangeable. A truck picks up a person by ending
    a turn on their place, up to their last turn. Starts and people are all on different places.
    """

    successors: SmallInts  # [place, move], padded at the end with NO_PLACE; a move need not have a way back
    exits: Flags  # by place: whether a truck there may leave, which takes a turn
    closes: Ints  # by place: no truck may end this turn there, or any later one; or NEVER
    starts: tuple[int, ...]
    people: tuple[Person, ...]
    scale: int  # the grains in one unit of cost; it may pass 64 bits
    may_leave_behind: bool
    may_follow: bool  # whether a truck may enter a place on which another stood when the turn began
    constraints: PlacedConstraints | None = None  # a solver honours them, or is not given the task

    def __post_init__(self) -> None:
        for table in (self.successors, self.exits, self.closes):
            table.flags.writeable = False

    @property
    def places(self) -> int:
        return len(self.successors)

    @cached_property
    def predecessors(self) -> SmallInts:
        """Like `successors`, for the moves into each place."""
        origins, moves = np.nonzero(self.successors != NO_PLACE)
        ends = self.successors[origins, moves]
        order = np.argsort(ends, kind="stable")
        origins, ends = origins[order], ends[order]
        slots = np.arange(len(ends)) - np.searchsorted(ends, ends)
        table = np.full((self.places, slots.max(initial=0) + 1), NO_PLACE, np.int32)
        table[ends, slots] = origins
        table.flags.writeable = False
        return table

    @cached_property
    def is_symmetric(self) -> bool:
        """Whether every move has a way back."""
        origins, moves = np.nonzero(self.successors != NO_PLACE)
        return bool((self.successors[self.successors[origins, moves]] == origins[:, None]).any(axis=1).all())

    @cached_property
    def is_linear(self) -> bool:
        """Whether each person's cost rises by the same amount on every turn."""
        return all(len(person.cost.turns) == 1 for person in self.people)

    @cached_property
    def last_change(self) -> int:
        """From this turn on no place closes, no last turn passes and no cost changes its slope."""
        closings = int(self.closes[self.closes < NEVER].max(initial=0))
        deadlines = (person.last_turn for person in self.people if person.last_turn < NEVER)
        bends = (turn for person in self.people for turn in person.cost.turns[1:])
        return max((closings, *deadlines, *bends))

    def pickup_turns(self, paths: Paths) -> list[int | None]:
        """When each person is first visited; None if that is never, or too late."""
        first_visit = np.full(self.places, NEVER + 1)
        for path in paths:
            np.minimum.at(first_visit, np.asarray(path, np.int64), np.arange(len(path)))
        visits = ((first_visit.item(person.place), person.last_turn) for person in self.people)
        return [turn if turn <= last_turn else None for turn, last_turn in visits]

    def keeps_constraints(self, paths: Paths) -> bool:
        """For a plan that is otherwise legal."""
        return self.memories_after(paths, max(map(len, paths), default=0)) is not None

    def memories_after(self, paths: Paths, turns: int) -> Memories | None:
        """The constraints' memories after so many turns of a plan. None if one refuses it by then."""
        if self.constraints is None:
            return ()
        pickups = list(zip(self.people, self.pickup_turns(paths), strict=True))
        memories = self.constraints.start(self.starts)
        for turn in range(1, min(turns, max(map(len, paths), default=0)) + 1):
            on_map = (path for path in paths if turn <= len(path))
            moves = [(path[turn - 1], path[turn] if turn < len(path) else NO_PLACE) for path in on_map]
            after = self.constraints.step(memories, moves, (one.place for one, at in pickups if at == turn))
            if after is None:
                return None
            memories = after
        return memories

    def score(self, paths: Paths) -> Score:
        return score_of(self.people, self.scale, self.pickup_turns(paths), max(map(len, paths), default=0))
