"""Solves one scenario with one solver."""

from collections.abc import Sequence

from ..core.errors import ScenarioError
from ..core.results import Result
from ..core.scenario import Scenario
from ..kinds import CPSAT, KINDS, Planning
from .constraints import under_constraints
from .loading import ScenarioLike, as_scenario
from .methods import chain_to_solve
from .refereeing import Attempt, attempt, require_sound
from .settings import DEFAULT_TIME_LIMIT, ConstraintLike, HeuristicLike, Settings, Watcher, method_names


def solve(
    scenario: ScenarioLike,
    *,
    solver: str | None = None,
    method: str | None = None,
    heuristic: HeuristicLike | None = None,
    horizon: int | None = None,
    constraints: Sequence[ConstraintLike] = (),
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    seed: int = 0,
    tries: int | None = None,
    restarts: int | None = None,
    start: str | None = None,
    first_horizon: int | None = None,
    horizon_growth: float | None = None,
) -> Result:
    """Find the best plan for a path, a bundled name or a loaded scenario.

    `method` implies its solver; without it a solver takes the first of its methods that can finish.
    `horizon` overrides the scenario's. `time_limit` is in seconds, and 0 or None means none.
    `constraints` are your own, for a rescue: each a `Constraint`, a class, a factory or "FILE.py:NAME".
    `tries`, `restarts` and `start` ("random" or "greedy") are for min-conflicts.
    `first_horizon` and `horizon_growth` choose the horizons that whole-model tries.
    Raises ScenarioError on bad input, and SolverError rather than return a plan that fails its replay.
    """
    settings = Settings(
        method=method_names(method),
        heuristic=heuristic,
        horizon=horizon,
        constraints=constraints,
        time_limit=time_limit,
        seed=seed,
        tries=tries,
        restarts=restarts,
        start=start,
        first_horizon=first_horizon,
        horizon_growth=horizon_growth,
    )
    return solve_scenario(as_scenario(scenario), solver, settings, Watcher())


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
