"""A YAML text: where its values and comments stand, and the stretches of it that are to be replaced."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode

from .drawings import newline_of

_LINE_END = re.compile(r"\r\n?|\n|\Z")
_COMMENT = re.compile(r"#[^\r\n]*")
_REST_OF_LINE = re.compile(r" *,? *(#.*)?")


class Member(NamedTuple):
    """An entry of a mapping, or an item of a list."""

    start: int
    node: Any


def compose(text: str) -> Any:
    try:
        documents = YAML(typ="base", pure=True).compose_all(text.replace("\N{NO-BREAK SPACE}", " "))
        return next(node for node in documents if isinstance(node, MappingNode))
    except YAMLError:
        return None


def _scalars(node: Any) -> Iterator[Any]:
    if isinstance(node, ScalarNode):
        yield node
    elif node is not None:
        for child in node.value:
            for part in child if isinstance(child, tuple) else (child,):
                yield from _scalars(part)


def start_of(node: Any) -> int:
    return int(node.start_mark.index)


class SplicedText:
    def __init__(self, text: str) -> None:
        self._text, self._newline = text, newline_of(text)
        self._splices: list[tuple[int, int, str]] = []

    def result(self) -> str:
        pieces, done = [], 0
        for start, end, text in sorted(self._splices, key=lambda splice: splice[:2]):
            pieces += [self._text[done:start], text]
            done = max(done, end)
        return "".join(pieces) + self._text[done:]

    def end(self, node: Any) -> int:
        """Of the value itself: the parser's mark lies beyond the blank lines and comments that follow."""
        if isinstance(node, ScalarNode) and node.style == "|":
            at = self.line_end(start_of(node))
            for _ in node.value.rstrip("\n").split("\n") if node.value.strip() else ():
                at = self.line_end(self._next_line(at))
            return at
        if isinstance(node, ScalarNode) or node.flow_style:
            end = int(node.end_mark.index)
            return end if node.end_mark.column else len(self._text[:end].rstrip())
        last = node.value[-1]
        return self.end(last[1] if isinstance(last, tuple) else last)

    def comments(self, node: Any, start: int, end: int) -> Iterator[re.Match[str]]:
        """Those in a stretch that holds this node and no other value."""
        for scalar in _scalars(node):
            stop = self.line_end(start_of(scalar)) if scalar.style == "|" else start_of(scalar)
            yield from _COMMENT.finditer(self._text, start, stop)
            start = max(stop, self.end(scalar))
        yield from _COMMENT.finditer(self._text, start, end)

    def _comment_lines(self, member: Member) -> list[str]:
        """A comment on a line of its own outlives the value that it stands in."""
        found = self.comments(member.node, member.start, self.end(member.node))
        return [it[0] for it in found if not self._text[self._line_start(it.start()) : it.start()].strip()]

    def line_end(self, at: int) -> int:
        return next(_LINE_END.finditer(self._text, at)).start()

    def _next_line(self, at: int) -> int:
        return next(_LINE_END.finditer(self._text, at)).end()

    def _line_start(self, at: int) -> int:
        return max(self._text.rfind("\n", 0, at), self._text.rfind("\r", 0, at)) + 1

    def _end_of_line_above(self, at: int) -> int:
        return len(self._text[: self._line_start(at)].removesuffix("\n").removesuffix("\r"))

    def _has_own_lines(self, member: Member) -> bool:
        end, before = self.end(member.node), self._text[self._line_start(member.start) : member.start]
        return not before.strip() and bool(_REST_OF_LINE.fullmatch(self._text, end, self.line_end(end)))

    def _ends_in_comment(self, member: Member) -> bool:
        end = self.end(member.node)
        rest = _REST_OF_LINE.fullmatch(self._text, end, self.line_end(end))
        return bool(rest and rest[1])

    def _margin(self, at: int) -> str:
        return " " * (at - self._line_start(at))

    def _put(self, start: int, end: int, text: str) -> None:
        self._splices.append((start, end, text))

    def _dash(self, item: Any) -> int:
        line = self._line_start(start_of(item))
        while line and not self._text[line : start_of(item)].lstrip(" ").startswith("-"):
            line = self._line_start(line - 1)
        return self._text.index("-", line)
