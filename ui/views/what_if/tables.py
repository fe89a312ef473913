"""A sweep as rows for a CSV file or for pandas."""

from collections.abc import Iterator
from typing import Any

from ....adapters.scenarios.value_lists import spelled
from ....experiments.sweeps.points import WhatIf
from ....kinds import KINDS
from .measures import Spread, groups_by, keys_but_seeds, measures_of

FIRST_COLUMNS = ("name", "kind", "point")
_OF_A_PLAN = (
    *("lost", "lost_bound", "cost", "cost_exact", "length", "lower_bound", "solver", "method"),
    *("expanded", "steps", "seconds", "reason"),
)
_OF_A_FIRE = (
    *("contained", "ending", "minutes", "burned_hectares", "unfought_hectares", "casualties"),
    *("line_metres", "reason"),
)


def records(found: WhatIf) -> Iterator[dict[str, Any]]:
    columns = _OF_A_PLAN if KINDS[found.kind].planning else _OF_A_FIRE
    objects = found.to_dicts()
    places = dict.fromkeys(place["name"] for values in objects for place in values.get("places", ()))
    for point, values in zip(found.points, objects, strict=True):
        figures = {"status": point.status} | {column: values.get(column) for column in columns}
        arrivals = {place["name"]: place["arrival"] for place in values.get("places", ())}
        figures |= {f"arrival_{name}": arrivals.get(name) for name in places}
        yield (
            dict(zip(FIRST_COLUMNS, (found.name, found.kind, point.number), strict=True))
            | _cells(point.varied)
            | {f"result_{name}" if name in found.keys else name: cell for name, cell in figures.items()}
        )


def summary_records(found: WhatIf) -> Iterator[dict[str, Any]]:
    measures = measures_of(found)
    for group in groups_by(keys_but_seeds(found), found):
        row = _cells(group.varied) | {"runs": len(group.points), "counted": len(group.counted)}
        row["unproved"] = sum(not point.is_settled for point in group.counted)
        for measure in measures:
            spread = group.spread(measure)
            row |= {f"{measure}_{name}": spread and getattr(spread, name) for name in Spread._fields}
        yield row


def _cells(varied: dict[str, Any]) -> dict[str, Any]:
    return {key: spelled(value) if isinstance(value, list | dict) else value for key, value in varied.items()}
