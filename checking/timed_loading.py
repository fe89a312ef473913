"""Loading a scenario counts towards the time limit of what is then done with it."""

import os
from dataclasses import replace

from ..adapters.scenarios.mappings import LABEL
from ..adapters.scenarios.sources import STDIN, label_of, name_of
from ..adapters.stoppable import UnreadError, reading_within
from ..core.budget import Budget, TimeLeft
from ..core.errors import ScenarioError
from ..core.results import CheckResult, Result, Status, Verdict
from ..core.scenario import Scenario
from ..kinds import KINDS
from .loading import ScenarioLike, load
from .methods import chain_to_solve
from .settings import Settings

_FREE_SHARE, _FREE_SECONDS = 0.05, 0.5  # of the 10% and 3 s by which a command may pass its limit
_LEAST_SECONDS = 2.0  # for reading and solving, however short the limit
_SECONDS_OF_A_LARGE_REPLAY = 0.15


class LoadingTooLongError(ScenarioError):
    def __init__(self, path: str, unread: UnreadError, settings: Settings) -> None:
        self._path, self._kind, self._settings = path, unread.kind, settings
        self._name = unread.name or (unread.kind if path == LABEL else name_of(path))
        self._reason = f"the time limit of {settings.time_limit:g} s was reached while the files were read"
        super().__init__(f"{label_of(path)}: {self._reason}")

    def as_result(self, solver: str | None) -> Result:
        planning = KINDS[self._kind].planning
        assert planning is not None
        method = chain_to_solve(planning, solver, self._settings)[-1]
        return Result(
            name=self._name,
            kind=self._kind,
            solver=method.solver,
            method=method.name,
            status=Status.UNKNOWN,
            reason=self._reason,
        )

    def as_check(self) -> CheckResult:
        return CheckResult(
            name=self._name, path=self._path, verdict=Verdict.INCONCLUSIVE, reason=self._reason
        )


def load_in_time(
    given: ScenarioLike,
    settings: Settings,
    *,
    runs: int = 1,
    outputs: int = 0,
    charge_pickup_turn: bool = False,
) -> tuple[Scenario, Settings]:
    """With the settings for each of so many runs. Raises LoadingTooLongError.

    Their limit is what reading leaves, less the time for refereeing a large plan and for slow outputs.
    """
    limit = settings.time_limit or 0
    is_timed = limit and given != STDIN  # to wait for standard input is no work
    budget = Budget(max(limit * runs, _LEAST_SECONDS) if is_timed else None)
    try:
        with reading_within(budget):
            scenario = (
                given if isinstance(given, Scenario) else load(given, charge_pickup_turn=charge_pickup_turn)
            )
    except UnreadError as unread:
        path = os.fspath(given) if isinstance(given, str | os.PathLike) else LABEL
        raise LoadingTooLongError(path, unread, settings) from None
    afterwards = (1 + outputs) * _replay_seconds(scenario) - _FREE_SHARE * limit
    afterwards = max(0, min(afterwards, (limit - budget.elapsed / runs) / 2))  # the plan comes first
    if not is_timed or (taken := (budget.elapsed - _FREE_SECONDS) / runs + afterwards) <= 0:
        return scenario, settings
    left = TimeLeft(max(limit - taken, min(limit, _LEAST_SECONDS - budget.elapsed), 1e-3))
    left.whole = limit
    return scenario, replace(settings, time_limit=left)


def is_large(scenario: Scenario) -> bool:
    """Whether its picture, or the check of its task, may take seconds."""
    return _replay_seconds(scenario) > _SECONDS_OF_A_LARGE_REPLAY


def _replay_seconds(scenario: Scenario) -> float:
    return getattr(scenario.problem, "replay_seconds", 0.0)
