"""A sweep as a table for people."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from ....adapters.scenarios.value_lists import spelled
from ....core.results import Result
from ....domains.wildfire.outcome import SimulationResult
from ....experiments.sweeps.points import WhatIf, WhatIfPoint
from ....experiments.sweeps.variations import is_seed, label
from ..text import counted, decimal, facts, printable, table
from .measures import Group, Spread, groups_by, has_figures, keys_but_seeds, measures_of

_MOST_NOTES = 10


def what_if_lines(found: WhatIf) -> Iterator[str]:
    over_seeds = any(map(is_seed, found.keys))
    yield f"{found.name}: {counted(len(found.points), 'run')}"
    if over_seeds:
        yield "Over the seeds: mean ± standard deviation (least to most)"
    yield from _summary(found) if over_seeds else _points(found)
    notes = [(printable(label(point.varied)), note) for point in found.points if (note := _note(point))]
    results = (point.result for point in found.points if isinstance(point.result, Result))
    warnings = dict.fromkeys(warning for result in results for warning in result.warnings or ())
    notes += [("Warning", warning) for warning in warnings]
    if notes:
        yield ""
        for pair in notes[:_MOST_NOTES]:
            yield from facts([pair])
    if len(notes) > _MOST_NOTES:
        yield f"and {len(notes) - _MOST_NOTES:,} more, which --json gives"


def figure_text(value: float | Fraction | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else decimal(Fraction(value))


def _points(found: WhatIf) -> Iterator[str]:
    measures = measures_of(found)
    rows = [[*map(printable, found.keys), *measures.values(), "status"]]
    for point in found.points:
        figures = [getattr(point.result, measure) if has_figures(point) else None for measure in measures]
        rows.append([*_values(point.varied), *map(figure_text, figures), _status(point)])
    return table(rows, right=range(len(rows[0]) - 1))


def _summary(found: WhatIf) -> Iterator[str]:
    measures, keys = measures_of(found), keys_but_seeds(found)
    rows = [[*map(printable, keys), *measures.values(), "runs"]]
    groups = groups_by(keys, found)
    for group in groups:
        tally = Counter(point.status for point in group.points)
        runs = ", ".join(f"{count:,} {status}" for status, count in tally.items())
        rows.append([*_values(group.varied), *(_over_seeds(group, measure) for measure in measures), runs])
    yield from table(rows, right=range(len(keys)))
    if any(0 < len(group.counted) < len(group.points) for group in groups):
        yield "The figures leave out the runs that have no plan or did not finish."


def _values(varied: dict[str, object]) -> Iterator[str]:
    return (printable(spelled(value)) for value in varied.values())


def _over_seeds(group: Group, measure: str) -> str:
    spread: Spread | None = group.spread(measure)
    if spread is None:
        return "-"
    if measure == "contained":
        return f"{round(spread.mean * len(group.counted)):,} of {len(group.counted):,}"
    if spread.min == spread.max:
        return figure_text(spread.mean)
    mean, sd, least, most = (_rounded(figure or 0) for figure in spread)
    return f"{mean} ± {sd} ({least} to {most})"


def _rounded(figure: float) -> str:
    return f"{figure:.0f}" if abs(figure) >= 1000 else f"{figure:.{3 if abs(figure) < 1 else 4}g}"


def _status(point: WhatIfPoint) -> str:
    result = point.result
    if isinstance(result, SimulationResult) and point.is_settled:
        return f"{point.status} ({result.ending})"
    if not isinstance(result, Result) or point.is_settled or result.cost is None:
        return point.status
    if result.lost and result.lost_bound != result.lost:
        bound = "" if result.lost_bound is None else f"; at least {result.lost_bound:,} lost"
    else:
        bound = "" if result.lower_bound is None else f"; lower bound {decimal(result.lower_bound)}"
    return f"{point.status} (not proved{bound})"


def _note(point: WhatIfPoint) -> str | None:
    if point.result is None:
        return point.error
    return None if point.is_settled and has_figures(point) else point.result.reason
