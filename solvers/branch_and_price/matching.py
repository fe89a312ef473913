"""Paths that never share a (cell, turn), found as a bipartite matching.

Every node has a *sending* copy, on the side that the search starts from, and a *receiving* copy. A move
matches one node's sending copy to a neighbour's receiving copy a turn further on. An unused node is
matched to itself, which a node that must be used may not be. Trucks have no names here.
"""

from dataclasses import dataclass

import numpy as np

from ...adapters.kernel import Flags, Ints, Kernel, SmallInts
from ...astar.rescue.roads import NO_CELL, Roads
from ...core.budget import Budget, TooLargeError

MAX_NODES = 30_000_000  # 17 bytes each
UNMATCHED = -1


@dataclass(frozen=True)
class Moves:
    """One turn's moves, forward or backward in time. After the map's cells come bays for exited trucks."""

    step: int  # +1 or -1 turn
    offsets: Ints  # a cell's moves are `targets[offsets[cell] : offsets[cell + 1]]`
    targets: Ints

    @property
    def cells(self) -> int:
        return len(self.offsets) - 1

    @staticmethod
    def on(roads: Roads, step: int) -> "Moves":
        on_map = len(roads.neighbours)
        everywhere = np.arange(on_map + roads.trucks)
        bays = everywhere[on_map:]
        cells, sides = np.nonzero(roads.neighbours != NO_CELL)
        origins = np.concatenate((everywhere, cells, roads.doors.repeat(len(bays))))
        beside = roads.neighbours[cells, sides].astype(np.int64)
        ends = np.concatenate((everywhere, beside, np.tile(bays, len(roads.doors))))
        origins, ends = (origins, ends) if step > 0 else (ends, origins)
        order = np.argsort(origins, kind="stable")
        return Moves(step, np.searchsorted(origins[order], np.arange(len(everywhere) + 1)), ends[order])


class Matching:
    """Node number `turn * cells + cell`, for turns 0 to `last_turn`."""

    def __init__(self, moves: Moves, last_turn: int, used: Ints, opens_on: Ints, budget: Budget) -> None:
        """Paths must start, end or pass at the `used` nodes, and enter no cell before it opens."""
        nodes = (last_turn + 1) * moves.cells
        if nodes > MAX_NODES:
            raise TooLargeError("the map is too large to settle the trucks' collisions exactly")
        self._moves, self._opens_on, self._budget = moves, opens_on, budget
        self.sends_to = np.arange(nodes, dtype=np.int32)
        self.sends_to[used] = UNMATCHED
        self.receives_from = self.sends_to.copy()
        self._is_used = self.sends_to == UNMATCHED
        self._reached_from = np.full(nodes, UNMATCHED, np.int32)
        self._queue = np.empty(nodes, np.int32)
        self._queued = 0
        self.expanded = 0

    def link(self, root: int) -> bool:
        """Match the root's sending copy, rerouting other paths if need be. False if that is impossible."""
        self._budget.check()
        self._reached_from.fill(UNMATCHED)
        return self._search(np.array([root], np.int64))

    def flood(self, roots: Ints) -> None:
        """Search from several roots that cannot be linked."""
        self._reached_from.fill(UNMATCHED)
        self._search(roots)

    def reached(self) -> tuple[Flags, Flags]:
        """The sending and the receiving copies that the last search reached, by node."""
        sending = np.zeros(len(self._queue), np.bool_)
        sending[self._queue[: self._queued]] = True
        return sending, self._reached_from != UNMATCHED

    def _search(self, roots: Ints) -> bool:
        moves = self._moves
        linked, expanded = _augment.sized(4 * len(self._queue), self._budget)(
            moves.step, moves.offsets, moves.targets, self._opens_on, self._is_used, roots,
            self.sends_to, self.receives_from, self._reached_from, self._queue,
        )  # fmt: skip
        self._queued = expanded
        self.expanded += expanded
        return linked


@Kernel
def _augment(
    step: int,
    offsets: Ints,
    targets: Ints,
    opens_on: Ints,
    is_used: Flags,
    roots: Ints,
    sends_to: SmallInts,
    receives_from: SmallInts,
    reached_from: SmallInts,
    queue: SmallInts,
) -> tuple[bool, int]:
    """Search breadth first for an alternating path to an unmatched receiver, and flip it."""
    cells = len(offsets) - 1
    turns = len(queue) // cells
    head = tail = 0
    for root in roots:
        queue[tail] = root
        tail += 1
    while head < tail:
        sender = int(queue[head])
        head += 1
        cell, next_turn = sender % cells, sender // cells + step
        for move in range(offsets[cell], offsets[cell + 1] + 1):
            if move == offsets[cell + 1]:  # the last choice is to fall out of use
                receiver = sender
                if is_used[sender]:
                    continue
            elif opens_on[targets[move]] <= next_turn < turns:
                receiver = next_turn * cells + targets[move]
            else:
                continue
            if reached_from[receiver] != UNMATCHED:
                continue
            reached_from[receiver] = sender
            if receives_from[receiver] == UNMATCHED:
                while receiver != UNMATCHED:
                    sender = reached_from[receiver]
                    receives_from[receiver] = sender
                    sends_to[sender], receiver = receiver, sends_to[sender]
                return True, head
            queue[tail] = receives_from[receiver]
            tail += 1
    return False, head
