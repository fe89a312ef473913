"""Holds both solvers to the length that a Moving AI file gives for a trip."""

from dataclasses import replace

from ...adapters.scenarios.trip_files import Trip
from ...core.results import PROVED_IMPOSSIBLE, CheckResult, Result, Verdict


def held_to_length(checked: CheckResult, trip: Trip | None) -> CheckResult:
    if trip is None or checked.verdict is Verdict.ERROR:
        return checked
    for result in checked.results:
        if conflict := _conflict(result, trip):
            fault = f"line {trip.line} gives the length {trip.length}, but {result.solver} {conflict}"
            reason = "; ".join(filter(None, (checked.reason, fault)))
            return replace(checked, verdict=Verdict.DISAGREE, reason=reason)
    return checked


def _conflict(result: Result, trip: Trip) -> str | None:
    stated = trip.length_range
    if result.cost is not None and (stated is None or result.cost < stated[0]):
        return f"has a legal route of {float(result.cost):.10g}"
    if stated is None or result.horizon is not None:  # a horizon may rule the shortest route out
        return None
    if result.status in PROVED_IMPOSSIBLE:
        return "proves that there is no route"
    if result.lower_bound is not None and result.lower_bound > stated[1]:
        return f"proves that no route is under {float(result.lower_bound):.10g}"
    return None
