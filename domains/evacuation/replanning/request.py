"""Reads what a replanning is given: the turn, the broken trucks and the earlier plan."""

import reprlib
from collections.abc import Collection
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from ....core.errors import ScenarioError
from ....core.scenario import Scenario
from ..clock import TimeOfDay, TurnOrTime, require_plain_turn, time_at, turn_of
from ..plan_text import READER
from ..rules import EvacuationProblem, Plan
from ..time_words import time_of, turn_and_time
from ..titles import title

_MOST_TRUCKS_LISTED = 12


class Request(NamedTuple):
    at: int
    broken: frozenset[int]

    @staticmethod
    def of(scenario: Scenario, at: object, broken: Collection[object]) -> "Request":
        try:
            return Request(
                _turn(scenario.problem, at), frozenset(_truck(scenario.problem, one) for one in broken)
            )
        except ValueError as error:
            raise ScenarioError(f"{scenario.path}: {error}") from None


def read_request(problem: EvacuationProblem, text: str, request: Request) -> tuple[EvacuationProblem, Plan]:
    """The problem with its groups divided as the plan has them, and the plan with a day for every truck."""
    answer = READER.read(problem, text, is_earlier=True)
    if answer.plan is None:
        raise ScenarioError("it has no plan to go on from; 'solve' plans from the start")
    replanned = answer.claims.get("replanned")
    if isinstance(replanned, dict) and isinstance(at := replanned.get("at"), int) and at > request.at:
        raise ScenarioError(
            f"it was planned anew on turn {turn_and_time(problem, at)}, so it cannot be on an earlier one"
        )
    if (more := len(problem.trucks) - len(answer.plan)) < 0:
        raise ScenarioError(
            f"the plan is for another scenario: it has {len(answer.plan)} trucks, and this one "
            f"{len(problem.trucks)}; keep a broken truck listed, and name it as broken"
        )
    return answer.problem or problem, (*answer.plan, *[()] * more)


def _turn(problem: EvacuationProblem, at: object) -> int:
    try:
        read: int | TimeOfDay = TypeAdapter(TurnOrTime).validate_python(None if isinstance(at, bool) else at)
    except ValidationError:
        raise ValueError(
            f"the turn to replan at is a whole number from 0, or a time such as 16:05, not {reprlib.repr(at)}"
        ) from None
    if isinstance(read, int) and problem.clock is not None:
        require_plain_turn(read, problem.clock, problem.turn_seconds)
    turn = turn_of(read, problem.clock, problem.turn_seconds, rounds_up=True)
    if isinstance(read, TimeOfDay) and not turn and read.seconds != problem.clock:
        raise ValueError(
            f"{time_at(read.seconds, 0)} is before the clock's {time_of(problem, 0)}, when the plan begins"
        )
    return turn


def _truck(problem: EvacuationProblem, given: object) -> int:
    """By name or number. A name that is a number must not be another truck's."""
    text, trucks = " ".join(str(given).casefold().split()), problem.trucks
    found = {at for at in range(len(trucks)) if text in (str(at), f"#{at}", f"truck {at}")}
    if isinstance(given, str):
        found |= {
            at for at, one in enumerate(trucks) if text == " ".join((one.name or "").casefold().split()) != ""
        }
    if len(found) == 1:
        return found.pop()
    listed = sorted(found) or range(len(trucks))
    names = ", ".join(title("truck", at, trucks[at].name) for at in listed[:_MOST_TRUCKS_LISTED])
    names += ", ..." * (len(listed) > _MOST_TRUCKS_LISTED)
    if found:
        raise ValueError(f"{reprlib.repr(given)} may be any of {names}; write its number as '#{min(found)}'")
    raise ValueError(f"there is no truck {reprlib.repr(given)}; there are {names}")
