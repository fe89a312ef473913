"""A state as a user's heuristic sees it. docs/heuristics.md promises these attributes."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from types import MappingProxyType

import numpy as np

from ...adapters.kernel import SmallInts
from .compiler import CompiledRescue
from .rulebook import rulebook_of
from .rules import WALL, Cell
from .state import EXITED, State, members
from .task import NO_PLACE

_DISTANCE_MAPS_KEPT = 512
_FIRE_MAPS_KEPT = 16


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
    exit_distance: Callable[[Cell], float] = field(repr=False, compare=False)
    turn: int = field(repr=False)
    to_move: tuple[Cell, ...] = field(repr=False)
    moved: tuple[Cell, ...] = field(repr=False)
    accrued: tuple[Fraction, ...] = field(repr=False)
    priorities: tuple[int, ...] = field(repr=False)
    deadlines: tuple[int | None, ...] = field(repr=False)
    last_turns: tuple[int | None, ...] = field(repr=False)
    walls: frozenset[Cell] = field(repr=False)
    exits: frozenset[Cell] = field(repr=False)
    burn_turns: Mapping[Cell, int] = field(repr=False, compare=False)
    leave_behind: bool = field(repr=False)
    following: bool = field(repr=False)

    def tables(self) -> dict[str, object]:
        """For a program, which cannot call `distance`."""
        return {
            "distances": [[self.distance(truck, person) for truck in self.trucks] for person in self.people],
            "exit_distances": [self.exit_distance(truck) for truck in self.trucks],
        }


def viewer(compiled: CompiledRescue) -> Callable[[State], RescueState]:
    problem, rules = compiled.problem, rulebook_of(compiled.problem)
    cells = [(row, column) for row, column in compiled.cells.tolist()]
    walls = frozenset(problem.cells_with(WALL))
    exits = frozenset(cells[place] for place in compiled.exit_letters)
    distance, exit_distance = _distances(cells, compiled.task.predecessors, tuple(compiled.exit_letters))

    @lru_cache(_FIRE_MAPS_KEPT)
    def fires_on(turn: int) -> frozenset[Cell]:
        return frozenset(cell for cell, first in rules.burn_turns.items() if first <= turn)

    @lru_cache(1 << 16)
    def distress_of(person: int, turn: int) -> tuple[Fraction, Fraction]:
        return rules.rate(person, turn + 1), rules.distress_after(person, turn)

    def view(state: State) -> RescueState:
        waiting = members(state.waiting)
        moved = tuple(cells[place] for place in state.moved if place != EXITED)
        to_move = tuple(cells[place] for place in state.to_move)
        distress = [distress_of(person, state.turn) for person in waiting]
        return RescueState(
            trucks=tuple(sorted(moved + to_move)),
            people=tuple(problem.people[person] for person in waiting),
            rates=tuple(rate for rate, _ in distress),
            turns_left=state.turns_left,
            fires=fires_on(state.turn if compiled.task.last_change else 0),
            height=problem.height,
            width=problem.width,
            charge_pickup_turn=problem.charge_pickup_turn,
            distance=distance,
            exit_distance=exit_distance,
            turn=state.turn,
            to_move=to_move,
            moved=moved,
            accrued=tuple(accrued for _, accrued in distress),
            priorities=tuple(problem.needs[person].priority for person in waiting),
            deadlines=tuple(problem.needs[person].deadline for person in waiting),
            last_turns=tuple(map(rules.last_turn, waiting)),
            walls=walls,
            exits=exits,
            burn_turns=MappingProxyType(rules.burn_turns),
            leave_behind=problem.leave_behind,
            following=problem.following,
        )

    return view


def _distances(
    cells: list[Cell], predecessors: SmallInts, exits: tuple[int, ...]
) -> tuple[Callable[[Cell, Cell], float], Callable[[Cell], float]]:
    """Between two cells, and from one to the nearest exit."""
    place_at = {cell: place for place, cell in enumerate(cells)}

    @lru_cache(_DISTANCE_MAPS_KEPT)
    def turns_to(*places: int) -> SmallInts:
        """Breadth-first search, a whole front at a time; -1 where it does not get."""
        turns, front, turn = np.full(len(cells), -1, np.int32), np.array(places, np.int32), 0
        while len(front):
            turns[front], turn = turn, turn + 1
            beside = predecessors[front]
            front = np.unique(beside[(beside != NO_PLACE) & (turns[beside] < 0)])
        return turns

    def distance(start: Cell, end: Cell) -> float:
        origin, target = place_at.get((start[0], start[1])), place_at.get((end[0], end[1]))
        turns = -1 if origin is None or target is None else turns_to(target).item(origin)
        return math.inf if turns < 0 else turns

    def exit_distance(start: Cell) -> float:
        origin = place_at.get((start[0], start[1]))
        turns = -1 if origin is None else turns_to(*exits).item(origin)
        return math.inf if turns < 0 else turns

    return distance, exit_distance
