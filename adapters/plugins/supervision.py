"""Runs work that calls a user's code, which may print, and may never return.

The whole of the work moves to another thread, so that a single call costs no switch of threads.
"""

import sys
import threading
import time
from collections.abc import Callable
from types import CodeType
from typing import Any, ClassVar, TextIO

from ...core.budget import Budget, OutOfBudgetError
from ..background import Background, Returned

_SECONDS_BETWEEN_POLLS = 0.05
_SECONDS_OF_GRACE = 0.5  # for a call that is under way when the budget ends


def supervised(work: Callable[[], Returned], budget: Budget, gate: CodeType, complaint: str) -> Returned:
    """What `work` returns. Raises OutOfBudgetError if it is still inside a call of `gate` past the budget."""
    thread, last_in_budget = _Supervised(work), time.monotonic()

    def look() -> None:
        nonlocal last_in_budget
        if not budget.stop_reason:
            last_in_budget = time.monotonic()
        elif time.monotonic() - last_in_budget > _SECONDS_OF_GRACE and thread.is_inside(gate):
            raise OutOfBudgetError(f"{budget.stop_reason}, and {complaint}")

    return _outcome(thread, look)


def watched(work: Callable[[], Returned], look: Callable[[], None]) -> Returned:
    """What `work` returns. Meanwhile `look` is called often, and may raise to give the work up."""
    return _outcome(_Supervised(work), look)


def _outcome(thread: Background[Returned], look: Callable[[], None]) -> Returned:
    try:
        thread.start()
        while not thread.ends_within(_SECONDS_BETWEEN_POLLS):
            look()
    finally:
        thread.abandon()
    return thread.outcome.result()


class _Supervised(Background[Returned]):
    """What it prints goes to standard error, even once it is abandoned, so that it cannot break --json."""

    _lock: ClassVar = threading.Lock()
    _running: ClassVar[set[object]] = set()

    def run(self) -> None:
        try:
            with self._lock:
                self._running.add(self)
                if sys.stdout and not isinstance(sys.stdout, _OutputByThread):
                    sys.stdout = _OutputByThread(sys.stdout)
            super().run()
        finally:
            with self._lock:
                self._running.discard(self)
                if not self._running and isinstance(sys.stdout, _OutputByThread):
                    sys.stdout = sys.stdout.original

    def is_inside(self, code: CodeType) -> bool:
        frame = sys._current_frames().get(self.ident or 0)
        while frame and frame.f_code is not code:
            frame = frame.f_back
        return frame is not None


class _OutputByThread:
    # In Python 3.11 `print` holds no reference to sys.stdout, so one that was ever in use must stay alive.
    _kept: ClassVar[list[object]] = []

    def __init__(self, original: TextIO) -> None:
        self.original = original
        self._kept.append(self)

    def __getattr__(self, name: str) -> Any:
        is_supervised = isinstance(threading.current_thread(), _Supervised)
        return getattr(sys.stderr if is_supervised else self.original, name)
