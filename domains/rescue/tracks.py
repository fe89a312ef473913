"""Where a plan takes each truck. It may have millions of moves, so the referee first skims them as arrays."""

from functools import cached_property

import numpy as np

from ...adapters.kernel import Ints
from .rulebook import Rulebook
from .rules import MOVES, Cell, Plan


class Tracks:
    """A track holds a truck's cell after each turn, for as long as it only drives on open ground.

    Cells are numbered row by row, inside a frame that is never open.
    """

    def __init__(self, rules: Rulebook, plan: Plan) -> None:
        self._problem = problem = rules.problem
        self._stride = problem.width + 2
        open_until = np.pad(rules.open_until, 1, constant_values=-1).ravel()
        self._size = len(open_until)
        step_of = np.full(256, self._size)  # any other letter leads far outside
        for letter, (down, right) in MOVES.items():
            step_of[ord(letter)] = down * self._stride + right
        self._tracks: list[Ints] = []
        for start, moves in zip(problem.trucks, plan, strict=True):
            steps = step_of[np.frombuffer(moves.encode("ascii", "replace"), np.uint8)]
            cells = np.cumsum(np.concatenate(([self._number(start)], steps)))
            is_open = open_until.take(cells, mode="clip") >= np.arange(len(cells))
            self._tracks.append(cells[: len(cells) if is_open.all() else is_open.argmin()])

    def cells_after(self, turn: int) -> tuple[Cell | None, ...]:
        return tuple(self._cell(track.item(turn)) if turn < len(track) else None for track in self._tracks)

    def cells_of(self, truck: int) -> tuple[Cell, ...]:
        return tuple(map(self._cell, self._tracks[truck].tolist()))

    @cached_property
    def eventful_turns(self) -> set[int]:
        """Those on which a track ends or has just ended, and the first on which trucks meet or follow."""
        turns = {len(track) + later for track in self._tracks for later in (0, 1)}
        if len(self._tracks) < 2:
            return turns
        stands = [track + np.arange(len(track)) * self._size for track in self._tracks]
        taken = np.sort(np.concatenate(stands))
        turns.update((taken[1:][taken[1:] == taken[:-1]][:1] // self._size).tolist())
        for stand in stands if not self._problem.following else ():
            entered = (stand[1:] - self._size)[np.diff(stand) != self._size]  # as they were a turn before
            was_taken = taken.take(np.searchsorted(taken, entered), mode="clip") == entered
            turns.update((entered[was_taken][:1] // self._size + 1).tolist())
        return turns

    @cached_property
    def first_visits(self) -> dict[Cell, tuple[int, int]]:
        """The truck and the turn, for each person's cell that is entered at all."""
        has_person = np.zeros(self._size, np.bool_)
        has_person[[self._number(cell) for cell in self._problem.people]] = True
        visits = []
        for truck, track in enumerate(self._tracks):
            turns = np.flatnonzero(has_person[track])
            cells, firsts = np.unique(track[turns], return_index=True)
            visits += [
                (turn, truck, cell) for turn, cell in zip(turns[firsts].tolist(), cells.tolist(), strict=True)
            ]
        return {self._cell(cell): (truck, turn) for turn, truck, cell in sorted(visits, reverse=True)}

    def _number(self, cell: Cell) -> int:
        return (cell[0] + 1) * self._stride + cell[1] + 1

    def _cell(self, number: int) -> Cell:
        return number // self._stride - 1, number % self._stride - 1
