"""The grammar of a typed rescue plan.

line  = [number] {"truck" N | "turn" N | step}      a label holds until the next of its kind
step  = move [cell] | cell | "exit" | "-"
"""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from ...answers.tokens import DIRECTION, SIGNATURE, WHOLE, Grammar, Line, letters_of, with_plain_arrows, words
from ..rules import Cell

BLANK, OUT = "-", (-1, -1)

_MOVE = rf"{DIRECTION}|{words('[udlrw]+')}"
_PAIR = rf"{WHOLE}[\s,;]+{WHOLE}"
_REMARKS = (
    SIGNATURE,
    r"^\d{4}-\d\d-\d\d$|^\d+/\d+/\d+$|^(?:my )?(?:solution|answer)(?= ?[:=])",
    # Working, such as "Person 1: 8/3", "picks up P2", "(10 moves)" and "Moves: 10 + 17"
    rf"^(?:(?:distress|cost) (?:of|for) )?(?:person|p\d+\b)(?!.*\b(?:{_MOVE})).*",
    r"(?:distress|cost)[\s:=]*[\d./]+|p\d+\b|pick(?:s|ed)?[ -]?up(?: person)?(?: \d+\b)?",
    r"[(\[](?:\d+ (?:move|turn|step)s?|(?:length|moves|turns|steps)[ :=]+\d+)[)\]]",
    r"\d+ (?:moves|turns|steps)\.?$|^(?:total |number of )*moves[ :=]+\d[\d +=]*\.?$",
    words("moves? go goes to at then and plan path route starts? initial turn step trucks?"),
)
GRAMMAR = Grammar(
    "write moves (U D L R W) or cells (row, column)",
    turn=r"(?:(?:turn|step|time)[\s_#=]*|t ?= ?)\d{1,9}(?![\d.]+ ?m?s)(?: -(?= ))?",
    truck=r"(?:truck[\s_#]*|t)\d{1,9}",
    skip="|".join(_REMARKS),
    repeat=r"[udlrw]+(?: ?[x*^\u00d7] ?)?\d+(?!\d|, ?\d)|\d+[x*\u00d7]?[udlrw]\b",  # L2 may be turn 2
    # In front of a line, a number is a label unless it is half of a cell.
    number=r"^[|\s]*\d{1,9}(?!\d)(?:(?![\s,;]+-?\d)|(?=(?:\D+\d++\D+\d++)*+\D*$))",
    cell=rf"[(\[]\s*{_PAIR}\s*[)\]]|{_PAIR}",
    move=_MOVE,
    wait=words("waits? stays? stop idle"),
    exit=words("exit(?:s|ed)? out off gone done x none null"),
    blank=r"(?<![\w)-])[-_\u2013\u2014]{1,3}(?![\w(>-])",
    close=r"[)\]};|]",
)


class Step(NamedTuple):
    move: str = ""  # a letter or BLANK; or nothing, where the cell tells it
    cell: Cell | None = None  # as written, or OUT
    line: Line = Line(0, "")
    truck: int | None = None
    turn: int | None = None
    number: int | None = None  # in front of its line, where it may count turns or trucks
    bracket: int = 0  # how many brackets and bars have closed before it
    word: int = 0


def read_steps(lines: Sequence[Line]) -> list[Step]:
    lines = with_plain_arrows(lines)
    body = [at for at, line in enumerate(lines) if not _is_prose(line)]
    steps, labels = list[Step](), Step()
    for line in lines[body[0] : body[-1] + 1] if body else ():
        found, labels = _steps_of(line, labels._replace(line=line, number=None))
        if any(step.move != BLANK for step in found):
            steps += found
        elif len(columns := [token.numbers for token in GRAMMAR.read(line) if token.kind == "truck"]) > 1:
            if columns != sorted(columns):
                raise line.error("put the columns in the order of the trucks' numbers")
            labels = labels._replace(truck=None)  # it was the heading of a table
    if not steps:
        raise GRAMMAR.no_plan()
    return steps


def _steps_of(line: Line, labels: Step) -> tuple[list[Step], Step]:
    """And the labels that hold after it."""
    steps, tokens = list[Step](), GRAMMAR.read(line)
    for word, token in enumerate(tokens):
        match token.kind, *token.numbers:
            case "repeat", *_:
                raise token.error("looks like a repeat count; write a letter for every turn, as in LLL")
            case "truck" | "turn" | "number" as label, number:
                labels = labels._replace(**{str(label): number})  # type: ignore[arg-type]
            case "cell", int(row), int(column) if word and tokens[word - 1].kind in ("move", "wait"):
                steps[-1] = steps[-1]._replace(cell=(row, column))
            case "cell", int(row), int(column):
                steps.append(labels._replace(cell=(row, column), word=word))
            case ["exit"]:
                steps.append(labels._replace(cell=OUT, word=word))
            case ["close"]:
                labels = labels._replace(bracket=labels.bracket + 1)
            case _:
                moves = {"wait": "W", "blank": BLANK}.get(token.kind) or letters_of(token)
                steps += (labels._replace(move=move, word=word) for move in moves)
    return steps, labels


def _is_prose(line: Line) -> bool:
    """It says nothing, or else it begins with a word, and half of its words are strange."""
    tokens = [token for token in GRAMMAR.scan(line) if re.search(r"[^\W_]|[\u2190-\u2193]", token.text)]
    if all(token.kind == "skip" for token in tokens):
        return True
    if not tokens[0].text[-1].isalpha() or any(token.kind in ("truck", "cell") for token in tokens[:2]):
        return False
    spelled = [token for token in tokens if token.text[-1].isalpha()]
    return 2 * sum(token.kind == "strange" and not _is_slip(token.text) for token in spelled) >= len(spelled)


def _is_slip(word: str) -> bool:
    """A mistyped move must be reported, never passed over as prose."""
    mostly_letters = sum(map(word.count, "udlrw")) >= 0.7 * len(word)
    return mostly_letters or bool(get_close_matches(word, ("down", "left", "right", "wait"), cutoff=0.75))
