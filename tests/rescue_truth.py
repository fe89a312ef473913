"""What is true of a rescue map, found without either solver, the referee or the rules' helpers.

The brute force reads the map's letters itself and tries every joint move on every turn.
"""

import json
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from math import lcm
from pathlib import Path

from emberplan.core.claims import Score
from emberplan.domains.rescue.rules import RescueProblem

CASES_FILE = Path(__file__).parent / "data" / "rescue_cases.jsonl"


@dataclass(frozen=True)
class Case:
    name: str
    problem: RescueProblem
    best: Score | None  # None: there is no plan
    front: tuple[Score, ...] | None  # None: not known


def load_cases():
    return [_case(json.loads(line)) for line in CASES_FILE.read_text(encoding="utf-8").splitlines()]


def _case(row):
    best = None if row["distress"] is None else Score(Fraction(row["distress"]), row["length"])
    points = row["front"]
    known = None if points is None else tuple(Score(Fraction(cost), turns) for turns, cost in points)
    return Case(row["name"], RescueProblem(tuple(row["map"])), best, known)


def best_within(points, horizon):
    """The best score of a front that fits the horizon, or None."""
    return min((point for point in points if horizon is None or point.length <= horizon), default=None)


def optimum(problem, horizon=None, *, collisions=True):
    """The least (distress, length) of any plan within the horizon, or None if there is no such plan."""
    return best_within(front(problem, collisions=collisions), horizon)


@cache
def front(problem, *, collisions=True):
    """A score for each horizon at which the least distress drops, shortest first.

    What lies ahead of a state does not depend on the turn, so a state met again matters only if it is now
    cheaper. That ends the search with no guessed horizon. `collisions=False` lets trucks share a cell.
    """
    letters = {(r, c): letter for r, row in enumerate(problem.rows) for c, letter in enumerate(row)}
    fires, people, trucks = ([cell for cell in letters if letters[cell] == kind] for kind in "FPT")
    rates = [
        1 + (Fraction(1, min(abs(r - fr) + abs(c - fc) for fr, fc in fires)) if fires else Fraction(0))
        for r, c in people
    ]
    scale = lcm(*(rate.denominator for rate in rates))
    bit_of = {cell: 1 << person for person, cell in enumerate(people)}

    @cache
    def gain(waiting):
        return int(scale * sum(rate for person, rate in enumerate(rates) if waiting >> person & 1))

    def choices(r, c):
        around = [(r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
        return [cell for cell in around if letters.get(cell, "F") != "F"] + [None] * (c == 0)

    @cache
    def joint_moves(fleet):
        """Each fleet that one turn can give, with the people who stand on its cells."""
        targets = product(*(choices(*cell) for cell in fleet))
        fleets = {tuple(sorted(cell for cell in cells if cell is not None)) for cells in targets}
        return [
            (after, sum(bit_of.get(cell, 0) for cell in set(after)))
            for after in fleets
            if not collisions or len(set(after)) == len(after)
        ]

    everybody, goal = (1 << len(people)) - 1, ((), 0)
    layer = {(tuple(trucks), everybody): gain(everybody) if problem.charge_pickup_turn else 0}
    cheapest, points = dict(layer), []
    turn = 0
    while layer:
        if goal in layer:
            points.append(Score(Fraction(layer[goal], scale), turn))
        previous, layer, turn = layer, {}, turn + 1
        for (fleet, waiting), distress in previous.items():
            if goal in cheapest and distress >= cheapest[goal]:
                continue
            for after, met in joint_moves(fleet):
                state = (after, waiting & ~met)
                total = distress + gain(state[1])
                if total < cheapest.get(state, total + 1):
                    cheapest[state] = layer[state] = total
    return tuple(points)
