"""Plans from move letters: as people list them, and in the tables that `solve` prints."""

import re
from collections.abc import Sequence

from ...answers.lines import Line
from ..referee import exits_in_words
from ..rulebook import Rulebook
from ..rules import MOVES, Cell, Plan
from .words import BLANK, EXIT, Groups, Item

_HEADING = re.compile(r"turn(\s+truck \d{1,3})+")
_ENTRY = r"(?:([udlrw]) (\(\d+, \d+\)|exit)(?: p\d+)?|-)"
_ROW = re.compile(rf"\d+(\s+{_ENTRY})+")


class _Driver:
    """Follows one truck, which tells an `exit` that is the last move from one that remarks on it."""

    def __init__(self, rules: Rulebook, start: Cell) -> None:
        self.rules, self.cell, self.gone = rules, start, False
        self.letters: list[str] = []

    def move(self, letter: str) -> None:
        self.gone = self.gone or letter in self.rules.exit_letters(self.cell)
        self.letters.append(letter)
        self.cell = self.cell[0] + MOVES[letter][0], self.cell[1] + MOVES[letter][1]

    def take(self, item: Item) -> None:
        if item.value in MOVES:
            self.move(str(item.value))
        elif item.value == EXIT and not self.gone:
            if letters := self.rules.exit_letters(self.cell):
                self.move(letters[0])
            elif self.rules.is_ground(self.cell):
                where = f"{self.cell}, and {exits_in_words(self.rules.problem)}"
                raise item.line.error(f"a truck is said to exit, but its moves leave it on {where}")
            self.gone = True  # if it has left the ground, the referee will say where


def _drivers(rules: Rulebook) -> list[_Driver]:
    return [_Driver(rules, start) for start in rules.problem.trucks]


def letters_by_truck(rules: Rulebook, tracks: Groups) -> Plan:
    drivers = _drivers(rules)
    for driver, track in zip(drivers, tracks, strict=True):
        for item in track:
            if not (driver.gone and item.value == "W" and item.turn is not None):
                driver.take(item)
    return tuple("".join(driver.letters) for driver in drivers)


def letters_by_turn(rules: Rulebook, turns: Groups) -> Plan:
    """A truck that has exited may be left out, or hold its place with a blank, `exit` or a wait."""
    drivers = _drivers(rules)
    for items in turns:
        acting = drivers
        if len(items) != len(drivers):
            acting = [driver for driver in drivers if not driver.gone]
            items = [item for item in items if item.value != BLANK] or items
        if len(items) != len(acting):
            raise items[0].line.error(
                f"as a turn, this has {len(items)} move(s) for {len(acting)} truck(s) on the map"
            )
        for driver, item in zip(acting, items, strict=True):
            if item.value == BLANK and not driver.gone:
                raise item.line.error("a truck that is still on the map has no move; write W for a wait")
            if not (driver.gone and item.value == "W"):
                driver.take(item)
    return tuple("".join(driver.letters) for driver in drivers)


def read_printed(rules: Rulebook, lines: Sequence[Line]) -> Plan | None:
    """None if the lines hold no table of ours."""
    drivers = _drivers(rules)
    columns: list[int] = []
    for line in lines:
        if _HEADING.fullmatch(line.text):
            columns = [int(number) for number in re.findall(r"\d+", line.text)]
        elif columns and _ROW.fullmatch(line.text):
            entries = re.findall(_ENTRY, line.text)
            if len(entries) != len(columns) or not all(1 <= truck <= len(drivers) for truck in columns):
                raise line.error(f"this row does not fit its heading and the map's {len(drivers)} truck(s)")
            for truck, (letter, shown) in zip(columns, entries, strict=True):
                if letter:
                    driver = drivers[truck - 1]
                    driver.move(letter.upper())
                    if shown != (EXIT if driver.gone else str(driver.cell)):
                        raise line.error(
                            f"truck {truck}'s moves lead to {driver.cell} on this map, not {shown}"
                        )
        elif not line.text.startswith("start"):
            if columns and line.text[:1].isdigit():
                return None  # somebody's own table
            columns = []
    plan = tuple("".join(driver.letters) for driver in drivers)
    return plan if any(plan) else None
