"""The states of a rescue's search."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from ....core.results import Result, Status
from ....domains.rescue.compiler import CompiledRescue
from ....domains.rescue.constraints.seats import Loads, Seats
from ....domains.rescue.state import EXITED, State, members, memories_in_words
from ..films.film import Cell, Film
from ..films.rescue import film
from .poses import Pose


class RescueScenes:
    is_a_map = False

    def __init__(self, compiled: CompiledRescue) -> None:
        self._compiled, self._problem = compiled, compiled.problem

    def words(self, state: State) -> str:
        def places(trucks: Sequence[int]) -> str:
            return " ".join("out" if at == EXITED else str(self._compiled.cell(at)) for at in trucks)

        if state.moved:
            parts = [f"moved {places(state.moved)}", f"to move {places(state.to_move)}"]
        else:
            parts = [f"trucks {places(state.to_move) or 'out'}"]
        waiting = " ".join(str(person + 1) for person in members(state.waiting))
        parts.append(f"waiting {waiting or 'nobody'}")
        if state.turns_left is not None:
            parts.append(f"turns left {state.turns_left}")
        elif last_change := self._compiled.task.last_change:
            parts.append(f"turn {state.turn}{' or later' * (state.turn >= last_change)}")
        return "; ".join([*parts, *memories_in_words(state)])

    def film(self, states: Sequence[State]) -> tuple[Film, list[Pose]]:
        still = film(self._problem, Result(name="", kind="rescue", solver="", status=Status.UNKNOWN))
        # The search does not tell trucks apart.
        actors = tuple(replace(one, label="") if one.shape == "truck" else one for one in still.actors)
        return replace(still, actors=actors), list(map(self._pose, states))

    def _pose(self, state: State) -> Pose:
        moved = [self._compiled.cell(place) for place in state.moved if place != EXITED]
        trucks: list[Cell | None] = [*moved, *map(self._compiled.cell, state.to_move)]
        trucks += [None] * (len(self._problem.trucks) - len(trucks))
        people = [cell if state.waiting >> at & 1 else None for at, cell in enumerate(self._problem.people)]
        return Pose(people + trucks, not state.moved, moved, self._loads(state, people + trucks))

    def _loads(self, state: State, cells: Sequence[Cell | None]) -> list[int]:
        past, cell = state.past, self._compiled.cell
        limits = [at for at, each in enumerate(self._problem.constraints) if isinstance(each, Seats)]
        if past is None or not limits:
            return []
        before = dict(cast(Loads, past.memories[limits[0]]))
        loads = before | {
            cell(target): before.get(cell(origin), 0) + (target in past.pickups)
            for origin, target in past.moves
            if target != EXITED
        }
        # A truck that has moved may share its cell with one that has yet to.
        unmoved = len(self._problem.people) + len(state.moved) - state.moved.count(EXITED)
        return [(loads if at < unmoved else before).get(on, 0) if on else 0 for at, on in enumerate(cells)]
