"""Seeded trips for `generate route`, from near the top left of a landscape to near the bottom right."""

import heapq
from dataclasses import dataclass, replace

import numpy as np

from ...core.errors import ScenarioError
from ...core.terrain import Cell, Terrain
from ..dice import Dice
from ..generating import Generator, Order
from ..ground.landscapes import FAMILIES, USUAL_CELL_SIZE, landscape
from .rules import DIRECTIONS, RouteProblem

MAX_SIDE = 4096
_CELLS_TRIED_PER_SIDE = 20  # before a pair of places is given up


@dataclass(frozen=True, eq=False, kw_only=True)
class _Trip(RouteProblem):
    family: str
    seed: int


def _make(order: Order) -> _Trip:
    family = order.options["family"]
    rows, columns = order.sides(MAX_SIDE)
    if family not in FAMILIES:
        raise ScenarioError(f"route has no family {family!r}; its families are: {', '.join(FAMILIES)}")
    if not order.solvable and max(rows, columns) < 3:
        raise ScenarioError("a scenario with no route needs at least three rows or columns")

    terrain = Terrain(
        heights=landscape(family, seed=order.seed, rows=rows, columns=columns),
        cell_widths=np.full(rows, USUAL_CELL_SIZE),
        cell_height=USUAL_CELL_SIZE,
    )
    closed, dice = np.zeros((rows, columns), np.bool_), Dice(f"route {order.seed}")
    trip = _Trip(terrain=terrain, closed=closed, start=(0, 0), goal=(0, 0), family=family, seed=order.seed)
    margin = 1 / 8
    while True:
        top, left, bottom, right = (dice.below(max(1, int(side * margin))) for side in (rows, columns) * 2)
        trip = replace(trip, start=(top, left), goal=(rows - 1 - bottom, columns - 1 - right))
        if not order.solvable:
            return _with_goal_fenced(trip)
        if _finds_a_way(trip):
            return trip
        # Wider margins offer more places. If cliffs part them all, the start may even be the goal.
        margin = min(1.0, margin * 1.1)


def _finds_a_way(trip: RouteProblem) -> bool:
    """Heads for the goal, whatever the cost. False proves nothing."""
    frontier, seen = [(0, trip.start)], {trip.start}
    for _ in range(_CELLS_TRIED_PER_SIDE * (trip.terrain.rows + trip.terrain.columns)):
        if trip.goal in seen or not frontier:
            break
        for cell, _cost in trip.steps_from(heapq.heappop(frontier)[1]):
            if cell not in seen:
                seen.add(cell)
                heapq.heappush(
                    frontier, ((cell[0] - trip.goal[0]) ** 2 + (cell[1] - trip.goal[1]) ** 2, cell)
                )
    return trip.goal in seen


def _with_goal_fenced(trip: _Trip) -> _Trip:
    for down, right in DIRECTIONS:
        if trip.terrain.contains(cell := (trip.goal[0] + down, trip.goal[1] + right)):
            trip.closed[cell] = True
    return trip


def _as_yaml(trip: _Trip) -> str:
    size = f"rows: {trip.terrain.rows}, cols: {trip.terrain.columns}"
    lines = [
        "kind: route",
        f"terrain: {{generate: {trip.family}, seed: {trip.seed}, {size}}}",
        f"start: {_place(trip.start)}",
        f"goal: {_place(trip.goal)}",
    ]
    if fence := np.argwhere(trip.closed).tolist():
        lines.append(f"avoid: [{{cells: {fence}}}]")
    return "\n".join(lines) + "\n"


def _place(cell: Cell) -> str:
    return f"{{row: {cell[0]}, col: {cell[1]}}}"


GENERATOR = Generator(
    defaults={"family": "mountains", "size": 32, "rows": None, "cols": None},
    make=_make,
    writers={"yaml": _as_yaml},
)
