"""Users' constraints join the scenario's own, so that all that follows treats both alike."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..adapters.background import Returned
from ..adapters.user_constraint import supervise
from ..core.errors import ScenarioError
from ..core.scenario import Scenario
from ..kinds import KINDS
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
