"""One person before another."""

from dataclasses import dataclass
from typing import Any

from ....core.constraints import Cell, Refusal, Turn
from ..limits import Limits
from .declared import Declared


@dataclass(frozen=True)
class FirstThen(Declared):
    """The memory is whether the first has been picked up."""

    first: Cell
    then: Cell

    def keys(self) -> dict[str, Any]:
        return {"first": list(self.first), "then": list(self.then)}

    def start(self, trucks: tuple[Cell, ...]) -> bool:
        return False

    def step(self, memory: bool, turn: Turn) -> bool | Refusal:
        if self.then in turn.pickups and not memory:
            return Refusal(f"the person at {self.then} is picked up, but the one at {self.first} was not yet")
        return memory or self.first in turn.pickups

    def limits(self, memory: bool) -> Limits[Cell]:
        return Limits(order=[] if memory else [(self.first, self.then)])

    def post(self, model: Any) -> None:
        first, then = model.people.index(self.first), model.people.index(self.then)
        in_order = model.cp_model.add(model.pickup_turn[first] < model.pickup_turn[then])
        in_order.only_enforce_if(~model.left_behind[then])
