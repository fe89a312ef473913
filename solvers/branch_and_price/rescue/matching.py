"""Paths that never share a (place, turn), found as a bipartite matching. Trucks have no names here.

A move matches a node to one of the next turn. An unused node is matched to itself, which a node that must
be used may not be. A search runs forward or backward in time: nodes *send* in its direction.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....adapters.kernel import Flags, Ints, Kernel, SmallInts, helper, inlined_helper
from ....core.budget import Budget, TooLargeError
from ....core.claims import Node
from ....domains.rescue.distance_table import FAR, DistanceTable
from ....domains.rescue.task import NO_PLACE

MAX_NODES = 30_000_000  # 19 bytes each
UNMATCHED = -1

Access = NDArray[np.int8]  # by turn and site
FREE, NO_ENTRY, CLOSED = range(3)  # a truck can be on a NO_ENTRY node only by waiting there


class Moves(NamedTuple):
    """One turn's moves, forward or backward in time."""

    step: int  # +1 or -1 turn
    offsets: Ints  # a site's moves are `targets[offsets[site] : offsets[site + 1]]`
    targets: Ints


class Network:
    """The time-expanded graph. Its *sites* are the places, then a bay for each truck that has exited.

    Node number `turn * sites + site`.
    """

    def __init__(self, distances: DistanceTable, budget: Budget) -> None:
        self._distances, self._task, self._opens = distances, distances.task, distances.from_starts
        self.budget = budget
        self.places = distances.task.places
        self.sites = self.places + len(distances.task.starts)
        self.starts: Ints = np.array(distances.task.starts, np.int64)

    def access(self, last_turn: int, open_until: Ints) -> Access:
        """Places are closed until a truck can be there, and after their turn in `open_until`."""
        if (last_turn + 1) * self.sites > MAX_NODES:
            raise TooLargeError("the map is too large to settle the trucks' collisions exactly")
        access = np.zeros((last_turn + 1, self.sites), np.int8)
        turns = np.arange(last_turn + 1)[:, np.newaxis]
        access[:, : self.places][(turns < self._opens) | (turns > open_until)] = CLOSED
        return access

    def access_in_step(self, last_turn: int, open_until: Ints, parity: Ints) -> Access:
        """A place can be entered only on turns of its parity, and stays open until such a turn."""
        access = self.access(last_turn, open_until + (open_until + parity) % 2)
        on_map = access[:, : self.places]
        for turn in (0, 1):
            on_map[turn::2][(on_map[turn::2] != CLOSED) & (parity != turn)] = NO_ENTRY
        return access

    def named(self, nodes: Iterable[int]) -> list[Node]:
        return [Node(node % self.sites, node // self.sites) for node in nodes]

    def gates(self, nodes: Iterable[int], span: int = 1) -> dict[str, object]:
        """For a proof. A node in step stands for two turns, its own and the one before: a `span` of 2."""
        return {"gates": [Node(at, max(turn + 1 - span, 0)) for at, turn in self.named(nodes)], "span": span}

    @cached_property
    def parities(self) -> list[Ints]:
        """The two ways to give places a parity that every move changes, if there are any."""
        task, parity = self._task, np.full(self._task.places, -1)
        for start in task.starts:
            if parity[start] < 0:
                turns = self._distances.to_places([start])
                parity[turns < FAR] = turns[turns < FAR] % 2
        origins, moves = np.nonzero((task.successors != NO_PLACE) & (parity >= 0)[:, np.newaxis])
        alternates = (parity[origins] + parity[task.successors[origins, moves]] == 1).all()
        return [parity % 2, (parity + 1) % 2] if alternates else []

    @cached_property
    def forward(self) -> Moves:
        return self._moves(+1)

    @cached_property
    def backward(self) -> Moves:
        return self._moves(-1)

    def _moves(self, step: int) -> Moves:
        successors, exits = self._task.successors, np.flatnonzero(self._task.exits)
        everywhere = np.arange(self.sites, dtype=np.int64)
        bays = everywhere[self.places :]
        places, moves = np.nonzero(successors != NO_PLACE)
        origins: Ints = np.concatenate((everywhere, places, exits.repeat(len(bays))))
        ends: Ints = np.concatenate((everywhere, successors[places, moves], np.tile(bays, len(exits))))
        origins, ends = (origins, ends) if step > 0 else (ends, origins)
        order = np.argsort(origins, kind="stable")
        return Moves(step, np.searchsorted(origins[order], np.arange(self.sites + 1)), ends[order])


class Matching:
    def __init__(self, access: Access, used: Ints, budget: Budget) -> None:
        """Paths must start, end or pass at the `used` nodes."""
        self._access, self._budget = access.ravel(), budget
        self.next = np.arange(access.size, dtype=np.int32)
        self.next[used] = UNMATCHED
        self._previous = self.next.copy()
        self._is_used = self.next == UNMATCHED
        self._reached_from = np.full(access.size, UNMATCHED, np.int32)
        self._queue = np.empty(access.size, np.int32)
        self._queued = 0

    def link(self, moves: Moves, root: int) -> bool:
        """Give the root a node to send to, rerouting other paths if need be. False if that is impossible."""
        if (self.next if moves.step > 0 else self._previous)[root] != UNMATCHED:
            return True
        return self.flood(moves, np.array([root], np.int64))

    def flood(self, moves: Moves, roots: Ints) -> bool:
        """Search from several roots at once, until one of them is linked."""
        self._budget.check()
        self._reached_from.fill(UNMATCHED)
        sends_to, receives_from = (self.next, self._previous)[:: moves.step]
        linked, self._queued = _augment.sized(4 * len(self._queue), self._budget)(
            moves,
            self._access,
            self._is_used,
            roots,
            sends_to,
            receives_from,
            self._reached_from,
            self._queue,
        )
        return linked

    def reached(self) -> tuple[Flags, Flags]:
        """The nodes that the last search, which failed, reached as senders and as receivers."""
        sending = np.zeros(len(self._queue), np.bool_)
        sending[self._queue[: self._queued]] = True
        return sending, self._reached_from != UNMATCHED


@Kernel
def _augment(
    moves: Moves,
    access: Access,
    is_used: Flags,
    roots: Ints,
    sends_to: SmallInts,
    receives_from: SmallInts,
    reached_from: SmallInts,
    queue: SmallInts,
) -> tuple[bool, int]:
    """Search breadth first for an alternating path to an unmatched receiver, and flip it."""
    sites, head, tail = len(moves.offsets) - 1, 0, len(roots)
    queue[:tail] = roots
    while head < tail:
        sender = int(queue[head])
        head += 1
        site = sender % sites
        next_turn, last = sender - site + moves.step * sites, moves.offsets[site + 1]
        for move in range(moves.offsets[site] if 0 <= next_turn < len(access) else last, last + 1):
            if move == last:  # the last choice is to fall out of use
                receiver, is_allowed = sender, not is_used[sender]
            else:
                receiver = next_turn + moves.targets[move]
                is_allowed = _is_open(access, sender, receiver, moves.targets[move] == site)
            if is_allowed and reached_from[receiver] == UNMATCHED:
                reached_from[receiver] = sender
                if receives_from[receiver] == UNMATCHED:
                    _flip(sends_to, receives_from, reached_from, receiver)
                    return True, head
                queue[tail] = receives_from[receiver]
                tail += 1
    return False, head


@inlined_helper
def _is_open(access: Access, one: int, other: int, is_wait: bool) -> bool:
    worst_end = NO_ENTRY if is_wait else FREE
    return bool((access[min(one, other)] != CLOSED) & (access[max(one, other)] <= worst_end))


@helper
def _flip(sends_to: SmallInts, receives_from: SmallInts, reached_from: SmallInts, receiver: int) -> None:
    while receiver != UNMATCHED:
        sender = reached_from[receiver]
        receives_from[receiver] = sender
        sends_to[sender], receiver = receiver, sends_to[sender]
