"""Makes a solvable map unsolvable."""

from ....core.errors import ScenarioError
from ...dice import Dice
from ..rules import EMPTY, FIRE, PERSON, TRUCK
from .draft import Draft


def seal_somebody_off(draft: Draft, dice: Dice) -> None:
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
