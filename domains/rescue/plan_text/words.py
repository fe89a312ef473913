"""Splits typed lines into moves and cells, each with the labels that stand before it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from ...answers.lines import Line
from ...answers.words import ARROW, WORD, move_letters
from ..rules import Cell

EXIT, BLANK = "exit", "-"
_SPELLINGS = {
    "W": "wait waits stay stays stop idle",
    EXIT: "exit exits exited out off gone done x none null",
    "": "move moves go goes to at then and plan path route pickup start starts initial",
}
_MEANINGS = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}
_DATE_OR_TIMING = re.compile(r"\d{4}-\d\d-\d\d|\d+/\d+/\d+|time[ :=]+[\d.]+ ?(m?s|sec\w*)")
_MOVE_COUNT = re.compile(
    r"[(\[](?:\d+ (?:moves?|turns?|steps?)|(?:length|moves|turns|steps)[ :=]+\d+)[)\]]"
    r"|(?<!truck )(?<!turn )(?<!step )\b\d+ (?:moves|turns|steps)\.?$"
    r"|^(?:(?:total|number|of) )*moves[ :=]+\d+(?: ?\+ ?\d+){0,99}(?: ?= ?\d+)?\.?$"
)
_ABOUT_A_PERSON = re.compile(r"(?:(?:distress|cost) (?:of|for) )?(?:person|p\d+\b)")
_REPEAT_COUNT = re.compile(
    r"(?<![a-z])[udlrw]{1,99}(?: ?[x*^\u00d7] ?)?\d{1,9}(?!\d|, ?\d)|(?<=[\s,:])\d{1,9}[x*\u00d7]?[udlrw]\b"
)
_WHOLE = r"-?\d{1,9}"
_TOKEN = re.compile(
    rf"""(?P<skip>(?:distress|cost)[\s:=]*[\d./]+|p\d+\b|pick(?:s|ed)?[ -]?up(?:\ person)?(?:\ \d+\b)?|[-=]+>)
    |(?:(?P<turn_word>turn|step|time)[\s_\#=:]*|t\s?=\s?)(?P<turn>\d{{1,9}})(?:\ -(?=\s))?
    |(?:truck[\s_\#]*|t)(?P<truck>\d{{1,9}}|(?<=truck\ )[a-z]\b)
    |[(\[]\s*(?P<row>{_WHOLE})[\s,;]+(?P<column>{_WHOLE})\s*[)\]]
    |(?P<number>(?:(?<![\d)])-)?\d{{1,9}})
    |(?P<word>{WORD}|{ARROW})
    |(?<![\w)-])(?P<blank>[-_\u2013\u2014]{{1,3}})(?![\w(-])
    |(?P<close>[)\]}};|])
    |(?P<odd>[^\s,.:=(\[{{'"`*>/_+\-\u2013\u2014\u2018-\u201d\u2022])""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Item:
    value: Cell | str  # a cell as written, a move's letter, EXIT or BLANK
    line: Line
    truck: int | None = None
    turn: int | None = None
    group: int = 0  # counts the brackets and bars that closed before it on its line
    word: int = 0  # where its word starts


Groups = list[list[Item]]  # by truck or by turn


@dataclass
class Row:
    line: Line
    items: list[Item] = field(default_factory=list)
    number: int | None = None  # a bare number in front, which may count turns or trucks
    turn: int | None = None
    says_turn: bool = False


def read_rows(lines: Sequence[Line], trucks: int) -> list[Row]:
    """The lines that hold moves or cells. Prose may stand above and below them."""
    lines = _without_prose(_spell_out_turns(_without_tallies(lines), trucks))
    rows: list[Row] = []
    labels = Item("", Line(0, ""))  # a label holds until the next, so it can head a block of lines
    for line in lines:
        tokens = list(_TOKEN.finditer(line.text))
        for row in _split(line, tokens, labels):
            if rows and row.turn is not None and row.turn == labels.turn == rows[-1].turn:
                rows[-1].items += row.items  # one turn, on several lines below its heading
            elif row.items:
                rows.append(row)
        labels = _labels_after(line, tokens, labels)
    return [row for row in rows if any(item.value != BLANK for item in row.items)]


def refuse_repeat_counts(lines: Sequence[Line]) -> None:
    """L2 could as well be a move in turn 2, so it is named and not guessed at."""
    for line in lines:
        if (found := _REPEAT_COUNT.search(line.text)) and not _is_prose(line.text):
            raise line.bad_word(
                found[0].upper(), "looks like a repeat count; write a letter for every turn, as in LLL"
            )


def _without_tallies(lines: Sequence[Line]) -> list[Line]:
    """Counts of moves and each person's distress are working, and their numbers are no cells."""
    kept = (
        Line(line.number, _MOVE_COUNT.sub("", line.text).strip())
        for line in lines
        if not _ABOUT_A_PERSON.match(line.text) or any(map(_spell, re.findall(f"{WORD}|{ARROW}", line.text)))
    )
    return [line for line in kept if line.text]


def _spell_out_turns(lines: Sequence[Line], trucks: int) -> list[Line]:
    """T1 is a truck, unless there are more such labels than trucks and each begins a line."""
    labels = [found for line in lines for found in re.finditer(r"\bt\d+\b", line.text)]
    if len({found[0] for found in labels}) <= trucks or any(found.start() for found in labels):
        return list(lines)
    return [line.sub(r"^t(?=\d)", "t=") for line in lines]


def _without_prose(lines: list[Line]) -> list[Line]:
    # One arrow of a kind, between words or cells, is punctuation. Among other arrows it is a move.
    if not any(re.search("[\u2190\u2191\u2193]", line.text) for line in lines):
        lines = [line.sub("\u2192", " ") for line in lines]
    kept = [at for at, line in enumerate(lines) if not _is_prose(line.text)]
    return lines[kept[0] : kept[-1] + 1] if kept else []


def _is_prose(text: str) -> bool:
    if _DATE_OR_TIMING.fullmatch(text):
        return True
    tokens = [token for token in _TOKEN.finditer(text) if token.lastgroup not in ("close", "blank", "odd")]
    if not tokens or all(token["number"] for token in tokens):
        return len(tokens) < 2
    if any(token["row"] or token["truck"] for token in tokens[:2]) or tokens[0]["turn"]:
        return False
    words = [token["word"] for token in tokens if token["word"]]
    strange = [word for word in words if _spell(word) is None and not _is_slip(word)]
    return bool(tokens[0]["word"] and strange) and 2 * len(strange) >= len(words)


def _is_slip(word: str) -> bool:
    """A mistyped move must be reported, never passed over as prose."""
    mostly_letters = sum(map(word.count, "udlrw")) >= 0.7 * len(word)
    return mostly_letters or bool(get_close_matches(word, ("down", "left", "right", "wait"), cutoff=0.75))


def _spell(word: str) -> Sequence[str] | None:
    if word in _MEANINGS:
        return [_MEANINGS[word]] if _MEANINGS[word] else []
    return move_letters(word, "udlrw")


def _truck_number(token: re.Match[str]) -> int:
    label = token["truck"]
    return int(label) if label.isdigit() else ord(label) - ord("a") + 1


def _labels_after(line: Line, tokens: list[re.Match[str]], labels: Item) -> Item:
    trucks = [_truck_number(token) for token in tokens if token["truck"]]
    is_heading = not any(token["row"] or _spell(token["word"] or "") for token in tokens)
    if len(trucks) > 1 and is_heading and not any(token["number"] for token in tokens):
        if trucks != sorted(trucks):
            raise line.error("put the columns in the order of the trucks' numbers")
        return replace(labels, truck=None)  # the heading of a table
    turns = [int(token["turn"]) for token in tokens if token["turn"]]
    turn = turns[-1] if turns and is_heading else None if turns else labels.turn
    truck = trucks[-1] if trucks else labels.truck
    return replace(labels, line=line if turns else labels.line, truck=truck, turn=turn)


def _split(line: Line, tokens: list[re.Match[str]], labels: Item) -> Iterator[Row]:
    """The line's items, in a new row for each label of a turn."""
    row, item = Row(line, turn=labels.turn, says_turn="turn" in labels.line.text), replace(labels, line=line)
    numbers = [token for token in tokens if token["number"]]
    if len(numbers) % 2:
        if numbers[0] is not next(token for token in tokens if not (token["close"] or token["blank"])):
            raise line.error(f"the number {numbers[-1][0]} is neither a label nor half of a (row, column)")
        row.number = int(numbers.pop(0)[0])
    pairs = {
        one.start(): (int(one[0]), int(two[0])) for one, two in zip(numbers[::2], numbers[1::2], strict=True)
    }
    for token in tokens:
        values: Sequence[Cell | str] | None = ()
        if token["turn"]:
            yield row
            row = Row(line, turn=int(token["turn"]), says_turn=token["turn_word"] == "turn")
            item = replace(item, turn=row.turn)
        elif token["truck"]:
            item = replace(item, truck=_truck_number(token))
        elif token["close"]:
            item = replace(item, group=item.group + 1)
        elif token["row"]:
            values = [(int(token["row"]), int(token["column"]))]
        elif token.start() in pairs:
            values = [pairs[token.start()]]
        elif token["blank"]:
            values = [BLANK]
        elif token["word"] not in (None, "turn", "step", "truck", "trucks") or token["odd"]:
            values = _spell(token[0])
        if values is None:
            raise line.bad_word(token[0], "is not a move (U D L R W), a cell or a label")
        row.items += (Item(value, line, item.truck, item.turn, item.group, token.start()) for value in values)
    yield row
