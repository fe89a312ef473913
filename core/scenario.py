"""A scenario of any kind, once it has been read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .display import Shown

MAX_HORIZON = 100_000


@dataclass(frozen=True, kw_only=True)
class Scenario(Shown):
    """What `load` returns, and what `solve` and `check` accept in place of a path."""

    name: str
    kind: str
    path: str  # as the user gave it: a file, a bundled name, - for standard input, or <mapping>
    horizon: int | None = None
    problem: Any = field(repr=False)  # the kind's own type, which is not public
    # Not public either: the hash of its own file, the files that it names, its keys as they were written,
    # and the folder that paths among them are relative to.
    source_sha256: str = field(default="", repr=False, compare=False)
    named_files: tuple[Path, ...] = field(default=(), repr=False, compare=False)
    written: Mapping[str, object] = field(default_factory=dict, repr=False, compare=False)
    folder: Path = field(default=Path(), repr=False, compare=False)
