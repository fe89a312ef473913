"""Changes the cells of a drawn map, board or table, and keeps the way that it was drawn."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import chain

from ....domains.rescue.rules import EMPTY

_BORDER = re.compile(r"\s*\+[-\u2010-\u2015]+\+\s*")
_WORD = re.compile(r"""#(?= ?[^\W\d_]{2}).*|([^\s,;/|:\[\](){}'"\u2500-\u257f]+)""")  # a remark, or a word
_RULE = re.compile(r"[-+=]{2,}")


def newline_of(text: str) -> str:
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"


def relined(text: str, lines: Sequence[str]) -> str:
    """These lines, ended as those of the text are."""
    ends = [line[len(line.splitlines()[0]) :] for line in text.splitlines(keepends=True)]
    between = (ends[:-1] + [newline_of(text)] * len(lines))[: len(lines) - 1]
    return "".join(line + end for line, end in zip(lines, between + ends[-1:], strict=True))


def title_of(lines: Sequence[str]) -> list[str]:
    borders = _borders(lines)
    return [line.strip() for line in lines[: borders[0]] if line.strip()] if borders else []


def redrawn_map(lines: Sequence[str], old: Sequence[str], new: Sequence[str]) -> list[str]:
    """The title, the frame, the margins, the case of letters and the mark of an empty cell all stay."""
    borders, lines = _borders(lines), list(lines)
    inside = range(borders[0] + 1, borders[-1]) if borders else range(len(lines))
    places, edge = [at for at in inside if lines[at].strip()], "|" if borders else ""
    drawn = [unicodedata.normalize("NFKC", lines[at].strip()).strip("|") for at in places]
    everything = "".join(drawn)
    has_spaces = bool(borders) and everything.count(" ") >= everything.count(EMPTY)

    def row_line(row: int) -> str:
        like = lines[places[min(row, len(old) - 1)]]
        if row < len(old) and old[row] == new[row]:
            return like
        cells = list(usual[row])
        for column, (was, now) in enumerate(zip(old[row], new[row], strict=False) if row < len(old) else ()):
            if was == now:
                cells[column] = drawn[row][column]
        return like.replace(like.strip(), edge + "".join(cells) + edge)

    usual = [row.replace(EMPTY, " ") if has_spaces else row for row in new]
    usual = [row.lower() for row in usual] if everything.islower() else usual
    rows = [row_line(row) for row in range(len(new))]
    for at in borders if len(old[0]) != len(new[0]) else ():
        border = lines[at].strip()
        lines[at] = lines[at].replace(border, f"+{border[1] * len(new[0])}+")
    for at, line in zip(places, rows, strict=False):
        lines[at] = line
    last = places[min(len(old), len(new)) - 1]
    return lines[: last + 1] + rows[len(old) :] + lines[places[-1] + 1 :]


def reworded(
    text: str, old: Sequence[object], new: Sequence[object], meaning: Callable[[str], object], blank: str
) -> str | None:
    """Puts new values in the place of the old ones. None if those do not stand in the text, word by word."""
    words = [found for found in _WORD.finditer(text) if found[1] and not _RULE.fullmatch(found[1])]
    meanings = [meaning(word[0]) for word in words]
    starts = range(len(words) - len(old), -1, -1)  # from the end, as a size may stand first
    first = next((at for at in starts if meanings[at : at + len(old)] == list(old)), None)
    if first is None or len(old) != len(new):
        return None
    words = words[first : first + len(old)]
    spelling = {meaning(blank): blank} | {was: word[0] for was, word in zip(old, words, strict=True)}
    is_right_aligned = bool(re.search(r"^ \w\b|\S  \w \w\w", text, re.MULTILINE))
    is_aligned = is_right_aligned or bool(re.search(r"\S  +\S", text.partition("#")[0]))
    pieces, done = [], 0
    for word, was, now in zip(words, old, new, strict=True):
        if was == now:
            continue
        start, end, fresh = word.start(), word.end(), spelling.get(now, str(now))
        if is_right_aligned:
            while end - start < len(fresh) and re.fullmatch(r"\s? ", text[max(start - 2, 0) : start]):
                start -= 1
            fresh = fresh.rjust(end - start)
        elif is_aligned and text[end : end + 1] == " ":
            while end - start < len(fresh) and text[end : end + 2] == "  ":
                end += 1
            fresh = fresh.ljust(end - start)
        pieces.append((text[done:start], fresh))
        done = end
    return "".join(chain(*pieces)) + text[done:]


def _borders(lines: Sequence[str]) -> list[int]:
    return [at for at, line in enumerate(lines) if _BORDER.fullmatch(line)]
