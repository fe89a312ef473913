"""A* as it ran: the nodes that it made, and the order in which it took them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from . import display
from .results import Result
from .scenario import Scenario


class Worth(NamedTuple):
    """A node's costs in the kind's unit. Rescue ranks by `f_lost`, then `f`, then `f_turns`."""

    g: float
    h: float
    f: float
    f_lost: int | None = None
    f_turns: float | None = None


class Node(NamedTuple):
    """An entry of the open list, numbered from 0. A cheaper way to a state is a new node."""

    state: Any
    parent: int | None
    worth: Worth
    replaces: int | None  # the dearer node of this state, if that was still open


class Choice(NamedTuple):
    """The open list at the moment when its first node is taken."""

    head: tuple[int, ...]  # its first few nodes, in order
    open: int
    made: int  # the nodes so far; the children of this one come next


@dataclass
class SearchLog:
    """What a solver fills in, if its options hold one."""

    nodes: list[Node] = field(default_factory=list)
    expansions: list[Choice] = field(default_factory=list)
    goal: Choice | None = None
    is_truncated: bool = False

    def path_to(self, node: int | None) -> list[int]:
        """From this node back to the start."""
        path = []
        while node is not None:
            path.append(node)
            node = self.nodes[node].parent
        return path


@dataclass(frozen=True)
class SearchRun:
    heuristic: str
    result: Result
    log: SearchLog = field(repr=False)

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
