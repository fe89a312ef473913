"""The whole problem as one cell-by-turn model, for people who run CP-SAT themselves."""

import numpy as np
from ortools.sat.python.cp_model import CpModel

from ....core.budget import Budget
from ....domains.rescue.rules import RescueProblem
from ....models.rescue.grid import Grid
from ....models.rescue.pickups import Pickups
from ....models.weighted_sum import WeightedSum
from ..engine import require_room
from .atlas import Atlas
from .corridors import VARIABLES_PER_PLACE


def plain_model(problem: RescueProblem, horizon: int | None) -> CpModel:
    """Every plan within `horizon`, minimising distress and then length. Raises TooLargeError.

    The model's name gives its objective, and says so if the weights had to be rounded to fit.
    """
    if horizon is None:
        raise ValueError("a cell-by-turn model needs a horizon")
    atlas = Atlas(problem, Budget())
    first, last = atlas.from_trucks, horizon - atlas.to_exit
    cells = np.flatnonzero(first <= last)
    require_room("its cells and turns", int((last - first + 1)[cells].sum()) * VARIABLES_PER_PLACE)
    turns = {atlas.cell(cell): range(first[cell], last[cell] + 1) for cell in cells.tolist()}

    model = CpModel()
    pickups = Pickups(model, [turns.get(cell, ()) for cell in problem.people])
    places = [(cell, turn) for cell in turns for turn in turns[cell]]
    length = model.new_int_var(0, horizon, "length")
    Grid(model, problem, pickups, places, must_exit=True).last_until_every_exit(length, atlas.turns_to_exit)

    cost = pickups.cost([weight * (horizon + 1) for weight in atlas.weights])
    objective = WeightedSum((*cost.terms, (1, length)))
    model.minimize(objective.rounded())
    offset = -atlas.distress(0)
    total = f"(distress + {offset})" if offset else "distress"
    model.name = f"rescue: minimise {(horizon + 1) * atlas.scale} * {total} + length"
    if objective.excess_bits:
        model.name += f", inexactly: each weight is divided by 2^{objective.excess_bits} and rounded down"
    return model
