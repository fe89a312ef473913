"""Draws constraints for a generated map. They come from the map alone, and never from a solver's plan."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

from ....core.claims import Score
from ....core.constraints import Constraint
from ....core.errors import ScenarioError
from ...dice import Dice
from ...generating import MIXED, names_in
from ..constraints.at_most import AtMost
from ..constraints.closed import Closed
from ..constraints.first_then import FirstThen
from ..constraints.seats import Seats
from ..rules import FIRE, MOVES, WALL, Cell, RescueProblem

_DRAWS_PER_CONSTRAINT = 12


def _first_then(problem: RescueProblem, dice: Dice) -> Constraint | None:
    return FirstThen(*dice.shuffled(problem.people)[:2]) if len(problem.people) > 1 else None


def _closed(problem: RescueProblem, dice: Dice) -> Constraint | None:
    """Some cells round one, at about the time that a truck could first be there."""
    if not problem.trucks:
        return None
    row, column = dice.pick(problem.people if problem.people and dice.below(2) else _ground(problem))
    around = [(row + down, column + right) for down, right in MOVES.values() if dice.below(2)]
    cells = {(row, column), *around}.intersection(_ground(problem))
    arrival = min(abs(row - truck[0]) + abs(column - truck[1]) for truck in problem.trucks)
    return Closed(frozenset(cells), 1 + dice.below(arrival + 1), arrival + 1 + dice.below(4))


def _at_most(problem: RescueProblem, dice: Dice) -> Constraint | None:
    """A box for fewer trucks than there are, or a single cell for none."""
    ground = _ground(problem)
    if len(problem.trucks) < 2 or not dice.below(5):
        return AtMost(0, frozenset([dice.pick(ground)])) if ground else None
    rows, columns = zip(*(dice.pick(ground) for _ in range(3)), strict=True)
    box = product(range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1))
    trucks = 1 + dice.below(len(problem.trucks) - 1) * dice.below(2)
    return AtMost(trucks, frozenset(box).intersection(ground))


def _seats(problem: RescueProblem, dice: Dice) -> Constraint | None:
    if not problem.trucks or len(problem.people) < 2:
        return None
    even_load = -(-len(problem.people) // len(problem.trucks))
    return Seats(max(1, even_load + dice.below(2) - problem.leave_behind))


def _ground(problem: RescueProblem) -> list[Cell]:
    cells = product(range(problem.height), range(problem.width))
    return [(row, column) for row, column in cells if problem.rows[row][column] not in (FIRE, WALL)]


# Each gives None if the map has no room for one. Seats come first, since they bind least often.
DRAWS = {"seats": _seats, "first": _first_then, "at-most": _at_most, "closed": _closed}


def with_constraints(
    problem: RescueProblem, names: str, seed: int, best: Callable[[RescueProblem], Score | None]
) -> RescueProblem | None:
    """Each worsens the best score that those before it leave, and leaves a plan. None if no draw does."""
    dice, asked = Dice(f"constraints {seed}"), names_in(names, "constraint", DRAWS)
    optional = dice.shuffled(DRAWS)[: 1 + dice.below(3)] if MIXED in asked else []
    if (score := best(problem)) is None:
        raise ScenarioError(
            "the map is too large for A* to show that a constraint binds; lower the size, trucks or people"
        )
    for name in (name for name in DRAWS if name in (*asked, *optional)):
        drawn = dict.fromkeys(DRAWS[name](problem, dice) for _ in range(_DRAWS_PER_CONSTRAINT))
        for constraint in filter(None, drawn):
            tighter = replace(problem, constraints=(*problem.constraints, constraint))
            if (worse := best(tighter)) not in (None, score):
                problem, score = tighter, worse
                break
        else:
            if name in asked:
                return None
    return problem if problem.constraints else None
