"""Compiles a kernel with Numba, and makes up for what Numba's cache does not notice.

That cache watches only the kernel's own file, and it runs damaged machine code. So all that a kernel is made
from goes into the name that it is cached under, and a checksum lies beside Numba's files.
"""

import hashlib
import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numba
import numpy as np
from numba.extending import is_jitted, register_jitable

AnyFunction = Callable[..., Any]

# By whether a helper is inlined. `_nrt=False` is how `register_jitable` documents doing without allocation,
# and so without reference counts. A helper would inherit what is not stated from its caller.
_OPTIONS = {
    True: {"forceinline": True, "_nrt": False, "error_model": "numpy"},
    False: {"forceinline": False, "_nrt": True, "error_model": "python"},
}


class Compilation:
    """One kernel, for arguments of one set of types. `helpers` says of each whether it is inlined."""

    def __init__(
        self, kernel: AnyFunction, arguments: tuple[object, ...], helpers: Mapping[AnyFunction, bool]
    ) -> None:
        for function, is_inlined in list(helpers.items()):
            _register(function, is_inlined)
        self._types = tuple(map(numba.typeof, arguments))
        made_from = (sys.version, numba.__version__, _described(arguments), *_ingredients(kernel, helpers))
        self._name = f"{kernel.__name__}_{hashlib.sha256(repr(made_from).encode()).hexdigest()[:16]}"
        renamed = FunctionType(kernel.__code__, kernel.__globals__, argdefs=kernel.__defaults__)
        renamed.__qualname__ = self._name
        self._folder: Path | None = None
        self._dispatcher: Any = numba.njit(nogil=True)(renamed)
        self.is_stored = False
        if is_jitted(self._dispatcher):  # it is not under NUMBA_DISABLE_JIT
            with suppress(RuntimeError, OSError):  # no folder can be written
                cached: Any = numba.njit(cache=True, nogil=True)(renamed)
                self._folder = Path(cached.stats.cache_path)
                self.is_stored = self._keep_if_intact(self._folder)
                self._dispatcher = cached

    def finish(self) -> AnyFunction:
        """The kernel as machine code, from the cache if it is there."""
        if is_jitted(self._dispatcher):
            with suppress(OSError):  # a full disk loses only the stored copy
                self._dispatcher.compile(self._types)
                if self._folder and self._dispatcher.stats.cache_misses:
                    (self._folder / f"{self._name}.sha256").write_bytes(self._checksum(self._folder))
        compiled: AnyFunction = self._dispatcher
        return compiled

    def _keep_if_intact(self, folder: Path) -> bool:
        with suppress(OSError):
            if (folder / f"{self._name}.sha256").read_bytes() == self._checksum(folder):
                return True
        for file in self._files(folder):
            file.unlink(missing_ok=True)
        return False

    def _checksum(self, folder: Path) -> bytes:
        return hashlib.sha256(b"".join(file.read_bytes() for file in self._files(folder))).digest()

    def _files(self, folder: Path) -> list[Path]:
        return sorted(folder.glob(f"*{self._name}*.nb[ic]"))


@cache
def _register(function: AnyFunction, is_inlined: bool) -> None:
    register_jitable(**_OPTIONS[is_inlined])(function)


def _ingredients(function: AnyFunction, helpers: Mapping[AnyFunction, bool]) -> Iterator[object]:
    """The source and the constants of this function and of the helpers that it calls."""
    yield Path(inspect.getfile(function)).read_bytes(), function.__defaults__
    for name in _names_in(function.__code__):
        value = function.__globals__.get(name)
        if isinstance(value, FunctionType) and value in helpers and value is not function:
            yield _OPTIONS[helpers[value]], *_ingredients(value, helpers)
        elif isinstance(value, np.ndarray):
            yield name, value.dtype, value.tolist()
        elif isinstance(value, int | float | str | tuple | np.generic):
            yield name, value
        elif isinstance(value, type):
            yield name, getattr(value, "_fields", ())


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _described(argument: object) -> object:
    """Its type in words. Numba's own words for a named tuple leave out the fields' names."""
    if isinstance(argument, tuple):
        return type(argument), getattr(argument, "_fields", ()), *map(_described, argument)
    return str(numba.typeof(argument))
