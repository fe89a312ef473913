"""A moment of a rescue in the task's terms: what A* stores, and what a heuristic is asked about."""

from collections.abc import Hashable
from typing import NamedTuple

EXITED = -1  # stands for the place of a truck that has just left


class Past(NamedTuple):
    """What constraints need to know of how a state was reached."""

    memories: tuple[Hashable, ...]  # one for each constraint, as this turn began
    shunned: int = 0  # a bit for each person who is given up, but would be picked up by a truck that came
    moves: tuple[tuple[int, int], ...] = ()  # of this turn so far: a place and a target
    pickups: tuple[int, ...] = ()  # the places of this turn's so far


class State(NamedTuple):
    """Trucks are interchangeable, so their places are sorted. Between turns `moved` is empty."""

    turn: int  # the turns played; without a horizon it stops counting once time changes nothing
    turns_left: int | None  # under a horizon
    waiting: int  # a bit for each person who may still be picked up
    to_move: tuple[int, ...]  # the trucks that have not moved on this turn
    moved: tuple[int, ...] = ()  # where the others went
    vacated: tuple[int, ...] = ()  # where those came from, if trucks may not follow
    past: Past | None = None  # under constraints


def members(people: int) -> list[int]:
    """The people whose bits are set."""
    return [person for person in range(people.bit_length()) if people >> person & 1]


def memories_in_words(state: State) -> list[str]:
    """What tells apart states that look alike on the map: one phrase, or none if nothing is remembered."""
    kept = [memory for memory in (state.past.memories if state.past else ()) if memory != ()]
    words = (repr(set(memory) or {}) if isinstance(memory, frozenset) else repr(memory) for memory in kept)
    return [f"memory {' | '.join(words)}"] * bool(kept)
