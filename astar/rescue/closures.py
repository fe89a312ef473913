"""Places that close for a while and open again, as the tables of `tours` take them."""

from collections.abc import Iterable

import numpy as np

from ...adapters.kernel import Flags

Closure = tuple[int, int, int]  # a place, and the first and last turn that no truck may end there

MOST_TURNS = 500  # later ones count as open


def closed_by_turn(closures: Iterable[Closure], places: int, most_turns: int) -> Flags:
    """[turn, place], for as long as any is closed and one turn more. To drop a closure is a relaxation."""
    most_turns = min(most_turns, MOST_TURNS)
    kept = [
        (place, first, min(last, most_turns))
        for place, first, last in closures
        if first <= min(last, most_turns)
    ]
    table = np.zeros((max((last + 2 for _, _, last in kept), default=1), places), np.bool_)
    for place, first, last in kept:
        table[first : last + 1, place] = True
    return table
