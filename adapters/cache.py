"""Tables that are slow to build, kept in the user's cache folder."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from ..core.errors import ScenarioError
from .outputs.result_files import replacing

Table = NDArray[np.uint8]


def cache_folder() -> Path:
    return Path(os.environ.get("EMBERPLAN_CACHE") or user_cache_path("emberplan"))


def cached_table(name: str, build: Callable[[], Table]) -> Table:
    """The stored table of this name. One that is missing or damaged is built, and stored if it can be."""
    file = cache_folder() / f"{name}.npz"
    # The archive's checksum finds damage, and the name inside finds a file in the wrong place.
    with suppress(Exception), file.open("rb") as stream, np.load(stream) as archive:
        stored: Table = archive[name]
        return stored
    table = build()
    with suppress(OSError, ScenarioError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as draft:
            np.savez(draft, allow_pickle=False, **{name: table})
    return table
