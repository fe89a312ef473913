"""Asks CP-SAT for a plan of one exact length after another. The first that it finds is a shortest.

Where the user chooses the horizons, which may skip lengths, it asks for the shortest plan within each.
"""

import math
from dataclasses import replace
from fractions import Fraction

from ortools.sat.python.cp_model import CpModel

from ....core.budget import Budget, OutOfBudgetError, Progress
from ....core.claims import Claim, Options, Outcome, Score
from ....domains.convoy.rules import ConvoyProblem, Plan
from ....models.convoy import Compound, total_distance
from ....models.weighted_sum import WeightedSum
from ..engine import Engine, require_room
from ..growth import next_horizon
from .swaps import disproof

# The model is nearly all clauses: presolve, probing and linear relaxations cost more than they save.
_TUNING = (
    "num_workers: 1 cp_model_presolve: false linearization_level: 0 "
    "cp_model_probing_level: 0 symmetry_level: 0"
)


def solve(problem: ConvoyProblem, options: Options, budget: Budget) -> Claim[Plan]:
    if proof := disproof(problem):
        return Claim(Outcome.INFEASIBLE, proof=proof)
    return _Ascent(problem, options, budget).run()


def plain_model(problem: ConvoyProblem, horizon: int | None) -> CpModel:
    """Every plan within `horizon`, minimising the moves. Raises TooLargeError."""
    if horizon is None:
        raise ValueError("a time-expanded model needs a horizon")
    _require_room(problem, horizon)
    model = CpModel()
    model.minimize(sum(Compound(model, problem, horizon, may_stop=True).moving))
    model.name = "convoy: minimise moves"
    return model


class _Ascent:
    """No plan is shorter than `_length`. Each move changes the total distance by 1, so lengths go in twos."""

    def __init__(self, problem: ConvoyProblem, options: Options, budget: Budget) -> None:
        self._problem, self._horizon, self._budget = problem, options.horizon, budget
        self._options = options
        self._engine = Engine(options, budget, self._report)
        self._length = self._distance = total_distance(problem)

    def run(self) -> Claim[Plan]:
        try:
            claim = self._leap() if self._options.steers_horizons else self._climb()
        except OutOfBudgetError as stop:
            claim = Claim(Outcome.UNKNOWN, lower_bound=Fraction(self._length), reason=str(stop))
        return replace(claim, model_size=self._engine.largest_model)

    def _climb(self) -> Claim[Plan]:
        while self._horizon is None or self._length <= self._horizon:
            if (plan := self._plan_of_this_length()) is not None:
                score = Score(Fraction(len(plan)), len(plan))
                return Claim(Outcome.OPTIMAL, plan, score, proof_horizon=self._length, proof=self._proof())
            self._length += 2
        return Claim(Outcome.INFEASIBLE, proof=self._proof())

    def _leap(self) -> Claim[Plan]:
        most = math.inf if self._horizon is None else self._horizon
        moves = self._options.first_horizon or self._length
        while self._length <= most:
            moves = int(min(max(moves, self._length), most))
            if (plan := self._shortest_within(moves)) is not None:
                proof = f"the model of every plan of at most {moves} moves has no shorter one"
                score = Score(Fraction(len(plan)), len(plan))
                return Claim(Outcome.OPTIMAL, plan, score, proof_horizon=moves, proof=proof)
            self._length = moves + 2 - (moves - self._distance) % 2
            moves = next_horizon(moves, self._options, moves + 2)
        return Claim(Outcome.INFEASIBLE, proof=self._proof())

    def _shortest_within(self, moves: int) -> Plan | None:
        self._report()
        _require_room(self._problem, moves)
        model = CpModel()
        compound = Compound(model, self._problem, moves, may_stop=True, checkpoint=self._budget.check)
        compound.never_take_a_move_back()
        length = WeightedSum(tuple((1, moving) for moving in compound.moving))
        with self._engine.solving(moves, "at most"):
            result = self._engine.minimise(model, length, compound.read, _TUNING)
            if result.solution is not None:
                self._engine.note_bound(0, Fraction(result.bound))
        if not result.finished:
            raise OutOfBudgetError(self._budget.stop_reason or "CP-SAT stopped without an answer")
        return result.solution

    def _plan_of_this_length(self) -> Plan | None:
        self._report()
        _require_room(self._problem, self._length)
        model = CpModel()
        compound = Compound(model, self._problem, self._length, checkpoint=self._budget.check)
        compound.never_take_a_move_back()
        with self._engine.solving(self._length, "exact length"):
            result = self._engine.satisfy(model, compound.read, _TUNING)
            if result.solution is not None:
                self._engine.note_bound(0, Fraction(self._length))
        if not result.finished:
            raise OutOfBudgetError(self._budget.stop_reason or "CP-SAT stopped without an answer")
        return result.solution

    def _proof(self) -> str:
        proof = f"the trucks' distances to their goals add up to {self._distance}"
        if refuted := ", ".join(map(str, range(self._distance, self._length, 2))):
            proof += f", a plan is longer by an even number, and CP-SAT ruled out these lengths: {refuted}"
        return proof

    def _report(self) -> None:
        self._budget.report(Progress(f"trying {self._length} moves", lower_bound=Fraction(self._length)))


def _require_room(problem: ConvoyProblem, moves: int) -> None:
    cells = len(problem.start)
    require_room("its trucks, cells and moves", moves * (cells * cells + sum(map(len, problem.neighbours))))
