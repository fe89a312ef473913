"""Takes values from the file, and refuses any of the wrong type or size."""

import json
import re
import reprlib
from fractions import Fraction
from typing import Any

MAX_MEGABYTES = 100
MAX_TURN = 1 << 20  # that a proof may name

Turns = int  # a set: bit t is a pickup on turn t, and bit 0 is being left behind. If negative, it never ends
LEFT_BEHIND: Turns = 1


class Unreadable(Exception):  # noqa: N818
    """The file is no certificate."""


class Unproved(Exception):  # noqa: N818
    """The claim is false, or its proof does not show it."""


def read(path: str) -> Any:
    try:
        with open(path, "rb") as stream:
            text = stream.read(MAX_MEGABYTES * 2**20 + 1)
        if len(text) > MAX_MEGABYTES * 2**20:
            raise Unreadable(f"the file is larger than the limit of {MAX_MEGABYTES} MB")
        return json.loads(text, object_pairs_hook=_without_repeats)
    except OSError as error:
        raise Unreadable(str(error.strerror)) from None
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"this is not valid JSON: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A reader of the file must see the claim that is checked."""
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return found


def wrong(what: str, expected: str, value: object) -> Unreadable:
    return Unreadable(f"{what} must be {expected}, not {reprlib.repr(value)}")


def keys(value: Any, what: str, required: str, optional: str | None = "") -> dict[str, Any]:
    """An unknown key may be a rule that this checker would overlook, so it is refused. None allows any."""
    if not isinstance(value, dict):
        raise wrong(what, "an object", value)
    if missing := set(required.split()) - value.keys():
        raise Unreadable(f"{what} has no {min(missing)!r}")
    if optional is not None and (unknown := value.keys() - {*required.split(), *optional.split()}):
        raise Unreadable(f"{what} has the unknown key {reprlib.repr(min(unknown))}")
    return value


def items(value: Any, what: str, most: int = 10**7, *, exactly: bool = False) -> list[Any]:
    if not isinstance(value, list) or len(value) > most or (exactly and len(value) < most):
        raise wrong(what, f"a list of {'' if exactly else 'at most '}{most:,}", value)
    return value


def whole(value: Any, what: str, least: int, most: int) -> int:
    if type(value) is not int or not least <= value <= most:
        raise wrong(what, f"a whole number from {least:,.15g} to {most:,.15g}", value)
    return value


def flag(value: Any, what: str) -> bool:
    if not isinstance(value, bool):
        raise wrong(what, "true or false", value)
    return value


def text(value: Any, what: str, pattern: str = "(?s).+") -> str:
    if not isinstance(value, str) or not re.fullmatch(pattern, value):
        raise wrong(what, f"text of the form {pattern}", value)
    return value


def fraction(value: Any, what: str, digits: int = 4000) -> Fraction:
    return Fraction(text(value, what, f"[0-9]{{1,{digits}}}(/[1-9][0-9]{{0,{digits}}})?"))


def between(first: int, last: int | None) -> Turns:
    return -1 << first if last is None else (2 << max(last, 0)) - 1 >> first << first if last >= 0 else 0


def turns(value: Any) -> Turns:
    ends, found = items(value, "a set of turns", 10_000), 0
    if len(ends) % 2:
        raise wrong("a set of turns", "pairs of first and last", value)
    for first, last in zip(ends[::2], ends[1::2], strict=True):
        last = None if last is None else whole(last, "a turn", 0, MAX_TURN)
        found |= between(whole(first, "a turn", 0, MAX_TURN), last)
    return found


def turns_by_person(value: Any, people: int) -> dict[int, Turns]:
    pairs = [items(pair, "a person and turns", 2, exactly=True) for pair in items(value, "stops", people)]
    found = {whole(person, "a person", 0, people - 1): turns(own) for person, own in pairs}
    if len(found) < len(pairs):
        raise Unreadable("a person is listed twice")
    return found
