"""What is known so far: the best plan, and the score that no plan can beat."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple, TypeVar

from ....core.budget import Budget, OutOfBudgetError, Progress
from ....core.claims import Claim, ModelSize, Outcome, Score
from ....domains.rescue.task import Paths, RescueTask
from .distances import FAR, DistanceTable

TableT = TypeVar("TableT", bound=DistanceTable)


class Value(NamedTuple):
    """A score in whole numbers, with its cost in grains. Less is better."""

    lost: int
    cost: int
    length: int


def value_of(task: RescueTask, turns: Iterable[int | None], length: int) -> Value:
    pickups = list(zip(task.people, turns, strict=True))
    lost = sum(person.weight for person, turn in pickups if turn is None)
    return Value(lost, sum(person.cost(turn) for person, turn in pickups if turn is not None), length)


def most_spared(items: Iterable[tuple[int, int]], room: int) -> int:
    """No choice among these (amount, weight) pairs that weighs at most `room` amounts to more."""
    spared = 0
    light = [(amount, weight) for amount, weight in items if weight <= room and amount > 0]
    for amount, weight in sorted(light, key=lambda item: Fraction(*item), reverse=True):
        taken = min(weight, room)
        spared, room = spared + amount * taken // weight, room - taken
    return spared


class Bounds:
    """`lower` is a lexicographic bound: its cost holds for the plans that lose only its `lost`."""

    def __init__(self, table: DistanceTable, budget: Budget) -> None:
        self._table, self._task, self._budget = table, table.task, budget
        self._stage = ""
        self.plan: Paths | None = None
        self.upper: Value | None = None
        weights = [person.weight for person in self._task.people]
        self._everybody = sum(weights)
        self.out_of_reach = self._everybody - sum(weights[person] for person in table.reachable)
        self.lower = self._by_distances(self.out_of_reach)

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

    def offer(self, paths: Paths | None) -> None:
        """Keep a model's solution if it is a whole plan, and the best."""
        if paths is None or not all(self._task.exits[path[-1]] for path in paths):
            return
        value = value_of(self._task, self._task.pickup_turns(paths), max(map(len, paths), default=0))
        if (self._task.may_leave_behind or not value.lost) and not self.matches(value):
            self.plan, self.upper = paths, value
            self.report()

    def raise_to(self, lost: int, cost: int = 0, length: int = 0) -> None:
        """Learn that no plan's value is less than this."""
        floor = self._by_distances(lost)
        self.lower = max(self.lower, floor, Value(lost, cost, max(length, floor.length)))
        self.report()

    def _by_distances(self, lost: int) -> Value:
        """Its cost holds for all plans that lose no more than this."""
        table, people, room = self._table, self._task.people, lost - self.out_of_reach
        soonest = [(people[p].cost(table.first_pickup[p]), people[p].weight) for p in table.reachable]
        cost = sum(cost for cost, _ in soonest) - most_spared(soonest, room)
        return Value(lost, cost, table.least_length(p for p in table.reachable if people[p].weight > room))

    @property
    def _cost_bound(self) -> Fraction:
        """For the plans that lose no more than the best one; for all plans while there is none."""
        lost = self.upper.lost if self.upper else self._everybody * self._task.may_leave_behind
        grains = self.lower.cost if lost <= self.lower.lost else self._by_distances(lost).cost
        return Fraction(grains, self._task.scale)

    @property
    def _score(self) -> Score | None:
        if self.upper is None:
            return None
        return Score(Fraction(self.upper.cost, self._task.scale), self.upper.length, self.upper.lost)

    def enter(self, stage: str) -> None:
        self._stage = stage
        self.report()

    def report(self) -> None:
        score = self._score
        self._budget.report(Progress(self._stage, score.cost if score else None, self._cost_bound))

    def optimal_claim(self, horizon: int, proof: str, size: ModelSize | None) -> Claim[Paths]:
        if self.upper != self.lower:
            raise RuntimeError("CP-SAT ended with a plan that differs from its bound")
        return Claim(
            Outcome.OPTIMAL,
            self.plan,
            self._score,
            lower_bound=self._cost_bound,
            lost_bound=self.lower.lost,
            proof_horizon=horizon,
            proof=proof,
            model_size=size,
        )

    def unproved_claim(self, reason: str, size: ModelSize | None) -> Claim[Paths]:
        return Claim(
            Outcome.FEASIBLE if self.upper else Outcome.UNKNOWN,
            self.plan,
            self._score,
            lower_bound=self._cost_bound,
            lost_bound=self.lower.lost,
            model_size=size,
            reason=reason,
        )


def infeasible_claim(
    table: DistanceTable, proof: str, horizon: int | None = None, size: ModelSize | None = None
) -> Claim[Paths]:
    reason = None if table.most_turns == FAR else f"no plan fits within {table.most_turns} turn(s)"
    return Claim(Outcome.INFEASIBLE, proof_horizon=horizon, proof=proof, model_size=size, reason=reason)


def claim_from_table(
    build: Callable[[], TableT], prove: Callable[[TableT], Claim[Paths]], budget: Budget
) -> Claim[Paths]:
    """The table's own answer if it rules out every plan, and otherwise the proof's."""
    try:
        table = build()
        return _unreachable_claim(table, budget) if table.rules_out_every_plan else prove(table)
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, lower_bound=Fraction(0), lost_bound=0, reason=str(stop))


def _unreachable_claim(table: DistanceTable, budget: Budget) -> Claim[Paths]:
    """For a table that rules out every plan."""
    unlimited = table if table.most_turns == FAR else DistanceTable(table.task, None, budget)
    if unlimited.rules_out_every_plan:
        proof = "No truck can fetch some person and get out, or some truck is trapped, so no horizon helps."
        return infeasible_claim(unlimited, proof)
    needed = unlimited.least_length(() if table.task.may_leave_behind else table.people)
    return infeasible_claim(
        table, f"Driving distances alone call for at least {max(needed, table.most_turns + 1)} turn(s)."
    )
