"""Reads back the tables of moves that `solve` prints."""

import re
from collections.abc import Sequence

from ...submissions import Line
from ..rules import MOVES, Plan, RescueProblem

_HEADING = re.compile(r"turn(\s+truck \d{1,3})+")
_ENTRY = r"(?:([udlrw]) (\(\d+, \d+\)|exit)(?: p\d+)?|-)"
_ROW = re.compile(rf"\d+(\s+{_ENTRY})+")


def read_printed(problem: RescueProblem, lines: Sequence[Line]) -> Plan | None:
    """None if the lines hold no such table."""
    moves: list[list[str]] = [[] for _ in problem.trucks]
    cells = list(problem.trucks)
    columns: list[int] = []
    for line in lines:
        if _HEADING.fullmatch(line.text):
            columns = [int(number) - 1 for number in re.findall(r"\d+", line.text)]
        elif columns and _ROW.fullmatch(line.text):
            entries = re.findall(_ENTRY, line.text)
            if len(entries) != len(columns) or not all(0 <= truck < len(moves) for truck in columns):
                raise line.error(f"this row does not fit its heading and the map's {len(moves)} truck(s)")
            for truck, (letter, shown) in zip(columns, entries, strict=True):
                if letter:
                    moves[truck].append(letter.upper())
                    down, right = MOVES[letter.upper()]
                    cell = cells[truck] = cells[truck][0] + down, cells[truck][1] + right
                    if shown != ("exit" if cell[1] < 0 else str(cell)):
                        raise line.error(f"truck {truck + 1}'s moves lead to {cell} on this map, not {shown}")
        elif not line.text.startswith("start"):
            if columns and line.text[0].isdigit():
                return None  # somebody's own table
            columns = []
    return tuple(map("".join, moves)) if any(moves) else None
