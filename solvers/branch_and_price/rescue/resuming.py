"""The best way on from somebody's opening on a large map: what remains of the task is solved afresh."""

from dataclasses import replace

import numpy as np

from ....core.budget import Budget, OutOfBudgetError
from ....core.claims import Options, Outcome, Score
from ....core.constraints import in_words
from ....domains.pickups import NEVER, CostCurve, Person
from ....domains.rescue.opening import Opening
from ....domains.rescue.task import Paths, RescueTask
from . import solve


class Resumer:
    def __init__(self, task: RescueTask, horizon: int | None) -> None:
        self._task, self._horizon = task, horizon

    def __call__(self, opening: Opening, within: Score | None, budget: Budget) -> Paths | None:
        task, turn = self._task, opening.turn
        waiting = [one for one, met in zip(task.people, opening.pickup_turns, strict=True) if met is None]
        people = tuple(_later(one, turn) for one in waiting if opening.trucks and one.last_turn > turn)
        if len(people) < len(waiting) and not task.may_leave_behind:
            return None
        if not opening.trucks:
            return opening.paths
        closes = np.where(task.closes < NEVER, np.maximum(task.closes - turn, 1), NEVER)
        rest = replace(task, starts=opening.trucks, people=people, closes=closes, constraints=None)
        claim = solve(rest, Options(horizon=None if self._horizon is None else self._horizon - turn), budget)
        if claim.outcome not in (Outcome.OPTIMAL, Outcome.INFEASIBLE):
            raise OutOfBudgetError(claim.reason)
        if claim.plan is None:
            return None
        plan = opening.followed_by(claim.plan)
        if task.constraints is None or task.keeps_constraints(plan):
            return plan
        if within and within < replace(task.score(plan), length=0):
            return None
        raise OutOfBudgetError(
            f"branch-and-price cannot prove the best way on under {in_words(task.constraints.each)}"
        )


def _later(person: Person, played: int) -> Person:
    """With turns counted from the end of the opening. A pickup costs all that it would have."""
    cost = person.cost
    turns = (played + 1, *(turn for turn in cost.turns if turn > played + 1))
    curve = CostCurve(
        tuple(turn - played for turn in turns), tuple(map(cost, turns)), cost.slopes[-len(turns) :]
    )
    last_turn = person.last_turn - played if person.last_turn < NEVER else NEVER
    return replace(person, last_turn=last_turn, cost=curve)
