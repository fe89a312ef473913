"""Plans from move letters."""

from collections.abc import Sequence

from ....core.errors import ScenarioError
from ..rules import EXIT_MOVE, MOVES, Plan, RescueProblem
from .words import BLANK, EXIT, Item


class _Driver:
    """Follows one truck's column, which tells an `exit` that is the last move from one that remarks on it."""

    def __init__(self, column: int) -> None:
        self.column = column
        self.letters: list[str] = []

    @property
    def gone(self) -> bool:
        return self.column < 0

    def take(self, item: Item) -> None:
        if item.value == EXIT and self.column > 0:
            raise item.line.error(f"a truck is said to exit, but its moves leave it in column {self.column}")
        if item.value != BLANK and not (item.value == EXIT and self.gone):
            letter = EXIT_MOVE if item.value == EXIT else str(item.value)
            self.letters.append(letter)
            self.column += MOVES[letter][1]


def letters_by_truck(problem: RescueProblem, tracks: Sequence[Sequence[Item]]) -> Plan:
    drivers = [_Driver(column) for _, column in problem.trucks]
    for driver, track in zip(drivers, tracks, strict=True):
        for item in track:
            if not (driver.gone and item.value == "W" and item.turn is not None):
                driver.take(item)
    return tuple("".join(driver.letters) for driver in drivers)


def letters_by_turn(problem: RescueProblem, turns: Sequence[Sequence[Item]]) -> Plan:
    """A truck that has exited may be left out, or hold its place with a blank, `exit` or a wait."""
    drivers = [_Driver(column) for _, column in problem.trucks]
    for items in turns:
        acting = drivers
        if len(items) != len(drivers):
            acting = [driver for driver in drivers if not driver.gone]
            items = [item for item in items if item.value != BLANK] or items
        if len(items) != len(acting):
            raise _miscount(items, len(acting))
        for driver, item in zip(acting, items, strict=True):
            if item.value == BLANK and not driver.gone:
                raise item.line.error("a truck that is still on the map has no move; write W for a wait")
            if not (driver.gone and item.value == "W"):
                driver.take(item)
    return tuple("".join(driver.letters) for driver in drivers)


def _miscount(items: Sequence[Item], trucks: int) -> ScenarioError:
    return items[0].line.error(f"as a turn, this has {len(items)} move(s) for {trucks} truck(s) on the map")
