"""What the user asks of a solver run, and how the caller follows it."""

import threading
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any, cast

from ..adapters.plugins.user_code import UserHeuristic
from ..adapters.plugins.user_constraint import UserConstraint, supervise
from ..core.budget import Progress
from ..core.claims import HORIZON_OPTIONS, Enough, Options
from ..core.constraints import Constraint
from ..core.errors import ScenarioError
from ..core.scenario import MAX_HORIZON, Scenario

DEFAULT_TIME_LIMIT = 60.0
MAX_SEED = 2**31 - 1  # CP-SAT's seed is a 32-bit integer
MAX_TRIES = 10**18  # and restarts; a kernel counts in 64 bits
ALL_METHODS = "all"
STARTS = ("random", "greedy")
MAX_GROWTH = 100
OWN_OPTIONS = ("tries", "restarts", "start", *HORIZON_OPTIONS)  # only some solvers take these

HeuristicLike = str | Callable[[Any], object]  # a name, FILE.py:FUNCTION, cmd:COMMAND or a function
ConstraintLike = str | Constraint | Callable[[], Constraint]  # FILE.py:NAME, an object, a class or a factory


@dataclass(frozen=True, kw_only=True)
class Settings:
    heuristic: HeuristicLike | None = None  # once made: a built-in's name, a UserHeuristic or None
    method: str | Iterable[str] | None = None  # as given; `methods` has the names
    constraints: Sequence[Any] = ()  # each ConstraintLike; once made, a tuple of UserConstraints
    horizon: int | None = None  # overrides the scenario's
    time_limit: float | None = DEFAULT_TIME_LIMIT  # for each solver run; 0 or None means no limit
    seed: int = 0
    trace: bool = False
    certify: bool = False
    presolve: bool = True
    cores: int | None = None  # None: all of them
    tries: int | None = None
    restarts: int | None = None
    start: str | None = None
    first_horizon: int | None = None
    horizon_growth: float | None = None
    one_model: bool = False
    enough: Enough | None = None

    def __post_init__(self) -> None:
        if self.horizon is not None:
            require_whole_number("horizon", self.horizon, MAX_HORIZON)
        require_whole_number("seed", self.seed, MAX_SEED)
        if self.time_limit is not None:
            _require_seconds(self.time_limit)
        for name in ("tries", "restarts"):
            if (count := getattr(self, name)) is not None:
                require_whole_number(f"number of {name}", count, MAX_TRIES)
                object.__setattr__(self, name, int(count))
        if self.first_horizon is not None:
            require_whole_number("first horizon", self.first_horizon, MAX_HORIZON, least=1)
            object.__setattr__(self, "first_horizon", int(self.first_horizon))
        if self.horizon_growth is not None:
            object.__setattr__(self, "horizon_growth", _growth(self.horizon_growth))
        if self.start not in (None, *STARTS):
            raise ScenarioError(f"the start must be {' or '.join(STARTS)}, not {self.start!r}")
        object.__setattr__(self, "heuristic", _resolve(self.heuristic, self.time_limit))
        object.__setattr__(self, "method", _method_names(self.method))
        object.__setattr__(self, "constraints", _guarded(self.constraints, self.time_limit))

    @property
    def methods(self) -> tuple[str, ...]:
        return _method_names(self.method)

    @property
    def user_heuristic(self) -> UserHeuristic | None:
        return self.heuristic if isinstance(self.heuristic, UserHeuristic) else None

    @property
    def user_files(self) -> list[str]:
        owners = [*filter(None, [self.user_heuristic]), *self.constraints]
        return [file for owner in owners for file in owner.files]

    @property
    def constraint_fingerprints(self) -> dict[str, list[str]]:
        """For a log's record of the settings, which has no such key without constraints."""
        return {"constraints": [one.fingerprint for one in self.constraints]} if self.constraints else {}

    @property
    def own_options(self) -> dict[str, Any]:
        """Those of OWN_OPTIONS that the user gave."""
        return {name: value for name in OWN_OPTIONS if (value := getattr(self, name)) is not None}

    def keeping(self, own_options: Collection[str]) -> "Settings":
        """These settings for a solver that takes only some of OWN_OPTIONS."""
        dropped: dict[str, Any] = {name: None for name in OWN_OPTIONS if name not in own_options}
        return replace(self, **dropped)

    def options_for(self, scenario: Scenario) -> Options:
        return Options(
            horizon=scenario.horizon if self.horizon is None else int(self.horizon),
            heuristic=self.heuristic if isinstance(self.heuristic, str) else None,
            user_heuristic=self.user_heuristic,
            seed=int(self.seed),
            cores=self.cores,
            trace=self.trace,
            certify=self.certify,
            presolve=self.presolve,
            one_model=self.one_model,
            enough=self.enough,
            **self.own_options,
        )


@dataclass(frozen=True, kw_only=True)
class Watcher:
    """Hears each solver's progress, under its method's name. Any thread may set `interrupt`."""

    interrupt: threading.Event = field(default_factory=threading.Event)
    on_progress: Callable[[str, Progress], None] = lambda solver, progress: None


def _method_names(method: str | Iterable[str] | None) -> tuple[str, ...]:
    names = list(method) if isinstance(method, Iterable) and not isinstance(method, str) else [method]
    if not all(name is None or isinstance(name, str) for name in names):
        raise ScenarioError(f"a method is given by its name, not as {method!r}")
    return tuple(dict.fromkeys(filter(None, names)))


def _resolve(heuristic: object, time_limit: float | None) -> str | UserHeuristic | None:
    if isinstance(heuristic, str):
        is_own = UserHeuristic.is_meant_by(heuristic)
        return UserHeuristic.from_flag(heuristic, time_limit) if is_own else heuristic
    if heuristic is None or isinstance(heuristic, UserHeuristic):
        return heuristic
    if callable(heuristic):
        return UserHeuristic.from_function(heuristic)
    raise ScenarioError(
        f"a heuristic is a name, FILE.py:FUNCTION, cmd:COMMAND or a function, not {heuristic!r}"
    )


def _guarded(given: object, time_limit: float | None) -> tuple[UserConstraint, ...]:
    """A broken one is refused before any work."""
    is_many = (
        isinstance(given, Iterable) and not isinstance(given, str | Mapping) and not hasattr(given, "step")
    )
    each = [] if given is None else list(cast(Iterable[object], given)) if is_many else [given]
    if any(isinstance(one, Mapping) for one in each):
        raise ScenarioError(
            "a constraint such as {'seats': 2} belongs under the scenario's key 'constraints'"
        )
    guarded = tuple(one if isinstance(one, UserConstraint) else UserConstraint(one) for one in each)
    if new := [one for one in guarded if one not in each]:
        supervise(new, lambda: [one.load() for one in new], time_limit, threading.Event())
    return guarded


def require_whole_number(name: str, value: object, limit: int, least: int = 0) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= limit:
        raise ScenarioError(
            f"the {name} must be a whole number from {least} to the limit of {limit:,}, not {value!r}"
        )


def _growth(value: object) -> float:
    if not isinstance(value, Real) or value <= 1 or not value <= MAX_GROWTH:
        raise ScenarioError(
            f"the horizon growth must be a factor above 1 and at most {MAX_GROWTH}, not {value!r}"
        )
    return float(value)


def _require_seconds(value: object) -> None:
    if not (isinstance(value, Real) and float(value) >= 0):
        raise ScenarioError(f"the time limit must be a number of seconds, or 0 for none, not {value!r}")
