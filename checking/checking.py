"""The cross-check: both solvers take the same scenario, and neither sees the other's answer."""

import math
from dataclasses import replace
from functools import partial
from typing import Unpack

from ..adapters.scenarios.sources import name_of
from ..adapters.stoppable import within
from ..core.budget import Budget, OutOfBudgetError
from ..core.errors import ScenarioError, SolverError
from ..core.results import CheckResult, Verdict, is_proved
from ..core.scenario import Scenario
from ..kinds import CPSAT, KINDS
from .certifying import certificate_of
from .compiling import task_fault
from .constraints import constraints_of, under_constraints
from .differences import find_difference
from .keywords import SolveOptions, with_options_listed
from .loading import ScenarioLike
from .methods import Chain, chains_to_check, takes_heuristic
from .refereeing import Attempt, attempt
from .settings import Settings, Watcher
from .timed_loading import LoadingTooLongError, is_large, load_in_time
from .verdicts import give_verdict

_SECONDS_FOR_THE_TASK = 1.0  # at least
_SECONDS_WITHOUT_A_WITNESS = 1.0  # for the native solver, when CP-SAT is sure to refuse the scenario


@with_options_listed
def check(scenario: ScenarioLike, **options: Unpack[SolveOptions]) -> CheckResult:
    """Solve one scenario with both solvers, replay both plans, and compare their scores.

    `method` may be several names, or "all". The time limit holds for each solver run.
    Raises ScenarioError on bad input. A solver's crash is the verdict `error`.
    """
    settings = Settings(**options)
    try:
        loaded, settings = load_in_time(scenario, settings, runs=2)
    except LoadingTooLongError as error:
        return error.as_check()
    return check_scenario(loaded, settings, Watcher())


def check_scenario(
    scenario: Scenario, settings: Settings, watcher: Watcher, *, may_certify: bool = True
) -> CheckResult:
    """With `may_certify`, a certificate stands in for a CP-SAT that cannot finish."""
    return under_constraints(
        lambda scenario: _cross_check(scenario, settings, watcher, may_certify), scenario, settings, watcher
    )


def _cross_check(scenario: Scenario, settings: Settings, watcher: Watcher, may_certify: bool) -> CheckResult:
    planning = KINDS[scenario.kind].planning
    if planning is None:
        why = f"a {scenario.kind} scenario has no optimum to compare"
        return CheckResult(name=scenario.name, path=scenario.path, verdict=Verdict.SKIPPED, reason=why)

    may_certify = may_certify and not constraints_of(scenario)
    chains = chains_to_check(planning, settings)
    is_hopeless = planning.too_large_for_cpsat(scenario.problem, settings.options_for(scenario).horizon)

    def run(chain: Chain, *, presolve: bool = True) -> Attempt:
        own = replace(settings.keeping(chain[0].own_options), presolve=presolve, certify=may_certify)
        if not takes_heuristic(chain[0], settings):
            own = replace(own, heuristic=None)
        if is_hopeless and chain[0].solver != CPSAT:
            own = replace(own, time_limit=min(own.time_limit or math.inf, _SECONDS_WITHOUT_A_WITNESS))
        return attempt(scenario, planning, chain, own, watcher)

    budget = Budget(settings.time_limit and settings.time_limit * len(chains), interrupt=watcher.interrupt)
    runs = [run(chain) for chain in chains]
    verdict, reason = give_verdict(*runs)
    only_cpsat_stopped = all(is_proved(run.result) or run.result.solver == CPSAT for run in runs)
    if verdict is Verdict.INCONCLUSIVE and only_cpsat_stopped and may_certify and planning.prover:
        verdict, reason = _by_certificate(scenario, runs[0], str(reason), settings, watcher, budget)
    results = tuple(run.result for run in runs)
    checked = CheckResult(
        name=scenario.name, path=scenario.path, verdict=verdict, reason=reason, results=results
    )
    # Solvers that read the same wrong task agree, so the referee reads the task too.
    if verdict in (Verdict.AGREE, Verdict.CERTIFIED):
        check_task = partial(task_fault, planning, scenario.problem)
        try:
            clock = budget.share(max(budget.remaining, _SECONDS_FOR_THE_TASK))
            fault = within(clock, check_task) if is_large(scenario) else check_task()
        except OutOfBudgetError:
            reason = f"the referee did not finish checking the task: {budget.stop_reason}"
            return replace(checked, verdict=Verdict.INCONCLUSIVE, reason=reason)
        if fault:
            return replace(checked, verdict=Verdict.DISAGREE, reason=f"the compiler is at fault in {fault}")
    try:
        if verdict is not Verdict.ERROR and (
            found := find_difference(scenario, planning, runs, settings, watcher)
        ):
            return replace(checked, verdict=Verdict.DISAGREE, reason=str(found), difference=found)
    except OutOfBudgetError as untested:
        reason = "; ".join(filter(None, (reason, str(untested))))
        verdict = Verdict.INCONCLUSIVE if verdict is Verdict.AGREE else verdict
        checked = replace(checked, verdict=verdict, reason=reason)
    if verdict is not Verdict.DISAGREE:
        return checked

    # CP-SAT's presolve has had faults. A second run shows whether it is to blame, and excuses nothing.
    again = run(tuple(method for method in chains[1] if method.name == results[1].method), presolve=False)
    second_verdict, _ = give_verdict(runs[0], again, *runs[2:])
    reason = f"{reason}; without presolve the verdict would be '{second_verdict}'"
    return replace(checked, reason=reason, without_presolve=again.result)


def _by_certificate(
    scenario: Scenario, native: Attempt, reason: str, settings: Settings, watcher: Watcher, budget: Budget
) -> tuple[Verdict, str]:
    """In the time that the solvers have left over."""
    if budget.is_interrupted:
        return Verdict.INCONCLUSIVE, reason
    try:
        why_weaker = certificate_of(scenario, native, settings, watcher, budget).why_weaker
    except SolverError as fault:
        is_crash = fault.__cause__ is not None
        return Verdict.ERROR if is_crash else Verdict.DISAGREE, str(fault)
    if why_weaker:
        return Verdict.INCONCLUSIVE, f"{reason}; no full certificate: {why_weaker}"
    return Verdict.CERTIFIED, reason


def bad_input(path: str, error: ScenarioError) -> CheckResult:
    """The row of a batch for a path that could not be checked."""
    return CheckResult(name=name_of(path), path=path, verdict=Verdict.ERROR, reason=str(error))
