"""Reads evacuation plans: typed stops, timetables, and the JSON of a result."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ....core.errors import ScenarioError
from ...answers.statements import Vocabulary
from ...answers.submissions import PlanReader, Submission
from ...answers.tokens import Line, require_at_most
from ..driving import road_map_of
from ..road_records import directions_by
from ..rules import EvacuationProblem, Plan
from ..ways import Way
from .grammar import MOST_STOPS, Entry, plan_of
from .timetables import PRINTED_TRUCK, SHEET_HEADING, printed_entries, sheet_entries

_STOP_EXAMPLE = '{"group": 1, "turn": 5} or {"shelter": 0}'


def _from_lines(problem: EvacuationProblem, lines: Sequence[Line], origin: int | None) -> Plan:
    if any(PRINTED_TRUCK.match(line.text) for line in lines):
        return plan_of(problem, printed_entries(problem, lines))
    return plan_of(problem, map(Entry, lines), origin or 0)


def _from_list(problem: EvacuationProblem, days: list[Any], origin: int | None) -> Plan | None:
    if days and all(isinstance(day, str) for day in days):
        return None
    for truck, day in enumerate(days):
        if not isinstance(day, list) or not all(map(_is_stop, day)):
            raise ScenarioError(f"truck {truck} needs a list of stops, each like {_STOP_EXAMPLE}")
    require_at_most(MOST_STOPS, sum(map(len, days)), "stops")
    shifts = {"group": origin or 0, "shelter": origin or 0, "turn": 0}
    return tuple(
        tuple({key: value - shifts[key] for key, value in stop.items()} for stop in day) for day in days
    )


def _is_stop(stop: object) -> bool:
    return (
        isinstance(stop, dict)
        and set(stop) - {"turn"} in ({"group"}, {"shelter"})
        and all(type(value) is int for value in stop.values())
    )


def _with_ways(problem: EvacuationProblem, plan: Plan, trucks: object) -> Plan:
    """A result has them beside its plan, under `trucks`."""
    days: list[Any] = list(plan)
    for number, truck in enumerate(trucks[: len(plan)] if isinstance(trucks, list) else ()):
        if not isinstance(truck, dict) or (ways := truck.get("ways")) is None or not plan[number]:
            continue
        remedy = f"remove trucks[{number}].ways, or give the 'plan' alone"
        if not isinstance(ways, list) or len(ways) != len(plan[number]):
            raise ScenarioError(f"truck {number} does not have a way for each of its stops; {remedy}")
        try:
            days[number] = tuple(
                stop
                if way is None
                else stop | {"way": Way([directions_by(road_map_of(problem), way)], remedy)}
                for stop, way in zip(plan[number], ways, strict=True)
            )
        except ScenarioError as error:
            raise ScenarioError(f"{error}; {remedy}") from None
    return tuple(days)


class _EvacuationReader(PlanReader[EvacuationProblem, Plan]):
    def read(self, problem: EvacuationProblem, text: str, origin: int | None = None) -> Submission[Plan]:
        if heading := SHEET_HEADING.match(text):
            return Submission(plan_of(problem, sheet_entries(problem, text, heading[1])))
        answer = super().read(problem, text, origin)
        plan = answer.plan and _with_ways(problem, answer.plan, answer.claims.get("trucks"))
        return replace(answer, plan=plan)


READER = _EvacuationReader(
    vocabulary=Vocabulary(cost_words=("distress", "cost"), length_units=("turns",)),
    from_lines=_from_lines,
    from_list=_from_list,
)
