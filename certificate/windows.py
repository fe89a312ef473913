"""A branch of a proof, and what follows from its windows alone. All of it is in exact integers."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from .network import Network
from .reading import LEFT_BEHIND, MAX_TURN, Turns, between
from .traffic import Node


class Rival(NamedTuple):
    """The plans that would make a claim false."""

    horizon: int  # or FAR
    most_lost: int
    most_cost: int | None = None  # in grains
    tie_horizon: int | None = None  # for those that cost just that much


@dataclass(frozen=True)
class Branch:
    """All that is known here of the best rival, if it is in this branch."""

    windows: tuple[Turns, ...]
    horizon: int
    floor: int = 0  # under its cost
    lost_floor: int = 0
    barred: frozenset[tuple[int, int]] = frozenset()  # a person, and a pool where they are not unloaded
    taken: frozenset[Node] = frozenset()
    empty: frozenset[Node] = frozenset()

    def within(self, turns: dict[int, Turns]) -> "Branch":
        return replace(self, windows=tuple(own & turns.get(at, -1) for at, own in enumerate(self.windows)))

    @property
    def pickups(self) -> dict[int, int]:
        """The turn of each person whose window has no other."""
        return {at: first_turn(own) for at, own in enumerate(self.windows) if own > 1 and not own & own - 1}


def first_turn(window: Turns) -> int:
    """Of a pickup; -1 if there is none."""
    pickups = window & ~LEFT_BEHIND
    return (pickups & -pickups).bit_length() - 1


def _until(turn: int) -> Turns:
    return LEFT_BEHIND | between(0, turn if turn < MAX_TURN else None)


class Reasoner:
    def __init__(self, network: Network, rival: Rival) -> None:
        self.network, self.rival, self._latest = network, rival, cache(network.latest)
        windows = (LEFT_BEHIND | between(min(turn, MAX_TURN), None) for turn in network.earliest)
        self.root = Branch(tuple(windows), rival.horizon)

    def tightened(self, branch: Branch) -> Branch | None:
        """None if it holds no rival."""
        people, (_, most_lost, most_cost, tie_horizon) = self.network.people, self.rival
        while branch.horizon >= self.network.least_length:
            ends = zip(branch.windows, self._latest(branch.horizon), self.network.earliest, strict=True)
            windows = [own & _until(last if first <= last else 0) for own, last, first in ends]
            lost = sum(one.weight for one, own in zip(people, windows, strict=True) if own == LEFT_BEHIND)
            for at, person in enumerate(people):
                if windows[at] != LEFT_BEHIND and lost + person.weight > most_lost:
                    windows[at] &= ~LEFT_BEHIND
            if not all(windows) or max(lost, branch.lost_floor) > most_lost:
                return None
            least = self._least_costs(windows)
            floor, horizon = max(branch.floor, total := sum(least)), branch.horizon
            if most_cost is not None:
                if floor > most_cost:
                    return None
                for at, person in enumerate(people):
                    windows[at] &= _until(person.curve.last_turn_within(most_cost - total + least[at]))
                if floor == most_cost and tie_horizon is not None:
                    horizon = min(horizon, tie_horizon)
            is_settled = (tuple(windows), horizon) == (branch.windows, branch.horizon)
            lost = max(lost, branch.lost_floor)
            branch = replace(branch, windows=tuple(windows), horizon=horizon, floor=floor, lost_floor=lost)
            if is_settled:
                return branch
        return None

    def rounded_up(self, cost: int, windows: tuple[Turns, ...]) -> int:
        """To the first that these windows can add up to."""
        step, least = 0, sum(self._least_costs(list(windows)))
        for (curve, *_), window in zip(self.network.people, windows, strict=True):
            if window & window - 1:
                first, last = first_turn(window), window.bit_length() - 1 if window > 0 else 1 << 62
                pieces = slice(bisect_right(curve.turns, first) - 1, bisect_left(curve.turns, last))
                step = math.gcd(step, *curve.slopes[pieces], curve.at(first) * (window & LEFT_BEHIND))
        return cost + (least - cost) % (step or 1)

    def _least_costs(self, windows: list[Turns]) -> list[int]:
        pairs = zip(self.network.people, windows, strict=True)
        return [0 if own & LEFT_BEHIND else person.curve.at(first_turn(own)) for person, own in pairs]
