"""Tests a user's heuristic against true remaining costs."""

from collections.abc import Iterator
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING

from ..checking.compiling import compiled_of
from ..checking.loading import ScenarioLike, as_scenario
from ..checking.settings import DEFAULT_TIME_LIMIT, HeuristicLike, Settings, Watcher
from ..core.budget import Budget, OutOfBudgetError
from ..core.errors import ScenarioError
from ..core.findings import AuditResult, StateRow
from ..core.scenario import Scenario
from ..kinds import KINDS

if TYPE_CHECKING:
    from ..kinds.row import AnyAuditor

DEFAULT_TOLERANCE = 1e-9


def audit(
    scenario: ScenarioLike,
    *,
    heuristic: HeuristicLike,
    horizon: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    seed: int = 0,
    tolerance: float = DEFAULT_TOLERANCE,
) -> AuditResult:
    """Hold a function, "FILE.py:FUNCTION" or "cmd:COMMAND" against the true costs of a scenario's states.

    An estimate may exceed a cost c by `tolerance` * (1 + c). `seed` picks the sample of a large scenario.
    Raises ScenarioError on bad input, and when the heuristic raises, returns no number or never returns.
    """
    settings = Settings(heuristic=heuristic, horizon=horizon, time_limit=time_limit, seed=seed)
    return audit_scenario(as_scenario(scenario), settings, tolerance, Watcher())


def audit_scenario(scenario: Scenario, settings: Settings, tolerance: float, watcher: Watcher) -> AuditResult:
    heuristic = settings.user_heuristic
    if heuristic is None:
        raise ScenarioError("an audit needs a heuristic of your own, as FILE.py:FUNCTION or cmd:COMMAND")
    if not (isinstance(tolerance, Real) and 0 <= tolerance < 1):
        raise ScenarioError(f"the tolerance must be at least 0 and below 1, not {tolerance!r}")
    budget = _budget(settings, watcher)
    auditor = _auditor(scenario, settings, budget)
    work = partial(auditor.audit, scenario.name, heuristic.label, heuristic, settings.seed, tolerance)
    try:
        return heuristic.supervise(work, budget)
    except OutOfBudgetError as stop:
        raise ScenarioError(f"{scenario.path}: the audit was given up: {stop}") from None


def true_costs(scenario: Scenario, settings: Settings, watcher: Watcher) -> tuple[Iterator[StateRow], bool]:
    """A row for each state, and whether they are only a sample."""
    auditor = _auditor(scenario, settings, _budget(settings, watcher))
    return auditor.rows(settings.seed), auditor.is_sampled


def _budget(settings: Settings, watcher: Watcher) -> Budget:
    report = partial(watcher.on_progress, "audit")
    return Budget(settings.time_limit, interrupt=watcher.interrupt, on_progress=report)


def _auditor(scenario: Scenario, settings: Settings, budget: Budget) -> "AnyAuditor":
    planning = KINDS[scenario.kind].planning
    if planning is None or planning.auditor is None:
        raise ScenarioError(f"{scenario.path}: a {scenario.kind} scenario takes no heuristic of your own")
    try:
        compiled, strongest = compiled_of(planning, scenario.problem), planning.solvers[planning.native][-1]
        return planning.auditor(compiled, settings.options_for(scenario).horizon, budget, strongest.solve)
    except OutOfBudgetError as stop:
        raise ScenarioError(f"{scenario.path}: nothing was audited: {stop}") from None
