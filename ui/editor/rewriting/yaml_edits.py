"""Gives a YAML text new values by replacing only the stretches that hold the old ones.

ruamel.yaml says where each value stands. Its own writer is not used, as it lays the whole file out anew.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from .drawings import relined
from .spliced_text import Member, SplicedText, compose, start_of
from .yaml_values import entry_lines, inline, item_lines, says, scalar_like, value_of

_COMMA = re.compile(r"(?:\s|#.*)*(,(?: +(?=[^ #]))?)")


def edited(text: str, values: Mapping[str, Any], item_names: Mapping[str, Sequence[str]]) -> str | None:
    """None if the text cannot be followed.

    In the lists under the keys of `item_names`, an item is known by its value or, if it is a mapping, by its
    values for those names. In any other list it is known by its position, as the rows of a map are.
    """
    if (root := compose(text)) is None:
        return None
    editor = _Editor(text, root, item_names)
    editor.change(root, dict(values), in_flow=False)
    return editor.result()


def comments(text: str) -> list[str]:
    root = compose(text)
    return [comment[0] for comment in SplicedText(text).comments(root, 0, len(text))]


def _stretches(
    old: list[Any], new: list[Any], names: Sequence[str] | None
) -> Iterator[tuple[int, int, list[Any]]]:
    """Runs of old items, each with the values that take its place."""
    if names is None:
        yield 0, len(old), new
        return
    was, now = (
        [str([str(item.get(key)) for key in names] if isinstance(item, dict) else item) for item in items]
        for items in (old, new)
    )
    for action, at, end, first, last in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        if action == "replace":  # one item's comment must not pass to another
            yield from ((at, end, []), (end, end, new[first:last]))
        else:
            yield at, end, new[first:last]


class _Editor(SplicedText):
    def __init__(self, text: str, root: Any, item_names: Mapping[str, Sequence[str]]) -> None:
        super().__init__(text)
        self._item_names = {node: item_names.get(key.value) for key, node in root.value}
        self._is_json = bool(root and root.flow_style and root.value[0][0].style == '"')

    def change(self, node: Any, value: Any, *, in_flow: bool) -> bool:
        """False if the value has another shape, so that what holds the node must write it anew."""
        if says(node, value):
            return True
        if isinstance(node, MappingNode) and isinstance(value, dict) and self._change_mapping(node, value):
            return True
        if isinstance(node, SequenceNode) and isinstance(value, list) and node.value and value:
            self._change_list(node, value)
        elif isinstance(node, ScalarNode) and node.style == "|" and isinstance(value, str):
            self._change_block(node, value)
        elif in_flow:
            space = " " * (start_of(node) == self.end(node))
            self._put(start_of(node), self.end(node), space + inline(value, node, is_json=self._is_json))
        elif text := scalar_like(node, value):
            self._put(start_of(node), self.end(node), text)
        else:
            return False
        return True

    def _change_block(self, node: Any, value: str) -> None:
        start, end = self._next_line(start_of(node)), self.end(node)
        old, raw = node.value.rstrip("\n").split("\n"), self._text[start:end].splitlines()
        margin = next(
            line[: len(line) - len(row)] for line, row in zip(raw, old, strict=False) if row.strip()
        )
        new = value.rstrip("\n").split("\n")
        if not re.match(r"\|[-+]?\d", self._text[start_of(node) : start]):  # the first line sets the margin
            new[0] = new[0].lstrip()
        unchanged = dict(zip(old, raw, strict=False))
        block = relined(self._text[start:end], [unchanged.get(row, margin + row) for row in new])
        self._put(start, end, block if len(raw) > 1 else block.replace("\n", self._newline))

    def _change_mapping(self, node: Any, values: dict[str, Any]) -> bool:
        entries = {key.value: Member(start_of(key), value) for key, value in node.value}
        if not entries.keys() & values.keys():
            return False
        for key, entry in entries.items():
            if key in values and not self.change(entry.node, values[key], in_flow=bool(node.flow_style)):
                self._rewrite(entry, entry_lines(key, values[key]))
        members, added = list(entries.values()), [key for key in values if key not in entries]
        gone = {at for at, key in enumerate(entries) if key not in values}
        if node.flow_style:
            spell = json.dumps if self._is_json else str
            texts = [f"{spell(key)}: {inline(values[key], is_json=self._is_json)}" for key in added]
            self._change_flow(members, gone, {len(members): texts})
        else:
            lines = [line for key in added for line in entry_lines(key, values[key])]
            self._change_lines(members, gone, {len(members): lines})
        return True

    def _change_list(self, node: Any, values: list[Any]) -> None:
        items, is_flow = node.value, bool(node.flow_style)
        members = [Member(start_of(item) if is_flow else self._dash(item), item) for item in items]
        gone, added = set[int](), dict[int, list[str]]()
        for at, end, new in _stretches(value_of(node), values, self._item_names.get(node)):
            for number, value in zip(range(at, end), new, strict=False):
                if not self.change(items[number], value, in_flow=is_flow):
                    self._rewrite(members[number], item_lines(value, items[number]))
            gone.update(range(at + len(new), end))
            for value in new[end - at :]:
                texts = [inline(value, items[-1], is_json=self._is_json)] if is_flow else None
                added.setdefault(end, []).extend(texts or item_lines(value, items[-1]))
        (self._change_flow if is_flow else self._change_lines)(members, gone, added)

    def _rewrite(self, member: Member, lines: list[str]) -> None:
        end, first_end = self.end(member.node), self.line_end(member.start)
        comment = re.search(r"\s+#.*", self._text[end if end <= first_end else member.start : first_end])
        lines = [*self._comment_lines(member), lines[0] + (comment[0] if comment else ""), *lines[1:]]
        self._put(member.start, self.line_end(end), (self._newline + self._margin(member.start)).join(lines))

    def _change_lines(self, members: list[Member], gone: set[int], added: dict[int, list[str]]) -> None:
        margin = self._margin(members[0].start)
        for at, lines in added.items():
            if at:
                end = self.line_end(self.end(members[at - 1].node))
                self._put(end, end, "".join(self._newline + margin + line for line in lines))
            else:
                start = self._end_of_line_above(members[0].start)
                self._put(start, start, "".join(self._newline + margin + line for line in lines))
        for at in gone:
            start, end = self._line_start(members[at].start), self.line_end(self.end(members[at].node))
            kept = self._comment_lines(members[at])
            if start == 0 or self._text[start : members[at].start].strip():  # it is first, or follows a dash
                following = self._next_line(end)
                following += len(margin) * self._text.startswith(margin, following)
                text = "".join(line + self._newline + margin for line in kept)
                self._put(members[at].start, following, text)
            else:
                start = self._end_of_line_above(start)
                self._put(start, end, "".join(self._newline + margin + line for line in kept))

    def _change_flow(self, members: list[Member], gone: set[int], added: dict[int, list[str]]) -> None:
        if not gone and not any(added.values()):
            return
        new_line = self._newline + self._margin(members[-1].start)
        comma = "," + (new_line if self._has_own_lines(members[-1]) else " ")
        last_kept = max(set(range(len(members))) - gone, default=-1)
        tail = [text for at in sorted(added) if at > last_kept for text in added[at]]
        for at, member in enumerate(members):
            end, has_comment = self.end(member.node), self._ends_in_comment(member)
            is_spare = at in gone or at == last_kept < len(members) - 1  # said of the comma after it
            if at <= last_kept:
                self._put(member.start, member.start, "".join(text + comma for text in added.get(at, ())))
            if at == 0 and last_kept < 0:
                is_its_own = has_comment and self._has_own_lines(member)
                self._put(member.start, self.line_end(end) if is_its_own else end, comma.join(tail))
            elif at in gone and self._has_own_lines(member):
                self._put(self._end_of_line_above(member.start), self.line_end(end), "")
            elif at in gone:
                self._put(member.start, end, "")
            elif at == last_kept and has_comment and tail:  # new items must not come before its comment
                self._put(end, end, ",")
                self._put(self.line_end(end), self.line_end(end), ",".join(new_line + text for text in tail))
                is_spare = True
            elif at == last_kept:
                self._put(end, end, "".join(comma + text for text in tail))
            if is_spare and (found := _COMMA.match(self._text, end)):
                self._put(*found.span(1), "")
