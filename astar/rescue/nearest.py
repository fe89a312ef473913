"""The heuristic `nearest`: each person waits until the nearest truck could have driven straight to them."""

import math
from bisect import bisect_right
from fractions import Fraction
from functools import cache

from ...domains.rescue.distance_table import FAR
from ...domains.rescue.state import State, members
from .guided import Heuristic
from .moves import Moves


def nearest(moves: Moves) -> Heuristic:
    distances, accrued = moves.distances.to_person, moves.costs.accrued

    @cache
    def least_rate(person: int, turn: int) -> int:
        """Of the turns after this one. A scenario's rates only rise, but a task's may fall."""
        cost = moves.task.people[person].cost
        ahead = cost.slopes[bisect_right(cost.turns, turn + 1) - 1 :]
        return min(accrued(1 << person, turn + 1) - accrued(1 << person, turn), *ahead)

    def estimate(state: State) -> float | Fraction:
        grains = 0
        for person in members(state.waiting):
            turns = min(distances.item(person, truck) for truck in state.to_move)
            if turns >= FAR:
                return math.inf
            grains += least_rate(person, state.turn) * (turns - 1)
        return Fraction(grains, moves.task.scale)

    return estimate
