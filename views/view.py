"""What a kind that has plans must provide to be shown."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ..problems.results import Result


@dataclass(frozen=True, kw_only=True)
class View:
    cost_name: str
    length_unit: str
    plan_lines: Callable[[Any, Any], Iterator[str]]  # from the problem and a legal plan
    trace_lines: Callable[[Any, Result], Iterator[str]]  # the result has a plan, a trace or both
