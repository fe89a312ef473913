"""Numbers, tables and users' words as plain text."""

import textwrap
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction

PAGE_WIDTH = 100
_LONGEST_BRIEF_FRACTION = 24
_METHOD_TITLES = {"a-star": "A*", "ida-star": "IDA*", "whole-model": "CP-SAT", "staged": "staged CP-SAT"}


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that a terminal does not obey them."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def method_title(name: str | None) -> str:
    return _METHOD_TITLES.get(name or "", name or "the solver")


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[0].upper() + text[1:]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def counted_people(count: int) -> str:
    return f"{count:,} {'person' if count == 1 else 'people'}"


def decimal(value: Fraction) -> str:
    return f"{float(value):.4f}".rstrip("0").rstrip(".")


def exact(value: Fraction) -> str:
    """The fraction, and beside it a decimal unless it is whole."""
    return str(value) if value.denominator == 1 else f"{value} ({decimal(value)})"


def brief(value: Fraction) -> str:
    """Like `exact`, but a fraction too long to read is left out."""
    return exact(value) if len(str(value)) <= _LONGEST_BRIEF_FRACTION else f"about {decimal(value)}"


def decimal_first(value: Fraction) -> str:
    """For pages and pictures, which are read at a glance. A fraction too long to read is left out."""
    if value.denominator == 1 or len(str(value)) > _LONGEST_BRIEF_FRACTION:
        return decimal(value)
    return f"{decimal(value)} ({value})"


def measured(value: Fraction, unit: str, *, in_full: bool = False) -> str:
    """A cost in millionths of a unit: to three places, unless that would pass it off as zero."""
    places = 6 if in_full or 0 < value < Fraction(1, 1000) else 3
    return f"{float(value):.{places}f}".rstrip("0").rstrip(".") + (f" {unit}" if unit else "")


def table(rows: Sequence[Sequence[str]], *, right: Collection[int] = ()) -> Iterator[str]:
    """Rows in columns as wide as their contents. The columns in `right` are aligned right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return (table_row(row, widths, right=right) for row in rows)


def table_row(cells: Sequence[str], widths: Sequence[int], *, right: Collection[int] = ()) -> str:
    return "  ".join(
        cell.rjust(width) if column in right else cell.ljust(width)
        for column, (cell, width) in enumerate(zip(cells, widths, strict=True))
    ).rstrip()


def facts(pairs: Sequence[tuple[str, str]]) -> Iterator[str]:
    """Labelled values, one below the other, with long ones wrapped."""
    indent = max(len(label) for label, _ in pairs) + 3
    for label, value in pairs:
        yield from textwrap.wrap(
            value,
            PAGE_WIDTH,
            initial_indent=f"{label}:".ljust(indent),
            subsequent_indent=" " * indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
