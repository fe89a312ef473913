"""Turns a scenario's text into plain values that remember their lines.

YAML is built from the parser's events, so that aliases, repeated keys and deep nesting are refused
before they cost anything. Scalars stay text for the schema to convert: `no` and `010` mean what they say.
"""

import re
import reprlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import yaml

from ...core.errors import ScenarioError
from .bare_text import is_board, only_looks_like_one
from .number_runs import TAG, lift_runs
from .sources import Source

MAX_DEPTH = 20
MAX_LIST_ITEMS = 100_000
_TOO_DEEP = f"the YAML is nested deeper than the limit of {MAX_DEPTH}"
_DEPTH_WITH_LINES = 2  # a key and a row; a line for each cell of a large table would only fill memory
_NULLS = ("", "~", "null", "Null", "NULL")
_FOLDING_STYLES = (None, "", ">")  # plain scalars have no style
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_YAML_KEY = re.compile(r"""(^|[{,]) *["']?kind["']? ?:|^map: *[|\[]""", re.MULTILINE)
_KEY_WITHOUT_SPACE = re.compile(r"^[a-z_]+:(?=\S)", re.MULTILINE)
_GOAL_HEADING = re.compile(
    r"^(?:[# \t]*(?:goal|target|final)(?: \w+)?[ \t]*(?:[:=]|$))", re.IGNORECASE | re.MULTILINE
)

Place = tuple[str | int, ...]


@dataclass
class Document:
    values: dict[str, object] = field(default_factory=dict)
    lines: dict[Place, int] = field(default_factory=dict)
    blocks: dict[Place, int] = field(default_factory=dict)  # the first line of each verbatim text

    def locate(self, place: Place, message: str) -> str:
        """The message, behind the line of that place or of the nearest value that holds it."""
        if place[:-1] in self.blocks and isinstance(place[-1], int):
            return f"line {self.blocks[place[:-1]] + place[-1]}: {message}"
        while place and place not in self.lines:
            place = place[:-1]
        return f"line {self.lines[place]}: {message}" if place else message


def parse_document(source: Source) -> Document:
    """Read YAML, or a rescue map or a board alone. Unless the suffix promises YAML, the text decides."""
    text = source.text
    if source.file.suffix.lower() in (".yaml", ".yml") or _YAML_KEY.search(text):
        return _parse_yaml(text.replace("\N{NO-BREAK SPACE}", " "))  # as pasted from a web page
    if only_looks_like_one(text):
        raise ScenarioError(
            "this is not a scenario: YAML with the key 'kind', or a rescue map or a board alone"
        )
    if is_board(text):
        return _boards("\n".join(text.splitlines()))
    return Document({"kind": "rescue", "map": text}, blocks={("map",): 1})


def _boards(text: str) -> Document:
    """A start and, below a heading, perhaps a goal."""
    heading = _GOAL_HEADING.search(text)
    if heading is None:
        return Document({"kind": "convoy", "start": text}, blocks={("start",): 1})
    start, goal = text[: heading.start()], text[heading.end() :]
    blocks: dict[Place, int] = {("start",): 1, ("goal",): start.count("\n") + 1}
    return Document({"kind": "convoy", "start": start, "goal": goal}, blocks=blocks)


def _parse_yaml(text: str) -> Document:
    if cramped := _KEY_WITHOUT_SPACE.search(text):
        line = text.count("\n", 0, cramped.start()) + 1
        raise ScenarioError(f"line {line}: YAML needs a space after the colon of {reprlib.repr(cramped[0])}")
    try:
        return _build(text)
    except yaml.MarkedYAMLError as error:
        raise ScenarioError(_describe_syntax_error(error, text)) from None
    except yaml.reader.ReaderError as error:
        character = chr(error.character)
        line = text.count("\n", 0, text.find(character)) + 1
        raise ScenarioError(f"line {line}: YAML does not allow the character {character!r}") from None


def _build(text: str) -> Document:
    shortened, runs = lift_runs(text)
    if runs:
        with suppress(yaml.YAMLError):  # its message must quote the text as it was written
            document = _Builder(yaml.parse(shortened, _LOADER), runs).build()
            if not runs:  # any that is left was no list, but part of a text or a comment
                return document
    return _Builder(yaml.parse(text, _LOADER), {}).build()


def _describe_syntax_error(error: yaml.MarkedYAMLError, text: str) -> str:
    line = error.problem_mark.line if error.problem_mark else 0
    content = "".join(text.splitlines()[line : line + 1])
    cause = str(error.problem)
    if "nesting depth" in cause:  # the scanner reads ahead, and may meet its own limit before we meet ours
        return f"line {line + 1}: {_TOO_DEEP}"
    begun = error.context_mark.line if error.context_mark else line
    if "\t" in content:
        cause = "indent with spaces, not tabs"
    elif "expected ':'" in cause:
        line, cause = begun, "this line has no key; if it belongs to the key above, indent it"
    elif "expected key" in cause and content.startswith(" "):
        cause = "indent this line exactly as far as the others under its key"
    elif error.context and error.context_mark and error.context_mark.line != line:
        cause += f" {error.context} from line {error.context_mark.line + 1}"
    elif content:
        cause += f" in {reprlib.repr(content)}"
    return f"line {line + 1}: this is not valid YAML: {cause}"


class _Builder:
    def __init__(self, events: Iterator[Any], runs: dict[str, list[str]]) -> None:
        self._events = events
        self._runs = runs  # each is taken out as it is used
        self._document = Document()

    def build(self) -> Document:
        for event in self._events:
            if not isinstance(event, yaml.NodeEvent) or (value := self._value(event, ())) is None:
                continue
            if self._document.values:
                raise _error(event, "a second YAML document starts here; a file holds one scenario")
            if not isinstance(value, dict):
                raise _error(event, "expected keys such as 'kind: rescue'; a map alone goes in a .txt file")
            self._document.values = value
        if not self._document.values:
            raise ScenarioError("the file is empty; a scenario begins with a line such as 'kind: rescue'")
        return self._document

    def _value(self, event: Any, place: Place) -> object:
        if isinstance(event, yaml.AliasEvent):
            raise _error(event, "a YAML alias (*name) is not allowed; write the value out")
        if isinstance(event, yaml.ScalarEvent):
            return self._scalar(event, place)
        if len(place) >= MAX_DEPTH:
            raise _error(event, _TOO_DEEP)
        return self._mapping(place) if isinstance(event, yaml.MappingStartEvent) else self._sequence(place)

    def _scalar(self, event: Any, place: Place) -> object:
        if event.style == "|":
            self._document.blocks[place] = _line(event) + 1
        elif (
            event.style in _FOLDING_STYLES and _spans_lines(event) and len(place) == 1 and place != ("name",)
        ):
            line = self._document.lines.get(place, _line(event))
            raise ScenarioError(
                f"line {line}: YAML joins these rows into one; write '{place[0]}: |' above them"
            )
        return None if not event.style and event.value in _NULLS else event.value

    def _mapping(self, place: Place) -> dict[str, object]:
        mapping: dict[str, object] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            key = self._value(event, (*place, ""))
            if not isinstance(key, str):
                raise _error(event, "a key must be a word")
            if key in mapping:
                raise _error(event, f"the key {reprlib.repr(key)} is repeated")
            mapping[key] = self._member(event, next(self._events), (*place, key))
        return mapping

    def _sequence(self, place: Place) -> list[object]:
        items: list[object] = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            if isinstance(event, yaml.ScalarEvent) and event.tag == TAG and event.value in self._runs:
                items += [None if item == "null" else item for item in self._runs.pop(event.value)]
            else:
                items.append(self._member(event, event, (*place, len(items))))
            if len(items) > MAX_LIST_ITEMS:
                raise _error(event, f"a list is longer than the limit of {MAX_LIST_ITEMS:,} items")
        return items

    def _member(self, start: Any, value: Any, place: Place) -> object:
        if len(place) <= _DEPTH_WITH_LINES:
            self._document.lines[place] = _line(start)
        return self._value(value, place)


def _spans_lines(event: Any) -> bool:
    return bool(event.end_mark.line > event.start_mark.line)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _error(event: Any, message: str) -> ScenarioError:
    return ScenarioError(f"line {_line(event)}: {message}")
