"""Users' constraints join the scenario's own. Only what says that it honours them is given either."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..adapters.background import Returned
from ..adapters.plugins.user_constraint import supervise
from ..core.constraints import Constraint, in_words
from ..core.errors import BrokenConstraintError, IllegalPlanError, ScenarioError
from ..core.results import Difference
from ..core.scenario import Scenario
from ..kinds import KINDS, Planning
from .settings import Settings, Watcher


def constrained(scenario: Scenario, settings: Settings) -> Scenario:
    """The scenario with the settings' constraints, each once."""
    if not settings.constraints:
        return scenario
    add = KINDS[scenario.kind].add_constraints
    if add is None:
        raise ScenarioError(
            f"{scenario.path}: a {scenario.kind} scenario takes no constraints; a rescue does"
        )
    return replace(scenario, problem=add(scenario.problem, settings.constraints))


def under_constraints(
    work: Callable[[Scenario], Returned], scenario: Scenario, settings: Settings, watcher: Watcher
) -> Returned:
    """Work on the constrained scenario, which ends in an error if a constraint hangs."""
    if not settings.constraints:
        return work(scenario)
    on_it = partial(work, constrained(scenario, settings))
    return supervise(settings.constraints, on_it, settings.time_limit, watcher.interrupt)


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
