"""Results and plans that are handed to `verify` in memory. They are read as their JSON files would be."""

import json
import os
import reprlib
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from ...adapters.outputs.result_json import result_as_json
from ...core.errors import IllegalPlanError, ScenarioError
from ...core.results import Result
from ...core.scenario import Scenario
from ...kinds import KINDS

Held = Result | Mapping[str, Any]
PlanLike = str | os.PathLike[str] | Held

_HOW = "pass a path, a result, or a plan as [{'plan': plan}]"


def listed(scenario: Scenario, plans: PlanLike | Iterable[PlanLike]) -> list[str | Held]:
    """A string is a path. One answer may stand without the brackets of the list."""
    is_one = isinstance(plans, str | os.PathLike | Result | Mapping) or not isinstance(plans, Iterable)
    given: list[Any] = [plans] if is_one else list(plans)  # type: ignore[arg-type]
    for item in given:
        if not isinstance(item, str | os.PathLike | Result | Mapping):
            raise ScenarioError(f"verify got {reprlib.repr(item)} where an answer belongs; {_HOW}")
    if _are_moves(scenario, given):
        raise ScenarioError(f"verify takes each string for a file, but these look like a plan; {_HOW}")
    return [os.fspath(item) if isinstance(item, os.PathLike) else item for item in given]


def as_json(held: Held) -> str:
    try:
        return result_as_json(held) if isinstance(held, Result) else json.dumps(held, default=_plain)
    except (TypeError, ValueError, RecursionError) as error:
        raise ScenarioError(f"this holds what no plan does: {error}") from None


def _plain(value: Any) -> object:
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Fraction):
        return str(value)
    if isinstance(value, range):
        return list(value)
    raise TypeError(f"a value of type {type(value).__name__}")


def _are_moves(scenario: Scenario, given: list[Any]) -> bool:
    planning = KINDS[scenario.kind].planning
    if not (given and planning and planning.load_plan_reader):
        return False
    if not all(isinstance(item, str) and item.isalpha() and not os.path.lexists(item) for item in given):
        return False
    try:
        planning.load_plan_reader().read(scenario.problem, json.dumps({"plan": given}))
    except ScenarioError:
        return False
    except IllegalPlanError:
        pass
    return True
