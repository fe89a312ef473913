"""What a record shows of a heuristic's strength: how the f of its nodes compares with the best plan."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from ....core.results import PROVED_BEST, PROVED_IMPOSSIBLE, Status
from ....core.searches import SearchRecord, SearchRun


class Rank(NamedTuple):
    """An f or a plan's cost, in A*'s order. What only breaks ties is left out."""

    lost: int
    cost: float


@dataclass(frozen=True)
class Figures:
    run: SearchRun
    ranks: list[Rank]  # of each recorded expansion
    start: Rank | None  # h at the start, where g is 0
    found: Rank | None  # the plan that A* ended on
    best: Rank | None  # the best that any run of the record found

    @property
    def expanded(self) -> int:
        return self.run.result.expanded or 0

    @property
    def has_ended(self) -> bool:
        return self.found is not None or self.run.result.status in PROVED_IMPOSSIBLE

    @property
    def is_whole(self) -> bool:
        return self.has_ended and not self.run.log.is_truncated

    @property
    def split(self) -> tuple[int, int, int]:
        """The expansions whose f is below the best plan's cost, equal to it, and above it."""
        below = sum(rank < self.best for rank in self.ranks) if self.best else len(self.ranks)
        tied = sum(rank == self.best for rank in self.ranks)
        return below, tied, len(self.ranks) - below - tied

    @property
    def states(self) -> list[Any]:
        log = self.run.log
        return [log.nodes[choice.head[0]].state for choice in log.expansions]

    @property
    def repeats(self) -> int:
        return len(self.ranks) - len(set(self.states))

    @property
    def falls(self) -> int:
        return sum(after < before for before, after in pairwise(self.ranks))

    @property
    def overestimates(self) -> bool:
        """Surely. Some node of the best plan is always open, and an admissible f of it is at most `best`."""
        seen = [*self.ranks, *filter(None, [self.start, self.found])]
        return self.best is not None and any(rank > self.best for rank in seen)


def figures_of(record: SearchRecord) -> list[Figures]:
    found = list(map(_found, record.runs))
    best = min(filter(None, found), default=None)
    return [
        Figures(
            run,
            [_rank(run, choice.head[0]) for choice in run.log.expansions],
            _rank(run, 0) if run.log.nodes else None,
            its,
            best,
        )
        for run, its in zip(record.runs, found, strict=True)
    ]


def _rank(run: SearchRun, node: int) -> Rank:
    worth = run.log.nodes[node].worth
    return Rank(worth.f_lost or 0, worth.f)


def _found(run: SearchRun) -> Rank | None:
    """With a built-in heuristic, a plan that is not proved is a stopped search's stopgap."""
    result = run.result
    if result.cost is None or not (
        result.status in PROVED_BEST or (run.is_own and result.status is Status.FEASIBLE)
    ):
        return None
    return Rank(result.lost or 0, float(result.cost))
