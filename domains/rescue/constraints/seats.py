"""A limit on the people in a truck."""

from dataclasses import dataclass
from typing import Any

from ....core.constraints import Cell, Refusal, Turn
from ..limits import Limits
from .declared import Declared

Loads = frozenset[tuple[Cell, int]]


@dataclass(frozen=True)
class Seats(Declared):
    """The memory is the cell and the load of each truck that carries anybody."""

    seats: int

    def keys(self) -> dict[str, Any]:
        return {"seats": self.seats}

    def start(self, trucks: tuple[Cell, ...]) -> Loads:
        return frozenset()

    def step(self, memory: Loads, turn: Turn) -> Loads | Refusal:
        load_at, loads = dict(memory), []
        for before, _, after in turn.moves:
            load = load_at.get(before, 0) + (after in turn.pickups)
            if load > self.seats:
                return Refusal(f"a full truck picks up the person at {after}")
            if load and after is not None:
                loads.append((after, load))
        return frozenset(loads)

    def limits(self, memory: Loads) -> Limits[Cell]:
        return Limits(seats=self.seats, loads=memory)

    def post(self, model: Any) -> None:
        seats = min(self.seats, len(model.people))
        for truck in model.trucks:
            model.cp_model.add(sum(model.fetched_by[person, truck] for person in model.people) <= seats)
