"""The families: where each puts its fire, trucks and people."""

from collections.abc import Callable

from ...dice import Dice
from ..rules import EMPTY, FIRE, PERSON, TRUCK, Cell
from .draft import Draft
from .request import Request

_DEPOT_WIDTH = 3


def _open(draft: Draft, request: Request, dice: Dice) -> None:
    """Fire in blobs, with trucks and people anywhere."""
    blob = 2 * max(draft.height, draft.width)
    _spread_fire(draft, dice, draft.cells, request.burning_cells(0.12), blob)
    _place_anywhere(draft, request, dice)


def _maze(draft: Draft, request: Request, dice: Dice) -> None:
    """Corridors one cell wide. Less fire gives more loops."""
    _carve_maze(draft, dice)
    walls = dice.shuffled(cell for cell in draft.cells if draft[cell] == FIRE)
    excess = max(len(walls) - request.burning_cells(0.4), -draft.spare)
    while excess > 0:
        for cell in walls:
            if excess > 0 and draft[cell] == FIRE and any(draft[near] != FIRE for near in draft.beside(cell)):
                draft[cell] = EMPTY
                excess -= 1
    _place_anywhere(draft, request, dice)


def _gate(draft: Draft, request: Request, dice: Dice) -> None:
    """A wall with one or two gaps. Most trucks crowd a gap on one side and most people wait on the other."""
    column = draft.width // 2 if draft.width < 6 else 2 + dice.below(draft.width - 4)
    gap = _build_wall(draft, request, dice, column, gaps=2 if draft.height > 3 and not dice.below(3) else 1)
    sides = [[cell for cell in draft.cells if cell[1] < column], [c for c in draft.cells if c[1] > column]]
    near, far = dice.shuffled(sides)
    oncoming = dice.below(2) if request.trucks > 2 else 0
    # Trucks at one distance from the gap reach it on the same turn, so one of them must give way.
    radius = 2 + dice.below(2)
    abreast = sorted(dice.shuffled(near), key=lambda cell: abs(_steps_apart(cell, gap) - radius))
    draft.place(TRUCK, request.trucks - oncoming, abreast)
    draft.place(TRUCK, oncoming, dice.shuffled(far))
    behind = dice.below(request.people // 3 + 1)
    draft.place(PERSON, request.people - behind, dice.shuffled(far))
    draft.place(PERSON, behind, dice.shuffled(near))
    _spread_fire(draft, dice, near + far, request.burning_cells(0.05), blob=1)


def _depot(draft: Draft, request: Request, dice: Dice) -> None:
    """Trucks packed behind one gate by the exit, with people and scattered fires outside."""
    columns_needed = -(-(request.trucks + request.people_inside) // draft.height)
    column = min(max(min(_DEPOT_WIDTH, draft.width // 2), columns_needed), draft.width - 2)
    gap = _build_wall(draft, request, dice, column, gaps=1)
    inside = [cell for cell in draft.cells if cell[1] < column]
    outside = [cell for cell in draft.cells if cell[1] > column]
    draft.place(PERSON, request.people_inside, dice.shuffled(inside))
    packed = sorted(dice.shuffled(inside), key=lambda cell: _steps_apart(cell, gap) + dice.below(3))
    draft.place(TRUCK, request.trucks, packed)
    draft.place(PERSON, request.people - request.people_inside, dice.shuffled(outside))
    _spread_fire(draft, dice, outside, request.burning_cells(0.1), blob=1)


def _ties(draft: Draft, request: Request, dice: Dice) -> None:
    """Many equally good plans: little or no fire, and a lower half that mirrors the upper if it can."""

    def mirror(cell: Cell) -> Cell:
        return draft.height - 1 - cell[0], cell[1]

    upper = dice.shuffled(cell for cell in draft.cells if cell < mirror(cell))
    axis = dice.shuffled(cell for cell in draft.cells if cell == mirror(cell))
    pairs = [twin for cell in upper for twin in (cell, mirror(cell))]
    draft.place(TRUCK, request.trucks - request.trucks % 2, pairs)
    draft.place(PERSON, request.people - request.people % 2, pairs)
    draft.place(TRUCK, request.trucks % 2, axis + pairs)
    draft.place(PERSON, request.people % 2, axis + pairs)
    wanted = request.burning_cells(dice.pick((0.0, 0.1)))
    for cell in upper:
        if wanted >= 2 and draft.try_to_burn(cell):
            if draft.try_to_burn(mirror(cell)):
                wanted -= 2
            else:
                draft[cell] = EMPTY


LAYOUTS: dict[str, Callable[[Draft, Request, Dice], None]] = {
    "open": _open,
    "maze": _maze,
    "gate": _gate,
    "depot": _depot,
    "ties": _ties,
}


def _place_anywhere(draft: Draft, request: Request, dice: Dice) -> None:
    cells = dice.shuffled(draft.cells)
    draft.place(TRUCK, request.trucks, cells)
    draft.place(PERSON, request.people, cells)


def _steps_apart(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def _spread_fire(draft: Draft, dice: Dice, starts: list[Cell], wanted: int, blob: int) -> None:
    """Burn up to `wanted` cells, along random walks of up to `blob` cells."""
    attempts = 20 * wanted  # most are refused once the fire is dense
    while wanted and attempts > 0 and starts:
        cell = dice.pick(starts)
        for _ in range(1 + dice.below(blob)):
            attempts -= 1
            wanted -= wanted > 0 and draft.try_to_burn(cell)
            cell = dice.pick(draft.beside(cell) or [cell])


def _build_wall(draft: Draft, request: Request, dice: Dice, column: int, gaps: int) -> Cell:
    """Burn a column but for its gaps, and return a cell of the first gap."""
    tops = dice.shuffled(range(draft.height - request.gate_width + 1))[:gaps]
    if 0 < column < draft.width - 1:
        for row in range(draft.height):
            if draft.spare > 0 and not any(top <= row < top + request.gate_width for top in tops):
                draft[row, column] = FIRE
    return tops[0] + request.gate_width // 2, column


def _carve_maze(draft: Draft, dice: Dice) -> None:
    """Join the cells with even row and column into a tree, depth first. The rest burns."""
    for cell in draft.cells:
        draft[cell] = FIRE
    trail = [(2 * dice.below((draft.height + 1) // 2), 0)]
    draft[trail[0]] = EMPTY
    while trail:
        here = trail[-1]
        if unvisited := [cell for cell in draft.beside(here, reach=2) if draft[cell] == FIRE]:
            there = dice.pick(unvisited)
            draft[there] = draft[(here[0] + there[0]) // 2, (here[1] + there[1]) // 2] = EMPTY
            trail.append(there)
        else:
            trail.pop()
