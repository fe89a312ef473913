"""Writes down what A* does, until the record is full. It changes nothing in the search."""

import heapq
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice

from ..core.search_log import Choice, Node, SearchLog, Worth

MAX_EXPANSIONS = 20_000
MAX_NODES = 100_000
HEAD = 6
_PARTS_OF_A_SMALL_STATE = 16

Entry = tuple[int, int, int, Hashable]  # of A*'s heap: f, -g, the order of arrival, and the state


class Recorder:
    def __init__(self, log: SearchLog, worth: Callable[[int, int], Worth], parts: int = 1) -> None:
        """`worth` unpacks the search's g and f. States of many `parts` fill the log sooner."""
        share = max(1, parts // _PARTS_OF_A_SMALL_STATE)
        self._most_expansions, self._most_nodes = MAX_EXPANSIONS // share, MAX_NODES // share
        log.nodes, log.expansions, log.goal, log.is_truncated = [], [], None, False
        self._log, self._worth = log, worth
        self._open: dict[Hashable, tuple[int, Entry]] = {}  # the heap also holds entries that are out of date
        self._expanding: int | None = None

    def pushed(self, entry: Entry, is_dropped: bool) -> None:
        log, (f, negative_g, _, state) = self._log, entry
        log.is_truncated |= len(log.nodes) >= self._most_nodes
        if log.is_truncated or is_dropped:
            return
        replaced, _ = self._open.get(state, (None, None))
        self._open[state] = len(log.nodes), entry
        log.nodes.append(Node(state, self._expanding, self._worth(-negative_g, f), replaced))

    def popped(self, state: Hashable, heap: Sequence[Entry], is_goal: bool) -> None:
        log = self._log
        log.is_truncated |= len(log.expansions) >= self._most_expansions and not is_goal
        if log.is_truncated:
            return
        self._expanding, _ = self._open.pop(state)
        head = (self._expanding, *islice(self._open_in_order(heap), HEAD - 1))
        choice = Choice(head, len(self._open) + 1, len(log.nodes))
        if is_goal:
            log.goal = choice
        else:
            log.expansions.append(choice)

    def _open_in_order(self, heap: Sequence[Entry]) -> Iterator[int]:
        """Walks down the heap from its top, which leaves it as it is."""
        waiting = [(heap[0], 0)] if heap else []
        while waiting:
            entry, at = heapq.heappop(waiting)
            node, current = self._open.get(entry[3], (0, None))
            if current is entry:
                yield node
            for below in range(2 * at + 1, min(2 * at + 3, len(heap))):
                heapq.heappush(waiting, (heap[below], below))
