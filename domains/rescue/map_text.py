"""Reads a rescue map from lines of text: bare rows, or rows in a frame."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...core.errors import FieldError
from .rules import EMPTY, MAX_PEOPLE, MAX_SIDE, MAX_TRUCKS, PERSON, TRUCK

_BORDER = re.compile(r"\+[-\u2010-\u2015]+\+")  # editors turn hyphens into dashes
_BEGINS_FRAME = re.compile(r"\+[-\u2010-\u2015]|\|")
_EDGE = "|"
_MOST_LINES = 2 * MAX_SIDE  # ample for a frame and a title, and a huge file is refused early
_NOT_A_CELL = re.compile(r"[^TPFtpf.#]")
_OTHER_THINGS = (
    (re.compile(r"^\{\\rtf"), "this is rich text; save the file as plain text"),
    (re.compile(r"^[TPFtpf.#]+\s+#|^#+ "), "a comment cannot stand among the rows of a map"),
    (re.compile(r"\.(txt|ya?ml)$"), "the map is the rows themselves, not the name of a file"),
)


class _Line(NamedTuple):
    position: int  # among the lines given, blank ones included
    text: str

    def error(self, message: str) -> FieldError:
        return FieldError(message, (self.position,))


def parse_map(lines: Sequence[str]) -> tuple[str, ...]:
    """The map's rows, in capitals and dots. A FieldError's place is the position of the faulty line."""
    filled = _filled_lines(lines)
    top = next((index for index, line in enumerate(filled) if _BEGINS_FRAME.match(line.text)), None)
    rows = _bare_rows(filled) if top is None else _framed_rows(filled[top:])
    _check_size(rows)
    _check_cells(rows)
    _check_widths(rows, has_spaces=top is None and len({len(lines[row.position]) for row in rows}) == 1)
    cells = tuple(row.text.upper() for row in rows)
    require_few(cells)
    return cells


def _filled_lines(lines: Sequence[str]) -> list[_Line]:
    filled: list[_Line] = []
    for position, line in enumerate(lines):
        if text := line.strip():
            # NFKC undoes a word processor's ellipses and no-break spaces.
            filled.append(_Line(position, unicodedata.normalize("NFKC", text)))
            if len(filled) > _MOST_LINES:
                raise FieldError(
                    f"the map has over {_MOST_LINES:,} lines; the limit is {MAX_SIDE} x {MAX_SIDE}"
                )
    return filled


def _bare_rows(filled: list[_Line]) -> list[_Line]:
    for row, line in enumerate(filled):
        if line.position != filled[0].position + row:
            _check_cells(filled[:row])  # a title explains the gap better than the gap does
            raise line.error(f"a blank line splits the map above row {row}; write an empty row as dots")
    return filled


def _framed_rows(filled: list[_Line]) -> list[_Line]:
    if not _BORDER.fullmatch(filled[0].text):
        raise filled[0].error("a frame must begin with a line such as +---+, with a + at its two ends only")
    rows: list[_Line] = []
    for index, line in enumerate(filled[1:], start=1):
        if _BORDER.fullmatch(line.text):
            if line is not filled[-1]:
                raise filled[index + 1].error(
                    "there is text below the frame; only a title above it is allowed"
                )
            return rows
        if len(line.text) < 3 or not line.text[0] == line.text[-1] == _EDGE:
            raise line.error(f"row {len(rows)} is in a frame, so its cells must stand between two {_EDGE}")
        rows.append(_Line(line.position, line.text[1:-1].replace(" ", EMPTY)))
    raise filled[-1].error("the frame is not closed; end it with a line such as +---+")


def _check_size(rows: list[_Line]) -> None:
    if not rows:
        raise FieldError("the map is empty")
    if len(rows) > MAX_SIDE:
        raise FieldError(f"the map has {len(rows):,} rows; the limit is {MAX_SIDE} x {MAX_SIDE}")


def _check_cells(rows: list[_Line]) -> None:
    for row, line in enumerate(rows):
        if found := _NOT_A_CELL.search(line.text):
            cell = (row, found.start())
            if mistaken := next((why for sign, why in _OTHER_THINGS if sign.search(line.text)), None):
                raise line.error(mistaken)
            if found[0] == " ":
                raise line.error(
                    f"cell {cell} is a space; write '.' for an empty cell, or put the map in a +---+ frame"
                )
            raise line.error(
                f"cell {cell} is {found[0]!r}, but a cell is T (truck), P (person), F (fire), # (wall) "
                "or . (empty)"
                + ("; a title is allowed only above a +---+ frame" if row == 0 and " " in line.text else "")
            )


def _check_widths(rows: list[_Line], *, has_spaces: bool) -> None:
    hint = "; spaces around a row are not cells, so write '.' for an empty cell" if has_spaces else ""
    widths = [len(line.text) for line in rows]
    usual = Counter(widths).most_common(1)[0][0]
    for row, line in enumerate(rows):
        if widths[row] > MAX_SIDE:
            raise line.error(f"row {row} has {widths[row]:,} cells; the limit is {MAX_SIDE} x {MAX_SIDE}")
        if widths[row] != usual:
            raise line.error(
                f"row {row} has width {widths[row]}, but row {widths.index(usual)} has {usual}{hint}"
            )


def require_few(rows: Sequence[str], place: tuple[str, ...] = ()) -> None:
    for letter, noun, limit in ((TRUCK, "trucks", MAX_TRUCKS), (PERSON, "people", MAX_PEOPLE)):
        count = sum(row.count(letter) for row in rows)
        if count > limit:
            raise FieldError(f"the map has {count:,} {noun}; the limit is {limit}", place)
