"""The clock that time limits and reported seconds go by. It stands still while a kernel is compiled."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Clock:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stoppers = 0
        # Seconds left out so far, and since when it stands. One value, so that a reader needs no lock.
        self._state: tuple[float, float | None] = (0.0, None)

    def now(self) -> float:
        left_out, stopped_at = self._state
        return (time.monotonic() if stopped_at is None else stopped_at) - left_out

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """It stands for as long as any thread is inside."""
        self._count_stoppers(+1)
        try:
            yield
        finally:
            self._count_stoppers(-1)

    def _count_stoppers(self, change: int) -> None:
        with self._lock:
            self._stoppers += change
            reading, real = self.now(), time.monotonic()
            self._state = (real - reading, real if self._stoppers else None)


# One for the process, as a compile holds up all of its threads.
SOLVER_CLOCK = Clock()
