"""What an audit of a user's heuristic finds."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from .display import Shown
from .results import number_and_fraction


class StateRow(NamedTuple):
    state: list[str]  # drawn in rows
    horizon: int | None  # what is left of it
    true_cost: Fraction | None  # None: no goal can be reached


@dataclass(frozen=True, kw_only=True)
class Overestimate:
    state: tuple[str, ...]  # drawn in rows
    estimate: float
    true_cost: Fraction


@dataclass(frozen=True, kw_only=True)
class Inconsistency:
    """The estimate falls by more than the step costs."""

    state: tuple[str, ...]
    estimate: float
    successor: tuple[str, ...]
    successor_estimate: float
    step_cost: Fraction


@dataclass(frozen=True, kw_only=True)
class AuditResult(Shown):
    """One heuristic on one scenario. The examples are the smallest that were found."""

    name: str
    heuristic: str
    states: int
    sampled: bool  # if so, finding no fault proves nothing
    overestimates: int
    overestimate: Overestimate | None
    inconsistencies: int
    inconsistency: Inconsistency | None
    expanded: int | None  # by A* with this heuristic; None if it did not finish
    expanded_with_zero: int | None

    def to_dict(self) -> dict[str, Any]:
        """The object that `audit --json` prints, ready for `json.dumps`."""
        return _as_json(self)


def _as_json(finding: object) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in vars(finding).items():
        if isinstance(value, Fraction):
            fields |= number_and_fraction(key, value)
        elif isinstance(value, Overestimate | Inconsistency):
            fields[key] = _as_json(value)
        elif isinstance(value, float) and abs(value) == float("inf"):
            fields[key] = None  # JSON has no infinity
        else:
            fields[key] = list(value) if isinstance(value, tuple) else value
    return fields
