"""Recorded runs of A*, as users and their scripts see them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import display
from .results import Result
from .scenario import Scenario
from .search_log import SearchLog


@dataclass(frozen=True)
class SearchRun:
    heuristic: str
    result: Result
    log: SearchLog = field(repr=False)
    is_own: bool = False  # a user's heuristic, which may bear any name

    @property
    def note(self) -> str | None:
        """Why the record does not end on a goal."""
        if self.log.is_truncated:
            kept = len(self.log.expansions)
            return f"truncated: the search is too large to record, so it is kept only up to step {kept:,}"
        if self.log.goal:
            return None
        ending = "A* reached no goal" if self.log.expansions else "A* expanded nothing"
        return f"{ending}: {self.result.reason}" if self.result.reason else ending

    def to_dict(self) -> dict[str, Any]:
        result = self.result.to_dict()
        return {
            "heuristic": self.heuristic,
            **{key: result[key] for key in ("status", "cost", "expanded")},
            "recorded": len(self.log.expansions),
            "truncated": self.log.is_truncated,
            "note": self.note,
        }


@dataclass(frozen=True)
class SearchRecord(display.Shown):
    """A* on one scenario, with one heuristic or with two."""

    scenario: Scenario = field(repr=False)
    runs: tuple[SearchRun, ...]
    note: str | None = None  # what an unrecorded solve would have done instead

    @property
    def results(self) -> tuple[Result, ...]:
        return tuple(run.result for run in self.runs)

    def rows(self) -> list[dict[str, Any]]:
        """The rows of `solve --search FILE.csv`: one for each expansion."""
        return display.presenter().rows(self)

    def page(self) -> str:
        """The HTML of `solve --search FILE.html`."""
        return display.presenter().page(self)

    def save(self, file: str | Path) -> None:
        """Write a .csv or an .html file. It replaces only an earlier one of its kind."""
        display.presenter().save(Path(file), self)

    def to_dict(self) -> dict[str, Any]:
        """The key `search` of `solve --search FILE --json`."""
        return {
            "truncated": any(run.log.is_truncated for run in self.runs),
            "note": self.note,
            "runs": [run.to_dict() for run in self.runs],
        }
