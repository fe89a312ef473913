"""What a kind provides to have its scenarios generated."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from ..core.claims import Score
from ..core.errors import ScenarioError

MIXED = "mixed"  # among the names of rules or constraints: a choice of them for each scenario


@dataclass(frozen=True, kw_only=True)
class Order:
    """One scenario to make. Equal orders give equal scenarios."""

    seed: int  # of this scenario alone
    number: int  # its place in the batch, from 1
    solvable: bool
    options: Mapping[str, Any]  # every option that the generator declares
    best_score: Callable[[Any], Score | None]  # of a problem; None if a short search finds no best plan

    def sides(self, most: int) -> tuple[int, int]:
        """Rows and columns, each `size` unless it is given. A refusal names the option that was used."""
        rows, columns = ("size" if self.options[side] is None else side for side in ("rows", "cols"))
        for option in (rows, columns):
            require_range(option, self.options[option], 1, most)
        return self.options[rows], self.options[columns]


@dataclass(frozen=True, kw_only=True)
class Effort:
    """How a kind's difficulty is measured and reached. An option that the user gives is never changed."""

    heuristic: str
    presets: Mapping[str, Mapping[str, int]]  # by difficulty, the options to begin with
    dial: str  # the one of them that goes up after a draw that is too easy, and down after one too hard
    dial_values: range
    levers: str  # in words, the options that make a scenario harder


@dataclass(frozen=True, kw_only=True)
class Generator:
    defaults: Mapping[str, object]  # the options that it takes; None leaves the choice to `make`
    make: Callable[[Order], Any]  # gives the kind's problem, or raises ScenarioError
    writers: Mapping[str, Callable[[Any], str]]  # a problem as a file's text, by suffix; "yaml" is required
    effort: Effort | None = None  # None: it takes no difficulty


def names_in(text: str, word: str, known: Collection[str]) -> set[str]:
    """Of an option that lists rules or constraints between commas. MIXED may be one of them."""
    names = {name.strip().lower().replace("_", "-") for name in text.split(",")}
    if unknown := sorted(names - {*known, MIXED}):
        raise ScenarioError(f"unknown {word} {unknown[0]!r}; the {word}s are: {', '.join(known)}, or {MIXED}")
    return names


def require_range(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise ScenarioError(f"{name} must be from {least:,} to {most:,}, not {value:,}")
