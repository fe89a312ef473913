"""Seeded rescue maps in five families.

The open ground of a map is kept in one piece that touches column 0, so a plan exists by construction.
An unsolvable map is such a map with one truck or person sealed off afterwards.
"""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice, product
from typing import TypeVar

from ..errors import ScenarioError
from .rules import EMPTY, FIRE, MAX_PEOPLE, MAX_SIDE, MAX_TRUCKS, PERSON, TRUCK, Cell, RescueProblem

MAX_FIRE = 0.5

_T = TypeVar("_T")
_STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))
_RING = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))  # clockwise from the top
_DEPOT_WIDTH = 3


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
    request = _Request(family, height, width, trucks, people, fire, gate_width, people_inside)
    request.check(solvable)
    draft, dice = _Draft(request), _Dice(f"{family} {seed}")
    _LAYOUTS[family](draft, request, dice)
    if not solvable and trucks:
        _seal_somebody_off(draft, dice)
    return RescueProblem(tuple("".join(row) for row in draft.grid))


@dataclass(frozen=True)
class _Request:
    family: str
    height: int
    width: int
    trucks: int
    people: int
    fire: float | None
    gate_width: int
    people_inside: int

    def check(self, solvable: bool) -> None:
        if self.family not in _LAYOUTS:
            raise ScenarioError(f"the family must be one of {', '.join(FAMILIES)}, not {self.family!r}")
        for name, value, least, most in (
            ("height", self.height, 1, MAX_SIDE),
            ("width", self.width, 1, MAX_SIDE),
            ("trucks", self.trucks, 0, MAX_TRUCKS),
            ("people", self.people, 0, MAX_PEOPLE),
            ("fire", self.fire or 0, 0, MAX_FIRE),
            ("gate_width", self.gate_width, 1, self.height),
            ("people_inside", self.people_inside, 0, self.people),
        ):
            if not least <= value <= most:
                raise ScenarioError(f"{name} must be from {least} to {most}, not {value}")
        if self.gate_width != 1 and self.family not in ("gate", "depot"):
            raise ScenarioError("gate_width is for the families gate and depot only")
        if self.people_inside and self.family != "depot":
            raise ScenarioError("people_inside is for the family depot only")
        if self.trucks + self.people > self.height * self.width:
            raise ScenarioError(
                f"{self.trucks} truck(s) and {self.people} people do not fit on {self.height} x {self.width}"
            )
        if solvable and self.people and not self.trucks:
            raise ScenarioError("a solvable map with people needs a truck")
        if not solvable and not self.people and (not self.trucks or self.width == 1):
            raise ScenarioError("an unsolvable map needs a person, or a truck that can stand off column 0")

    def burning_cells(self, default_share: float) -> int:
        return round((default_share if self.fire is None else self.fire) * self.height * self.width)


class _Dice:
    """Chance built on `random()` alone, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed).random

    def below(self, limit: int) -> int:
        return int(self._random() * limit)

    def pick(self, choices: Sequence[_T]) -> _T:
        return choices[self.below(len(choices))]

    def shuffled(self, items: Iterable[_T]) -> list[_T]:
        return sorted(items, key=lambda _: self._random())


class _Draft:
    """A map being drawn."""

    def __init__(self, request: _Request) -> None:
        self.height, self.width = request.height, request.width
        self.grid = [[EMPTY] * self.width for _ in range(self.height)]
        self.cells: list[Cell] = list(product(range(self.height), range(self.width)))
        self.spare = len(self.cells) - request.trucks - request.people  # how many more cells may burn

    def __getitem__(self, cell: Cell) -> str:
        """Beyond the edge counts as fire: no truck can stand there either."""
        row, column = cell
        return self.grid[row][column] if 0 <= row < self.height and 0 <= column < self.width else FIRE

    def __setitem__(self, cell: Cell, letter: str) -> None:
        self.spare += (self[cell] == FIRE) - (letter == FIRE)
        self.grid[cell[0]][cell[1]] = letter

    def beside(self, cell: Cell, reach: int = 1) -> list[Cell]:
        around = ((cell[0] + reach * down, cell[1] + reach * right) for down, right in _STEPS)
        return [
            (row, column) for row, column in around if 0 <= row < self.height and 0 <= column < self.width
        ]

    def try_to_burn(self, cell: Cell) -> bool:
        """Burn an empty cell, unless that could split the ground, close the last exit or use up the room."""
        if self[cell] != EMPTY or self.spare <= 0:
            return False
        if cell[1] == 0 and sum(row[0] != FIRE for row in self.grid) == 1:
            return False
        ring = [self[cell[0] + down, cell[1] + right] != FIRE for down, right in _RING]
        # An open side starts a new group unless an open corner joins it to the side before it.
        groups = sum(ring[side] and not (ring[side - 1] and ring[side - 2]) for side in (0, 2, 4, 6))
        if groups > 1:
            return False
        self[cell] = FIRE
        return True

    def place(self, letter: str, count: int, preferred: Iterable[Cell]) -> None:
        """Fill the first empty cells of `preferred`, and any others once those run out."""
        empty = (cell for cell in chain(preferred, self.cells) if self[cell] == EMPTY)
        for cell in islice(empty, count):
            self[cell] = letter


def _open(draft: _Draft, request: _Request, dice: _Dice) -> None:
    """Fire in blobs, with trucks and people anywhere."""
    blob = 2 * max(draft.height, draft.width)
    _spread_fire(draft, dice, draft.cells, request.burning_cells(0.12), blob)
    _place_anywhere(draft, request, dice)


def _maze(draft: _Draft, request: _Request, dice: _Dice) -> None:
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


def _gate(draft: _Draft, request: _Request, dice: _Dice) -> None:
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


def _depot(draft: _Draft, request: _Request, dice: _Dice) -> None:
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


def _ties(draft: _Draft, request: _Request, dice: _Dice) -> None:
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


_LAYOUTS: dict[str, Callable[[_Draft, _Request, _Dice], None]] = {
    "open": _open,
    "maze": _maze,
    "gate": _gate,
    "depot": _depot,
    "ties": _ties,
}
FAMILIES = tuple(_LAYOUTS)


def _place_anywhere(draft: _Draft, request: _Request, dice: _Dice) -> None:
    cells = dice.shuffled(draft.cells)
    draft.place(TRUCK, request.trucks, cells)
    draft.place(PERSON, request.people, cells)


def _steps_apart(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def _spread_fire(draft: _Draft, dice: _Dice, starts: list[Cell], wanted: int, blob: int) -> None:
    """Burn up to `wanted` cells, along random walks of up to `blob` cells."""
    attempts = 20 * wanted  # most are refused once the fire is dense
    while wanted and attempts > 0 and starts:
        cell = dice.pick(starts)
        for _ in range(1 + dice.below(blob)):
            attempts -= 1
            wanted -= wanted > 0 and draft.try_to_burn(cell)
            cell = dice.pick(draft.beside(cell) or [cell])


def _build_wall(draft: _Draft, request: _Request, dice: _Dice, column: int, gaps: int) -> Cell:
    """Burn a column but for its gaps, and return a cell of the first gap."""
    tops = dice.shuffled(range(draft.height - request.gate_width + 1))[:gaps]
    if 0 < column < draft.width - 1:
        for row in range(draft.height):
            if draft.spare > 0 and not any(top <= row < top + request.gate_width for top in tops):
                draft[row, column] = FIRE
    return tops[0] + request.gate_width // 2, column


def _carve_maze(draft: _Draft, dice: _Dice) -> None:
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


def _seal_somebody_off(draft: _Draft, dice: _Dice) -> None:
    """Put fire round a person, or round a truck off column 0, and move whoever stood there elsewhere."""
    units = [cell for cell in draft.cells if draft[cell] in (TRUCK, PERSON)]
    victim = dice.pick([cell for cell in units if draft[cell] == PERSON or draft.width > 1])
    roomy = [victim, *(cell for cell in draft.beside(victim) if draft[cell] == EMPTY)]
    corner = (0, draft.width - 1)  # takes the least fire to seal
    for pocket in (roomy, [victim], [corner]):
        ring = [near for cell in pocket for near in draft.beside(cell) if near not in pocket]
        sealed = set(pocket + ring)
        can_exit = draft[victim] == TRUCK and any(column == 0 for _, column in pocket)
        if not can_exit and len(draft.cells) - len(sealed) >= len(units) - 1:
            break
    else:
        raise ScenarioError("the map is too crowded to be unsolvable: no room is left for the fire")
    displaced = [draft[cell] for cell in units if cell in sealed and cell != victim]
    letter, draft[victim] = draft[victim], EMPTY
    for cell in ring:
        draft[cell] = FIRE
    draft[pocket[0]] = letter
    elsewhere = [cell for cell in dice.shuffled(draft.cells) if cell not in sealed]
    vacant = [cell for ground in (EMPTY, FIRE) for cell in elsewhere if draft[cell] == ground]
    for cell, letter in zip(vacant, displaced, strict=False):
        draft[cell] = letter
