"""The cost, the length and the loss that an answer states for its plan."""

import re
import reprlib
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

from ...core.errors import ScenarioError

_NUMBER = r"-?(?:\d{1,999} (?=\d{1,999}/\d))?\d{1,999}(?: ?/ ?\d{1,999}|[.,]\d{1,999}(?:e[-+]?\d{1,2})?)?"
_SUM = rf"{_NUMBER}(?: ?\+ ?{_NUMBER}){{0,99}}"
_QUALIFIERS = (
    r"(?:(?:so|thus|therefore|i|we|it|its|this|that|which|got|get|found|has|have|is|takes|took"
    r"|needs|uses|gives|for|an?|my|our|the|total|final|overall|minimum|least|optimal|best"
    r"|plan|solution|path|number|of),?[ _]){0,8}"
)
_LINK = (
    r"(?: level| (?:of|for) (?:all people|\w+ (?:plan|solution)))?"
    r"(?: is| was| of| about| approximately| roughly| equals| comes to|[\s:=~\u2248,;]){1,40}"
)
# As in 8/3 + 42/5 = 166/15, where only the result is checked.
_WORKING = r"(?:(?=[\d./() ]{1,99}[-+*x\u00d7^])[-+*x\u00d7^\d.,/() ]{1,999}[=~\u2248]+ *){0,9}"
_RESTATED = (
    rf"(?:\s*[(=~\u2248]+\s*(?:about )?{_NUMBER}(?![\d.,/]* ?[+*])\)?){{0,9}}"  # as in 166/15 (11.0667)
)
_COST_UNIT = r"(?: ?(?:m|s|metres|meters|seconds)\b)?"
_BETWEEN = r"(?:[\s,;.!)]|and\b|in\b|with\b|over\b|after\b)*"
# What may follow a figure. It must not swallow a cell or a list of moves.
_ASIDE = re.compile(
    rf"\((?=[^()]*[a-z+*])[^()]{{1,200}}\){_BETWEEN}"
    r"|[-\u2013\u2014 ]*(?:which|this|that|it|because|since|so|as|i|optimal|total|overall)\b[^\d:]*$"
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?:,\d{3})? (?:turns|steps|moves))")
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
        if mixed := re.fullmatch(r"(-?)(\d+) (\d+/\d+)", text):
            size = int(mixed[2]) + Fraction(mixed[3])
            return cls(text, -size if mixed[1] else size, Fraction(0))
        value = Fraction(text.replace(" ", "").replace(",", "."))
        decimal = re.search(r"[.,](\d+)(?:e(.+))?", text)
        if decimal is None:
            return cls(text, value, Fraction(0))
        last_place = Fraction(10) ** (int(decimal[2] or 0) - len(decimal[1]))
        return cls(text, value, max(last_place / 2, abs(value) * _FLOAT_NOISE))

    @classmethod
    def read_sum(cls, text: str) -> Self:
        terms = [cls.read(term) for term in re.findall(_NUMBER, text)]
        value = sum((term.value for term in terms), Fraction(0))
        return cls(text, value, sum((term.tolerance for term in terms), Fraction(0)))

    def fits(self, truth: Fraction | int) -> bool:
        return abs(self.value - truth) <= self.tolerance


@dataclass(frozen=True, kw_only=True)
class Vocabulary:
    """What people call a kind's cost, and the units of its length in the plural, all in lower case."""

    cost_words: tuple[str, ...]
    length_units: tuple[str, ...]

    def statements(self, line: str) -> dict[str, Stated]:
        """The "cost", "length" and "lost" of a line that holds nothing else but asides on them."""
        found: dict[str, Stated] = {}
        line, position = _THOUSANDS.sub("", line), 0
        while position < len(line):
            if match := self._statement.match(line, position):
                figure = Stated.read_sum(match[match.lastgroup or 0])
                found["cost" if match["cost"] else "lost" if match["lost"] else "length"] = figure
            elif not (found and (match := _ASIDE.match(line, position))):
                return {}
            position = match.end()
        return found

    @cached_property
    def _statement(self) -> re.Pattern[str]:
        units = "|".join(self.length_units)
        unit_or_units = "|".join(f"{unit}?" for unit in self.length_units)
        bare_total = rf"(?:total|sum)(?![\s:=]*\d+ (?:{unit_or_units})\b)"
        cost_words = "|".join((*self.cost_words, bare_total))
        restated = rf"(?:(?!\s*\(\d+ (?:{units})){_RESTATED})?"
        cost = rf"(?:{cost_words}){_LINK}{_WORKING}(?P<cost>{_SUM}){_COST_UNIT}{restated}"
        length = rf"(?:length|{units}){_LINK}(?P<length>\d{{1,9}})"
        count = rf"(?:total[:=] *|\()?(?P<count>\d{{1,9}}) (?:{units})"
        lost = rf"(?:lost|loses)(?: priority| weight)?{_LINK}(?P<lost>\d{{1,12}})"
        end = rf"(?: (?:{unit_or_units}|units|points))?{_BETWEEN}"
        return re.compile(rf"{_QUALIFIERS}(?:{cost}|{length}|{count}|{lost}){end}")
