"""The table of views: for each kind that has plans, its words and its pictures."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from . import rescue


@dataclass(frozen=True, kw_only=True)
class View:
    cost_name: str
    length_unit: str
    plan_lines: Callable[[Any, Any], Iterator[str]]  # from the problem and a legal plan
    trace_lines: Callable[[Any, Any], Iterator[str]]


VIEWS: dict[str, View] = {
    "rescue": View(
        cost_name="distress", length_unit="turn", plan_lines=rescue.plan_lines, trace_lines=rescue.trace_lines
    ),
}
