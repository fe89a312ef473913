"""Holds libraries that cannot be asked to stop to a budget. That of reading is ambient, for slow readers."""

import gc
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from ..core.budget import Budget, OutOfBudgetError
from .background import Background

Returned = TypeVar("Returned")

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


def in_time(read: Callable[[], Returned], kind: str, name: str | None) -> Returned:
    budget, was_collecting = _BUDGET.get(Budget()), gc.isenabled()
    gc.disable()  # it would go through the roads again and again as they are made
    try:
        return read() if budget.remaining == math.inf else within(budget, read)
    except OutOfBudgetError:
        raise UnreadError(kind, name) from None
    finally:
        if was_collecting:
            gc.enable()


def within(budget: Budget, work: Callable[[], Returned]) -> Returned:
    """On a thread that is left behind with an OutOfBudgetError."""
    working = Background(work)
    working.start()
    try:
        while not working.ends_within(0.05):
            budget.check()
    finally:
        working.abandon()
    return working.outcome.result()
