"""The cost and the length that an answer states for its plan."""

import re
import reprlib
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

from .errors import ScenarioError

_NUMBER = r"-?\d{1,999}(?: ?/ ?\d{1,999}|[.,]\d{1,999}(?:e[-+]?\d{1,2})?)?"
_QUALIFIERS = r"(?:(?:my|the|total|final|overall|minimum|least|optimal|best|plan|path|number|of)[ _]){0,4}"
_LINK = r"(?: level| (?:of|for) (?:all people|\w+ plan))?(?: is| was| of| about|[\s:=~\u2248,;]){1,40}"
_RESTATED = rf"(?:\s*[(=~\u2248]+\s*(?:about )?{_NUMBER}\)?)?"  # as in 166/15 (11.0667)
_BETWEEN = r"(?:[\s,;.]|and\b|in\b|with\b)*"
_FLOAT_NOISE = Fraction(1, 10**9)


@dataclass(frozen=True)
class Stated:
    """A figure as it was written. A decimal stands for anything that rounds to it."""

    text: str
    value: Fraction
    tolerance: Fraction

    @classmethod
    def read(cls, text: str) -> Self:
        if not re.fullmatch(_NUMBER, text) or re.search(r"/ ?0+$", text):
            raise ScenarioError(f"the stated figure {reprlib.repr(text)} is not a number")
        value = Fraction(text.replace(" ", "").replace(",", "."))
        decimal = re.search(r"[.,](\d+)(?:e(.+))?", text)
        if decimal is None:
            return cls(text, value, Fraction(0))
        last_place = Fraction(10) ** (int(decimal[2] or 0) - len(decimal[1]))
        return cls(text, value, max(last_place / 2, abs(value) * _FLOAT_NOISE))

    def fits(self, truth: Fraction | int) -> bool:
        return abs(self.value - truth) <= self.tolerance


@dataclass(frozen=True, kw_only=True)
class Vocabulary:
    """What people call a kind's cost, and the units of its length in the plural, all in lower case."""

    cost_words: tuple[str, ...]
    length_units: tuple[str, ...]

    def statements(self, line: str) -> dict[str, Stated]:
        """The "cost" and "length" of a line that states nothing else."""
        found: dict[str, Stated] = {}
        position = 0
        while position < len(line):
            match = self._statement.match(line, position)
            if match is None:
                return {}
            found["cost" if match["cost"] else "length"] = Stated.read(match[match.lastgroup or 0])
            position = match.end()
        return found

    @cached_property
    def _statement(self) -> re.Pattern[str]:
        units = "|".join(self.length_units)
        unit_or_units = "|".join(f"{unit}?" for unit in self.length_units)
        cost = rf"(?:{'|'.join(self.cost_words)}){_LINK}(?P<cost>{_NUMBER}){_RESTATED}"
        length = rf"(?:length|{units}){_LINK}(?P<length>\d{{1,9}})"
        count = rf"(?P<count>\d{{1,9}}) (?:{units})"
        end = rf"(?: (?:{unit_or_units}|units|points))?{_BETWEEN}"
        return re.compile(rf"{_QUALIFIERS}(?:{cost}|{length}|{count}){end}")
