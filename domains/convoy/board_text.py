"""Reads a board from text or lists, as people type them, and writes one."""

import math
import re
import reprlib
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.errors import FieldError
from .rules import MAX_SIDE, SPACE, Board

Rows = tuple[Board, ...]

_LIMIT = f"the limit is {MAX_SIDE} x {MAX_SIDE}"
_HOW_TO_WRITE = "write a '|' after the key and the rows below it, or a list of rows such as [[1, 2], [3, 0]]"
_MOST_CHARACTERS = 10_000  # ample for any frame, and a huge text is refused early
_BORDER = re.compile(r"[-+=|:\s\u2010-\u2015\u2500-\u257f]*")
_WALL = re.compile(r"[|\u2502\u2503\u2551]")
_WORD = re.compile(r"""[^\s,;\[\](){}'"]+""")
_SPACE_MARK = re.compile(r"_+|[-.xb*?]|-1|none|null|nil|blank", re.IGNORECASE)
_REMARK = re.compile(r"#|//(?=\s*[^\W\d_]{2})")
_LABEL = re.compile(r"^\s*[a-z][a-z ]*[:=]", re.IGNORECASE)
_TITLE = re.compile(r"\s*(?!none|null|nil|blank)(\d+[- ])?[^\W\d_]{3}", re.IGNORECASE)
_SIZE = re.compile(r"([0-9]{1,2})(?: ?[x\u00d7 ] ?([0-9]{1,2}))?", re.IGNORECASE)
_SQUARES = {side * side: side for side in range(3, MAX_SIDE + 1)}  # four cells on a line are one row
_NUMBER = re.compile(r"[0-9]{1,9}")
_ROW_END = re.compile(r"/|;|[\])}]\s*,?\s*[\[({]")


class _Row(NamedTuple):
    position: int  # of its line or list item
    words: Sequence[object]

    def error(self, message: str) -> FieldError:
        return FieldError(message, (self.position,))


def usual_goal(cells: int) -> Board:
    return (*range(1, cells), SPACE)


def board_lines(rows: Rows) -> list[str]:
    digits = len(str(max(map(max, rows))))
    return [" ".join(str(truck or "_").rjust(digits) for truck in row) for row in rows]


def parse_board(value: object, start_shape: tuple[int, int] | None = None) -> Rows:
    """The trucks in each row. A FieldError's place is the position of the faulty line or list item."""
    rows = _laid_out(_rows_of(value))
    _check_shape(rows, start_shape)
    board = tuple(
        tuple(_truck(word, (number, column), row) for column, word in enumerate(row.words))
        for number, row in enumerate(rows)
    )
    if faults := list(_miscounts(board)):
        raise FieldError("; ".join(faults))
    return board


def _rows_of(value: object) -> list[_Row]:
    if isinstance(value, str):
        return _rows_of_text(value)
    if not isinstance(value, list):
        raise FieldError(f"this is not a board; {_HOW_TO_WRITE}")
    rows = []
    for position, item in enumerate("_" if item is None else item for item in value):
        if not isinstance(item, str | list):
            raise FieldError(f"item {position} is not a row; {_HOW_TO_WRITE}", (position,))
        # Without commas, YAML reads [8 6 7] as a list of one text.
        text = item[0] if isinstance(item, list) and len(item) == 1 else item
        if words := _words(text) if isinstance(text, str) else item:
            rows.append(_Row(position, words))
    is_flat = all(isinstance(item, str | None) for item in value) and any(
        len(item or "_") == 1 for item in value
    )
    if is_flat and len(rows) not in (1, *_SQUARES) and all(len(row.words) == 1 for row in rows):
        raise FieldError(f"a flat list does not say where the rows end; {_HOW_TO_WRITE}")
    return rows


def _rows_of_text(text: str) -> list[_Row]:
    _check_length(text)
    unlabelled = (_LABEL.sub("", _REMARK.split(line)[0]) for line in text.splitlines())
    lines = [(position, line) for position, line in enumerate(unlabelled) if _words(line)]
    while len(lines) > 1 and _TITLE.match(lines[0][1]):
        del lines[0]
    if len(lines) == 1:
        lines = [(lines[0][0], part) for part in _ROW_END.split(lines[0][1]) if _words(part)]
    return [_Row(position, _words(line)) for position, line in lines]


def _words(line: str) -> list[str]:
    _check_length(line)
    return words_of(line)


def words_of(line: str) -> list[str]:
    """What stands in the cells of a line. An empty box between two walls is the open space."""
    line = unicodedata.normalize("NFKC", line).partition("#")[0].strip()
    if _BORDER.fullmatch(line):
        return []
    boxes = _WALL.split(line)
    between_walls = boxes[not boxes[0] : len(boxes) - (not boxes[-1])]
    return [word for box in between_walls for word in (_WORD.findall(box) if box.strip() else ["_"])]


def _check_length(text: str) -> None:
    if len(text) > _MOST_CHARACTERS:
        raise FieldError(f"the board has over {_MOST_CHARACTERS:,} characters; {_LIMIT}")


def _laid_out(rows: list[_Row]) -> list[_Row]:
    """Without a first line that gives the size, and with a square on one line cut into its rows."""
    whole = _squared(_split_run_together(rows))
    cells = [cell_value(word) for row in whole for word in row.words]
    size = rows and _SIZE.fullmatch(" ".join(map(str, rows[0].words)))
    if not size or len(rows) == 1 or set(cells) == set(range(len(cells))):
        return whole
    body = _squared(_split_run_together(rows[1:]))
    count = sum(len(row.words) for row in body)
    height, width = int(size[1]), int(size[2] or size[1])
    if size[2] and min(height, width) < 2:  # more likely the first row of a mistyped board
        return whole
    if not size[2] and height + 1 == count:  # as in "the 8-puzzle"
        return body
    if height * width == count and (len(body) == 1 or len(body) == count):
        return _cut(body, width)
    if {len(body), len(body[0].words)} == {height, width}:
        return body
    if size[2] or len(body[0].words) == 1 or len(whole[0].words) > 1:
        return whole
    raise rows[0].error(f"the size is given as {height}, but {len(body)} row(s) with {count} cells follow")


def _squared(rows: list[_Row]) -> list[_Row]:
    count = sum(len(row.words) for row in rows)
    if len(rows) == 1 and count - 1 in _SQUARES and rows[0].words[0] == str(math.isqrt(count)):
        return _squared([_Row(rows[0].position, rows[0].words[1:])])
    return _cut(rows, _SQUARES[count]) if count in _SQUARES and len(rows) in (1, count) else rows


def _cut(rows: list[_Row], width: int) -> list[_Row]:
    cells = [(row.position, word) for row in rows for word in row.words]
    return [
        _Row(cells[first][0], [word for _, word in cells[first : first + width]])
        for first in range(0, len(cells), width)
    ]


def _split_run_together(rows: list[_Row]) -> list[_Row]:
    """Rows such as 867 and 3_1. A single column has no truck of two digits, so nothing else looks so."""
    texts = [str(row.words[0]) for row in rows if len(row.words) == 1]
    if len(texts) < len(rows) or not all(re.fullmatch(r"[0-9_.xX*]{2,}", text) for text in texts):
        return rows
    return [_Row(row.position, list(text)) for row, text in zip(rows, texts, strict=True)]


def _check_shape(rows: list[_Row], start_shape: tuple[int, int] | None) -> None:
    if not rows:
        raise FieldError("the board is empty")
    if len(rows) > MAX_SIDE:
        raise FieldError(f"the board has {len(rows):,} rows; {_LIMIT}")
    widths = [len(row.words) for row in rows]
    usual = Counter(widths).most_common(1)[0][0]
    for number, row in enumerate(rows):
        if widths[number] > MAX_SIDE:
            hint = "; give each row a line of its own, or put / between the rows" if len(rows) == 1 else ""
            raise row.error(f"row {number} has {widths[number]:,} cells; {_LIMIT}{hint}")
        if widths[number] != usual:
            has_gap = abs(widths[number] - usual) == 1 and not any(map(_shows_space, rows))
            hint = "; write the open space as _, 0 or ." if has_gap else ""
            raise row.error(
                f"row {number} has {widths[number]} cell(s), but row {widths.index(usual)} has {usual}{hint}"
            )
    if start_shape and start_shape != (len(rows), usual):
        raise FieldError(f"it is {len(rows)} x {usual}, but the start is {start_shape[0]} x {start_shape[1]}")


def _shows_space(row: _Row) -> bool:
    return SPACE in map(cell_value, row.words)


def cell_value(word: object) -> int | None:
    """None for a word that is neither a truck's number nor a mark for the open space."""
    if word is None or (isinstance(word, str) and _SPACE_MARK.fullmatch(word)):
        return SPACE
    return int(word) if isinstance(word, str) and _NUMBER.fullmatch(word) else None


def _truck(word: object, cell: tuple[int, int], row: _Row) -> int:
    if (truck := cell_value(word)) is not None:
        return truck
    found = f"is {reprlib.repr(word)}"
    raise row.error(f"cell {cell} {found}, but a cell is a truck's number, or _, 0 or . for the open space")


def _miscounts(board: Rows) -> Iterator[str]:
    cells: dict[int, list[tuple[int, int]]] = {}
    for row, trucks in enumerate(board):
        for column, truck in enumerate(trucks):
            cells.setdefault(truck, []).append((row, column))
    last = len(board) * len(board[0]) - 1
    spaces = cells.pop(SPACE, [])
    if not spaces:
        yield "there is no open space (write it as _, 0 or .)"
    if len(spaces) > 1:
        yield f"there is a second open space at {spaces[1]}, after the one at {spaces[0]}"
    for truck, places in sorted(cells.items()):
        if truck > last:
            yield f"truck {truck} at {places[0]} does not belong, as there is room for {last} truck(s)"
        elif len(places) > 1:
            yield f"truck {truck} is repeated, at {' and '.join(map(str, places))}"
    if missing := [str(truck) for truck in range(1, last + 1) if truck not in cells]:
        yield f"trucks {', '.join(missing)} are missing" if missing[1:] else f"truck {missing[0]} is missing"
