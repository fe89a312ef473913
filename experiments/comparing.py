"""Every solver and heuristic of a kind, one after another, on the same scenario."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Unpack

from ..checking.keywords import RunOptions, with_options_listed
from ..checking.loading import ScenarioLike, as_scenario
from ..checking.methods import Chain, heuristics_of, named_methods, takes_heuristic
from ..checking.refereeing import Attempt, attempt, require_fitting_horizon
from ..checking.settings import HeuristicLike, Settings, Watcher
from ..checking.verdicts import give_verdict
from ..core.errors import ScenarioError
from ..core.experiments import ComparedResult, Comparison, ScenarioSize
from ..core.results import PROVED_BEST, Result, Status, Verdict, best_of
from ..core.scenario import Scenario
from ..kinds import KINDS, Planning
from .timing import run_warm

Entry = tuple[Chain, Settings]


@with_options_listed
def compare(
    scenario: ScenarioLike, *, heuristics: Iterable[HeuristicLike] = (), **options: Unpack[RunOptions]
) -> Comparison:
    """Run every method, or those named, with each of its heuristics. The time limit holds for each run.

    Your own `heuristics` are added to the built-in ones; naming built-in ones leaves the rest out.
    Raises ScenarioError on bad input. A run that crashes has the status `unknown` and a reason.
    """
    if isinstance(heuristics, str) or callable(heuristics):
        raise ScenarioError("give the heuristics as a list, even if there is only one")
    settings = Settings(**options)
    chosen = [replace(settings, heuristic=heuristic) for heuristic in heuristics]
    return Comparison(compare_scenario(as_scenario(scenario), settings, chosen, Watcher()))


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
        if not any(name in method.own_options for method in planning.methods):
            raise ScenarioError(f"{scenario.path}: no {scenario.kind} solver takes the option '{name}'")
        if not any(name in one.own_options for one in named_methods(planning, settings) or planning.methods):
            raise ScenarioError(f"{scenario.path}: none of the methods named takes the option '{name}'")
    runs = []
    for chain, its_settings in _entries(planning, settings, chosen):
        if not watcher.interrupt.is_set():
            runs.append((_label(its_settings), _warm_run(scenario, planning, chain, its_settings, watcher)))
    results = [run.result for _, run in runs]
    size = planning.size_of(scenario.problem) if planning.size_of else None
    return [_among(results, run, heuristic, size) for heuristic, run in runs]


def _label(settings: Settings) -> str | None:
    if settings.user_heuristic:
        return settings.user_heuristic.label
    return settings.heuristic if isinstance(settings.heuristic, str) else None


def _require_takers(scenario: Scenario, planning: Planning, chosen: Sequence[Settings]) -> None:
    built_in = heuristics_of(planning.methods)
    for choice in chosen:
        if not any(takes_heuristic(method, choice) for method in planning.methods):
            raise ScenarioError(
                f"{scenario.path}: no {scenario.kind} solver takes the heuristic {_label(choice)!r}; "
                f"the heuristics are: {', '.join(built_in) or 'none'}"
            )


def _entries(planning: Planning, settings: Settings, chosen: Sequence[Settings]) -> list[Entry]:
    named, entries = [choice.heuristic for choice in chosen], []
    wanted = named_methods(planning, settings)
    is_narrowed = any(name in named for name in heuristics_of(planning.methods))
    for every in planning.solvers.values():
        methods = tuple(method for method in every if method in wanted or not wanted)
        built_in = [name for name in heuristics_of(methods) if name in named] or heuristics_of(methods)
        for choice in [*(replace(settings, heuristic=name) for name in built_in), *chosen]:
            takers = tuple(method for method in methods if takes_heuristic(method, choice))
            if takers and (takers, choice) not in entries:
                entries.append((takers, choice))
        if methods and not built_in:  # beside a few named heuristics, one run of CP-SAT is yardstick enough
            chains = [methods] if is_narrowed and not wanted else [(method,) for method in methods]
            entries += [(chain, settings) for chain in chains]
    return entries


def _warm_run(
    scenario: Scenario,
    planning: Planning,
    chain: Chain,
    settings: Settings,
    watcher: Watcher,
) -> Attempt:
    def run(listener: Watcher) -> Attempt:
        try:
            return attempt(scenario, planning, chain, settings.keeping(chain[0].own_options), listener)
        except ScenarioError as error:  # such as an exception in the user's heuristic
            failed = Result(
                name=scenario.name,
                kind=scenario.kind,
                solver=chain[0].solver,
                method=chain[0].name,
                status=Status.UNKNOWN,
                scenario=scenario,
            )
            horizon = settings.options_for(scenario).horizon
            return Attempt(replace(failed, horizon=horizon, reason=str(error)), crash=error)

    return run_warm(run, watcher, label=_label(settings), failed=lambda done: bool(done.crash or done.fault))


def _among(
    results: Sequence[Result], run: Attempt, heuristic: str | None, size: ScenarioSize | None
) -> ComparedResult:
    cost = run.result.cost
    best = best_of(results)
    verdict, reason = give_verdict(replace(run, fault=None), Attempt(best))
    # Measuring from the best plan keeps a refuted proof from serving as the yardstick.
    is_proved = (
        any(
            result.status in PROVED_BEST and (result.lost, result.cost) == (run.result.lost, best.cost)
            for result in results
        )
        and run.result.lost == best.lost
    )
    return ComparedResult(
        **vars(run.result),
        heuristic=heuristic,
        scenario_size=size,
        excess=cost - best.cost if is_proved and cost is not None and best.cost is not None else None,
        conflict=reason if verdict is Verdict.DISAGREE else None,
    )
