"""Holds the reading of large files to a time limit. It is ambient, so only slow readers have to know."""

import gc
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from ..core.budget import Budget, OutOfBudgetError
from .background import Background

Read = TypeVar("Read")

_BUDGET: ContextVar[Budget] = ContextVar("reading")


class UnreadError(OutOfBudgetError):
    """The time ran out in a scenario of this kind, which may have given its name."""

    def __init__(self, kind: str, name: str | None) -> None:
        self.kind, self.name = kind, name


@contextmanager
def reading_within(budget: Budget) -> Iterator[None]:
    token = _BUDGET.set(budget)
    try:
        yield
    finally:
        _BUDGET.reset(token)


def in_time(read: Callable[[], Read], kind: str, name: str | None) -> Read:
    """Map libraries cannot be asked to stop, so under a limit they get a thread that can be left behind."""
    budget, was_collecting = _BUDGET.get(Budget()), gc.isenabled()
    gc.disable()  # it would go through the roads again and again as they are made
    try:
        if budget.remaining == math.inf:
            return read()
        reading = Background(read)
        reading.start()
        try:
            while not reading.ends_within(0.05):
                if budget.stop_reason:
                    raise UnreadError(kind, name)
        finally:
            reading.abandon()
        return reading.outcome.result()
    finally:
        if was_collecting:
            gc.enable()
