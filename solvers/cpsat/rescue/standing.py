"""What is known so far: the best plan, and the score that no plan can beat."""

from typing import NamedTuple

from ....core.budget import Budget, Progress
from ....core.claims import Score
from ....domains.rescue.rules import Plan, spell_moves
from .atlas import Atlas
from .schedules import Paths, first_visits


class Found(NamedTuple):
    cost: int
    length: int
    plan: Plan


class Standing:
    def __init__(self, atlas: Atlas, budget: Budget) -> None:
        self._atlas, self._budget = atlas, budget
        self._stage = ""
        self.best: Found | None = None
        self.least_cost = atlas.cost(atlas.first_pickup)  # no plan costs less
        self.least_length = atlas.least_length  # no plan of exactly that cost is shorter

    @property
    def cost_is_proved(self) -> bool:
        return self.best is not None and self.best.cost == self.least_cost

    @property
    def is_proved(self) -> bool:
        return self.matches(self.least_cost, self.least_length)

    @property
    def score(self) -> Score | None:
        return Score(self._atlas.distress(self.best.cost), self.best.length) if self.best else None

    def matches(self, cost: int, length: int) -> bool:
        """Whether the best plan is at least that good."""
        return self.best is not None and (self.best.cost, self.best.length) <= (cost, length)

    def offer(self, paths: Paths | None) -> None:
        if paths is not None:
            cost = self._atlas.cost(first_visits(self._atlas, paths))
            found = Found(cost, max(map(len, paths), default=0), tuple(map(spell_moves, paths)))
            self.best = min(found, self.best or found)
            self.report()

    def raise_least_cost(self, cost: int) -> None:
        if cost > self.least_cost:
            self.least_cost, self.least_length = cost, self._atlas.least_length
            self.report()

    def enter(self, stage: str) -> None:
        self._stage = stage
        self.report()

    def report(self) -> None:
        cost = self._atlas.distress(self.best.cost) if self.best else None
        self._budget.report(Progress(self._stage, cost, self._atlas.distress(self.least_cost)))
