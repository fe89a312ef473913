"""A limit on the trucks in a zone."""

from dataclasses import dataclass
from typing import Any

from ....core.constraints import Cell, Refusal, Turn
from ...pickups import NEVER
from ..limits import Limits
from .declared import Declared


@dataclass(frozen=True)
class AtMost(Declared):
    """It needs no memory."""

    trucks: int
    cells: frozenset[Cell]

    def keys(self) -> dict[str, Any]:
        return {"at_most": self.trucks, "in": list(map(list, sorted(self.cells)))}

    def step(self, memory: tuple[()], turn: Turn) -> tuple[()] | Refusal:
        inside = self.cells.intersection(turn.trucks)
        if len(inside) > self.trucks:
            return Refusal(f"{len(inside)} truck(s) end the turn there, on {str(sorted(inside))[1:-1]}")
        return memory

    def limits(self, memory: tuple[()]) -> Limits[Cell]:
        return Limits(closed=[] if self.trucks else [(cell, 1, NEVER) for cell in self.cells])

    def post(self, model: Any) -> None:
        cells, most = sorted(self.cells), min(self.trucks, len(self.cells))
        for turn in model.turns:
            model.cp_model.add(sum(model.occupied[cell, turn] for cell in cells) <= most)
        for cell in cells:
            model.cp_model.add(model.visited_later(cell) <= most)
