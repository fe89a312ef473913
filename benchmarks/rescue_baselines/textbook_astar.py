"""A* over joint moves. Each person is charged for their distance to the nearest truck."""

import heapq
import time
from fractions import Fraction
from functools import cache
from itertools import count, product

from measure import Answer

from emberplan.domains.rescue import referee
from emberplan.domains.rescue.rules import Cell, RescueProblem, spell_moves

from .ground import Ground

Fleet = tuple[Cell | None, ...]  # None once a truck has exited
Trail = tuple[Fleet, "Trail | None"]

_UNREACHABLE = 10**9


def solve(problem: RescueProblem, seconds: float) -> Answer:
    deadline = time.monotonic() + seconds
    ground = Ground(problem)
    bit_of = {cell: 1 << person for person, cell in enumerate(problem.people)}

    @cache
    def choices(cell: Cell | None) -> list[Cell | None]:
        return [None] if cell is None else [cell, *ground.rules.neighbours(cell), *[None] * (cell[1] == 0)]

    @cache
    def steps_from(cell: Cell) -> list[int]:
        return [steps.get(cell, _UNREACHABLE) for steps in ground.to_person]

    @cache
    def weights_of(waiting: int) -> list[int]:
        return [weight * (waiting >> person & 1) for person, weight in enumerate(ground.weights)]

    def estimate(cells: tuple[Cell, ...], waiting: int) -> tuple[int, int]:
        nearest = map(min, zip(*map(steps_from, cells), strict=True))
        distress = sum(w * (steps - 1) for w, steps in zip(weights_of(waiting), nearest, strict=False))
        return distress, max((ground.turns_to_exit[cell] for cell in cells), default=0)

    # Trucks are interchangeable, so a state is their sorted cells and the people who still wait.
    start = (problem.trucks, (1 << len(problem.people)) - 1)
    best = {start: (0, 0)}
    order = count(0, -1)  # among equals, the newest first
    frontier = [(*estimate(*start), next(order), (0, 0), start, (problem.trucks, None))]
    expanded = 0
    while True:
        bound, _, _, spent, state, trail = heapq.heappop(frontier)
        if spent > best[state]:
            continue
        if state == ((), 0):
            score = referee.score(problem, _spell(trail))
            return Answer("optimal", "distress and length", score.cost, score.length, score.cost, expanded)
        expanded += 1
        for fleet in product(*map(choices, trail[0])):
            if time.monotonic() > deadline:
                return Answer("unknown", bound=Fraction(bound, ground.scale), nodes=expanded)
            cells = tuple(sorted(filter(None, fleet)))
            waiting = state[1] & ~sum(bit_of.get(cell, 0) for cell in cells)
            if len(set(cells)) < len(cells) or (waiting and not cells):
                continue
            after, cost = (cells, waiting), (spent[0] + sum(weights_of(waiting)), spent[1] + 1)
            if after not in best or cost < best[after]:
                best[after] = cost
                distress, turns = estimate(cells, waiting)
                entry = (cost[0] + distress, cost[1] + turns, next(order), cost, after, (fleet, trail))
                heapq.heappush(frontier, entry)


def _spell(trail: Trail | None) -> list[str]:
    fleets = []
    while trail:
        fleet, trail = trail
        fleets.append(fleet)
    return [spell_moves(list(filter(None, path)), "L") for path in zip(*reversed(fleets), strict=True)]
