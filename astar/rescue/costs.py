"""What a step costs. One integer holds (lost, grains of distress, ticks), and orders them in that way."""

from fractions import Fraction
from functools import lru_cache

from ...core.claims import Score
from ...domains.rescue.state import members
from ...domains.rescue.task import RescueTask
from ..taught import STEPS


class Costs:
    """Distress is charged turn by turn as it builds up, and refunded for a person who is left behind."""

    def __init__(self, task: RescueTask) -> None:
        self._task = task
        # Each truck's move takes a tick, so that among states of equal f the deeper one has the greater g.
        self.ticks_per_turn = max(len(task.starts), 1)
        self.most_grains = 1 + sum(person.cost(STEPS) for person in task.people)  # no search gets so far
        self.loss = 4 * self.most_grains * STEPS  # of one unit of weight
        self.accrued = lru_cache(1 << 16)(self._accrued)

    def _accrued(self, people: int, turn: int) -> int:
        """The grains that these people have built up by waiting through so many turns."""
        curves = (self._task.people[person].cost for person in members(people))
        # If a pickup on turn 1 is free, then no pickup's own turn is charged, and each is owed a turn sooner.
        return sum(cost(turn + (cost(1) == 0)) for cost in curves) if turn else 0

    def of_pickup(self, person: int, turn: int) -> int:
        return (self._task.people[person].cost(turn) - self.accrued(1 << person, turn - 1)) * STEPS

    def of_waiting(self, people: int, turn: int) -> int:
        return (self.accrued(people, turn) - self.accrued(people, turn - 1)) * STEPS

    def of_leaving_behind(self, people: int, turn: int) -> int:
        weight = sum(self._task.people[person].weight for person in members(people))
        return weight * self.loss - self.accrued(people, turn) * STEPS

    def is_a_loss(self, cost: int) -> bool:
        """Whether a step of this cost leaves somebody behind, whatever was refunded."""
        return 2 * cost > self.loss

    def score(self, cost: int) -> Score:
        lost, rest = divmod(cost, self.loss)
        return Score(Fraction(rest // STEPS, self._task.scale), rest % STEPS // self.ticks_per_turn, lost)
