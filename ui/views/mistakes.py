"""Where a plan went wrong: the state before the turn, a better move, and what it saves."""

import json
from collections.abc import Iterator
from typing import Any

from ...core.grades import Mistake
from ...core.results import Result
from .view import view_of

_LONGEST_PLAN_SHOWN = 400


def mistake_lines(problem: Any, best: Result, mistake: Mistake) -> Iterator[str]:
    view = view_of(best.kind)
    yield f"The first mistake is {view.length_unit} {mistake.turn}. Before it:"
    yield from (f"  {line}" for line in view.state_lines(problem, mistake.better, mistake.turn - 1))
    yield f"Better: {mistake.advice}."
    yield _saving(best, mistake)
    if len(plan := json.dumps(mistake.better)) <= _LONGEST_PLAN_SHOWN:
        yield f"A best plan that begins like this one: {plan}"


def _saving(best: Result, mistake: Mistake) -> str:
    view = view_of(best.kind)
    as_played = f"after the {view.length_unit} as played"
    if mistake.saves is not None and best.cost is not None:
        figures = (mistake.saves, best.cost + mistake.saves, best.cost)
        saves, after, least = (view.cost_text(best, figure) for figure in figures)
        return f"That saves {saves}: {as_played}, the least {view.cost_name} is {after}, not {least}."
    if mistake.saves_lost:
        after_lost = (best.lost or 0) + mistake.saves_lost
        return f"That saves people: {as_played}, the least weight lost is {after_lost}, not {best.lost}."
    if mistake.effect == "dead-end":
        within = "" if best.horizon is None else " within the horizon"
        return f"{as_played.capitalize()}, no legal plan is left{within}."
    if mistake.effect == "illegal":
        return f"Until then the least {view.cost_name} was in reach."
    return "How much that saves was not proved in time."
