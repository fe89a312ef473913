"""Collisions in a rescue. Each argument says that some drives must all pass a few gates, one at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Set
from functools import lru_cache
from typing import Any

import numpy as np

from .network import Flags
from .reading import MAX_TURN, Turns, Unproved, Unreadable, items, keys, text, whole
from .rescue import Cell, Rescue

Node = tuple[Cell, int]  # at the end of a turn
Nodes = Set[Node]
_Cells = Callable[[int], Iterable[Cell]]  # by turn


class Traffic:
    def __init__(self, rescue: Rescue) -> None:
        self._rescue, self._leave_by = rescue, lru_cache(4)(rescue.leave_by)
        self.starts = frozenset((cell, 0) for cell in rescue.starts)

    def node(self, given: Any) -> Node:
        limits = [size - 1 for size in self._rescue.shape] + [MAX_TURN]
        parts = zip(items(given, "a node", 3, exactly=True), limits, strict=True)
        row, column, turn = (whole(part, "a node's row, column or turn", 0, most) for part, most in parts)
        return (row, column), turn

    def nodes_of(self, pickups: Mapping[int, int]) -> list[Node]:
        return [(self._rescue.homes[person], turn) for person, turn in pickups.items()]

    def require_crowd(self, step: Any, taken: Nodes, empty: Nodes, horizon: int) -> None:
        """Each of the crowd needs a gate to itself, on its way there or on its way out."""
        keys(step, "a crowd", "crowd gates side", "span")
        crowd = set(map(self.node, items(step["crowd"], "a crowd")))
        gates, is_before = self._gates(step), text(step["side"], "a side", "before|after") == "before"
        if len(crowd) <= len(step["gates"]) or crowd & gates or not crowd.issubset(taken):
            raise Unproved("a crowd must be of taken nodes outside the gates, and outnumber the gates")
        if is_before and crowd & self.starts:
            raise Unproved("nothing comes before a start")
        last_turn = max(turn for _, turn in (*crowd, *gates, *taken, *empty)) + 1
        sources, closed = _by_turn(crowd | self.starts if is_before else crowd), {*gates, *empty}
        if self._leads((sources, _by_turn(crowd)), not is_before, closed, taken, last_turn, horizon):
            raise Unproved("a crowd has a way round its gates")

    def require_cut(self, listed: dict[int, Turns], trucks: Set[int] | None, cut: Any, horizon: int) -> None:
        """No drive into the listed stops avoids the gates; or, with `trucks`, no drive out of them."""
        if any(turns < 0 for turns in listed.values()):
            raise Unreadable("the stops of a cut must end")
        homes, starts, gates = self._rescue.homes, self._rescue.starts, self._gates(cut)
        last_turn = max([0, *(turns.bit_length() for turns in listed.values()), *(turn for _, turn in gates)])

        def side(is_listed: bool) -> _Cells:
            own_starts = [cell for truck, cell in enumerate(starts) if (truck in (trucks or ())) == is_listed]
            own = [(home, listed.get(one, 0) ^ (0 if is_listed else -1)) for one, home in enumerate(homes)]
            return lambda turn: [home for home, turns in own if turns >> turn & 1] if turn else own_starts

        is_out = trucks is not None
        if self._leads((side(is_out), side(not is_out)), is_out, gates, self.starts, last_turn, horizon):
            raise Unproved("a drive that a cut counts can avoid its gates")

    def _gates(self, given: Any) -> set[Node]:
        """Where no truck may follow another, a cell holds only one in two turns."""
        span = range(whole(given.get("span", 1), "a span", 1, 2 - self._rescue.following))
        nodes = map(self.node, items(given["gates"], "gates"))
        return {(cell, turn + later) for cell, turn in nodes for later in span}

    def _leads(
        self, ends: tuple[_Cells, _Cells], or_out: bool, closed: Nodes, taken: Nodes, last: int, horizon: int
    ) -> bool:
        """Whether a way of one turn or more leads from a source to a target, or else out of the map."""
        (sources, targets), rescue, leave_by = ends, self._rescue, self._leave_by(horizon)
        closed_on, taken_on = _by_turn(closed), _by_turn(() if rescue.following else taken)
        reached, flooded = self._grid(rescue.starts), self._grid(())
        for turn in range(last + 1):
            rescue.effort.check()
            reached &= turn <= leave_by
            usable = reached & ~self._grid(closed_on(turn))
            flooded &= usable
            if (flooded & self._grid(targets(turn))).any():
                return True
            flooded |= self._grid(sources(turn)) & usable
            if or_out and (flooded & rescue.is_exit).any():
                return True
            if turn < last:
                reached |= _beside(reached)
                flooded |= _beside(flooded) & ~self._grid(taken_on(turn))
        return or_out and bool(flooded.any())  # nothing stops it any more

    def _grid(self, cells: Iterable[Cell]) -> Flags:
        grid = np.zeros(self._rescue.shape, np.bool_)
        for cell in cells:
            grid[cell] = True
        return grid


def _beside(cells: Flags) -> Flags:
    wide = np.zeros(np.add(cells.shape, 2), np.bool_)
    wide[1:-1, 1:-1] = cells
    return wide[:-2, 1:-1] | wide[2:, 1:-1] | wide[1:-1, :-2] | wide[1:-1, 2:]


def _by_turn(nodes: Iterable[Node]) -> _Cells:
    cells = defaultdict(list)
    for cell, turn in nodes:
        cells[turn].append(cell)
    return lambda turn: cells.get(turn, ())
