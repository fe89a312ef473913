"""What a stage minimises, and the Lagrangian bound that any prices on the groups put on it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Floats
from ....core.claims import Score
from .reach import Reach

UNITS = 256  # to one of the objective. Prices are whole units, so that the sums that decide are exact


class Prices(NamedTuple):
    groups: Floats  # earned by fetching each
    loss: float  # paid for each unit of weight left behind; no less than a spared group's price by weight


@dataclass(frozen=True)
class Goal:
    """The least distress among the plans that lose at most `most_lost`. Without that, the least lost."""

    reach: Reach
    most_lost: int | None = None

    @property
    def turn_costs(self) -> Floats:
        """By group, in units."""
        return np.array(self.reach.weights, np.float64) * (0 if self.most_lost is None else UNITS)

    @property
    def spare_weight(self) -> int:
        """How much may be left of those who are within reach."""
        return (
            sum(self.reach.weights) if self.most_lost is None else self.most_lost
        ) - self.reach.out_of_reach

    @property
    def spared(self) -> list[int]:
        """The groups within reach that a plan may leave behind."""
        spare = self.spare_weight
        return [group for group in self.reach.first_pickup if self.reach.weights[group] <= spare]

    def value_of(self, score: Score) -> int:
        return score.lost if self.most_lost is None else int(score.cost)

    def sound_prices(self, groups: Floats, loss: float) -> Prices:
        """Near these, but whole, and such that leaving a group behind never gains."""
        loss = UNITS if self.most_lost is None else max(0.0, float(np.ceil(loss)))
        groups, spared = np.floor(groups), self.spared
        groups[spared] = np.minimum(groups[spared], loss * np.array(self.reach.weights)[spared])
        return Prices(groups, loss)

    def bound(self, prices: Prices, least: Floats) -> int:
        """In units. By class of truck, no route has a reduced cost below `least`."""
        reach = self.reach
        fixed = reach.out_of_reach if self.most_lost is None else -self.spare_weight
        earned = sum(int(prices.groups[group]) for group in reach.first_pickup)
        driven = sum(
            len(alike) * int(one) for alike, one in zip(reach.task.fleet.values(), least, strict=True)
        )
        return int(prices.loss) * fixed + earned + driven
