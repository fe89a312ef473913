"""The lines that a heuristic in another language reads and writes. docs/heuristics.md promises them."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import fields
from fractions import Fraction
from functools import lru_cache
from typing import Any

_EXACT = re.compile(r"[+-]?\d+(/\d+)?")
_INFINITY = re.compile(r"\+?inf(inity|\.0)?", re.IGNORECASE)  # as C, Java and Scheme print it

_json = json.JSONEncoder(separators=(",", ":"), default=float).encode


def state_line(state: Any) -> bytes:
    """A view's fields as JSON. Its functions cannot be sent, so its `tables()` may stand in for them."""
    values = {field.name: getattr(state, field.name) for field in fields(state)}
    values |= state.tables() if hasattr(state, "tables") else {}
    members = (f'"{name}":{_text_of(value)}' for name, value in values.items() if not callable(value))
    return f"{{{','.join(members)}}}\n".encode()


def estimate_in(line: str) -> Any:
    """One number, or a tuple of three. Raises ValueError for anything else."""
    is_list = line.startswith("[") and line.endswith("]")
    words = line[1:-1].split(",") if is_list else line.split()
    try:
        if len(words) == 3:
            return tuple(_number(word.strip()) for word in words)
        [word] = words
        return float(_number(word.strip()))
    except ArithmeticError:
        raise ValueError(line) from None


def _text_of(value: object) -> str:
    if isinstance(value, frozenset):
        return _text_of_cells(value)
    if isinstance(value, Mapping):
        return _json([(*cell, number) for cell, number in value.items()])
    return _json(value).replace("Infinity", "null")


@lru_cache(32)
def _text_of_cells(cells: frozenset[Any]) -> str:
    return _json(sorted(cells))


def _number(word: str) -> Fraction | float:
    if _EXACT.fullmatch(word):
        return Fraction(word)
    number = math.inf if _INFINITY.fullmatch(word) else float(word)
    if math.isnan(number):
        raise ValueError(word)
    return number
