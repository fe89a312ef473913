"""Reads a plan that somebody typed: truck numbers, directions, or both."""

import re
import reprlib
from collections.abc import Iterator, Sequence

from ....core.errors import ScenarioError
from ...submissions import Line
from ..referee import DIRECTIONS
from ..rules import SPACE, ConvoyProblem, Plan
from .directions import Mover, check_directions, follow_directions

MAX_MOVES = 100_000  # one replay must not hold up a class
TOO_MANY_MOVES = f"the plan has more than the limit of {MAX_MOVES:,} moves"

_WORD = re.compile(r"[0-9]+|[^\W\d_]+|[_\u2190-\u2193]")
_NUMBERING = re.compile(r"(?:(?:move|step|turn) ?#?)?([0-9]{1,6}) ?(?:[.):]| - )\s*(?=\S)")
_FIRST_COLUMN = re.compile(r"(?:(?:move|step|turn) ?#?)?([0-9]{1,6})[\s,;]+(?=\D*\d+\D*$)")
_CELL = re.compile(r"\(\s*\d+\s*,\s*\d+\s*\)")
_SIGNATURE = re.compile(r"(name|student|author|id|date|course|class|scenario|solver|time|nodes)\b[a-z ]*:")
_ARROWS = {"\u2190": "left", "\u2191": "up", "\u2192": "right", "\u2193": "down"}
_COMPASS = {"north": "up", "south": "down", "west": "left", "east": "right"}
_DIRECTION_WORDS = {name: name for name in DIRECTIONS} | _COMPASS | _ARROWS
_LETTERS = {name[0]: name for name in DIRECTIONS}
_MOVERS = dict.fromkeys(("truck", "trucks", "tile", "tiles"), Mover.TRUCK) | dict.fromkeys(
    ("space", "blank", "gap", "hole"), Mover.SPACE
)
_FILLER = re.compile(
    r"(mov|driv|slid)(e[sd]?)?|steps?|plan|solution|answer|path|sequence|order|directions?"
    r"|my|the|is|in|into|to|of|then|and|open|empty|optimal|t"
)


def read_typed(problem: ConvoyProblem, lines: Sequence[Line]) -> Plan:
    trucks: list[int] = []
    directions: list[str] = []
    movers: set[Mover] = set()
    for line in _without_numbering([line for line in lines if not _SIGNATURE.match(line.text)]):
        words = _words(line)
        movers |= {_MOVERS[word] for word in words if word in _MOVERS}
        if not trucks and not directions and _is_title(words):
            continue
        for word in words:
            if word.isdecimal() or word == "_":
                trucks += _trucks(problem, word, line)
            elif word not in _MOVERS and not _FILLER.fullmatch(word):
                directions += _directions(word, line)
            if max(len(trucks), len(directions)) > MAX_MOVES:
                raise ScenarioError(TOO_MANY_MOVES)
    if trucks and directions:
        check_directions(problem, trucks, directions)
    if directions and not trucks:
        return follow_directions(problem, directions, movers.pop() if len(movers) == 1 else None)
    if not trucks and problem.start != problem.goal:
        raise ScenarioError("no moves were found; list the numbers of the trucks that are moved")
    return tuple(trucks)


def _without_numbering(lines: Sequence[Line]) -> Sequence[Line]:
    """Numbers in front of the lines count the moves only if they run 1, 2, 3 and so on."""
    for pattern, fewest in ((_NUMBERING, 1), (_FIRST_COLUMN, 3)):
        found = [pattern.match(line.text) for line in lines]
        numbers = [int(match[1]) for match in found if match]
        if len(numbers) >= fewest and numbers in (list(range(at, at + len(numbers))) for at in (0, 1)):
            return [
                Line(line.number, line.text[match.end() :]) if match else line
                for line, match in zip(lines, found, strict=True)
            ]
    return lines


def _words(line: Line) -> list[str]:
    if _CELL.search(line.text):
        raise line.error("a move is a truck's number, not a cell")
    # Between two numbers, an arrow means "and then".
    return _WORD.findall(re.sub(r"(?<=\d) ?\u2192 ?(?=\d)", " ", line.text))


def _is_title(words: Sequence[str]) -> bool:
    return not any(word.isdecimal() or word in _DIRECTION_WORDS or _is_letters(word) for word in words)


def _is_letters(word: str) -> bool:
    return set(word) <= set(_LETTERS)


def _trucks(problem: ConvoyProblem, word: str, line: Line) -> Iterator[int]:
    has_single_digits = len(problem.start) <= 10  # so 523 can only be three trucks
    for number in (word.lstrip("0") or "0") if has_single_digits else [word]:
        if len(number) > 2:
            raise line.error(f"{reprlib.repr(word)} is not a truck; put spaces between the numbers")
        if number == "_" or int(number) == SPACE:
            raise line.error(f"{number} is the open space; list only the trucks that are moved, not boards")
        yield int(number)


def _directions(word: str, line: Line) -> list[str]:
    if word in _DIRECTION_WORDS:
        return [_DIRECTION_WORDS[word]]
    if not _is_letters(word):
        raise line.error(f"{reprlib.repr(word)} is neither a truck's number nor a direction")
    return [_LETTERS[letter] for letter in word]
