"""Nothing is given a problem with constraints unless the table of kinds says that it honours them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ..core.constraints import Constraint, in_words
from ..core.errors import BrokenConstraintError, IllegalPlanError, ScenarioError
from ..core.results import Difference
from ..core.scenario import Scenario
from ..kinds import KINDS, Planning


def constraints_of(scenario: Scenario) -> tuple[Constraint, ...]:
    planning = KINDS[scenario.kind].planning
    return planning.constraints.of(scenario.problem) if planning and planning.constraints else ()


def own_constraints(planning: Planning, problem: Any) -> tuple[Constraint, ...]:
    """Those that a user wrote, which no scenario file can state."""
    rules = planning.constraints
    return tuple(filter(rules.is_own, rules.of(problem))) if rules else ()


def refuse_constraints(scenario: Scenario, who: str, hint: str = "") -> None:
    if constraints := constraints_of(scenario):
        raise ScenarioError(f"{scenario.path}: {who} cannot honour {in_words(constraints)}{hint}")


def refused_by_step(
    planning: Planning, problem: Any, plan: Any, suspects: Sequence[Constraint]
) -> Difference | None:
    """For a solution of the model: how the first of them refuses it, if the plan breaks no other rule."""
    assert planning.constraints is not None
    keeping = partial(planning.constraints.keeping, problem)
    try:
        planning.referee(keeping(()), plan, None)
        planning.referee(keeping(tuple(suspects)), plan, None)
    except BrokenConstraintError as broken:
        return Difference(
            constraint=broken.name, forbidden_by="step", turn=broken.turn, why=broken.why, plan=plan
        )
    except IllegalPlanError:
        pass
    return None
