"""Compiled kernels on disk. What is damaged is compiled again, and what cannot be stored is not."""

import hashlib
import pickle
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..core.errors import ScenarioError
from .machine_code import MachineCode, link, platform_key
from .result_files import replacing


def load(function: Callable[..., Any], signature: object) -> Callable[..., Any] | None:
    for file in _files(function, signature):
        with suppress(Exception):
            # The checksum matters, because damaged machine code crashes the process.
            key, code = pickle.loads(zlib.decompress(file.read_bytes()))
            if key == _key(function, signature):
                return link(code)
    return None


def store(function: Callable[..., Any], signature: object, code: MachineCode) -> None:
    entry = zlib.compress(pickle.dumps((_key(function, signature), code)))
    for file in _files(function, signature):
        with suppress(OSError, ScenarioError):
            file.parent.mkdir(parents=True, exist_ok=True)
            with replacing(file) as draft:
                draft.write_bytes(entry)
            return


def _files(function: Callable[..., Any], signature: object) -> Iterator[Path]:
    """Beside the source, as Python keeps bytecode, and then in the user's cache."""
    name = f"{function.__module__}.{function.__name__}.{zlib.crc32(repr(signature).encode()):08x}.kernel"
    yield Path(function.__code__.co_filename).with_name("__pycache__") / name
    from .cache import cache_folder

    yield cache_folder() / name


def _key(function: Callable[..., Any], signature: object) -> bytes:
    """Numbers that the file imports are compiled in too."""
    numbers = [item for item in function.__globals__.items() if isinstance(item[1], int | float)]
    source = Path(function.__code__.co_filename).read_bytes()
    return hashlib.sha256(source + repr((numbers, signature, platform_key())).encode()).digest()
