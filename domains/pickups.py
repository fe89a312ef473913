"""What the tasks of rescue and evacuation share: somebody to fetch, and what each pickup turn costs."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ..core.claims import Score

NEVER = 1 << 60  # the turn of something that does not happen


@dataclass(frozen=True)
class CostCurve:
    """Cost by pickup turn, in whole grains of any size. It rises in straight pieces, convex or not."""

    turns: tuple[int, ...]  # on which each piece begins; the first is 1
    costs: tuple[int, ...]  # on those turns
    slopes: tuple[int, ...]  # what each turn after them adds; all are positive

    def __call__(self, turn: int) -> int:
        piece = max(bisect_right(self.turns, turn) - 1, 0)
        return self.costs[piece] + self.slopes[piece] * (turn - self.turns[piece])

    def last_turn_within(self, cost: int) -> int:
        """The last turn that costs no more than this; below 1 if there is none."""
        piece = max(bisect_right(self.costs, cost) - 1, 0)
        return self.turns[piece] + (cost - self.costs[piece]) // self.slopes[piece]


@dataclass(frozen=True, kw_only=True)
class Person:
    """One person, or a group that travels as one."""

    place: int
    weight: int  # what leaving them behind adds to `lost`
    last_turn: int  # on which they can be picked up, or NEVER
    cost: CostCurve


def score_of(people: Sequence[Person], scale: int, turns: Iterable[int | None], length: int) -> Score:
    """From each person's pickup turn, None for those left behind. `scale` grains make one unit of cost."""
    pickups = list(zip(people, turns, strict=True))
    grains = sum(person.cost(int(turn)) for person, turn in pickups if turn is not None)
    lost = sum(person.weight for person, turn in pickups if turn is None)
    return Score(Fraction(grains, scale), length, lost)
