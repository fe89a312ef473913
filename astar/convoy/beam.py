"""A short plan without a proof: breadth-first search that keeps only the best boards of each depth."""

import numpy as np

from ...adapters.kernel import Ints
from ...core.budget import Budget
from .patterns import NO_CELL, Patterns


class Beam:
    def __init__(self, patterns: Patterns, budget: Budget) -> None:
        self._patterns, self._budget = patterns, budget
        self.expanded = 0

    def plan(self, start: Ints, width: int, most_moves: int) -> list[int] | None:
        patterns = self._patterns
        groups, weights = patterns.groups[0], patterns.weights[0]
        # A hash has a random key for each truck and its cell, so that each board is kept only once.
        keys = np.random.default_rng(0).integers(2**62, size=weights.shape)
        boards, entries = start[np.newaxis].astype(np.int8), patterns.entries(start)[:1]
        spaces, came_from = np.flatnonzero(start == patterns.space), np.array([NO_CELL])
        hashes = np.zeros(1, np.int64)
        history = []
        for _ in range(most_moves):
            self._budget.check()
            self.expanded += len(boards)
            options = patterns.neighbours[spaces]
            parents, sides = np.nonzero((options != NO_CELL) & (options != came_from[:, np.newaxis]))
            cells, spaces = options[parents, sides], spaces[parents]
            trucks, entries = boards[parents, cells], entries[parents]
            entries[np.arange(len(trucks)), groups[trucks]] += (
                weights[trucks, spaces] - weights[trucks, cells]
            )
            hashes = hashes[parents] ^ keys[trucks, cells] ^ keys[trucks, spaces]
            distinct = np.unique(hashes, return_index=True)[1]
            estimates = patterns.table[entries[distinct]].sum(axis=1, dtype=np.int16)
            kept = distinct[np.argsort(estimates, kind="stable")[:width]]

            history.append((parents[kept].astype(np.int32), trucks[kept]))
            if estimates.min() == 0:
                plan, board = [], 0
                for parents_then, trucks_then in reversed(history):
                    plan.append(int(trucks_then[board]))
                    board = parents_then[board]
                return plan[::-1]
            boards, entries, hashes = boards[parents[kept]], entries[kept], hashes[kept]
            came_from, spaces = spaces[kept], cells[kept]
            boards[np.arange(len(kept)), came_from] = trucks[kept]
        return None
