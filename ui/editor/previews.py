"""What the rules make of a draft, for the page to draw while it is being edited."""

from collections.abc import Callable
from typing import Any

from ...core.scenario import Scenario
from ...domains.parking.rules import ParkingProblem
from ...domains.rescue.rules import RescueProblem
from ..views.films.parking import neighbours_in_line


def _fire(problem: RescueProblem) -> dict[str, Any]:
    from ...domains.pickups import NEVER
    from ...domains.rescue.compiler import burn_turns

    turns = burn_turns(problem)
    turns[turns == NEVER] = -1
    return {"burn_turns": turns.tolist()}


def _conflicts(problem: ParkingProblem) -> dict[str, Any]:
    return {"conflicts": neighbours_in_line(problem.start or ())}


_PREVIEWS: dict[str, Callable[[Any], dict[str, Any]]] = {"rescue": _fire, "parking": _conflicts}


def preview_of(scenario: Scenario) -> dict[str, Any]:
    return _PREVIEWS[scenario.kind](scenario.problem) if scenario.kind in _PREVIEWS else {}
