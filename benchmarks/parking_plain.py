"""Min-conflicts in plain Python, with a count for each line and a scan of each row."""

import random
import time

from measure import Answer


def plain_min_conflicts(size: int, seed: int, seconds: float) -> Answer:
    chance, deadline, repairs = random.Random(seed), time.monotonic() + seconds, 0
    while True:
        board = [chance.randrange(size) for _ in range(size)]
        upright, rising, falling = [0] * size, [0] * (2 * size), [0] * (2 * size)
        counts = upright, rising, falling
        for row, column in enumerate(board):
            _add(counts, row, column, 1)
        for _ in range(100 + 2 * size):
            conflicted = [r for r, c in enumerate(board) if upright[c] + rising[r + c] + falling[r - c] > 3]
            if not conflicted or time.monotonic() > deadline:
                return Answer("unknown" if conflicted else "optimal", nodes=repairs)
            row = chance.choice(conflicted)
            _add(counts, row, board[row], -1)
            met = [upright[c] + rising[row + c] + falling[row - c] for c in range(size)]
            fewest = min(met)
            board[row] = chance.choice([column for column, count in enumerate(met) if count == fewest])
            _add(counts, row, board[row], 1)
            repairs += 1


def _add(counts: tuple[list[int], ...], row: int, column: int, change: int) -> None:
    for by_line, line in zip(counts, (column, row + column, row - column), strict=True):
        by_line[line] += change
