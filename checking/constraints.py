"""Nothing is given a problem with constraints unless the table of kinds says that it honours them."""

from typing import Any

from ..core.constraints import in_words
from ..core.errors import ScenarioError
from ..core.scenario import Scenario
from ..kinds import KINDS, Planning


def constraints_of(scenario: Scenario) -> tuple[Any, ...]:
    planning = KINDS[scenario.kind].planning
    return planning.constraints.of(scenario.problem) if planning and planning.constraints else ()


def own_constraints(planning: Planning, problem: Any) -> tuple[Any, ...]:
    """Those that a user wrote, which no scenario file can state."""
    rules = planning.constraints
    return tuple(filter(rules.is_own, rules.of(problem))) if rules else ()


def refuse_constraints(scenario: Scenario, who: str, hint: str = "") -> None:
    if constraints := constraints_of(scenario):
        raise ScenarioError(f"{scenario.path}: {who} cannot honour {in_words(constraints)}{hint}")
