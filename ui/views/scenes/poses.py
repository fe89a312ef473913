"""How the states of a kind's search are put into words, and onto the stage of its film."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from ..films.film import Cell, Film


class Pose(NamedTuple):
    cells: Sequence[Cell | None]  # of each of the film's actors; None for one that is gone
    ends_turn: bool = False  # a state need not know its turn, so the page counts these along its path
    outlined: Sequence[Cell] = ()
    loads: Sequence[int] = ()  # of each actor, where seats are limited


class Scenes(Protocol):
    is_a_map: bool  # a state is the cell of the last actor, so the whole search can be drawn on the film

    def words(self, state: Any) -> str: ...

    def film(self, states: Sequence[Any]) -> tuple[Film, list[Pose]]:
        """A still with room for these states, and the pose of each."""
