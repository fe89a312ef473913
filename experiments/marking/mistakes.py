"""Finds the first turn of a plan after which the least cost was out of reach.

What is out of reach after one turn stays so, and so the turn is found by bisection. At each probe a solver
goes on from the plan's beginning, and the referee scores the whole.
"""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ...checking.compiling import compiled_of, task_of
from ...core.budget import Budget, OutOfBudgetError
from ...core.claims import Score
from ...core.errors import IllegalPlanError, SolverError
from ...core.grades import Mistake
from ...core.results import Result, score_of
from ...kinds import Planning

if TYPE_CHECKING:
    from ...domains.answers.openings import Openings


class _Scored(NamedTuple):
    plan: Any
    score: Score


class MistakeFinder:
    """For one scenario, whose best plan is proved."""

    def __init__(self, planning: Planning, problem: Any, best: Result) -> None:
        # Under constraints the proof may be CP-SAT's, which cannot go on from an opening.
        natives, task = planning.solvers[planning.native], task_of(planning, problem)
        provers = (method for method in natives if method.name == best.method)
        fitting = (method for method in natives if method.fits(task, best.horizon))
        method = next(provers, None) or next(fitting)
        least = score_of(best)
        if not (least and planning.openings and method.resumer):
            raise SolverError(f"{best.method} cannot go on from the beginning of a plan")
        self._referee, self._problem, self._horizon = planning.referee, problem, best.horizon
        self._openings, self._compiled = planning.openings, compiled_of(planning, problem)
        self._resume = method.resumer(task, best.horizon)
        self._best = _Scored(best.plan, least)
        self._known: dict[Any, Mistake] = {}

    def first_mistake(self, plan: Any, budget: Budget) -> Mistake | None:
        """Of an illegal or too dear plan; None if it is not for these trucks. Raises OutOfBudgetError."""
        if plan not in self._known:
            try:
                openings = self._openings(self._compiled, plan, self._horizon)
            except IllegalPlanError:
                return None
            self._known[plan] = self._search(openings, budget)
        return self._known[plan]

    def _search(self, openings: "Openings", budget: Budget) -> Mistake:
        better, turn = self._best, openings.legal_turns + 1
        sound = openings.turns_shared_with(better.plan)
        while sound + 1 < turn:
            # Mistakes tend to come early, and a long plan's later turns are then never looked at.
            probe = min((sound + turn) // 2, 2 * sound + 8)
            if found := self._still_best(openings, probe, budget):
                better, sound = found, openings.turns_shared_with(found.plan)
            else:
                turn = probe
        mistake = Mistake(turn=turn, better=better.plan, advice="", effect="illegal")
        if turn <= openings.legal_turns:
            mistake = self._priced(replace(mistake, effect="unknown"), openings, budget)
        with suppress(OutOfBudgetError):
            mistake = replace(mistake, better=self._least_changed(openings, turn, better, budget))
        return replace(mistake, advice=openings.advice(turn, mistake.better))

    def _priced(self, mistake: Mistake, openings: "Openings", budget: Budget) -> Mistake:
        try:
            after = self._best_after(openings, mistake.turn, None, budget)
        except OutOfBudgetError:
            return mistake
        if after is None:
            return replace(mistake, effect="dead-end")
        if self._is_least(after.score):
            raise SolverError(f"two searches differ on what is in reach after turn {mistake.turn}")
        least = self._best.score
        if after.score.lost > least.lost:
            return replace(mistake, effect="loses", saves_lost=after.score.lost - least.lost)
        return replace(mistake, effect="costs", saves=after.score.cost - least.cost, saves_lost=0)

    def _least_changed(self, openings: "Openings", turn: int, better: _Scored, budget: Budget) -> Any:
        """An equally good plan that leaves the blameless trucks' moves alone, if one is easily found."""
        for beginning in openings.smaller_changes(turn, better.plan):
            changed = self._openings(self._compiled, beginning, self._horizon)
            found = self._still_best(changed, turn, budget) if changed.legal_turns >= turn else None
            if found and found.score == better.score:
                return found.plan
        return better.plan

    def _still_best(self, openings: "Openings", turn: int, budget: Budget) -> _Scored | None:
        found = self._best_after(openings, turn, self._best.score, budget)
        return found if found and self._is_least(found.score) else None

    def _best_after(
        self, openings: "Openings", turn: int, within: Score | None, budget: Budget
    ) -> _Scored | None:
        budget.check()
        solution = self._resume(openings.after(turn), within, budget)
        if solution is None:
            return None
        plan = openings.completed(turn, solution)
        try:
            score = self._referee(self._problem, plan, self._horizon)
        except IllegalPlanError as broken:
            raise SolverError(f"the search from turn {turn} gave an illegal plan: {broken}") from None
        if score < self._best.score:
            raise SolverError(f"the search from turn {turn} gave a plan that refutes the proof of the best")
        return _Scored(plan, score)

    def _is_least(self, score: Score) -> bool:
        return (score.lost, score.cost) == (self._best.score.lost, self._best.score.cost)
