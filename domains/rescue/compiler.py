"""Turns a rescue scenario into its task, and a solver's paths back into letters."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from ...adapters.kernel import Flags, Ints, SmallInts
from ...core.claims import Node
from ..pickups import NEVER, CostCurve, Person
from .placed import Layout, PlacedConstraints
from .rules import FIRE, MOVES, SIDES, WALL, Cell, Plan, RescueProblem
from .task import NO_PLACE, Paths, RescueTask

_DIRECTIONS = "LURD"
_Rates = list[tuple[int, Fraction]]  # a turn, and the distress of each turn of waiting from then on


@dataclass(frozen=True, eq=False)
class CompiledRescue:
    """The task, and what it takes to speak of its places in the scenario's terms."""

    problem: RescueProblem
    task: RescueTask
    cells: Ints  # [place]: its row and column
    exit_letters: dict[int, str]  # by place

    @cached_property
    def place_at(self) -> dict[Cell, int]:
        return {(row, column): place for place, (row, column) in enumerate(self.cells.tolist())}

    def cell(self, place: int) -> Cell:
        return self.cells.item(place, 0), self.cells.item(place, 1)

    def plan_of(self, paths: Paths) -> Plan:
        return tuple(self._spell(np.asarray(path, np.int64)) for path in paths)

    def solution_of(self, plan: Plan) -> Paths:
        """Of a legal plan."""
        paths = []
        for start, letters in zip(self.problem.trucks, plan, strict=True):
            cells = np.cumsum([start, *(MOVES[letter] for letter in letters[:-1])], axis=0)
            paths.append([self.place_at[row, column] for row, column in cells.tolist()])
        return paths

    def proof_of(self, proof: dict[str, Any]) -> dict[str, Any]:
        """A copy with each node as [row, column, turn]. Branches may nest too deep for recursion."""
        copy = dict(proof)
        pending: list[Any] = [copy]
        while pending:
            holder = pending.pop()
            for key, part in holder.items() if isinstance(holder, dict) else enumerate(holder):
                if isinstance(part, Node):
                    holder[key] = [*self.cell(part.place), int(part.turn)]
                elif isinstance(part, dict | list | tuple):
                    holder[key] = dict(part) if isinstance(part, dict) else list(part)
                    pending.append(holder[key])
        return copy

    def _spell(self, path: Ints) -> str:
        """A step that is no move, or an end that is no exit, becomes a letter that the referee refuses."""
        steps = np.diff(self.cells[path], axis=0)
        letters = np.full(len(steps), ord("?"), np.uint8)
        for letter, (down, right) in MOVES.items():
            letters[(steps[:, 0] == down) & (steps[:, 1] == right)] = ord(letter)
        return letters.tobytes().decode() + self.exit_letters.get(path.item(-1), "?")


def compile_rescue(problem: RescueProblem) -> CompiledRescue:
    burns_from = burn_turns(problem)
    is_place = ~_cells_with(problem, WALL) & (burns_from > 0)
    place_at = np.full(is_place.shape, NO_PLACE, np.int32)
    place_at[is_place] = np.arange(is_place.sum())

    exit_letters = _exit_letters(problem, place_at)
    people, scale = _people(problem, place_at, burns_from)
    layout = Layout(problem.height, problem.width, np.argwhere(is_place), exit_letters)
    task = RescueTask(
        successors=_moves(place_at),
        exits=np.isin(np.arange(is_place.sum()), list(exit_letters)),
        closes=burns_from[is_place],
        starts=tuple(place_at.item(cell) for cell in problem.trucks),
        people=people,
        scale=scale,
        may_leave_behind=problem.leave_behind,
        may_follow=problem.following,
        constraints=PlacedConstraints(problem.constraints, layout) if problem.constraints else None,
    )
    return CompiledRescue(problem, task, layout.cell_table, exit_letters)


def _cells_with(problem: RescueProblem, letter: str) -> Flags:
    letters = np.frombuffer("".join(problem.rows).encode(), np.uint8)
    return np.equal(letters, ord(letter)).reshape(problem.height, problem.width)


def burn_turns(problem: RescueProblem) -> Ints:
    """By row and column: the turn from which the cell burns, or NEVER."""
    is_fire, is_wall = _cells_with(problem, FIRE), _cells_with(problem, WALL)
    turns = np.full(is_fire.shape, NEVER)
    if problem.burns is not None:
        turns[:] = [[NEVER if turn is None else turn for turn in row] for row in problem.burns]
    if problem.spreads_every is not None:
        steps = _steps_from(is_fire, is_wall)
        turns = np.where(steps < 0, NEVER, steps * problem.spreads_every)
    turns[is_fire], turns[is_wall] = 0, NEVER
    return turns


def _steps_from(is_fire: Flags, is_wall: Flags) -> Ints:
    """Breadth-first search inside a frame of walls; -1 where it does not get."""
    is_unseen = np.pad(~is_wall & ~is_fire, 1).ravel().tolist()
    stride = is_fire.shape[1] + 2
    queue = np.flatnonzero(np.pad(is_fire, 1)).tolist()
    steps = (np.pad(is_fire, 1).ravel() - 1).tolist()
    for here in queue:
        for beside in (here - 1, here + 1, here - stride, here + stride):
            if is_unseen[beside]:
                is_unseen[beside], steps[beside] = False, steps[here] + 1
                queue.append(beside)
    return np.array(steps, np.int64).reshape(-1, stride)[1:-1, 1:-1]


def _moves(place_at: SmallInts) -> SmallInts:
    rows, columns = np.nonzero(place_at != NO_PLACE)
    framed = np.pad(place_at, 1, constant_values=NO_PLACE)
    steps = (MOVES[letter] for letter in _DIRECTIONS)
    beside = np.stack([framed[rows + 1 + down, columns + 1 + right] for down, right in steps], axis=1)
    return np.take_along_axis(beside, np.argsort(beside == NO_PLACE, axis=1, kind="stable"), axis=1)


def _exit_letters(problem: RescueProblem, place_at: SmallInts) -> dict[int, str]:
    edges = {"left": place_at[:, 0], "right": place_at[:, -1], "top": place_at[0], "bottom": place_at[-1]}
    letters: dict[int, str] = {}
    for side, at in problem.exits:
        for place in (edges[side] if at is None else edges[side][at : at + 1]).tolist():
            if place != NO_PLACE:
                letters.setdefault(place, SIDES[side])
    return letters


def _people(problem: RescueProblem, place_at: SmallInts, burns_from: Ints) -> tuple[tuple[Person, ...], int]:
    """The people, and the grains in one unit of distress."""
    rows, columns = np.nonzero(burns_from < NEVER)
    order = np.argsort(burns_from[rows, columns], kind="stable")
    rows, columns = rows[order].astype(np.int16), columns[order].astype(np.int16)
    turns = np.maximum(burns_from[rows, columns], 1)

    all_rates, last_turns = [], []
    for (row, column), priority, deadline in problem.needs:
        burns = burns_from.item(row, column)
        last_turns.append(min(NEVER if burns == NEVER else burns - 1, deadline or NEVER))
        soon = np.searchsorted(turns, last_turns[-1], side="right")
        distances = abs(rows[:soon] - row) + abs(columns[:soon] - column)
        all_rates.append(_rates(priority, turns[:soon], distances))

    scale = math.lcm(*{rate.denominator for rates in all_rates for _, rate in rates})
    people = (
        Person(
            place=place_at.item(needs.cell),
            weight=needs.priority,
            last_turn=last_turn,
            cost=_cost_curve(rates, scale, problem.charge_pickup_turn),
        )
        for needs, last_turn, rates in zip(problem.needs, last_turns, all_rates, strict=True)
    )
    return tuple(people), scale


def _rates(priority: int, turns: Ints, distances: Ints) -> _Rates:
    """From the cells that catch fire, in the order that they do, and their distances from the person."""
    nearest = np.minimum.accumulate(distances)
    is_nearer = np.diff(nearest, prepend=nearest[:1] + 1) < 0
    rates = {1: Fraction(priority)}
    for turn, distance in zip(turns[is_nearer].tolist(), nearest[is_nearer].tolist(), strict=True):
        rates[turn] = Fraction(priority * (distance + 1), distance)
    return list(rates.items())


def _cost_curve(rates: _Rates, scale: int, charges_pickup_turn: bool) -> CostCurve:
    """Putting off a pickup from turn t adds the rate of turn t or, if pickup turns are charged, of t + 1."""
    grains = [(turn, rate.numerator * (scale // rate.denominator)) for turn, rate in rates]
    slope_from = {max(turn - charges_pickup_turn, 1): rate for turn, rate in grains}
    rises = (slope_from[turn] * (following - turn) for turn, following in pairwise(slope_from))
    costs = accumulate(rises, initial=grains[0][1] if charges_pickup_turn else 0)
    return CostCurve(tuple(slope_from), tuple(costs), tuple(slope_from.values()))
