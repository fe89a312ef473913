"""The states between turns, with what an audit needs: drawings, samples of states, and their true costs."""

import math
import random
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from ...core.budget import Budget, OutOfBudgetError, TooLargeError
from ...core.claims import Claim, Options, Outcome
from ...core.constraints import in_words
from ...domains.pickups import NEVER, CostCurve, Person
from ...domains.rescue.compiler import CompiledRescue
from ...domains.rescue.rules import EMPTY, FIRE, PERSON, TRUCK
from ...domains.rescue.state import EXITED, State, members, memories_in_words
from ...domains.rescue.state_view import viewer
from ...domains.rescue.task import Paths, RescueTask
from ..audit import Auditor, Heuristic
from ..search import AStar
from ..taught import STEPS
from .choice_of_tours import tours_for
from .guided import GuidedMoves
from .moves import Moves
from .size import fits

Solve = Callable[[RescueTask, Options, Budget], Claim[Paths]]

_STATES_PER_WALK = 10
_MOST_STATES = 1_000_000
_AIMLESS_TURNS = 4  # at most, before a walk sets off: few people have few orders
_CLEARED = str.maketrans({TRUCK: EMPTY, PERSON: EMPTY})


def auditor(compiled: CompiledRescue, horizon: int | None, budget: Budget, solve: Solve) -> Auditor[State]:
    if (constraints := compiled.task.constraints) and not fits(compiled.task, horizon):
        raise TooLargeError(f"the map is too large to find true costs under {in_words(constraints.each)}")
    return Auditor(AuditedRescue(compiled, Moves(compiled.task, horizon, budget), solve), budget)


class AuditedRescue:
    """A state's true cost is the least distress to come if nobody more is left behind."""

    def __init__(self, compiled: CompiledRescue, moves: Moves, solve: Solve) -> None:
        self._compiled, self._task, self._moves, self._solve = compiled, compiled.task, moves, solve
        self._view = viewer(compiled)
        self._to_person = moves.distances.to_person
        self.start, self.is_goal, self.grains = moves.start, moves.is_goal, compiled.task.scale

    def steps(self, state: State) -> Iterator[tuple[State, int | None]]:
        for _, following, cost in self._moves.of_all_trucks(state):
            yield following, None if self._moves.costs.is_a_loss(cost) else cost // STEPS

    def estimated(self, heuristic: Heuristic, state: State) -> float:
        estimate = heuristic(self._view(state))
        if not isinstance(estimate, tuple):
            return estimate
        lost, distress, turns = estimate
        return math.inf if lost > 0 or turns == math.inf else float(distress)

    def search_with(self, heuristic: Heuristic, most_states: int) -> AStar[State]:
        return GuidedMoves(self._moves, lambda state: heuristic(self._view(state))).search(most_states)

    def draw(self, state: State) -> list[str]:
        rows = [list(row.translate(_CLEARED)) for row in self._compiled.problem.rows]
        burning = np.flatnonzero(self._task.closes <= state.turn).tolist()
        people = [self._task.people[person].place for person in members(state.waiting)]
        for letter, places in ((FIRE, burning), (PERSON, people), (TRUCK, state.to_move)):
            for row, column in map(self._compiled.cell, places):
                rows[row][column] = letter
        turn = [f"turn {state.turn}"] * bool(self._task.last_change)
        return ["".join(row) for row in rows] + turn + memories_in_words(state)

    def size(self, state: State) -> int:
        return len(state.to_move) + state.waiting.bit_count()

    def turns_left(self, state: State) -> int | None:
        return state.turns_left

    def wander(self, dice: random.Random) -> Iterator[State]:
        """Moments of a drive on which the people are fetched in a random order."""
        yield self.start
        order = dice.sample(range(len(self._task.people)), len(self._task.people))
        state = self.start
        for _ in range(dice.randint(0, _AIMLESS_TURNS * len(state.to_move))):
            steps = [following for _, following, _ in self._moves.of_one_truck(state)]
            state = dice.choice(steps) if steps else self.start
        passed = {self.start: None}
        if self._task.constraints:  # which soon bring a blind drive to a dead end
            passed |= dict.fromkeys(on for on in self._search_from(state).run() or () if not on.moved)
        while (following := self._towards(order, state)) is not None and following not in passed:
            self._moves.budget.check()
            state = following
            if not state.moved:
                passed[state] = None
        yield from dice.sample(list(passed), min(len(passed), _STATES_PER_WALK))

    def _towards(self, order: list[int], state: State) -> State | None:
        """The next truck heads for the nearest of the first few people, or else out."""
        if not state.to_move:
            return None
        here, others = state.to_move[0], state.to_move[1:]
        waiting = [person for person in order if state.waiting >> person & 1]
        firsts = (self._to_person[person] for person in waiting[: len(state.to_move + state.moved)])
        way = min(firsts, key=lambda way: way.item(here), default=self._moves.distances.to_exit)
        ranked = [
            ((math.inf if waiting else 0) if target == EXITED else way.item(target), following)
            for (target,), following, _ in self._moves.of_one_truck(state)
            if target not in others
        ]
        return min(ranked, key=lambda choice: choice[0])[1] if ranked else None

    def true_cost(self, state: State) -> Fraction | None:
        if self.is_goal(state):
            return Fraction(0)
        if self._task.constraints:
            search = self._search_from(state)
            return None if search.run() is None else self._moves.costs.score(search.bound).cost
        closes = self._task.closes
        rest = replace(
            self._task,
            closes=np.where(closes < NEVER, np.maximum(closes - state.turn, 1), NEVER),
            starts=state.to_move,
            people=tuple(self._from_turn(person, state.turn) for person in members(state.waiting)),
            may_leave_behind=False,
        )
        claim = self._solve(rest, Options(horizon=state.turns_left), self._moves.budget)
        if claim.outcome not in (Outcome.OPTIMAL, Outcome.INFEASIBLE):
            raise OutOfBudgetError(claim.reason)
        return claim.score.cost if claim.score else None

    def _search_from(self, state: State) -> AStar[State]:
        """A new task would start the constraints' memories afresh, so A* goes on from the state itself."""
        space, costs = self._guided, self._moves.costs
        space.start = state
        return AStar(space, self._moves.budget, _MOST_STATES, lambda g, f: costs.is_a_loss(f))

    @cached_property
    def _guided(self) -> GuidedMoves:
        return GuidedMoves(self._moves, tours_for(self._moves))

    def _from_turn(self, number: int, turn: int) -> Person:
        """The person with the clock started again after this turn, and no distress so far."""
        person = self._task.people[number]
        cost, accrued = person.cost, self._moves.costs.accrued(1 << number, turn)
        piece = bisect_right(cost.turns, turn + 1) - 1
        bends = (turn + 1, *cost.turns[piece + 1 :])
        curve = CostCurve(
            tuple(bend - turn for bend in bends),
            tuple(cost(bend) - accrued for bend in bends),
            cost.slopes[piece:],
        )
        return replace(
            person, last_turn=NEVER if person.last_turn == NEVER else person.last_turn - turn, cost=curve
        )
