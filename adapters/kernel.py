"""Hot loops that run as plain Python on small inputs and compiled by Numba on large ones.

Importing Numba takes longer than a small scenario does, and a first compile takes seconds. So kernels
are interpreted until that has cost about as much as the import. Both ways give the same results.
A kernel calls no other function of ours, because Numba's cache would not notice a change to it.
"""

import time
from collections.abc import Callable
from typing import ClassVar, Generic, ParamSpec, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ..core.budget import Budget, Progress
from .background import Background

Ints = NDArray[np.int64]
SmallInts = NDArray[np.int32]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

_SECONDS_PER_INTERPRETED_STEP = 5e-7
_SECONDS_TO_LOAD = 1.0  # longer than this, and the cache was cold


class Kernel(Generic[Arguments, Returned]):
    """A decorator. Call the result as `kernel.sized(steps, budget)(arguments)`."""

    interpreted_seconds_left: ClassVar[float] = 0.5

    def __init__(self, function: Callable[Arguments, Returned]) -> None:
        self._function = function
        self._compiled: Callable[Arguments, Returned] | None = None

    def sized(self, steps: int, budget: Budget) -> Callable[Arguments, Returned]:
        """The cheaper way to run a call that makes about this many inner steps."""
        if steps * _SECONDS_PER_INTERPRETED_STEP < Kernel.interpreted_seconds_left:
            return self._interpreted
        Kernel.interpreted_seconds_left = 0.0

        def compiling_first(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
            return self._compile_within(budget, args)(*args, **kwargs)

        return self._compiled or compiling_first

    def _interpreted(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        started = time.perf_counter()
        returned = self._function(*args, **kwargs)
        Kernel.interpreted_seconds_left -= time.perf_counter() - started
        return returned

    def _compile_within(self, budget: Budget, args: tuple[object, ...]) -> Callable[Arguments, Returned]:
        """A compile cannot be stopped, so it has a thread, which goes on for as long as the process does."""
        compiling = Background(lambda: self._compile(args))
        compiling.start()
        patience = _SECONDS_TO_LOAD
        while not compiling.ends_within(patience):
            budget.report(Progress("compiling, which happens only once"))
            budget.check()
            patience = 0.05
        self._compiled = compiling.outcome.result()
        return self._compiled

    def _compile(self, args: tuple[object, ...]) -> Callable[Arguments, Returned]:
        import numba

        from .kernel_cache import keep_on_disk

        dispatcher = numba.njit(nogil=True)(self._function)
        keep_on_disk(dispatcher)
        dispatcher.compile(tuple(map(numba.typeof, args)))
        return cast(Callable[Arguments, Returned], dispatcher)
