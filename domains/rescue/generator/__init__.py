"""Seeded rescue maps in five families.

The open ground of a map is kept in one piece that touches column 0, so a plan exists by construction.
An unsolvable map is such a map with one truck or person sealed off afterwards.
"""

from ....core.errors import ScenarioError
from ...dice import Dice
from ..rules import RescueProblem
from .draft import Draft
from .layouts import LAYOUTS
from .request import Request
from .sealing import seal_somebody_off

FAMILIES = tuple(LAYOUTS)


def generate(
    family: str,
    *,
    seed: int,
    height: int,
    width: int,
    trucks: int,
    people: int,
    solvable: bool = True,
    fire: float | None = None,
    gate_width: int = 1,
    people_inside: int = 0,
) -> RescueProblem:
    """The same arguments give the same map on every platform and Python version.

    `fire` is the share of cells that burn, not counting a gate's or depot's wall; each family has its own
    default. Fire gives way where it would split the ground or leave too little room, so a small or crowded
    map may have less of it, and a map under three columns wide has no wall. `gate_width` widens each gap in
    that wall, and `people_inside` puts that many of the people into the depot.
    """
    if family not in LAYOUTS:
        raise ScenarioError(f"the family must be one of {', '.join(FAMILIES)}, not {family!r}")
    request = Request(family, height, width, trucks, people, fire, gate_width, people_inside)
    request.check(solvable)
    draft, dice = Draft(request), Dice(f"{family} {seed}")
    LAYOUTS[family](draft, request, dice)
    if not solvable and trucks:
        seal_somebody_off(draft, dice)
    return RescueProblem(tuple("".join(row) for row in draft.grid))
