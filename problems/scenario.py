"""A scenario of any kind, once it has been read."""

from dataclasses import dataclass, field
from typing import Any

MAX_HORIZON = 100_000


@dataclass(frozen=True, kw_only=True)
class Scenario:
    """What `load` returns, and what `solve` and `check` accept in place of a path."""

    name: str
    kind: str
    path: str  # as the user gave it: a file, a bundled name, or - for standard input
    horizon: int | None = None
    problem: Any = field(repr=False)  # the kind's own type, which is not public
