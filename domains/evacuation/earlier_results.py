"""Holds a scenario against the result of an earlier version of it, whose numbers must keep their meaning."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from ...core.errors import ScenarioError
from .dividing import Share, divided_as
from .rules import EvacuationProblem, Group

Rows = Sequence[Mapping[str, Any]]

_NEAR = {"lon": 1e-5, "lat": 1e-5, "x": 1.0, "y": 1.0}  # about a metre


def as_divided_in(problem: EvacuationProblem, result: Mapping[str, Any]) -> EvacuationProblem:
    """New closings or trucks may divide a group differently, but its parts may be on their way."""
    try:
        earlier = _shares_in(_rows(result, "people"))
    except (KeyError, TypeError, ValueError):
        raise ScenarioError("its 'people' are not as 'solve' wrote them") from None
    whole, now = problem.undivided or problem, _shares_of(problem.groups)
    if len(now) != len(whole.groups):  # the file itself lists parts, as `compile` wrote it
        return problem
    division = [*now]
    for number, (shares, group) in enumerate(zip(earlier, whole.groups, strict=False)):
        if len(shares) == len(now[number]) == 1:
            continue
        if (sum(map(sum, shares)), sum(one.wheelchairs for one in shares)) != (group.size, group.wheelchairs):
            raise ScenarioError(
                f"the file's group {number} is divided, and its count is not the plan's; "
                "unless the plan is for another scenario, list further people as a new group, last"
            )
        division[number] = shares
    return problem if division == now else divided_as(whole, division)


def require_same_town(problem: EvacuationProblem, result: Mapping[str, Any], *lists: str) -> None:
    """In these of "groups", "trucks" and "shelters". The scenario may list more of each, last."""
    if (kind := result.get("kind", "evacuation")) != "evacuation":
        raise ScenarioError(f"this is a result for the kind {str(kind)!r:.40}, not evacuation")
    for parts in lists:
        rows, listed = _rows(result, "people" if parts == "groups" else parts), getattr(problem, parts)
        if len(rows) > len(listed):
            raise ScenarioError(
                f"the plan is for another scenario: it has {len(rows)} {parts}, and this one {len(listed)}"
            )
        for number, row in enumerate(rows):
            if not _is_at(problem, parts, number, row):
                raise ScenarioError(
                    f"the plan is for another scenario: its {parts[:-1]} {number} is not where this one's "
                    f"is; keep the {parts} as they were, and list new ones last"
                )


def _is_at(problem: EvacuationProblem, parts: str, number: int, row: Mapping[str, Any]) -> bool:
    """A map's places are renamed as stops are added, so there the coordinates count."""
    geography = problem.geography
    if geography is None or not all(isinstance(row.get(axis), int | float) for axis in geography.axes):
        return bool(row.get("at") == getattr(problem, parts)[number].at)
    point = getattr(geography, parts)[number].point
    return all(
        math.isclose(row[axis], value, abs_tol=_NEAR[axis])
        for axis, value in zip(geography.axes, point, strict=True)
    )


def _rows(result: Mapping[str, Any], key: str) -> Rows:
    rows = result.get(key)
    return rows if isinstance(rows, list) and all(isinstance(row, dict) for row in rows) else []


def _shares_in(rows: Rows) -> list[list[Share]]:
    """By group of the file."""
    division = []
    for _, parts in groupby(enumerate(rows), lambda pair: pair[1].get("part") or pair[0]):
        counts = [(int(row["count"]), int(row.get("wheelchairs", 0))) for _, row in parts]
        if not all(0 <= chairs <= heads > 0 for heads, chairs in counts):
            raise ValueError
        division.append([Share(heads - chairs, chairs) for heads, chairs in counts])
    return division


def _shares_of(groups: Sequence[Group]) -> list[list[Share]]:
    return _shares_in(
        [{"count": one.size, "wheelchairs": one.wheelchairs, "part": one.part} for one in groups]
    )
