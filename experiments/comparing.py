"""Every solver and heuristic of a kind, one after another, on the same scenario."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ..checking.loading import ScenarioLike, as_scenario
from ..checking.refereeing import Attempt, attempt, require_fitting_horizon
from ..checking.settings import DEFAULT_TIME_LIMIT, HeuristicLike, Settings, Watcher
from ..checking.verdicts import give_verdict
from ..core.errors import ScenarioError
from ..core.experiments import ComparedResult
from ..core.results import PROVED_BEST, Result, Status, Verdict
from ..core.scenario import Scenario
from ..kinds import KINDS, Planning, Solver
from .warming import run_warm

Entry = tuple[Solver[Any, Any], Settings]


def compare(
    scenario: ScenarioLike,
    *,
    heuristics: Iterable[HeuristicLike] = (),
    horizon: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    seed: int = 0,
    tries: int | None = None,
    restarts: int | None = None,
    start: str | None = None,
) -> list[ComparedResult]:
    """Run every solver with each of its heuristics. The time limit holds for each run.

    Your own `heuristics` are added to the built-in ones; naming built-in ones leaves the rest out.
    Raises ScenarioError on bad input. A run that crashes has the status `unknown` and a reason.
    """
    if isinstance(heuristics, str) or callable(heuristics):
        raise ScenarioError("give the heuristics as a list, even if there is only one")
    settings = Settings(
        horizon=horizon, time_limit=time_limit, seed=seed, tries=tries, restarts=restarts, start=start
    )
    chosen = [replace(settings, heuristic=heuristic) for heuristic in heuristics]
    return compare_scenario(as_scenario(scenario), settings, chosen, Watcher())


def compare_scenario(
    scenario: Scenario, settings: Settings, chosen: Sequence[Settings], watcher: Watcher
) -> list[ComparedResult]:
    """`chosen` holds `settings` once for each heuristic that the user named, with that heuristic."""
    planning = KINDS[scenario.kind].planning
    if planning is None:
        raise ScenarioError(f"{scenario.path}: a {scenario.kind} scenario has no solvers to compare")
    require_fitting_horizon(scenario, planning, settings)
    _require_takers(scenario, planning, chosen)
    for name in settings.own_options:
        if not any(name in solver.own_options for solver in planning.solvers.values()):
            raise ScenarioError(f"{scenario.path}: no {scenario.kind} solver takes the option '{name}'")
    runs = []
    for solver, its_settings in _entries(planning, settings, chosen):
        if not watcher.interrupt.is_set():
            runs.append((_label(its_settings), _warm_run(scenario, planning, solver, its_settings, watcher)))
    results = [run.result for _, run in runs]
    return [_among(results, run, heuristic) for heuristic, run in runs]


def _label(settings: Settings) -> str | None:
    if settings.user_heuristic:
        return settings.user_heuristic.label
    return settings.heuristic if isinstance(settings.heuristic, str) else None


def _require_takers(scenario: Scenario, planning: Planning[Any, Any], chosen: Sequence[Settings]) -> None:
    solvers = planning.solvers.values()
    built_in = list(dict.fromkeys(name for solver in solvers for name in solver.heuristics))
    takes_own = any(solver.takes_user_heuristic for solver in solvers)
    for choice in chosen:
        if not (takes_own if choice.user_heuristic else choice.heuristic in built_in):
            raise ScenarioError(
                f"{scenario.path}: no {scenario.kind} solver takes the heuristic {_label(choice)!r}; "
                f"the heuristics are: {', '.join(built_in) or 'none'}"
            )


def _entries(planning: Planning[Any, Any], settings: Settings, chosen: Sequence[Settings]) -> list[Entry]:
    named = [choice.heuristic for choice in chosen]
    entries: list[Entry] = []
    for solver in planning.solvers.values():
        built_in = [name for name in solver.heuristics if name in named] or solver.heuristics
        entries += [(solver, replace(settings, heuristic=name)) for name in built_in] or [(solver, settings)]
        entries += [(solver, own) for own in chosen if own.user_heuristic and solver.takes_user_heuristic]
    return entries


def _warm_run(
    scenario: Scenario,
    planning: Planning[Any, Any],
    solver: Solver[Any, Any],
    settings: Settings,
    watcher: Watcher,
) -> Attempt:
    def run(listener: Watcher) -> Attempt:
        try:
            return attempt(scenario, planning, solver, settings.keeping(solver.own_options), listener)
        except ScenarioError as error:  # such as an exception in the user's heuristic
            failed = Result(name=scenario.name, kind=scenario.kind, solver=solver.name, status=Status.UNKNOWN)
            horizon = settings.options_for(scenario).horizon
            return Attempt(replace(failed, horizon=horizon, reason=str(error)), crash=error)

    return run_warm(run, watcher, label=_label(settings), failed=lambda done: bool(done.crash or done.fault))


def _among(results: Sequence[Result], run: Attempt, heuristic: str | None) -> ComparedResult:
    cost = run.result.cost
    with_plan = [result for result in results if result.cost is not None]
    best = min(with_plan, key=lambda result: (result.cost, result.length or 0), default=run.result)
    verdict, reason = give_verdict(replace(run, fault=None), Attempt(best))
    # Measuring from the best plan keeps a refuted proof from serving as the yardstick.
    is_proved = any(result.status in PROVED_BEST and result.cost == best.cost for result in with_plan)
    return ComparedResult(
        **vars(run.result),
        heuristic=heuristic,
        excess=cost - best.cost if is_proved and cost is not None and best.cost is not None else None,
        conflict=reason if verdict is Verdict.DISAGREE else None,
    )
