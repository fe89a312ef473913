"""The one tokeniser: an answer's numbered lines, which a kind's `Grammar` cuts into tokens."""

import re
import reprlib
from collections.abc import Iterable, Sequence
from itertools import dropwhile
from typing import NamedTuple

from ...core.errors import ScenarioError

_MAX_LINES = 200_000
_COMMENT = re.compile(r"#(?!\d).*|//.*")
_STRANGE = (
    r"""[^\W\d_]+(?:['\u2019][a-z]+)?|\d+(?:\.\d+)?|[^-\s,.:;=()\[\]{}'"`*>/_+|!&#\u2013-\u2022\u2192]"""
)

WHOLE = r"(?<![\d)\]])-?\d{1,18}(?!\.?\d)"  # a dash after a number or a cell is no minus sign
SIGNATURE = r"^(?:name|student|author|id|date|course|class|scenario|solver|time|nodes)\b[a-z ]*:.*"
_NAMES = {"U": "up north \u2191", "D": "down south \u2193", "L": "left west \u2190", "R": "right east \u2192"}
_LETTER_OF = {name: letter for letter, names in _NAMES.items() for name in names.split()}


def words(patterns: str) -> str:
    """A pattern for any of these, which are parted by spaces, as a whole word."""
    return rf"(?:{'|'.join(patterns.split())})(?![^\W\d_])"


DIRECTION = words("up down left right north south west east") + r"|[\u2190-\u2193]"


class Line(NamedTuple):
    number: int
    text: str  # in lower case, without its comment
    raw: str = ""

    def sub(self, pattern: str | re.Pattern[str], replacement: str = "") -> "Line":
        return self._replace(text=re.sub(pattern, replacement, self.text))

    def error(self, message: str) -> ScenarioError:
        return ScenarioError(f"line {self.number}: {message}")


class Token(NamedTuple):
    kind: str
    text: str
    line: Line

    @property
    def numbers(self) -> list[int]:
        return [int(number) for number in re.findall(WHOLE, self.text)]

    def error(self, fault: str) -> ScenarioError:
        return self.line.error(f"{reprlib.repr(self.text)} {fault}")


class Grammar:
    """A pattern for each kind of token. The first that fits wins, and `skip` names what means nothing.

    Punctuation only parts tokens. All else is `strange`, and is refused with the advice.
    """

    def __init__(self, advice: str, **patterns: str) -> None:
        named = (f"(?P<{kind}>{pattern})" for kind, pattern in (patterns | {"strange": _STRANGE}).items())
        self.advice, self._pattern = advice, re.compile("|".join(named))

    def scan(self, line: Line) -> list[Token]:
        return [Token(str(found.lastgroup), found[0], line) for found in self._pattern.finditer(line.text)]

    def read(self, *lines: Line) -> list[Token]:
        tokens = [token for line in lines for token in self.scan(line) if token.kind != "skip"]
        if strange := next((token for token in tokens if token.kind == "strange"), None):
            raise strange.error(f"is not understood; {self.advice}, and start a remark with #")
        return tokens

    def below_titles(self, lines: Iterable[Line], *kinds: str) -> list[Line]:
        """From the first line that has one of these kinds of token."""
        return list(dropwhile(lambda line: all(token.kind not in kinds for token in self.scan(line)), lines))

    def no_plan(self) -> ScenarioError:
        return ScenarioError(f"no plan was found; {self.advice}; if there is none, write 'no plan'")


def text_lines(text: str) -> list[Line]:
    """Those that are not empty."""
    raw = text.splitlines()
    require_at_most(_MAX_LINES, len(raw), "lines")
    bare = (re.sub(r"[^\S ]", " ", _COMMENT.sub("", line)).strip().lower() for line in raw)
    return [Line(at + 1, line, raw[at].strip()) for at, line in enumerate(bare) if line]


def letters_of(token: Token) -> str:
    """In capitals, for a `DIRECTION` or a run of letters."""
    return _LETTER_OF.get(token.text, token.text.upper())


def with_plain_arrows(lines: Sequence[Line]) -> Sequence[Line]:
    """An arrow to the right is a move only among other arrows. Alone it means "and then"."""
    are_moves = any(re.search("[\u2190\u2191\u2193]", line.text) for line in lines)
    return lines if are_moves else [line.sub("\u2192", " ") for line in lines]


def require_at_most(limit: int, count: int, things: str) -> None:
    """One answer must not hold up a class."""
    if count > limit:
        raise ScenarioError(f"the plan has more than the limit of {limit:,} {things}")


def require_whole(printed: Iterable[Line]) -> None:
    """`solve` prints only the ends of a long plan."""
    for line in printed:
        if "..." in line.text:
            raise line.error("this is only a summary of the plan; 'solve --out FILE' writes it whole")
