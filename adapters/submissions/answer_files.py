"""Reads the costs and lengths that somebody's own solver found, from CSV or JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

from ...core.errors import ScenarioError

_HEADINGS = {
    "name": ("name", "scenario", "scenario name", "instance", "file", "filename", "file name", "path", "map"),
    "cost": ("cost exact", "cost", "total cost", "distress", "total distress"),
    "length": ("length", "plan length", "turns", "moves", "steps"),
    "status": ("status",),
    "lost": ("lost",),
}
_NO_PLAN = re.compile(
    r"|-|-1(\.0+)?|none|null|n/?a|nan|inf(inity)?|no (plan|solution)|(infeasible|unsolvable|impossible).*"
)
_REMARK = re.compile(r"^(#[ \t]|//|```)[^\r\n]*", re.MULTILINE)
_NO_ANSWER = re.compile(r"unknown|time ?out|timed out|error|crash(ed)?|\?")
_FRACTION = re.compile(r"(?:(\d+) )?(\d+) ?/ ?(0*[1-9]\d*)(?: \(.*\))?")
_DECIMAL = re.compile(r"\+?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?")
_GROUPED = re.compile(
    r"[1-9]\d{0,2}(?P<mark>[,. '\u2019])\d{3}((?P=mark)\d{3})*(?P<tail>(?!(?P=mark))[.,]\d+)?"
)
_FLOAT_ERROR = Fraction(1, 10**6)  # relative; sums of 32-bit floats are this far out
_LONGEST_NUMBER = 2_000

Cells = Mapping[str, str]  # by heading


@dataclass(frozen=True, kw_only=True)
class Answer:
    """With no cost, it says that there is no plan."""

    name: str = field(compare=False)
    line: int = field(compare=False)
    cost: Fraction | None = None
    tolerance: Fraction = Fraction(0)  # how far rounding may have moved the cost
    cost_text: str | None = field(default=None, compare=False)
    length: int | None = None
    lost: int | None = None


def read_answers(file: Path) -> list[Answer]:
    """Rows on which the solver gave up are left out."""
    try:
        data = file.read_bytes()
        text = _REMARK.sub("", data.decode(json.detect_encoding(data)))
        return list(_json_answers(text) if text.lstrip().startswith(("{", "[")) else _csv_answers(text))
    except OSError as error:
        raise ScenarioError(f"{file}: cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ScenarioError(f"{file}: this is not UTF-8 text; save it as CSV in UTF-8") from None
    except (ScenarioError, csv.Error) as error:
        raise ScenarioError(f"{file}: {error}") from None


def _json_answers(text: str) -> Iterator[Answer]:
    """Objects one after another, however they are spread over lines, or in a list."""
    decoder = json.JSONDecoder(
        parse_float=str, parse_int=str, parse_constant=str
    )  # keep the digits as written
    between = re.compile(r"[\s,\[\]]*")
    start, end, line = 0, 0, 1
    while (gap := between.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            values, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            values = None
        if not isinstance(values, dict):
            raise ScenarioError(f"line {line}: this is not a JSON object")
        cells = {_plain(key): "" if value is None else str(value) for key, value in values.items()}
        yield from _answer(cells, line, decimal_comma=False)


def _csv_answers(text: str) -> Iterator[Answer]:
    lines = list(io.StringIO(text, newline=None))
    first, delimiter, headings = _find_header(lines)
    rows = csv.reader(lines[first + 1 :], delimiter=delimiter, skipinitialspace=True)
    for row in rows:
        line = first + 1 + rows.line_num
        if len(row) < 2 or not "".join(row).strip() or list(map(_plain, row)) == headings:
            continue
        if "".join(row[len(headings) :]).strip():
            raise ScenarioError(
                f"line {line}: there are more cells than headings; put quotes around a decimal comma"
            )
        cells = dict(zip(headings, row + [""] * len(headings), strict=False))
        yield from _answer(cells, line, decimal_comma=delimiter == ";")


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines):
        for delimiter in ",;\t|":
            headings = list(map(_plain, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))))
            if all(set(headings) & set(_HEADINGS[column]) for column in ("name", "cost")):
                if repeated := [h for known in _HEADINGS.values() for h in known if headings.count(h) > 1]:
                    raise ScenarioError(f"line {number + 1}: the heading '{repeated[0]}' is repeated")
                return number, delimiter, headings
    raise ScenarioError("no line has the headings 'name' and 'cost'; begin the file with: name,cost,length")


def _answer(cells: Cells, line: int, *, decimal_comma: bool) -> Iterator[Answer]:
    name, cost, length, status, lost = (
        next(filter(None, (" ".join(cells.get(heading, "").split()) for heading in headings)), "")
        for headings in _HEADINGS.values()
    )
    try:
        if not name:
            raise ScenarioError("the name is missing")
        if not status and not cells.keys() & _HEADINGS["cost"]:
            raise ScenarioError("the key 'cost' is missing")
        if _NO_ANSWER.fullmatch(cost.lower()):
            return
        if not _NO_PLAN.fullmatch(cost.lower().replace("_", " ").rstrip(".")):
            value, tolerance = _number(cost, decimal_comma)
            yield Answer(
                name=name,
                line=line,
                cost=value,
                tolerance=tolerance,
                cost_text=cost,
                length=_whole("length", length, decimal_comma),
                lost=_whole("lost priority", lost, decimal_comma),
            )
        elif not cost and _whole("length", length, decimal_comma):
            raise ScenarioError("there is a length but no cost")
        elif _NO_PLAN.fullmatch(_plain(status)):
            yield Answer(name=name, line=line)
    except ScenarioError as error:
        raise ScenarioError(f"line {line}: {error}") from None


def _whole(what: str, text: str, decimal_comma: bool) -> int | None:
    if _NO_PLAN.fullmatch(text.lower()):
        return None
    value, _ = _number(text, decimal_comma)
    if value.denominator != 1:
        raise ScenarioError(f"the {what} {text!r:.40} is not a whole number")
    return int(value)


def _number(text: str, decimal_comma: bool) -> tuple[Fraction, Fraction]:
    """The value and its tolerance. Fractions and whole numbers are exact."""
    if len(text) > _LONGEST_NUMBER:
        raise ScenarioError(f"a number is longer than the limit of {_LONGEST_NUMBER:,} characters")
    if fraction := _FRACTION.fullmatch(text):
        return int(fraction[1] or 0) + Fraction(int(fraction[2]), int(fraction[3])), Fraction(0)
    digits = _without_grouping(text, decimal_comma).lower().replace(",", ".")
    if not _DECIMAL.fullmatch(digits):
        raise ScenarioError(f"{text!r:.40} is not a number such as 11.07 or 166/15, nor 'no plan'")
    value = Fraction(Decimal(digits))
    if digits.isdigit():
        return value, Fraction(0)
    printed_whole = digits.endswith((".", ".0"))  # as a program prints a float that it has not rounded
    rounding = 0 if printed_whole else Fraction(10) ** int(Decimal(digits).as_tuple().exponent) / 2
    return value, max(Fraction(rounding), value * _FLOAT_ERROR)


def _without_grouping(text: str, decimal_comma: bool) -> str:
    if not (grouped := _GROUPED.fullmatch(text)):
        return text
    mark = grouped["mark"]
    if mark in ".," and text.count(mark) == 1 and not grouped["tail"]:
        if mark == "," and not decimal_comma:
            raise ScenarioError(
                f"{text!r} can be read two ways; write {text.replace(',', '')} or {text.replace(',', '.')}"
            )
        return text
    return text.replace(mark, "")


def _plain(heading: str) -> str:
    """Without case, underscores or a unit in brackets."""
    return " ".join(heading.partition("(")[0].lower().replace("_", " ").split())
