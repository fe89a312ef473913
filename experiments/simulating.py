"""Runs a firefighting team against a spreading fire."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ..checking.loading import ScenarioLike, as_scenario
from ..checking.settings import DEFAULT_TIME_LIMIT, Settings, Watcher
from ..core.budget import Budget, Progress
from ..core.errors import ScenarioError
from ..core.scenario import Scenario
from ..domains.wildfire.outcome import SimulationResult
from ..kinds import KINDS

if TYPE_CHECKING:
    from ..domains.wildfire.record import Record


def simulate(
    scenario: ScenarioLike,
    *,
    seed: int = 0,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    tactic: str | None = None,
    router: str | None = None,
) -> SimulationResult:
    """Run a wildfire scenario: a path, a bundled name or a loaded scenario.

    This is a teaching and research model, not a tool for decisions on a live fire.
    `tactic` and `router` override the team's. `time_limit` is in seconds, and 0 or None means none.
    Raises ScenarioError on bad input.
    """
    settings = Settings(seed=seed, time_limit=time_limit)
    prepared = prepare(as_scenario(scenario), tactic=tactic, router=router)
    return simulate_scenario(prepared, settings, Watcher())[0]


def prepare(scenario: Scenario, *, tactic: str | None, router: str | None) -> Scenario:
    """The scenario with the user's overrides. Raises ScenarioError if it cannot be simulated."""
    from ..domains.wildfire.rules import ROUTERS, TACTICS

    if KINDS[scenario.kind].simulate is None:
        raise ScenarioError(
            f"{scenario.path}: a {scenario.kind} scenario has nothing to simulate; use 'solve'"
        )
    team = scenario.problem.team
    for option, choice, known in (("tactic", tactic, TACTICS), ("router", router, ROUTERS)):
        if choice not in (None, *known):
            raise ScenarioError(f"unknown {option} {choice!r}; the {option}s are: {', '.join(known)}")
        if choice and team is None:
            raise ScenarioError(f"{scenario.path}: this scenario has no team to give a {option} to")
    if tactic:
        team = replace(team, tactic=tactic)
    if router:
        team = replace(team, workers=tuple(replace(worker, router=router) for worker in team.workers))
    return replace(scenario, problem=replace(scenario.problem, team=team))


def simulate_scenario(
    scenario: Scenario, settings: Settings, watcher: Watcher
) -> tuple[SimulationResult, "Record"]:
    """Runs a prepared scenario. The record holds the grids that plots and exports need."""
    from ..domains.wildfire.summary import summarise

    run = KINDS[scenario.kind].simulate
    assert run is not None
    report = partial(watcher.on_progress, "simulation")
    report(Progress("starting"))
    seed, budget = (
        int(settings.seed),
        Budget(settings.time_limit, interrupt=watcher.interrupt, on_progress=report),
    )
    record = run(scenario.problem, seed, budget)
    reason = budget.stop_reason if record.stopped_early else None
    result = summarise(
        scenario.problem, record, name=scenario.name, kind=scenario.kind, seed=seed, reason=reason
    )
    return result, record
