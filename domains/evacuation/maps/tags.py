"""The fields of a road layer, as people and tools really write them."""

import ast
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

Tags = dict[str, tuple[str, ...]]  # by `key_of` its name; several values where OSMnx merged ways

_PACKED_TAG = re.compile(r'"((?:[^"\\]|\\.)*)"=>"((?:[^"\\]|\\.)*)"')  # in GDAL's `other_tags`
_CUT_SHORT = {  # by a shapefile's ten letters
    "maxspeedf": "maxspeedforward",
    "maxspeedb": "maxspeedbackward",
    "motorvehi": "motorvehicle",
}
_DENIALS = {"no", "n", "false", "f", "0"}


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """`maxspeed:forward`, `MAXSPEED_FORWARD` and `MaxSpeedForward` are one field."""
    key = re.sub(r"[\W_]", "", name.lower())
    return _CUT_SHORT.get(key, key)


def distinct_tags(
    fields: Mapping[str, Sequence[Any]], lines: Iterable[int], wanted: set[str]
) -> dict[int, tuple[Tags, list[int]]]:
    """Each set of tags once, by the first line that has it, with all the lines that do."""
    columns = {name: values for name, values in fields.items() if key_of(name) in {*wanted, "othertags"}}
    rows: dict[tuple[str, ...], list[int]] = {}
    for line in lines:
        rows.setdefault(tuple([str(values[line]) for values in columns.values()]), []).append(line)
    keys = [key_of(name) for name in columns]
    return {
        alike[0]: (_tags(list(zip(keys, row, strict=True)), wanted), alike) for row, alike in rows.items()
    }


def words(tags: Tags, key: str) -> list[str]:
    return [value.lower() for value in tags.get(key, ())]


def affirms(tags: Tags, key: str) -> bool:
    return key in tags and not _DENIALS.issuperset(words(tags, key))


def _tags(cells: list[tuple[str, str]], wanted: set[str]) -> Tags:
    packed = [
        (key_of(name), re.sub(r"\\(.)", r"\1", text) if "\\" in text else text)
        for key, cell in cells
        if key == "othertags"
        for name, text in _PACKED_TAG.findall(cell)
    ]
    return {key: values for key, text in packed + cells[::-1] if key in wanted and (values := _values(text))}


@lru_cache(maxsize=4096)
def _values(text: str) -> tuple[str, ...]:
    """OSMnx gives a road that it merged a list, which most formats store as text."""
    members = [text]
    if text.startswith("["):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            members = [str(member) for member in ast.literal_eval(re.sub(r"\bnan\b", "None", text))]
    parts = (part.strip() for member in members for part in member.split(";"))
    whole = (re.sub(r"^(-?\d+)\.0$", r"\1", part) for part in parts)  # codes in a column of reals
    return tuple(part for part in whole if part.lower() not in ("", "none", "nan", "null", "<null>"))
