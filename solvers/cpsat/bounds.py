"""What is known so far of a rescue or an evacuation: the best plan, and the score that none can beat."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Generic, NamedTuple, Protocol, TypeVar

from ...core.budget import Budget, Progress
from ...core.claims import Claim, ModelSize, Outcome, Score
from ...domains.pickups import Person

PlanT = TypeVar("PlanT")
PlanT_contra = TypeVar("PlanT_contra", contravariant=True)


class Value(NamedTuple):
    """A score in whole numbers, with its cost in grains. Less is better."""

    lost: int
    cost: int
    length: int


def value_of(people: Sequence[Person], turns: Iterable[int | None], length: int) -> Value:
    pickups = list(zip(people, turns, strict=True))
    lost = sum(person.weight for person, turn in pickups if turn is None)
    return Value(lost, sum(person.cost(turn) for person, turn in pickups if turn is not None), length)


class Reachability(Protocol[PlanT_contra]):
    """What a kind knows from its lone trucks."""

    everybody: Sequence[Person]
    scale: int  # the grains in one unit of cost
    most_lost: int  # that the rules allow
    out_of_reach: int  # the weight of those whom no truck can save

    def floor(self, lost: int) -> Value:
        """Its cost and its length hold for all plans that lose no more than this."""

    def value_of(self, plan: PlanT_contra) -> Value | None:
        """None if it is only the start of a plan."""


class Bounds(Generic[PlanT]):
    """`lower` is a lexicographic bound: its cost holds for the plans that lose only its `lost`."""

    def __init__(self, reach: Reachability[PlanT], budget: Budget) -> None:
        self.reach, self._budget, self._stage = reach, budget, ""
        self.plan: PlanT | None = None
        self.upper: Value | None = None
        self.lower = reach.floor(reach.out_of_reach)

    @property
    def lost_is_proved(self) -> bool:
        return self.upper is not None and self.upper.lost == self.lower.lost

    @property
    def cost_is_proved(self) -> bool:
        return self.upper is not None and self.upper[:2] == self.lower[:2]

    @property
    def is_proved(self) -> bool:
        return self.matches(self.lower)

    def matches(self, value: Value) -> bool:
        """Whether the best plan is at least that good."""
        return self.upper is not None and self.upper <= value

    def offer(self, plan: PlanT | None) -> None:
        """Keep it if it is a whole plan that the rules allow, and the best."""
        value = None if plan is None else self.reach.value_of(plan)
        if value is not None and value.lost <= self.reach.most_lost and not self.matches(value):
            self.plan, self.upper = plan, value
            self.report()

    def raise_to(self, lost: int, cost: int = 0, length: int = 0) -> None:
        """Learn that no plan's value is less than this."""
        floor = self.reach.floor(lost)
        self.lower = max(self.lower, floor, Value(lost, cost, max(length, floor.length)))
        self.report()

    @property
    def _cost_bound(self) -> Fraction:
        """For the plans that lose no more than the best one; for all plans while there is none."""
        lost = self.upper.lost if self.upper else self.reach.most_lost
        grains = self.lower.cost if lost <= self.lower.lost else self.reach.floor(lost).cost
        return Fraction(grains, self.reach.scale)

    @property
    def _score(self) -> Score | None:
        if self.upper is None:
            return None
        return Score(Fraction(self.upper.cost, self.reach.scale), self.upper.length, self.upper.lost)

    def enter(self, stage: str) -> None:
        self._stage = stage
        self.report()

    def report(self) -> None:
        score = self._score
        self._budget.report(Progress(self._stage, score.cost if score else None, self._cost_bound))

    def proved_claim(self, proof: str, horizon: int, size: ModelSize | None) -> Claim[PlanT]:
        """The best plan is optimal, or else there is none."""
        if self.upper is None:
            return Claim(Outcome.INFEASIBLE, proof=proof, proof_horizon=horizon, model_size=size)
        if self.upper != self.lower:
            raise RuntimeError("CP-SAT ended with a plan that differs from its bound")
        return Claim(
            Outcome.OPTIMAL,
            self.plan,
            self._score,
            lower_bound=self._cost_bound,
            lost_bound=self.lower.lost,
            proof_horizon=max(horizon, self.upper.length),
            proof=proof,
            model_size=size,
        )

    def unproved_claim(self, reason: str, size: ModelSize | None) -> Claim[PlanT]:
        return Claim(
            Outcome.FEASIBLE if self.upper else Outcome.UNKNOWN,
            self.plan,
            self._score,
            lower_bound=self._cost_bound,
            lost_bound=self.lower.lost,
            model_size=size,
            reason=reason,
        )
