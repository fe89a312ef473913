"""The numbered lines of an answer, from a text or from the items of a JSON value."""

import json
import re
import reprlib
from collections.abc import Iterable
from typing import Any, NamedTuple

from ...core.errors import ScenarioError

_MAX_LINES = 200_000
_COMMENT = re.compile(r"#(?!\d).*|//.*")


class Line(NamedTuple):
    number: int
    text: str  # in lower case, without its comment

    def sub(self, pattern: str | re.Pattern[str], replacement: str = "") -> "Line":
        return Line(self.number, re.sub(pattern, replacement, self.text))

    def error(self, message: str) -> ScenarioError:
        return ScenarioError(f"line {self.number}: {message}")

    def bad_word(self, word: str, fault: str) -> ScenarioError:
        return self.error(f"{reprlib.repr(word)} {fault}")


def text_lines(text: str) -> list[Line]:
    """Those that are not empty."""
    lines = text.lower().splitlines()
    require_at_most(_MAX_LINES, len(lines), "lines")
    bare = (_COMMENT.sub("", line).strip() for line in lines)
    return [Line(number, line) for number, line in enumerate(bare, start=1) if line]


def json_lines(value: Any) -> list[Line]:
    """A line for each item of a list or an object, or the lines of a string."""
    if isinstance(value, dict):
        value = [f"{key}: {json.dumps(part, ensure_ascii=False)}" for key, part in value.items()]
    parts = value.splitlines() if isinstance(value, str) else value
    texts = (part if isinstance(part, str) else json.dumps(part, ensure_ascii=False) for part in parts)
    return [Line(number, text.lower()) for number, text in enumerate(texts, start=1)]


def require_at_most(limit: int, count: int, things: str) -> None:
    """One answer must not hold up a class."""
    if count > limit:
        raise ScenarioError(f"the plan has more than the limit of {limit:,} {things}")


def require_whole(printed: Iterable[Line]) -> None:
    """`solve` prints only the ends of a long plan."""
    for line in printed:
        if "..." in line.text:
            raise line.error("this is only a summary of the plan; 'solve --out FILE' writes it whole")
