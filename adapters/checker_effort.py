"""Runs the code of `certificate/` on one of our clocks, with its hot loops compiled once and for all."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from ..certificate.effort import Effort, Exhausted
from ..core.budget import Budget, OutOfBudgetError
from .kernel import Kernel

_kernel_of = cache(Kernel)


class BudgetedEffort(Effort):
    """It raises `Exhausted` when the budget is spent, as the checker expects."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget

    def check(self) -> None:
        if reason := self._budget.stop_reason:
            raise Exhausted(reason)

    def kernel(self, function: Callable[..., Any], steps: int) -> Callable[..., Any]:
        return partial(_run, _kernel_of(function).sized(steps, self._budget))


def _run(kernel: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return kernel(*arguments)
    except OutOfBudgetError as stop:
        raise Exhausted(str(stop)) from None
