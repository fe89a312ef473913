"""Hot loops that run as plain Python on small inputs and compiled by Numba on large ones.

Importing Numba takes longer than a small scenario does, and a first compile takes seconds. So kernels
are interpreted until that has cost about as much as the import. Both ways give the same results.
A kernel calls no other function of ours, because Numba's cache would not notice a change to it.
"""

import time
from collections.abc import Callable
from functools import cached_property
from typing import ClassVar, Generic, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..problems.budget import Budget, Progress

Ints = NDArray[np.int64]
SmallInts = NDArray[np.int32]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

_SECONDS_PER_INTERPRETED_STEP = 5e-7


class Kernel(Generic[Arguments, Returned]):
    """A decorator. Call the result as `kernel.sized(steps, budget)(arguments)`."""

    interpreted_seconds_left: ClassVar[float] = 0.5

    def __init__(self, function: Callable[Arguments, Returned]) -> None:
        self._function = function

    def sized(self, steps: int, budget: Budget) -> Callable[Arguments, Returned]:
        """The cheaper way to run a call that makes about this many inner steps."""
        if steps * _SECONDS_PER_INTERPRETED_STEP < Kernel.interpreted_seconds_left:
            return self._interpreted
        Kernel.interpreted_seconds_left = 0.0
        if "_compiled" not in vars(self):
            budget.report(Progress("loading compiled code (the first use compiles it, for some seconds)"))
        return self._compiled

    def _interpreted(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        started = time.perf_counter()
        returned = self._function(*args, **kwargs)
        Kernel.interpreted_seconds_left -= time.perf_counter() - started
        return returned

    @cached_property
    def _compiled(self) -> Callable[Arguments, Returned]:
        import numba

        compiled: Callable[Arguments, Returned] = numba.njit(cache=True, nogil=True)(self._function)
        return compiled
