"""Hot loops that run as plain Python on small inputs and compiled by Numba on large ones.

Importing Numba takes longer than a small scenario does, so kernels are interpreted until that would cost
about as much. Both ways give the same results. Importing Numba and compiling are off the solvers' clock.

A kernel may call functions marked `@helper`. It names them, and its constants, directly and never as
`module.name`, for that is how the cache notices a change to them.
"""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ..core.budget import Budget, Progress
from ..core.clock import SOLVER_CLOCK

Ints = NDArray[np.int64]
SmallInts = NDArray[np.int32]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")
Function = TypeVar("Function", bound=Callable[..., Any])

_SECONDS_PER_INTERPRETED_STEP = 5e-7
_SECONDS_WORTH_LOADING_NUMBA = 0.3
_HELPERS: dict[Callable[..., Any], bool] = {}  # whether each is inlined


def helper(function: Function) -> Function:
    """Lets kernels and other helpers call this function. It stays a plain one."""
    _HELPERS[function] = False
    return function


def inlined_helper(function: Function) -> Function:
    """A helper for the innermost loops. It must not allocate, return an array, or divide by zero.

    In return a call is free, where counting references to a plain helper's arrays can cost 25 to 90 ns.
    """
    _HELPERS[function] = True
    return function


class Kernel(Generic[Arguments, Returned]):
    """A decorator. Call the result as `kernel.sized(steps, budget)(arguments)`, with no keywords."""

    interpreted_seconds_left: ClassVar[float] = _SECONDS_WORTH_LOADING_NUMBA
    _abandoned: ClassVar[threading.Thread | None] = None  # a compile that Ctrl-C left running

    def __init__(self, function: Callable[Arguments, Returned]) -> None:
        self._function: Callable[..., Returned] = function
        self._compiled: dict[object, Callable[..., Returned]] = {}

    def sized(self, steps: int, budget: Budget) -> Callable[Arguments, Returned]:
        """The cheaper way to run a call that makes about this many inner steps."""
        seconds = steps * _SECONDS_PER_INTERPRETED_STEP
        return cast(Callable[Arguments, Returned], partial(self._run, seconds, budget))

    def _run(self, seconds: float, budget: Budget, *arguments: Any) -> Returned:
        if seconds < Kernel.interpreted_seconds_left:
            return self._interpreted(arguments)
        Kernel.interpreted_seconds_left = 0.0
        signature = _type_of(arguments)
        if signature not in self._compiled:
            if Kernel._abandoned and Kernel._abandoned.is_alive() and seconds < _SECONDS_WORTH_LOADING_NUMBA:
                return self._function(*arguments)  # Numba would first finish that one
            with SOLVER_CLOCK.stopped():
                self._compiled[signature] = self._compile(arguments, budget)
        return self._compiled[signature](*arguments)

    def _interpreted(self, arguments: tuple[object, ...]) -> Returned:
        started = time.thread_time()
        returned = self._function(*arguments)
        Kernel.interpreted_seconds_left -= time.thread_time() - started
        return returned

    def _compile(self, arguments: tuple[object, ...], budget: Budget) -> Callable[..., Returned]:
        """A compile cannot be stopped, so it has a thread, which goes on for as long as the process does."""
        from .background import Background
        from .jit import Compilation

        compilation = Compilation(self._function, arguments, _HELPERS)
        if compilation.is_stored:
            return compilation.finish()
        compiling = Background(compilation.finish)
        compiling.start()
        while not compiling.ends_within(0.05):
            budget.report(Progress("compiling once, off the clock"))
            if budget.is_interrupted:
                Kernel._abandoned = compiling
                budget.check()
        return compiling.outcome.result()


def _type_of(argument: object) -> object:
    """Tells apart whatever Numba compiles apart, far more quickly than `numba.typeof`."""
    if isinstance(argument, np.ndarray):
        flags = argument.flags
        layout = "C" if flags.c_contiguous else "F" if flags.f_contiguous else "A"
        return argument.dtype, argument.ndim, layout, flags.writeable, flags.aligned
    if isinstance(argument, tuple):
        return type(argument), *map(_type_of, argument)
    return type(argument)
