"""Turns a scenario that was built in Python into the values that its YAML file would give.

Everything is copied, and scalars become text as they do in `documents`, so the schemas see no difference.
"""

import os
import reprlib
import textwrap
from collections.abc import Mapping, MappingView, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from ...core.errors import ScenarioError
from .documents import MAX_DEPTH, MAX_LIST_ITEMS, Document, Place
from .sources import MAX_MEGABYTES

LABEL = "<mapping>"  # stands where a file's path would
_MOST_BITS = 10_000  # Python refuses to print much longer numbers


def document_of(mapping: Mapping[Any, Any]) -> Document:
    return Document(_Copier().mapping(mapping, ()))


class _Copier:
    def __init__(self) -> None:
        self._room = MAX_MEGABYTES * 2**20  # in characters of the shortest file that says the same

    def mapping(self, given: Mapping[Any, Any], place: Place) -> dict[str, object]:
        copy: dict[str, object] = {}
        for key, value in given.items():
            word = self._value(key, place)
            if not isinstance(word, str):
                raise _error(place, f"a key must be a word, not {reprlib.repr(key)}")
            if word in copy:
                raise _error(place, f"the key {reprlib.repr(word)} is repeated")
            copy[word] = self._value(value, (*place, word))
        return copy

    def _value(self, value: Any, place: Place) -> object:
        if hasattr(value, "tolist") and not isinstance(value, type):  # NumPy's numbers and arrays
            self._require_room(2 * getattr(value, "size", 0), place)
            value = value.tolist()
        text = _text(value, place)
        self._room -= len(text or "") + 1
        self._require_room(0, place)
        if text is not None or value is None:
            return text
        if len(place) >= MAX_DEPTH:
            raise _error(place[:1], f"this is nested deeper than the limit of {MAX_DEPTH}")
        if isinstance(value, Mapping):
            return self.mapping(value, place)
        if isinstance(value, bytes) or not isinstance(value, Sequence | MappingView):
            raise _error(place, f"expected text, a number, a list or a mapping, not {_type_of(value)}")
        if len(value) > MAX_LIST_ITEMS:
            raise _error(place, f"a list is longer than the limit of {MAX_LIST_ITEMS:,} items")
        return [self._value(item, (*place, index)) for index, item in enumerate(value)]  # type: ignore[arg-type]

    def _require_room(self, characters: int, place: Place) -> None:
        if characters > self._room:
            raise _error(
                place[:1],
                f"the scenario is larger than the limit of {MAX_MEGABYTES} MB of text; "
                "round its numbers, or name a file that holds the data",
            )


def _text(value: object, place: Place) -> str | None:
    """None for what is no scalar."""
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")  # arrays hold whole numbers as floats too
    if isinstance(value, str):
        return _unindented(str.__str__(value))
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | Integral):
        if int(value).bit_length() > _MOST_BITS:
            raise _error(place, "this number has far too many digits")
        return str(int(value))
    if isinstance(value, Real):
        return _text(float(value), place)
    if isinstance(value, Decimal):
        return str(value)
    return os.fsdecode(value) if isinstance(value, os.PathLike) else None


def _unindented(text: str) -> str:
    """Rows in triple quotes lose the code's indent, as a YAML block loses the file's."""
    rows, _, last = text.rpartition("\n")
    if text.startswith("\n") or (rows and last.isspace() and len(last) < len(rows.rpartition("\n")[2])):
        return textwrap.dedent(text).lstrip("\n")
    return text


def _type_of(value: object) -> str:
    hint = "; pass .to_dict('records') or .to_numpy()" if hasattr(value, "to_numpy") else ""
    return f"a value of type {type(value).__name__}{hint}"


def _error(place: Place, message: str) -> ScenarioError:
    where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place).lstrip(".")
    return ScenarioError(f"{reprlib.repr(where)}: {message}" if place else message)
