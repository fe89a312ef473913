"""What the rules make of a draft, for the page to draw while it is being edited."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from ...core.scenario import Scenario
from ...domains.parking.rules import ParkingProblem
from ...domains.rescue.rules import RescueProblem
from ..views.constraints import in_words, seats_of
from ..views.films.parking import neighbours_in_line
from ..views.films.zones import drawn
from ..views.text import capitalised


def _fire(problem: RescueProblem) -> dict[str, Any]:
    from ...domains.pickups import NEVER
    from ...domains.rescue.compiler import burn_turns

    turns = burn_turns(problem)
    turns[turns == NEVER] = -1
    return {"burn_turns": turns.tolist()}


def _rescue(problem: RescueProblem) -> dict[str, Any]:
    fields = drawn(problem)
    return {
        **(_fire(problem) if problem.spreads_every or problem.burns else {}),
        "drawn": fields | {"zones": list(map(asdict, fields["zones"]))},
        "seats": seats_of(problem),
        "sentences": [f"{capitalised(in_words(problem, each))}." for each in problem.constraints],
    }


def _conflicts(problem: ParkingProblem) -> dict[str, Any]:
    return {"conflicts": neighbours_in_line(problem.start or ())}


_PREVIEWS: dict[str, Callable[[Any], dict[str, Any]]] = {"rescue": _rescue, "parking": _conflicts}


def preview_of(scenario: Scenario) -> dict[str, Any]:
    return _PREVIEWS[scenario.kind](scenario.problem) if scenario.kind in _PREVIEWS else {}
