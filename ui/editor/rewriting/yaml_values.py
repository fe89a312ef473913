"""Compares a value with a parsed YAML node, and spells it as that node is spelled."""

import json
import re
from typing import Any

from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from ....adapters.scenarios.yaml_text import yaml_text

_NULLS = ("", "~", "null", "Null", "NULL")
_TRUTHS = (("false", "true"), ("no", "yes"), ("off", "on"), ("n", "y"), ("f", "t"), ("0", "1"))


def value_of(node: Any) -> Any:
    """As a scenario's reader sees it: scalars stay text."""
    if isinstance(node, MappingNode):
        return {key.value: value_of(value) for key, value in node.value}
    if isinstance(node, SequenceNode):
        return [value_of(item) for item in node.value]
    return None if not node.style and node.value in _NULLS else node.value


def says(node: Any, value: Any) -> bool:
    old = value_of(node)
    return bool(old == value or (type(value) is int and old == str(value)))


def scalar_like(node: Any, value: Any) -> str | None:
    """The value on one line, in the node's quotes. None if it cannot stand in the node's place."""
    if not isinstance(node, ScalarNode) or node.style in ("|", ">") or not (node.style or node.value):
        return None
    if isinstance(value, list | dict):
        return None
    text = _truth_like(node.value, value) if isinstance(value, bool) else str(value)
    if node.style == '"':
        return json.dumps(text, ensure_ascii=False)
    if "\n" in text:
        return None
    if node.style == "'":
        return "'" + text.replace("'", "''") + "'"
    is_plain = re.fullmatch(r"[\w.][\w.# /]*", text) and " #" not in text and text not in _NULLS
    return text if is_plain and text == text.strip() else inline(value)


def inline(value: Any, like: Any = None, *, is_json: bool = False) -> str:
    if is_json:
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and "\n" in value:
        return json.dumps(value, ensure_ascii=False)
    return scalar_like(like, value) or yaml_text({"key": [[value]]})[len("key: [[") : -len("]]\n")]


def entry_lines(key: str, value: Any) -> list[str]:
    if isinstance(value, str) and "\n" in value and key != "name":
        value = value.splitlines()
    return yaml_text({key: value}).splitlines()


def item_lines(value: Any, like: Any) -> list[str]:
    if isinstance(value, dict) and isinstance(like, MappingNode) and not like.flow_style:
        lines = yaml_text(value).splitlines()
        return [f"- {lines[0]}", *(f"  {line}" for line in lines[1:])]
    return [f"- {inline(value, like)}"]


def _truth_like(old: str, value: bool) -> str:
    word = next((pair for pair in _TRUTHS if old.lower() in pair), _TRUTHS[0])[value]
    return word.upper() if old.isupper() else word.capitalize() if old.istitle() else word
