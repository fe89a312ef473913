"""Lets a method that knows nothing of constraints honour them: its answer without them is a bound."""

from collections.abc import Callable
from dataclasses import replace

from .....core.budget import Budget, OutOfBudgetError, Progress
from .....core.claims import Claim, Options, Outcome
from .....domains.rescue.distance_table import DistanceTable
from .....domains.rescue.task import Paths, RescueTask
from .router import Router
from .search import LegalPlanSearch

Solve = Callable[[RescueTask, Options, Budget], Claim[Paths]]

_RELAXATIONS_SHARE = 2 / 3  # of the time


def relaxing_first(solve: Solve) -> Solve:
    def solve_with_constraints(task: RescueTask, options: Options, budget: Budget) -> Claim[Paths]:
        if task.constraints is None:
            return solve(task, options, budget)
        clock = budget.share(budget.remaining * _RELAXATIONS_SHARE)
        relaxed = solve(replace(task, constraints=None), replace(options, certify=False), clock)
        relaxed = replace(relaxed, proof=relaxed.proof and f"Without the constraints: {relaxed.proof}")
        if relaxed.outcome is Outcome.INFEASIBLE:
            return relaxed
        if relaxed.outcome is Outcome.OPTIMAL and task.keeps_constraints(relaxed.plan or ()):
            return replace(relaxed, proof=f"{relaxed.proof} That plan keeps the constraints.")
        return _best_legal(task, relaxed, options, budget)

    return solve_with_constraints


def _best_legal(task: RescueTask, relaxed: Claim[Paths], options: Options, budget: Budget) -> Claim[Paths]:
    unconstrained = None if relaxed.plan is None else task.score(relaxed.plan)
    optimum = unconstrained if relaxed.outcome is Outcome.OPTIMAL else None
    least_lost = optimum.lost if optimum else relaxed.lost_bound
    least_cost = optimum.cost if optimum else relaxed.lower_bound
    proof = relaxed.proof or "The bounds are those of an unfinished solve without the constraints."
    claim = replace(relaxed, lost_bound=least_lost, lower_bound=least_cost, proof=proof)
    if relaxed.plan is None or not task.keeps_constraints(relaxed.plan):
        claim = replace(claim, outcome=Outcome.UNKNOWN, plan=None, score=None)
    try:
        budget.check()
        router = Router(DistanceTable(task, budget), options.horizon, budget)
        budget.report(Progress("keeping the constraints", lower_bound=least_cost))
        for plan, score in LegalPlanSearch(router, relaxed.plan, least_lost, options.seed).better_plans():
            if claim.plan is None or score < task.score(claim.plan):
                claim = replace(claim, outcome=Outcome.FEASIBLE, plan=plan, score=score)
                budget.report(Progress("keeping the constraints", score.cost, least_cost))
            if score == optimum:
                proof += " A plan that keeps the constraints has the same lost, distress and length."
                return replace(claim, outcome=Outcome.OPTIMAL, proof=proof)
        found = "no plan" if claim.plan is None else "nothing better"
        reason = f"a local search found {found} that keeps the constraints, which proves nothing"
    except OutOfBudgetError as stop:
        reason = str(stop)
    if optimum:
        proof += " That plan breaks a constraint, so its score is only a bound."
    # The bound on cost speaks only of plans that lose no more than the relaxation's.
    if claim.score and claim.score.lost > (unconstrained.lost if unconstrained else least_lost):
        claim = replace(claim, lower_bound=None)
    return replace(claim, proof=proof, reason=reason)
