"""Cells that are closed for a while."""

from dataclasses import dataclass
from typing import Any

from ....core.constraints import Cell, Refusal, Turn
from ..limits import Limits
from .declared import Declared


@dataclass(frozen=True)
class Closed(Declared):
    """The memory counts the turns played, and stops when the cells open again."""

    cells: frozenset[Cell]
    first_turn: int
    last_turn: int

    def keys(self) -> dict[str, Any]:
        return {"closed": list(map(list, sorted(self.cells))), "from": self.first_turn, "to": self.last_turn}

    def start(self, trucks: tuple[Cell, ...]) -> int:
        return 0

    def step(self, memory: int, turn: Turn) -> int | Refusal:
        if memory == self.last_turn:
            return memory
        if memory + 1 >= self.first_turn and (entered := self.cells.intersection(turn.trucks)):
            return Refusal(f"a truck ends the turn on {min(entered)}")
        return memory + 1

    def limits(self, memory: int) -> Limits[Cell]:
        first, last = max(self.first_turn - memory, 1), self.last_turn - memory
        return Limits(closed=[(cell, first, last) for cell in self.cells])

    def post(self, model: Any) -> None:
        for turn in range(self.first_turn, min(self.last_turn, model.horizon) + 1):
            model.cp_model.add_bool_and(~model.occupied[cell, turn] for cell in sorted(self.cells))
        model.changes_on(self.last_turn + 1)
