"""The key `fire.burns`: the turn from which each cell burns."""

import re
import reprlib
import unicodedata
from collections.abc import Sequence

from ...core.errors import FieldError
from .rules import EMPTY, PERSON, TRUCK

BurnTable = tuple[tuple[int | None, ...], ...]

_TURN = re.compile(r"[0-9]{1,12}")


def parse_burns(value: object, rows: Sequence[str]) -> BurnTable:
    """From lines of text, or lists. A FieldError's place is the position of the faulty line."""
    lines = value.splitlines() if isinstance(value, str) else value
    if not isinstance(lines, list):
        raise FieldError("write it as 'burns: |' with a row of turns below for each row of the map")
    filled = [(position, words) for position, line in enumerate(lines) if (words := _words(line))]
    if len(filled) != len(rows):
        raise FieldError(f"the table has {len(filled):,} row(s), but the map has {len(rows)}")
    table = []
    for row, (position, words) in enumerate(filled):
        try:
            table.append(_turns(row, words, rows[row]))
        except FieldError as error:
            raise FieldError(str(error), (position,)) from None
    return tuple(table)


def burn_lines(table: BurnTable) -> list[str]:
    words = [[EMPTY if turn is None else str(turn) for turn in row] for row in table]
    width = max(len(word) for row in words for word in row)
    return [" ".join(word.ljust(width) for word in row).rstrip() for row in words]


def _words(line: object) -> list[str]:
    if isinstance(line, list):
        return [EMPTY if word in (None, "inf") else str(word) for word in line]  # an array has no None
    return re.findall(r"[^\s,;]+", unicodedata.normalize("NFKC", "" if line is None else str(line)))


def _turns(row: int, words: list[str], letters: str) -> tuple[int | None, ...]:
    if len(words) != len(letters):
        raise FieldError(
            f"row {row} has {len(words):,} value(s), but the map has {len(letters)} columns; "
            "give each cell a turn or a dot, with spaces between"
        )
    turns = []
    for column, (word, letter) in enumerate(zip(words, letters, strict=True)):
        # The table may repeat the map's own F and #, which mean what they do there.
        is_blank = word == EMPTY or (word.upper() == letter and letter not in (TRUCK, PERSON))
        if not (is_blank or _TURN.fullmatch(word)):
            raise FieldError(
                f"cell {row, column} is {reprlib.repr(word)}, but a value is a turn from 0, or a dot"
            )
        turns.append(None if is_blank else int(word))
        if turns[-1] == 0 and letter in (TRUCK, PERSON):
            who = "truck" if letter == TRUCK else "person"
            raise FieldError(f"the {who} at {row, column} is on a fire, as that cell burns from turn 0")
    return tuple(turns)
