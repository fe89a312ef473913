"""Reads truck-sorting plans as we print them and as people type them: truck numbers, directions or boards."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from ....core.errors import ScenarioError
from ...answers.lines import Line, json_lines, require_at_most
from ...answers.statements import Vocabulary
from ...answers.submissions import PlanReader
from ...answers.words import ARROW, WORD, move_letters
from ..referee import DIRECTIONS
from ..rules import SPACE, ConvoyProblem, Plan
from .boards import plan_of_boards
from .directions import Mover, check_directions, follow_directions

_MAX_MOVES = 100_000
_LIST_HOLDS = "the number of each truck that is moved"
_OUR_HEADING = re.compile(r"move\s+truck\s+drives")
_OUR_NO_MOVES = "the trucks already stand in the goal order."

_TOKEN = re.compile(rf"[0-9]+|_|{WORD}|{ARROW}")
_NUMBERING = re.compile(r"(?:(?:move|step|turn) ?#?)?([0-9]{1,6}) ?(?:[.):]| - )\s*(?=\S)")
_FIRST_COLUMN = re.compile(r"(?:(?:move|step|turn) ?#?)?([0-9]{1,6})[\s,;]+(?=\D*\d+\D*$)")
_SIGNATURE = re.compile(r"(name|student|author|id|date|course|class|scenario|solver|time|nodes)\b[a-z ]*:")
_DIRECTION_OF = {name[0].upper(): name for name in DIRECTIONS}
_MOVERS = dict.fromkeys(("truck", "trucks", "tile", "tiles"), Mover.TRUCK) | dict.fromkeys(
    ("space", "blank", "gap", "hole"), Mover.SPACE
)
_FILLER = re.compile(
    r"(mov|driv|slid)(e[sd]?)?|steps?|plan|solution|answer|path|sequence|order|directions?"
    r"|my|the|is|in|into|to|of|then|and|open|empty|optimal|t"
)


def _from_list(problem: ConvoyProblem, items: list[Any], origin: int | None) -> Plan | None:
    types = set(map(type, items))
    if types == {list} and (plan := plan_of_boards(problem, json_lines(items))) is not None:
        return plan
    if not types <= {int, str}:
        raise ScenarioError(f"'plan' must be a list with {_LIST_HOLDS}")
    require_at_most(_MAX_MOVES, len(items), "moves")
    return None if str in types else tuple(items)


def _from_lines(problem: ConvoyProblem, lines: Sequence[Line], origin: int | None) -> Plan:
    if any(line.text == _OUR_NO_MOVES for line in lines):
        return ()
    table = _our_table(lines)
    lines = table or [line for line in lines if not _SIGNATURE.match(line.text)]
    if not table and (plan := plan_of_boards(problem, lines)) is not None:
        require_at_most(_MAX_MOVES, len(plan), "moves")
        return plan
    trucks, directions, movers = _moves(problem, _without_numbering(lines))
    if directions and not trucks:
        return follow_directions(problem, directions, movers.pop() if len(movers) == 1 else None)
    if directions:
        check_directions(problem, trucks, directions)
    if not trucks and problem.start != problem.goal:
        raise ScenarioError("no moves were found; list the numbers of the trucks that are moved")
    return tuple(trucks)


def _our_table(lines: Sequence[Line]) -> list[Line]:
    """The moves in the table that `solve` prints, without the boards above and the summary below."""
    heading = next((at for at, line in enumerate(lines) if _OUR_HEADING.fullmatch(line.text)), len(lines))
    rows = takewhile(lambda line: line.text[:1].isdigit(), lines[heading + 1 :])
    return [row.sub(r"^\S+\s+") for row in rows]


def _without_numbering(lines: Sequence[Line]) -> Sequence[Line]:
    """Numbers in front of the lines count the moves only if they run 1, 2, 3 and so on."""
    for pattern, fewest in ((_NUMBERING, 1), (_FIRST_COLUMN, 3)):
        numbers = [int(found[1]) for line in lines if (found := pattern.match(line.text))]
        if len(numbers) >= fewest and numbers in (list(range(at, at + len(numbers))) for at in (0, 1)):
            return [line.sub(f"^{pattern.pattern}") for line in lines]
    return lines


def _moves(problem: ConvoyProblem, lines: Sequence[Line]) -> tuple[list[int], list[str], set[Mover]]:
    """The trucks, the directions, and whose directions they are said to be."""
    trucks: list[int] = []
    directions: list[str] = []
    movers: set[Mover] = set()
    for line in lines:
        if re.search(r"\(\s*\d+\s*,\s*\d+\s*\)", line.text):
            raise line.error("a move is a truck's number, not a cell")
        words = _TOKEN.findall(line.sub(r"(?<=\d) ?\u2192 ?(?=\d)", " ").text)  # that arrow means "and then"
        movers |= {_MOVERS[word] for word in words if word in _MOVERS}
        if not (trucks or directions or any(word.isdecimal() or move_letters(word) for word in words)):
            continue  # a title
        for word in words:
            if word.isdecimal() or word == "_":
                trucks += _trucks(problem, word, line)
            elif letters := move_letters(word):
                directions += (_DIRECTION_OF[letter] for letter in letters)
            elif word not in _MOVERS and not _FILLER.fullmatch(word):
                raise line.bad_word(word, "is neither a truck's number nor a direction")
            require_at_most(_MAX_MOVES, max(len(trucks), len(directions)), "moves")
    return trucks, directions, movers


def _trucks(problem: ConvoyProblem, word: str, line: Line) -> Iterator[int]:
    has_single_digits = len(problem.start) <= 10  # so 523 can only be three trucks
    for number in (word.lstrip("0") or "0") if has_single_digits else [word]:
        if len(number) > 2:
            raise line.bad_word(word, "is not a truck; put spaces between the numbers")
        if number == "_" or int(number) == SPACE:
            raise line.error(f"{number} is the open space; list the trucks that are moved, or whole boards")
        yield int(number)


READER = PlanReader(
    vocabulary=Vocabulary(cost_words=("cost",), length_units=("moves", "steps")),
    from_lines=_from_lines,
    from_list=_from_list,
    list_holds=_LIST_HOLDS,
)
