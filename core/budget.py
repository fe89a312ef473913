"""How a solver learns that it must stop, and how it says how far it has come."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from .clock import SOLVER_CLOCK

_SECONDS_BETWEEN_REPORTS = 0.1


@dataclass(frozen=True)
class Progress:
    stage: str
    cost: Fraction | None = None
    lower_bound: Fraction | None = None
    expanded: int | None = None
    share_done: float | None = None  # of a stage whose end is known


class OutOfBudgetError(Exception):
    """Unwinds a solver to the place that holds its best plan. The message is the reason."""


class TooLargeError(OutOfBudgetError):
    """A model, table or search would not fit in memory."""


class TimeLeft(float):
    """The seconds that reading has left of a time limit. Messages name the `whole`."""

    whole: float


class Budget:
    """One solver run's clock, which starts now. Any thread may set `interrupt`."""

    def __init__(
        self,
        seconds: float | None = None,
        *,
        interrupt: threading.Event | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self._seconds = seconds or math.inf
        self._limit = seconds.whole if isinstance(seconds, TimeLeft) else self._seconds
        self._started = SOLVER_CLOCK.now()
        self._interrupt = interrupt or threading.Event()
        self._on_progress = on_progress
        self._last_stage = ""
        self._last_report = -math.inf

    @property
    def elapsed(self) -> float:
        return SOLVER_CLOCK.now() - self._started

    @property
    def is_interrupted(self) -> bool:
        return self._interrupt.is_set()

    @property
    def remaining(self) -> float:
        """Seconds left: infinite without a limit, and 0 once interrupted."""
        return 0.0 if self._interrupt.is_set() else max(0.0, self._seconds - self.elapsed)

    @property
    def stop_reason(self) -> str | None:
        """Why the solver must stop now, or None while it may go on."""
        if self._interrupt.is_set():
            return "interrupted"
        if self.elapsed >= self._seconds:
            return f"the time limit of {self._limit:g} s was reached"
        return None

    def share(self, seconds: float) -> "Budget":
        """A clock for part of this run."""
        return Budget(max(seconds, 1e-9), interrupt=self._interrupt, on_progress=self._on_progress)

    def check(self) -> None:
        """Raise OutOfBudgetError if the solver must stop."""
        if reason := self.stop_reason:
            raise OutOfBudgetError(reason)

    def report(self, progress: Progress) -> None:
        """Pass progress on: at once for a new stage, otherwise a few times a second."""
        if self._on_progress is None:
            return
        now = time.monotonic()
        if progress.stage != self._last_stage or now - self._last_report >= _SECONDS_BETWEEN_REPORTS:
            self._last_stage, self._last_report = progress.stage, now
            self._on_progress(progress)
