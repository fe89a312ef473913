"""The cross-check: both solvers take the same scenario, and neither sees the other's answer."""

from dataclasses import replace

from ..adapters.sources import name_of
from ..core.errors import ScenarioError
from ..core.results import CheckResult, Verdict
from ..core.scenario import Scenario
from ..kinds import KINDS
from .loading import ScenarioLike, as_scenario
from .refereeing import attempt
from .settings import DEFAULT_TIME_LIMIT, HeuristicLike, Settings, Watcher
from .verdicts import give_verdict

_SECONDS_WITHOUT_A_WITNESS = 1.0  # for the native solver, when CP-SAT is sure to refuse the scenario


def check(
    scenario: ScenarioLike,
    *,
    heuristic: HeuristicLike | None = None,
    horizon: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    seed: int = 0,
    tries: int | None = None,
    restarts: int | None = None,
    start: str | None = None,
) -> CheckResult:
    """Solve one scenario with both solvers, replay both plans, and compare cost and length.

    The options are those of `solve`; the time limit holds for each solver run.
    Raises ScenarioError on bad input. A solver's crash is the verdict `error`.
    """
    settings = Settings(
        heuristic=heuristic,
        horizon=horizon,
        time_limit=time_limit,
        seed=seed,
        tries=tries,
        restarts=restarts,
        start=start,
    )
    return check_scenario(as_scenario(scenario), settings, Watcher())


def check_scenario(scenario: Scenario, settings: Settings, watcher: Watcher) -> CheckResult:
    planning = KINDS[scenario.kind].planning
    if planning is None:
        why = f"a {scenario.kind} scenario has no optimum to compare"
        return CheckResult(name=scenario.name, path=scenario.path, verdict=Verdict.SKIPPED, reason=why)

    cpsat_settings = replace(settings, heuristic=None).keeping(planning.cpsat.own_options)
    if planning.too_large_for_cpsat(scenario.problem, settings.options_for(scenario).horizon):
        seconds = min(settings.time_limit or _SECONDS_WITHOUT_A_WITNESS, _SECONDS_WITHOUT_A_WITNESS)
        settings = replace(settings, time_limit=seconds)
    native = attempt(scenario, planning, planning.native, settings, watcher)
    cpsat = attempt(scenario, planning, planning.cpsat, cpsat_settings, watcher)
    verdict, reason = give_verdict(native, cpsat)
    results = (native.result, cpsat.result)
    checked = CheckResult(
        name=scenario.name, path=scenario.path, verdict=verdict, reason=reason, results=results
    )
    if verdict is not Verdict.DISAGREE:
        return checked

    # CP-SAT's presolve has had faults. A second run shows whether it is to blame, and excuses nothing.
    again = attempt(scenario, planning, planning.cpsat, replace(cpsat_settings, presolve=False), watcher)
    second_verdict, _ = give_verdict(native, again)
    reason = f"{reason}; without presolve the verdict would be '{second_verdict}'"
    return replace(checked, reason=reason, without_presolve=again.result)


def bad_input(path: str, error: ScenarioError) -> CheckResult:
    """The row of a batch for a path that could not be checked."""
    return CheckResult(name=name_of(path), path=path, verdict=Verdict.ERROR, reason=str(error))
