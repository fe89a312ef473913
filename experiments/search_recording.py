"""Runs A* on a scenario with a record of its search, once for each heuristic."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ..checking.compiling import task_of
from ..checking.constraints import under_constraints
from ..checking.loading import ScenarioLike, as_scenario
from ..checking.methods import chain_to_solve
from ..checking.refereeing import Attempt, attempt, require_sound
from ..checking.settings import DEFAULT_TIME_LIMIT, HeuristicLike, Settings, Watcher
from ..core.budget import Budget
from ..core.claims import Claim, Options
from ..core.deferred import loaded
from ..core.errors import ScenarioError
from ..core.results import Status
from ..core.scenario import Scenario
from ..core.search_log import SearchLog
from ..core.searches import SearchRecord, SearchRun
from ..kinds import KINDS, Method, Planning

_MOST_HEURISTICS = 2


def record_search(
    scenario: ScenarioLike,
    *,
    heuristics: Iterable[HeuristicLike] = (),
    horizon: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> SearchRecord:
    """Solve a rescue, convoy or route by A*, and keep each expansion. Two `heuristics` stand side by side.

    The time limit holds for each search. Raises ScenarioError on bad input, and SolverError as `solve` does.
    """
    if isinstance(heuristics, str) or not isinstance(heuristics, Iterable):
        raise ScenarioError("give the heuristics as a list, even if there is only one")
    settings = Settings(horizon=horizon, time_limit=time_limit)
    chosen = [replace(settings, heuristic=heuristic) for heuristic in heuristics] or [settings]
    return record_scenario(as_scenario(scenario), None, chosen, Watcher())


def record_scenario(
    scenario: Scenario, solver: str | None, chosen: Sequence[Settings], watcher: Watcher
) -> SearchRecord:
    """`chosen` holds the settings of each search."""
    if len(chosen) > _MOST_HEURISTICS:
        raise ScenarioError(f"a record holds one heuristic or two, not {len(chosen)}; compare takes more")
    planning, method = _recorded_method(scenario)
    chains = [chain_to_solve(planning, solver, settings) for settings in chosen]
    if others := [chain[0] for chain in chains if method not in chain]:
        raise ScenarioError(f"only the search of {method.name} can be recorded, not that of {others[0].name}")
    runs = [_run(scenario, planning, method, settings, watcher) for settings in chosen]
    notes = []
    if len(chains[0]) > 1:
        other = chains[0][1].name
        fits = method.fits(task_of(planning, scenario.problem), runs[0].result.horizon)
        usual = f"{other} takes over a long search" if fits else f"a scenario this large goes to {other}"
        notes.append(f"A* alone ran, so as to be recorded; otherwise {usual}")
    if simpler := _with_simpler_heuristic(runs[0], method, chosen[0], watcher):
        notes.append(f"{simpler.heuristic} stands in, as {runs[0].result.reason}")
        runs[0] = _run(scenario, planning, method, simpler, watcher)
    return SearchRecord(scenario, tuple(runs), "; ".join(notes) or None)


def _with_simpler_heuristic(
    run: SearchRun, method: Method, settings: Settings, watcher: Watcher
) -> Settings | None:
    """For the time that is left, if the default's tables were too large for the search even to begin."""
    if (
        settings.heuristic
        or run.log.nodes
        or run.result.status is not Status.UNKNOWN
        or watcher.interrupt.is_set()
    ):
        return None
    left = settings.time_limit - run.result.seconds if settings.time_limit else None
    if left is not None and left < 0.1:
        return None
    simpler = method.heuristics[method.heuristics.index(run.heuristic) + 1]
    return replace(settings, heuristic=simpler, time_limit=left and round(left, 1))


def _recorded_method(scenario: Scenario) -> tuple[Planning, Method]:
    planning = KINDS[scenario.kind].planning
    if not (planning and planning.methods[0].records_search):
        kinds = [
            name for name, kind in KINDS.items() if kind.planning and kind.planning.methods[0].records_search
        ]
        raise ScenarioError(
            f"{scenario.path}: no search can be recorded for {scenario.kind}, only for: {', '.join(kinds)}"
        )
    return planning, planning.methods[0]


def _run(
    scenario: Scenario, planning: Planning, method: Method, settings: Settings, watcher: Watcher
) -> SearchRun:
    log, solve = SearchLog(), loaded(method.solve)

    def solve_with_log(task: Any, options: Options, budget: Budget) -> Claim[Any]:
        claim: Claim[Any] = solve(task, replace(options, search_log=log), budget)
        return claim

    def search(scenario: Scenario) -> Attempt:
        return attempt(scenario, planning, (replace(method, solve=solve_with_log),), settings, watcher)

    run = require_sound(under_constraints(search, scenario, settings, watcher))
    # `auto` chooses between methods, and leaves A* the heuristic that is listed next.
    built_in = next(name for name in (settings.heuristic, *method.heuristics) if name not in (None, "auto"))
    label = settings.user_heuristic.label if settings.user_heuristic else str(built_in)
    # A search that was left behind in a user's function may wake, and write on.
    kept = replace(log, expansions=log.expansions[:], nodes=log.nodes[:])
    return SearchRun(label, run.result, kept, is_own=settings.user_heuristic is not None)
