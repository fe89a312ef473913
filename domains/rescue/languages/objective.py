"""Lost, distress and length as one whole number that fits a solver's integers."""

import math
from dataclasses import dataclass
from fractions import Fraction

from ....core.budget import TooLargeError
from ..task import RescueTask

_MOST_CELL_TURNS = 2_000_000


@dataclass(frozen=True, kw_only=True)
class Objective:
    """lost_weight * lost + distress_weight * (the sum of `costs`) + length_weight * length."""

    costs: list[list[int]]  # [person][turn - 1], up to their last turn within the horizon
    units: Fraction  # of `costs`, in one unit of distress
    lost_weight: int
    distress_weight: int
    length_weight: int
    shortfall: str = ""  # how it differs from the scenario's order of plans

    @property
    def words(self) -> str:
        lost = f"{self.lost_weight} * lost + " if self.lost_weight else ""
        length = " + length" if self.length_weight else ""
        return (
            f"rescue: minimise {lost}{self.distress_weight * self.units} * distress{length}{self.shortfall}"
        )

    @property
    def exactness(self) -> str:
        if self.shortfall:
            return "Not exact: the full weights would overflow the solver's integers."
        return "Exact: of the plans within the horizon, it prefers least lost, then distress, then length."


def require_room(task: RescueTask, horizon: int) -> None:
    size = (task.places + len(task.people) * len(task.starts)) * (horizon + 1) * max(len(task.starts), 1)
    size += task.places * len(task.people)
    if size > _MOST_CELL_TURNS:
        raise TooLargeError(
            f"the model is too large to export: it has {size:,} combinations of trucks, cells, people and "
            f"turns, and the limit is {_MOST_CELL_TURNS:,}"
        )


def objective_within(task: RescueTask, horizon: int, largest: int) -> Objective:
    """No plan's value passes `largest`. The tie-break by length is given up first, and then exact costs."""
    grains = [
        [person.cost(turn) for turn in range(1, min(person.last_turn, horizon) + 1)] for person in task.people
    ]
    most_distress = Fraction(sum(max(row, default=0) for row in grains), task.scale)
    most_lost = sum(person.weight for person in task.people) if task.may_leave_behind else 0
    room = (largest + 1) // (most_lost + 1)  # the values that each level of `lost` may take
    if room < 2:
        raise TooLargeError(f"the priorities add up to {most_lost:,}, too much for the solver's integers")

    units = Fraction(task.scale // math.gcd(task.scale, *(cost for row in grains for cost in row)))
    distress_weight, length_weight, shortfall = horizon + 1, 1, ""
    if (most_distress * units + 1) * distress_weight > room:
        distress_weight, length_weight = 1, 0
        shortfall = ", inexactly: lost and distress are exact, but length breaks no ties"
    if most_distress * units >= room:
        fitting = (room - 1) / most_distress
        units = Fraction(math.floor(fitting)) or Fraction(1, math.ceil(1 / fitting))
        shortfall = (
            f", inexactly: each person's distress is rounded down to a multiple of {1 / units}, so a best "
            f"solution's may be up to {len(task.people) / units} above the least, and length breaks no ties"
        )
    costs = [[cost * units.numerator // (task.scale * units.denominator) for cost in row] for row in grains]
    lost_weight = (sum(max(row, default=0) for row in costs) + 1) * distress_weight
    return Objective(
        costs=costs,
        units=units,
        lost_weight=lost_weight if task.may_leave_behind else 0,
        distress_weight=distress_weight,
        length_weight=length_weight,
        shortfall=shortfall,
    )
