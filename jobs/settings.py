"""What the user asks of a solver run, and how the caller follows it."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Integral, Real

from ..problems.budget import Progress
from ..problems.claims import Options
from ..problems.errors import ScenarioError
from ..problems.scenario import MAX_HORIZON, Scenario

DEFAULT_TIME_LIMIT = 60.0
MAX_SEED = 2**31 - 1  # CP-SAT's seed is a 32-bit integer


@dataclass(frozen=True, kw_only=True)
class Settings:
    heuristic: str | None = None
    horizon: int | None = None  # overrides the scenario's
    time_limit: float | None = DEFAULT_TIME_LIMIT  # for each solver run; 0 or None means no limit
    seed: int = 0
    presolve: bool = True

    def __post_init__(self) -> None:
        if self.horizon is not None:
            _require_whole_number("horizon", self.horizon, MAX_HORIZON)
        _require_whole_number("seed", self.seed, MAX_SEED)
        if self.time_limit is not None:
            _require_seconds(self.time_limit)

    def options_for(self, scenario: Scenario) -> Options:
        horizon = scenario.horizon if self.horizon is None else int(self.horizon)
        return Options(horizon=horizon, heuristic=self.heuristic, seed=int(self.seed), presolve=self.presolve)


@dataclass(frozen=True, kw_only=True)
class Watcher:
    """Hears each solver's progress, under the solver's name. Any thread may set `interrupt`."""

    interrupt: threading.Event = field(default_factory=threading.Event)
    on_progress: Callable[[str, Progress], None] = lambda solver, progress: None


def _require_whole_number(name: str, value: object, limit: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not 0 <= int(value) <= limit:
        raise ScenarioError(
            f"the {name} must be a whole number from 0 to the limit of {limit:,}, not {value!r}"
        )


def _require_seconds(value: object) -> None:
    if not (isinstance(value, Real) and float(value) >= 0):
        raise ScenarioError(f"the time limit must be a number of seconds, or 0 for none, not {value!r}")
