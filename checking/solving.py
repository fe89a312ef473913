"""Solves one scenario with one solver."""

from typing import Unpack

from ..core.errors import ScenarioError
from ..core.results import Result
from ..core.scenario import Scenario
from ..kinds import CPSAT, KINDS, Planning
from .constraints import under_constraints
from .keywords import SolveOptions, with_options_listed
from .loading import ScenarioLike
from .methods import chain_to_solve
from .refereeing import Attempt, attempt, require_sound
from .settings import Settings, Watcher
from .timed_loading import LoadingTooLongError, load_in_time


@with_options_listed
def solve(scenario: ScenarioLike, *, solver: str | None = None, **options: Unpack[SolveOptions]) -> Result:
    """Find the best plan for a path, a bundled name or a loaded scenario.

    `method` is one name, and implies its solver.
    Raises ScenarioError on bad input, and SolverError rather than return a plan that fails its replay.
    """
    settings = Settings(**options)
    try:
        loaded, settings = load_in_time(scenario, settings)
    except LoadingTooLongError as error:
        return error.as_result(solver)
    return solve_scenario(loaded, solver, settings, Watcher())


def solve_scenario(
    scenario: Scenario, solver_name: str | None, settings: Settings, watcher: Watcher
) -> Result:
    return _sound_attempt(scenario, solver_name, settings, watcher).result


def solve_for_proof(scenario: Scenario, settings: Settings, watcher: Watcher) -> Result:
    """The default solver's answer or, if it gives up, CP-SAT's, which can prove that there is no plan."""
    run = _sound_attempt(scenario, None, settings, watcher)
    return solve_scenario(scenario, CPSAT, settings.keeping(()), watcher) if run.gave_up else run.result


def require_planning(scenario: Scenario) -> Planning:
    kind = KINDS[scenario.kind]
    if kind.planning is None:
        hint = "; use 'simulate'" if kind.simulate else ""
        raise ScenarioError(f"{scenario.path}: a {scenario.kind} scenario has no optimum to solve for{hint}")
    return kind.planning


def _sound_attempt(
    scenario: Scenario, solver_name: str | None, settings: Settings, watcher: Watcher
) -> Attempt:
    planning = require_planning(scenario)

    def run(scenario: Scenario) -> Attempt:
        return attempt(scenario, planning, chain_to_solve(planning, solver_name, settings), settings, watcher)

    return require_sound(under_constraints(run, scenario, settings, watcher))
