"""What a constraint may tell a heuristic, which cannot see into an automaton."""

from collections.abc import Collection
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, runtime_checkable

from ...core.constraints import Cell

Where = TypeVar("Where")  # a cell, or in a task a place


class Limits(NamedTuple, Generic[Where]):
    """Facts about every way to go on that keeps a constraint. They only speed a search up."""

    closed: Collection[tuple[Where, int, int]] = ()  # no truck ends these turns there; the next turn is 1
    order: Collection[tuple[Where, Where]] = ()  # the second person is picked up only after the first
    seats: int | None = None  # the most people in a truck
    loads: Collection[tuple[Where, int]] = ()  # those in the truck that stands there


@runtime_checkable
class Limiting(Protocol):
    """A constraint with finitely many memories, which can say what each implies.

    A false limit would give a false proof, and no search can notice one. So users' constraints are not asked.
    """

    def limits(self, memory: Any) -> Limits[Cell]: ...
