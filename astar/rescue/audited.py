"""The joint-move space, with what an audit needs: drawings, samples of states, and their true costs."""

import random
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from ...core.budget import Budget, OutOfBudgetError
from ...core.claims import Options
from ...domains.rescue.rules import EMPTY, PERSON, TRUCK, RescueProblem
from ...solvers.branch_and_price.driver import drive
from . import solve
from .joint_moves import JointMoves, State
from .roads import FAR, Roads

_STATES_PER_WALK = 10
_CLEARED = str.maketrans({TRUCK: EMPTY, PERSON: EMPTY})


class AuditedRescue(JointMoves):
    @staticmethod
    def of(problem: RescueProblem, horizon: int | None, budget: Budget) -> "AuditedRescue":
        roads = Roads(problem, budget)
        roads.measure_from_people(budget)
        return AuditedRescue(roads, horizon, budget)

    def draw(self, state: State) -> list[str]:
        problem = self._roads.problem
        cells = list("".join(problem.rows).translate(_CLEARED))
        for person in state.waiting:
            cells[self._person_cells[person]] = PERSON
        for cell in state.trucks:
            cells[cell] = TRUCK
        return [
            "".join(cells[start : start + problem.width]) for start in range(0, len(cells), problem.width)
        ]

    def size(self, state: State) -> int:
        return len(state.trucks) + len(state.waiting)

    def turns_left(self, state: State) -> int | None:
        return state.turns_left

    def wander(self, dice: random.Random) -> Iterator[State]:
        """Moments of a plan with random pickup orders."""
        roads, horizon = self._roads, self.start.turns_left
        yield self.start
        if roads.least_length() >= FAR:  # no plan exists
            return
        tours: list[list[int]] = [[] for _ in range(roads.trucks)]
        for person in dice.sample(range(roads.people), roads.people):
            able = [
                truck for truck in range(roads.trucks) if roads.travel[roads.people + truck, person] < FAR
            ]
            tours[dice.choice(able)].append(person)
        driven = drive(roads, tours, self._budget)
        pickups = driven.pickup_turns(roads)
        turns = range(driven.length + 1 if horizon is None else min(driven.length, horizon) + 1)
        for turn in dice.sample(turns, min(len(turns), _STATES_PER_WALK)):
            trucks = sorted(path[turn] for path in driven.paths if turn < len(path))
            waiting = tuple(person for person, pickup in enumerate(pickups) if pickup > turn)
            yield State(tuple(trucks), waiting, None if horizon is None else horizon - turn)

    def true_cost(self, state: State) -> Fraction | None:
        rest = replace(self._roads.problem, rows=tuple(self.draw(state)))
        claim = solve(rest, Options(horizon=state.turns_left), self._budget)
        if claim.reason:
            raise OutOfBudgetError(claim.reason)
        return claim.score.cost if claim.score else None
