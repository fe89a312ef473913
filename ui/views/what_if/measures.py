"""The figures that a sweep shows of each point, and their mean and spread over seeds."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ....core.results import Result
from ....experiments.sweeps.points import WhatIf, WhatIfPoint
from ....experiments.sweeps.variations import is_seed
from ....kinds import KINDS
from ..view import view_of

_OF_A_FIRE = {
    "burned_hectares": "hectares burned",
    "contained": "contained",
    "minutes": "minutes run",
    "casualties": "casualties",
}


class Spread(NamedTuple):
    mean: float
    sd: float | None  # the sample's standard deviation; None for one run
    min: float
    max: float


@dataclass(frozen=True)
class Group:
    """The points that differ in their seeds alone."""

    varied: dict[str, Any]
    points: list[WhatIfPoint]

    @property
    def counted(self) -> list[WhatIfPoint]:
        return list(filter(has_figures, self.points))

    @property
    def is_certain(self) -> bool:
        return all(point.is_settled and has_figures(point) for point in self.points)

    def spread(self, measure: str) -> Spread | None:
        figures = [getattr(point.result, measure) for point in self.counted]
        if not (values := [float(figure) for figure in figures if figure is not None]):
            return None
        sd = statistics.stdev(values) if len(values) > 1 else None
        return Spread(statistics.mean(values), sd, min(values), max(values))


def has_figures(point: WhatIfPoint) -> bool:
    """A fire that was cut short has only burned for part of its time, so it has none to compare."""
    return point.result.cost is not None if isinstance(point.result, Result) else point.is_settled


def measures_of(found: WhatIf) -> dict[str, str]:
    """The attributes of its results that are worth showing, with their titles."""
    planning = KINDS[found.kind].planning
    if planning is None:
        return _OF_A_FIRE
    view = view_of(found.kind)
    results = [point.result for point in found.points if isinstance(point.result, Result)]
    units = {view.cost_unit(one) for one in results if view.cost_unit and one.cost is not None}
    unit = f" ({' or '.join(sorted(filter(None, units)))})" if any(units) else ""
    shown = {
        "lost": any(result.lost for result in results) and "lost",
        "cost": view.cost_name + unit,
        "length": planning.plans_have_length and f"{view.length_unit}s",
        "steps": any(result.steps is not None for result in results) and "search steps",
    }
    return {measure: title for measure, title in shown.items() if title}


def keys_but_seeds(found: WhatIf) -> list[str]:
    return [key for key in found.keys if not is_seed(key)]


def groups_by(keys: Sequence[str], found: WhatIf) -> list[Group]:
    groups: dict[str, Group] = {}
    for point in found.points:
        varied = {key: point.varied[key] for key in keys}
        groups.setdefault(repr(varied), Group(varied, [])).points.append(point)
    return list(groups.values())
