"""Runs one solver and puts its claim before the referee. No plan reaches a user any other way."""

import json
from dataclasses import dataclass, replace
from typing import Any

from ..core.budget import Budget, Progress
from ..core.claims import ADDED_CONSTRAINTS, Claim, Options, Outcome, Score
from ..core.constraints import in_words
from ..core.deferred import loaded
from ..core.errors import IllegalPlanError, ScenarioError, SolverError
from ..core.results import PROVED_IMPOSSIBLE, Difference, Result, Status, best_of, is_proved
from ..core.scenario import Scenario
from ..kinds import Planning
from .compiling import solve_compiled, task_of
from .constraints import constraints_of, own_constraints, refuse_constraints, refused_by_step
from .methods import Chain
from .reasons import cost_in_full, score_in_full
from .settings import Settings, Watcher

_PATIENCE = 60.0  # seconds, or half of the time left, until the next method takes over
_SECONDS_UNCONSTRAINED = 3.0  # for a solve that only explains or suggests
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
    certificate: dict[str, Any] | None = None  # the `proof` of one, if the settings asked for it
    difference: Difference | None = None  # the fault is then that of a user's constraint


def attempt(
    scenario: Scenario, planning: Planning, chain: Chain, settings: Settings, watcher: Watcher
) -> Attempt:
    """Run the first method that can finish. One that takes over starts afresh, on the same clock."""
    require_fitting_horizon(scenario, planning, settings)
    is_constrained = bool(constraints_of(scenario))
    chain = _honouring(scenario, chain) if is_constrained else chain
    options = settings.options_for(scenario)
    blank = Result(
        name=scenario.name,
        kind=scenario.kind,
        solver=chain[0].solver,
        method=chain[0].name,
        status=Status.UNKNOWN,
        horizon=options.horizon,
        warnings=planning.warnings(scenario.problem, None),
        scenario=scenario,
    )
    if watcher.interrupt.is_set():
        return Attempt(replace(blank, reason="interrupted"))

    def report(progress: Progress) -> None:
        watcher.on_progress(str(blank.method), progress)

    report(Progress("starting"))
    runs: list[Attempt] = []
    try:
        loaded(chain[0].solve)  # imports are not a solver's work
        budget = Budget(settings.time_limit, interrupt=watcher.interrupt, on_progress=report)
        for method in chain:
            has_successor = method is not chain[-1]
            is_asked_for = any(name in method.own_options for name in settings.own_options)
            if (
                has_successor
                and not is_asked_for
                and not method.fits(task_of(planning, scenario.problem), options.horizon)
            ):
                continue
            blank = replace(blank, method=method.name)
            # Where constraints bind, a successor finds plans but seldom a proof, so it gets little time.
            seconds = 0.8 * budget.remaining if is_constrained else min(budget.remaining / 2, _PATIENCE)
            clock = budget.share(seconds) if has_successor else budget
            its_options = replace(options, has_successor=has_successor and not is_constrained, horizons=[])
            claim = solve_compiled(planning, method.solve, scenario.problem, its_options, clock)
            blank = replace(blank, horizons=(*blank.horizons, *its_options.horizons))
            runs.append(_judge(claim, replace(blank, seconds=budget.elapsed), scenario, planning))
            result = runs[-1].result
            if (
                result.rejected_plan
                and method.posts_constraints
                and (own := own_constraints(planning, scenario.problem))
            ):
                return replace(
                    runs[-1],
                    difference=refused_by_step(planning, scenario.problem, result.rejected_plan, own),
                )
            if result.status in PROVED_IMPOSSIBLE and is_constrained and not result.changes:
                reason = _why_no_plan(scenario, planning, options, budget)
                return replace(runs[-1], result=replace(result, reason=reason))
            if runs[-1].fault or is_proved(result):
                return runs[-1]
    except ScenarioError:
        raise
    except Exception as crash:
        reason = f"{blank.method} crashed: {type(crash).__name__}: {crash}"
        return Attempt(replace(blank, reason=reason), crash=crash)
    last = runs[-1].result
    if is_constrained and len(runs) > 1:  # the first may know what a proof would take
        last = replace(
            last, reason=f"{last.reason}; before that, {runs[0].result.method}: {runs[0].result.reason}"
        )
    best = best_of(run.result for run in reversed(runs))
    return replace(
        runs[-1], result=replace(best, seconds=last.seconds, reason=last.reason, horizons=last.horizons)
    )


def _honouring(scenario: Scenario, chain: Chain) -> Chain:
    able = tuple(method for method in chain if method.honours_constraints)
    if not able:
        refuse_constraints(scenario, f"the method {chain[0].name}")
    return able


def solve_unconstrained(
    scenario: Scenario, planning: Planning, options: Options, budget: Budget
) -> Claim[Any]:
    """Briefly, by the native solver. No proof may rest on it."""
    assert planning.constraints is not None
    problem = planning.constraints.keeping(scenario.problem, ())
    task, methods = task_of(planning, problem), planning.solvers[planning.native]
    method = next((one for one in methods if one.fits(task, options.horizon)), methods[-1])
    clock = budget.share(min(budget.remaining / 2, _SECONDS_UNCONSTRAINED))
    return solve_compiled(planning, method.solve, problem, Options(horizon=options.horizon), clock)


def _why_no_plan(scenario: Scenario, planning: Planning, options: Options, budget: Budget) -> str:
    """The constraints are blamed only if there is a plan without them."""
    assert planning.constraints is not None
    relaxed, named = (
        solve_unconstrained(scenario, planning, options, budget),
        in_words(constraints_of(scenario)),
    )
    if relaxed.outcome is Outcome.INFEASIBLE:
        problem = planning.constraints.keeping(scenario.problem, ())
        return planning.explain_no_plan(problem, options.horizon) or _no_fit(options.horizon)
    within = "" if options.horizon is None else f" within the horizon of {options.horizon}"
    if relaxed.plan is None:
        return f"no plan{within} keeps both the rules and {named}"
    return f"there are plans{within}, but none keeps {named}"


def require_sound(run: Attempt) -> Attempt:
    if run.difference:
        raise ScenarioError(f"{run.difference}; the plan is {json.dumps(run.difference.plan)}")
    if run.fault or run.crash:
        raise SolverError(run.result.reason) from run.crash
    return run


def require_fitting_horizon(scenario: Scenario, planning: Planning, settings: Settings) -> None:
    horizon, first = settings.options_for(scenario).horizon, settings.first_horizon
    if horizon is not None and first is not None and first > horizon:
        raise ScenarioError(f"{scenario.path}: the first horizon, {first}, is past the horizon of {horizon}")
    if not planning.plans_have_length and horizon is not None:
        raise ScenarioError(
            f"{scenario.path}: a {scenario.kind} scenario has no horizon, as its plans have no length"
        )


def _judge(claim: Claim[Any], result: Result, scenario: Scenario, planning: Planning) -> Attempt:
    result = replace(
        result,
        expanded=claim.nodes if claim.expanded is None else claim.expanded,
        nodes=claim.nodes,
        columns=claim.columns,
        steps=claim.steps,
        model_size=claim.model_size,
        changes=claim.changes,
    )
    score = None
    if claim.plan is not None:
        try:
            score = planning.referee(scenario.problem, claim.plan, result.horizon)
        except IllegalPlanError as broken:
            return _rejected(replace(result, rejected_plan=claim.plan), f"gave an illegal plan: {broken}")
        length = score.length if planning.plans_have_length else None
        result = replace(result, status=Status.FEASIBLE, plan=claim.plan)
        result = replace(result, lost=score.lost, cost=score.cost, length=length)
        result = replace(result, warnings=planning.warnings(scenario.problem, length))
    unproved = result
    is_settled = claim.outcome in _STATUS_WITHIN_HORIZON and not claim.changes
    result = replace(
        result,
        status=_status(claim.outcome, result.horizon),
        lost_bound=result.lost if is_settled else claim.lost_bound,
        lower_bound=result.cost if is_settled else claim.lower_bound,
        proof_horizon=claim.proof_horizon,
        proof=claim.proof,
        reason=claim.reason,
        trace=claim.trace,
    )
    if score:
        result = planning.add_figures(scenario.problem, result)
    if fault := _contradiction(claim, score, result):
        return _rejected(planning.add_figures(scenario.problem, unproved) if score else unproved, fault)
    if claim.outcome is Outcome.INFEASIBLE:
        is_users_doing = ADDED_CONSTRAINTS in claim.changes or constraints_of(scenario)  # or may be
        explanation = None if is_users_doing else planning.explain_no_plan(scenario.problem, result.horizon)
        result = replace(result, reason=explanation or claim.reason or _no_fit(result.horizon))
    return Attempt(
        result, best_on_trust=claim.best_on_trust, gave_up=claim.gave_up, certificate=claim.certificate
    )


def _contradiction(claim: Claim[Any], score: Score | None, result: Result) -> str | None:
    """Where a claim is at odds with itself, or with the referee's score of its plan."""
    if (claim.outcome in (Outcome.OPTIMAL, Outcome.FEASIBLE)) != (score is not None):
        return f"claimed '{claim.outcome.name.lower()}' but gave {'a' if score else 'no'} plan"
    if score is None:
        return None
    if claim.score is not None and claim.score != score:
        claimed, found = score_in_full(claim.score, result), score_in_full(score, result)
        return f"scored its plan at {claimed}, but the referee finds {found}"
    if claim.lost_bound > score.lost:
        return f"claimed that every plan loses {claim.lost_bound} or more, but its own loses {score.lost}"
    if claim.lower_bound is not None and claim.lower_bound > score.cost:
        claimed, found = cost_in_full(claim.lower_bound, result), cost_in_full(score.cost, result)
        return f"claimed the lower bound {claimed}, but its own plan costs {found}"
    return None


def _rejected(result: Result, fault: str) -> Attempt:
    reason = f"{result.method} {fault}"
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
