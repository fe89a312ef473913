"""A scenario is compiled once, however many solvers and horizons then read its task."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from ..adapters.plugins.user_code import UserHeuristic
from ..core.budget import Budget, OutOfBudgetError
from ..core.claims import Claim, Options, Outcome
from ..kinds import Planning
from ..kinds.row import Solve


def compiled_of(planning: Planning, problem: Any) -> Any:
    """What the kind's compiler makes of the problem; the problem itself if the kind needs no compiler."""
    return _compiled(planning.compile, problem) if planning.compile else problem


def task_of(planning: Planning, problem: Any) -> Any:
    return compiled_of(planning, problem).task if planning.compile else problem


def task_fault(planning: Planning, problem: Any) -> str | None:
    return planning.task_fault(problem, compiled_of(planning, problem)) if planning.task_fault else None


def solve_compiled(
    planning: Planning, solve: Solve, problem: Any, options: Options, budget: Budget
) -> Claim[Any]:
    """The solver sees the task alone. Its plan, proof and states (for a user's heuristic) are translated."""
    compiled = compiled_of(planning, problem)
    task = compiled.task if planning.compile else problem
    if own := options.user_heuristic:
        view = planning.state_viewer(compiled) if planning.state_viewer else lambda state: state

        def estimate(state: Any) -> Any:
            budget.check()  # a search looks at the clock too seldom for a slow function
            return own(view(state))

        search = partial(solve, task, replace(options, user_heuristic=estimate), budget)
        try:
            claim = own.supervise(search, budget) if isinstance(own, UserHeuristic) else search()
        except OutOfBudgetError as stop:
            return Claim(Outcome.UNKNOWN, reason=str(stop))
    else:
        claim = solve(task, options, budget)
    if planning.compile is None:
        return claim
    plan = None if claim.plan is None else compiled.plan_of(claim.plan)
    return replace(claim, plan=plan, certificate=claim.certificate and compiled.proof_of(claim.certificate))


@lru_cache(maxsize=1)
def _compiled(compile_problem: Callable[[Any], object], problem: Any) -> object:
    return compile_problem(problem)
