"""Reads the values that a sweep gives to one key: a list as in YAML, whose items may be ranges."""

import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Set
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from ...core.errors import ScenarioError
from .documents import parse_document
from .mappings import document_of
from .sources import Source

MAX_POINTS = 10_000
RANGE_HINT = "a range is written 1..5, or 0..30:10 with a step"

_NUMBER = r"[-+]?(?:\d{1,18}(?:\.\d{1,18})?|\.\d{1,18})"
_RANGE = re.compile(rf"({_NUMBER}) *\.\. *({_NUMBER})(?: *: *({_NUMBER}))?")
_MISTYPED_RANGE = re.compile(rf"{_NUMBER} *(-|:|\.\.+|…|to) *([-+\d.: ]*)")


def values_of(given: object) -> list[object]:
    """From the command's text or from Python's values. As in a document, scalars are text."""
    if isinstance(given, str):
        items: Iterable[object] = (value for item in _items(given) for value in _expanded(item))
    elif isinstance(given, Iterable) and not isinstance(given, Mapping | bytes):
        items = sorted(given, key=str) if isinstance(given, Set) else given
    else:
        items = [given]
    values = list(islice(items, MAX_POINTS + 1))
    if not values:
        raise ScenarioError("give at least one value")
    if len(values) > MAX_POINTS:
        raise ScenarioError(f"there are more values than the limit of {MAX_POINTS:,}")
    copies: Any = document_of({"values": values}).values["values"]
    return list({repr(typed(value)): value for value in copies}.values())


def typed(value: object) -> Any:
    """A document's value, with what reads as a number or a truth made one."""
    if isinstance(value, list):
        return list(map(typed, value))
    if isinstance(value, dict):
        return {key: typed(part) for key, part in value.items()}
    if not isinstance(value, str):
        return value
    if re.fullmatch(r"[-+]?(0|[1-9]\d{0,17})", value):
        return int(value)
    if re.fullmatch(rf"(?![-+]?0\d){_NUMBER}(e[-+]?\d\d?)?", value):
        return float(value)
    return {"true": True, "false": False}.get(value.lower(), value)


def spelled(value: object) -> str:
    """A value as one would type it."""
    if isinstance(value, list):
        return f"[{', '.join(map(spelled, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {spelled(part)}" for key, part in value.items()) + "}"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def looks_like_a_range(value: object) -> bool:
    return isinstance(value, str) and _MISTYPED_RANGE.fullmatch(value) is not None


def _items(text: str) -> Any:
    try:
        values = parse_document(Source(f"values: [{text}]", Path("values.yaml"))).values
    except ScenarioError:
        values = {}
    if list(values) != ["values"]:
        raise ScenarioError(f"{reprlib.repr(text)} is no list of values, such as 1,2,4; {RANGE_HINT}")
    return values["values"]


def _expanded(item: object) -> Iterator[object]:
    if not (isinstance(item, str) and (found := _RANGE.fullmatch(item))):
        yield item
        return
    first, last, step = Decimal(found[1]), Decimal(found[2]), abs(Decimal(found[3] or 1))
    if not step:
        raise ScenarioError(f"the step of {item} must not be 0")
    if not found[3] and (last - first) % 1:
        raise ScenarioError(f"steps of 1 do not lead from {first} to {last}; give the step, as in {item}:0.1")
    for count in range(int(abs(last - first) / step) + 1):
        yield f"{(first + count * step.copy_sign(last - first)).normalize():f}"
