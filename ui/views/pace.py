"""How long a slow picture may take. It is ambient, so that only the code that loops has to know."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


class SkippedError(Exception):
    """An output was given up on purpose. The message says why."""


@dataclass(frozen=True)
class Pace:
    interrupt: threading.Event = field(default_factory=threading.Event)
    deadline: float = math.inf  # by SOLVER_CLOCK
    tell: Callable[[str], None] = lambda message: None

    def stop_if_interrupted(self) -> None:
        if self.interrupt.is_set():
            raise SkippedError("the command was interrupted")


_CURRENT: ContextVar[Pace] = ContextVar("pace")


def current_pace() -> Pace:
    return _CURRENT.get(Pace())


@contextmanager
def keeping(pace: Pace) -> Iterator[None]:
    token = _CURRENT.set(pace)
    try:
        yield
    finally:
        _CURRENT.reset(token)
