"""Numba's cache, made harmless: what is damaged is compiled again, and what cannot be stored is not."""

import pickle
import zlib
from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.serialize import dumps


def keep_on_disk(dispatcher: Any) -> None:
    """In place of `cache=True`."""
    with suppress(RuntimeError, OSError):  # no folder is writable
        cache = FunctionCache(dispatcher.py_func)
        cache._cache_file = _CheckedFiles(cache._cache_file)
        dispatcher._cache = cache
        cache._guard_against_spurious_io_errors = lambda: suppress(OSError)


class _CheckedFiles:
    """Adds a checksum to each entry, because loading damaged machine code crashes the process."""

    def __init__(self, files: Any) -> None:
        self._files = files
        self.flush = files.flush

    def load(self, key: object) -> object:
        with suppress(Exception):
            checksum, entry = self._files.load(key)
            if zlib.crc32(entry) == checksum:
                its_key, compiled = pickle.loads(entry)
                return compiled if its_key == key else None
        return None

    def save(self, key: object, compiled: object) -> None:
        entry = dumps((key, compiled))
        checked = zlib.crc32(entry), entry
        try:
            self._files.save(key, checked)
        except Exception:  # saving reads the index, which can be damaged in any way
            self.flush()
            self._files.save(key, checked)
