"""Hot loops that run as plain Python on small inputs and compiled by Numba on large ones.

Loading a compiled kernel takes longer than a small scenario does, and a first compile takes seconds. So
kernels are interpreted until that has cost about as much. Both ways give the same results.
A kernel calls no other function of ours, because the cache would not notice a change to it.
"""

import time
from collections.abc import Callable, Hashable
from functools import cache, partial
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ..core.budget import Budget, Progress

Ints = NDArray[np.int64]
SmallInts = NDArray[np.int32]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

_SECONDS_PER_INTERPRETED_STEP = 5e-7
_SECONDS_WORTH_A_COMPILE = 0.5
_SECONDS_WORTH_A_LOAD = 0.02
_LEFT_WHEN_LOADING_PAYS = _SECONDS_WORTH_A_COMPILE - _SECONDS_WORTH_A_LOAD


class Kernel(Generic[Arguments, Returned]):
    """A decorator. Call the result as `kernel.sized(steps, budget)(arguments)`, with no keywords."""

    interpreted_seconds_left: ClassVar[float] = _SECONDS_WORTH_A_COMPILE

    def __init__(self, function: Callable[Arguments, Returned]) -> None:
        self._function: Callable[..., Returned] = function
        self._compiled: dict[object, Callable[..., Returned] | None] = {}  # None: it is not on disk

    def sized(self, steps: int, budget: Budget) -> Callable[Arguments, Returned]:
        """The cheaper way to run a call that makes about this many inner steps."""
        seconds = steps * _SECONDS_PER_INTERPRETED_STEP
        return cast(Callable[Arguments, Returned], partial(self._run, seconds, budget))

    def _run(self, seconds: float, budget: Budget, *arguments: Any) -> Returned:
        if Kernel.interpreted_seconds_left - seconds > _LEFT_WHEN_LOADING_PAYS:
            return self._interpreted(arguments)
        signature = tuple(map(_type_of, arguments))
        if signature not in self._compiled:
            from .kernel_cache import load

            Kernel.interpreted_seconds_left = min(Kernel.interpreted_seconds_left, _LEFT_WHEN_LOADING_PAYS)
            self._compiled[signature] = load(self._function, signature)
        compiled = self._compiled[signature]
        if compiled is None:
            if seconds < Kernel.interpreted_seconds_left:
                return self._interpreted(arguments)
            Kernel.interpreted_seconds_left = 0.0
            compiled = self._compile_within(budget, signature, arguments)
        return compiled(*arguments)

    def _interpreted(self, arguments: tuple[object, ...]) -> Returned:
        started = time.perf_counter()
        returned = self._function(*arguments)
        Kernel.interpreted_seconds_left -= time.perf_counter() - started
        return returned

    def _compile_within(
        self, budget: Budget, signature: object, arguments: tuple[object, ...]
    ) -> Callable[..., Returned]:
        """A compile cannot be stopped, so it has a thread, which goes on for as long as the process does."""
        from .background import Background

        compiling = Background(lambda: self._compile(signature, arguments))
        compiling.start()
        while not compiling.ends_within(0.05):
            budget.report(Progress("compiling, which happens only once"))
            budget.check()
        return compiling.outcome.result()

    def _compile(self, signature: object, arguments: tuple[object, ...]) -> Callable[..., Returned]:
        from .kernel_cache import store
        from .machine_code import compile_for

        compiled, code = compile_for(self._function, arguments)
        if code:
            store(self._function, signature, code)
        self._compiled[signature] = compiled
        return cast(Callable[..., Returned], compiled)


def _type_of(argument: object) -> object:
    """Tells apart whatever Numba compiles apart."""
    if isinstance(argument, np.ndarray):
        flags = argument.flags
        layout = "C" if flags.c_contiguous else "F" if flags.f_contiguous else "A"
        return argument.dtype, argument.ndim, layout, flags.writeable, flags.aligned
    if isinstance(argument, tuple):
        return getattr(argument, "_fields", ()), *map(_type_of, argument)
    return _scalar_type(cast(Hashable, type(argument)))


@cache
def _scalar_type(kind: type) -> str:
    return (
        np.dtype(kind).name if kind in (bool, int, float) or issubclass(kind, np.generic) else kind.__name__
    )
