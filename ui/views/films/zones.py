"""A rescue's constraints as a film draws them."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from ....domains.rescue.constraints.at_most import AtMost
from ....domains.rescue.constraints.closed import Closed
from ....domains.rescue.constraints.first_then import FirstThen
from ....domains.rescue.rules import Cell, RescueProblem
from .film import Zone

_MOST_SIGNS = 2_000


def drawn(problem: RescueProblem) -> dict[str, Any]:
    """Those fields of a Film."""
    zones, signs = [], defaultdict[Cell, list[str]](list)
    for each in problem.constraints:
        match each:
            case Closed(cells, first, last):
                zones.append(Zone("closed", tuple(sorted(cells)), _outline(cells), first, last))
                sign = str(first) if first == last else f"{first}\N{EN DASH}{last}"
            case AtMost(trucks, cells):
                zones.append(Zone("limited", tuple(sorted(cells)), _outline(cells)))
                sign = f"\N{LESS-THAN OR EQUAL TO}{trucks}"
            case _:
                continue
        for cell in cells if len(signs) + len(cells) <= _MOST_SIGNS else [min(cells)]:
            signs[cell].append(sign)
    return {
        "zones": tuple(zones),
        "signs": tuple((*cell, " ".join(texts)) for cell, texts in sorted(signs.items())),
        "orders": tuple(
            (each.first, each.then) for each in problem.constraints if isinstance(each, FirstThen)
        ),
    }


def _outline(cells: Collection[Cell]) -> tuple[tuple[Cell, Cell], ...]:
    """The sides that only one of the cells has."""
    sides: set[tuple[Cell, Cell]] = set()
    for row, column in cells:
        sides ^= {((row + far, column), (row + far, column + 1)) for far in (0, 1)}
        sides ^= {((row, column + far), (row + 1, column + far)) for far in (0, 1)}
    return tuple(sorted(sides))
