"""Limits on time and memory, and speed. Nothing here can change what is proved."""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any

from .reading import Unproved

_STEPS_WORTH_COMPILING = 1_500_000


class Exhausted(Unproved):
    """Time or room ran out, so a claim is not proved, though it may be true."""


def require_room(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise Exhausted(f"{what} would pass the checker's limit of {limit:,}")


class Effort:
    def __init__(self, should_stop: Callable[[], object] = lambda: False) -> None:
        self._should_stop, self._steps = should_stop, 0

    def check(self) -> None:
        if self._should_stop():
            raise Exhausted("the checker ran out of time")

    def kernel(self, function: Callable[..., Any], steps: int) -> Callable[..., Any]:
        """A hot loop that is to make about so many steps: as it is, or compiled once there is much to do."""
        self._steps += steps
        return _compiled(function) if self._steps > _STEPS_WORTH_COMPILING else function


@cache
def _compiled(function: Callable[..., Any]) -> Any:
    if find_spec("numba") is None:
        return function
    import numba

    return numba.njit(function)
