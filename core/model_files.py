"""Models for other solvers, and what ties a solution to the scenario that its model was written for."""

from dataclasses import dataclass
from typing import Any

from .errors import ScenarioError

SIGNATURE = "Written by emberplan"  # begins a model's first line, after the language's comment sign


@dataclass(frozen=True)
class Subject:
    """What a model is written for, or a solution is read against."""

    compiled: Any  # the problem itself, for a kind with no compiler
    horizon: int | None  # a reader has the one that `verify` was given, if any
    fingerprint: str  # eight hexadecimal digits, which change with the map and its rules

    def require_same(self, fingerprint: str, horizon: int | None) -> None:
        """Of what a solution says about its model. With no horizon in force, that of any model will do."""
        if fingerprint != self.fingerprint:
            raise ScenarioError(
                "this solves the model of another scenario, or of this one under other rules; "
                "export the model again"
            )
        if horizon is not None and self.horizon not in (None, horizon):
            raise ScenarioError(
                f"this solves the model for another horizon, {horizon} and not {self.horizon}; "
                f"verify it with --horizon {horizon}"
            )


@dataclass(frozen=True, kw_only=True)
class ModelText:
    text: str
    domain: str | None = None  # PDDL's second file
    objective: str  # in words
    exact: bool  # whether its optimum is the scenario's, within the horizon
    variables: int
    constraints: int
