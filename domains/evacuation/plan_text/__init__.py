"""Reads evacuation plans: typed stops, timetables, and the JSON of a result."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ....core.errors import ScenarioError
from ...answers.statements import Vocabulary
from ...answers.submissions import PlanReader, Submission
from ...answers.tokens import Line, require_at_most
from ..calls import halt_of, has_history
from ..driving import road_map_of
from ..earlier_results import as_divided_in, require_same_town
from ..referee import destination, named_way
from ..road_records import directions_by
from ..rules import EvacuationProblem, Plan
from ..ways import Way
from .grammar import MOST_STOPS, Entry, plan_of
from .timetables import PRINTED_TRUCK, SHEET_HEADING, printed_entries, sheet_entries

_STOP_EXAMPLE = '{"group": 1, "turn": 5} or {"shelter": 0}'
_GOALS = ({"group"}, {"group", "from"}, {"shelter"}, {"halt"}, {"breakdown"})
_TYPES = {"halt": str, "breakdown": str, "roads": list}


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
    shifted = ("group", "shelter", "from") if origin else ()
    return tuple(
        tuple(stop | {key: stop[key] - 1 for key in shifted if key in stop} for stop in day) for day in days
    )


def _is_stop(stop: object) -> bool:
    return (
        isinstance(stop, dict)
        and set(stop) - {"turn", "done", "roads"} in _GOALS
        and all(type(value) is _TYPES.get(key, int) for key, value in stop.items())
    )


def _located(problem: EvacuationProblem, plan: Plan) -> Plan:
    """A map's places are renamed as stops are added, so a halt is wherever its roads lead."""
    roads, days = road_map_of(problem), [[dict(stop) for stop in day] for day in plan]
    # A truck that fetches people from a broken one does not break down sooner.
    ends = [day[-1].get("turn", 0) if day and "breakdown" in day[-1] else math.inf for day in days]
    for truck in sorted(range(min(len(days), len(problem.trucks))), key=ends.__getitem__):
        place = problem.trucks[truck].at
        for stop in days[truck]:
            named = named_way(roads, stop)  # which refuses roads that are not as they were written
            if (noun := halt_of(stop)) and named and named.lists_roads and problem.geography:
                way = named.driven(roads, place, 0, None, despite_closings=True)
                if way is not None:
                    stop[noun] = roads.far_end(way[-1].side) if way else place
            place = destination(problem, days, truck, stop)
    return tuple(map(tuple, days))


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
    def read(
        self, problem: EvacuationProblem, text: str, origin: int | None = None, *, is_earlier: bool = False
    ) -> Submission[Plan]:
        """A result keeps its division. An earlier one, which is to be carried on, must be of this town."""
        if heading := SHEET_HEADING.match(text):
            answer = Submission(plan_of(problem, sheet_entries(problem, text, heading[1])))
        else:
            answer = super().read(problem, text, origin)
        is_replanned = "replanned" in answer.claims
        if is_earlier:
            require_same_town(problem, answer.claims, "trucks", "shelters")
        try:
            divided = as_divided_in(problem, answer.claims)
        except ScenarioError:
            if is_earlier or is_replanned:
                raise
            divided = problem  # the groups have changed since, so the plan's numbers are the scenario's
        if is_earlier:
            require_same_town(divided, answer.claims, "groups")
        plan = answer.plan and _with_ways(divided, answer.plan, answer.claims.get("trucks"))
        if plan and has_history(plan):
            plan, is_replanned = _located(divided, plan), True
        return replace(
            answer, plan=plan, is_replanned=is_replanned, problem=None if divided is problem else divided
        )


READER = _EvacuationReader(
    vocabulary=Vocabulary(cost_words=("distress", "cost"), length_units=("turns",)),
    from_lines=_from_lines,
    from_list=_from_list,
)
