"""Runs one solver and puts its claim before the referee. No plan reaches a user any other way."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..core.budget import Budget, Progress
from ..core.claims import Claim, Options, Outcome, Score
from ..core.errors import IllegalPlanError, ScenarioError
from ..core.results import Result, Status
from ..core.scenario import Scenario
from ..kinds import Planning, Solver
from .reasons import cost_in_full
from .settings import Settings, Watcher

_STATUS_WITHIN_HORIZON = {
    Outcome.OPTIMAL: Status.OPTIMAL_WITHIN_HORIZON,
    Outcome.INFEASIBLE: Status.INFEASIBLE_WITHIN_HORIZON,
}


@dataclass(frozen=True)
class Attempt:
    """One solver run. After a fault or a crash, `result` keeps only what the referee could confirm."""

    result: Result
    fault: str | None = None  # why the claim cannot be true
    crash: Exception | None = None
    best_on_trust: bool = False  # a search with the user's heuristic ran to its end
    gave_up: bool = False  # a search that can prove nothing used all of its tries


def attempt(
    scenario: Scenario,
    planning: Planning[Any, Any],
    solver: Solver[Any, Any],
    settings: Settings,
    watcher: Watcher,
) -> Attempt:
    _require_known_heuristic(solver, settings)
    require_fitting_horizon(scenario, planning, settings)
    if refused := [name for name in settings.own_options if name not in solver.own_options]:
        raise ScenarioError(f"the solver {solver.name} does not take the option '{refused[0]}'")
    options = settings.options_for(scenario)
    blank = Result(
        name=scenario.name,
        kind=scenario.kind,
        solver=solver.name,
        status=Status.UNKNOWN,
        horizon=options.horizon,
    )
    if watcher.interrupt.is_set():
        return Attempt(replace(blank, reason="interrupted"))
    report = partial(watcher.on_progress, solver.name)
    report(Progress("starting"))
    try:
        solve = solver.load()
        budget = Budget(settings.time_limit, interrupt=watcher.interrupt, on_progress=report)
        claim = solve(scenario.problem, options, budget)
        timed = replace(blank, seconds=budget.elapsed, expanded=claim.expanded, model_size=claim.model_size)
        return _judge(claim, replace(timed, steps=claim.steps), scenario, planning, options)
    except ScenarioError:
        raise
    except Exception as crash:
        reason = f"{solver.name} crashed: {type(crash).__name__}: {crash}"
        return Attempt(replace(blank, reason=reason), crash=crash)


def require_fitting_horizon(scenario: Scenario, planning: Planning[Any, Any], settings: Settings) -> None:
    if not planning.plans_have_length and settings.options_for(scenario).horizon is not None:
        raise ScenarioError(
            f"{scenario.path}: a {scenario.kind} scenario has no horizon, as its plans have no length"
        )


def _require_known_heuristic(solver: Solver[Any, Any], settings: Settings) -> None:
    heuristic = settings.heuristic
    if heuristic is None or heuristic in solver.heuristics:
        return
    if settings.user_heuristic and solver.takes_user_heuristic:
        return
    if not solver.heuristics:
        raise ScenarioError(f"the solver {solver.name} takes no heuristic")
    if settings.user_heuristic:
        raise ScenarioError(f"for this kind the only heuristics are: {', '.join(solver.heuristics)}")
    raise ScenarioError(
        f"unknown heuristic {heuristic!r}; the heuristics are: {', '.join(solver.heuristics)}"
    )


def _judge(
    claim: Claim[Any], result: Result, scenario: Scenario, planning: Planning[Any, Any], options: Options
) -> Attempt:
    score = None
    if claim.plan is not None:
        try:
            score = planning.referee(scenario.problem, claim.plan, options.horizon)
        except IllegalPlanError as broken:
            return _rejected(replace(result, rejected_plan=claim.plan), f"gave an illegal plan: {broken}")
        length = score.length if planning.plans_have_length else None
        result = replace(result, status=Status.FEASIBLE, plan=claim.plan, cost=score.cost, length=length)
        result = planning.add_figures(scenario.problem, result)
    if fault := _contradiction(claim, score, result):
        return _rejected(result, fault)
    result = replace(
        result,
        status=_status(claim.outcome, options.horizon),
        lower_bound=result.cost if claim.outcome in _STATUS_WITHIN_HORIZON else claim.lower_bound,
        proof_horizon=claim.proof_horizon,
        proof=claim.proof,
        reason=claim.reason,
        trace=claim.trace,
    )
    if claim.outcome is Outcome.INFEASIBLE and claim.reason is None:
        result = replace(
            result, reason=planning.explain_no_plan(scenario.problem) or _no_fit(options.horizon)
        )
    return Attempt(result, best_on_trust=claim.best_on_trust, gave_up=claim.gave_up)


def _contradiction(claim: Claim[Any], score: Score | None, result: Result) -> str | None:
    """Where a claim is at odds with itself, or with the referee's score of its plan."""
    if (claim.outcome in (Outcome.OPTIMAL, Outcome.FEASIBLE)) != (score is not None):
        return f"claimed '{claim.outcome.name.lower()}' but gave {'a' if score else 'no'} plan"
    if score is None:
        return None
    cost = cost_in_full(score.cost, result)
    if claim.score is not None and claim.score != score:
        claimed = cost_in_full(claim.score.cost, result)
        return (
            f"scored its plan at cost {claimed} and length {claim.score.length}, "
            f"but the referee finds cost {cost} and length {score.length}"
        )
    if claim.lower_bound is not None and claim.lower_bound > score.cost:
        claimed = cost_in_full(claim.lower_bound, result)
        return f"claimed the lower bound {claimed}, but its own plan costs {cost}"
    return None


def _rejected(result: Result, fault: str) -> Attempt:
    reason = f"{result.solver} {fault}"
    return Attempt(replace(result, reason=reason), fault=reason)


def _status(outcome: Outcome, horizon: int | None) -> Status:
    unlimited = Status[outcome.name]
    return unlimited if horizon is None else _STATUS_WITHIN_HORIZON.get(outcome, unlimited)


def _no_fit(horizon: int | None) -> str:
    return (
        "the solver found that no plan exists"
        if horizon is None
        else f"no plan fits the horizon of {horizon}"
    )
