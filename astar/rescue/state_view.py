"""A joint-move state as a user's heuristic sees it. docs/heuristics.md promises these attributes."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

import numpy as np

from ...adapters.kernel import SmallInts
from ...core.budget import Budget
from ...domains.rescue.rules import FIRE, Cell
from .roads import FAR, Roads

_DISTANCE_MAPS_KEPT = 512


@dataclass(frozen=True)
class RescueState:
    trucks: tuple[Cell, ...]
    people: tuple[Cell, ...]
    rates: tuple[Fraction, ...]
    turns_left: int | None
    fires: frozenset[Cell] = field(repr=False)
    height: int = field(repr=False)
    width: int = field(repr=False)
    charge_pickup_turn: bool = field(repr=False)
    distance: Callable[[Cell, Cell], float] = field(repr=False, compare=False)


class Viewer:
    def __init__(self, roads: Roads) -> None:
        self._roads = roads
        self._fires = frozenset(roads.problem.cells_with(FIRE))
        self._distances_to = lru_cache(_DISTANCE_MAPS_KEPT)(self._measure)

    def view(self, trucks: tuple[int, ...], waiting: tuple[int, ...], turns_left: int | None) -> RescueState:
        problem = self._roads.problem
        return RescueState(
            tuple(divmod(cell, problem.width) for cell in trucks),
            tuple(problem.people[person] for person in waiting),
            tuple(problem.rates[person] for person in waiting),
            turns_left,
            self._fires,
            problem.height,
            problem.width,
            problem.charge_pickup_turn,
            self._distance,
        )

    def _distance(self, start: Cell, end: Cell) -> float:
        problem = self._roads.problem
        if not (problem.is_open(start) and problem.is_open(end)):
            return math.inf
        turns: int = self._distances_to(end[0] * problem.width + end[1]).item(
            start[0] * problem.width + start[1]
        )
        return turns if turns < FAR else math.inf

    def _measure(self, cell: int) -> SmallInts:
        return self._roads.distances_from(np.array([cell], np.int64), Budget())
