"""The protocol of a constraint on a rescue. The built-in ones follow it just as users' do."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol

from .claims import PlanT

Cell = tuple[int, int]

_MOST_NAMED = 4


class Move(NamedTuple):
    """What one truck does on a turn. Two ways off the map from one cell count as the first in `exits`."""

    before: Cell
    letter: str  # U, D, L, R, or W for a wait
    after: Cell | None  # None if it exits


class Turn(NamedTuple):
    """What happens on one turn. Trucks have no names and turns no numbers: a memory holds what is needed."""

    moves: tuple[Move, ...]  # of each truck that was on the map, in reading order of `before`
    pickups: frozenset[Cell]  # where people are picked up

    @property
    def trucks(self) -> tuple[Cell, ...]:
        """The cells on which trucks end the turn."""
        return tuple(move.after for move in self.moves if move.after is not None)


@dataclass(frozen=True)
class Refusal:
    """What `Constraint.step` returns for a turn that it forbids."""

    why: str = ""


class Constraint(Protocol):
    """A rule that forbids some plans, written twice so that `check` can test one half against the other.

    `start` and `step` are an automaton over turns, for A* and the referee. `post` is for CP-SAT.
    It must be a safety rule: a plan that keeps it also keeps it when cut off early.
    """

    def start(self, trucks: tuple[Cell, ...]) -> Hashable:
        """The memory before turn 1: any hashable value but None."""
        return ()

    def step(self, memory: Any, turn: Turn) -> Hashable | Refusal:
        """The memory after the turn, or a Refusal. It must depend on its arguments alone.

        A memory that counts turns should stop once they no longer matter, so that a search can end.
        """

    def post(self, model: Any) -> None:
        """Add the rule to `model.cp_model`, through the handles that `build_model` gives.

        Trucks may still be on the map, and people still waiting, after the model's last turn.
        """


def name_of(constraint: Constraint) -> str:
    """For messages: what its own `__str__` says, or else the name of its class."""
    has_words = type(constraint).__str__ is not object.__str__
    return str(constraint) if has_words else type(constraint).__name__


def in_words(constraints: Sequence[Constraint]) -> str:
    """As in "the constraint {seats: 2}". Of many, only the first few are named."""
    names = [name_of(constraint) for constraint in constraints[:_MOST_NAMED]]
    if len(constraints) == 1:
        return f"the constraint {names[0]}"
    last = names.pop() if len(names) == len(constraints) else f"{len(constraints) - len(names):,} more"
    return f"the constraints {', '.join(names)} and {last}"


@dataclass(frozen=True)
class Mismatch(Generic[PlanT]):
    """A solver's finding: a plan that only one half of a constraint allows, in the model of this horizon."""

    plan: PlanT
    horizon: int
    dead_end: int | None = None  # if the model forbids it: the first turn after which it has no solution
