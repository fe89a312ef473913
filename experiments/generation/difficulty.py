"""Draws distinct scenarios on which A* with the plain heuristic expands a stated number of nodes.

No clock is consulted, so that a seed gives the same scenarios on any machine.
"""

import hashlib
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from ...checking.compiling import task_of
from ...core.budget import Budget, Progress
from ...core.claims import Options, Outcome, Score
from ...core.errors import ScenarioError
from ...domains.generating import Effort
from ...kinds import Planning

BANDS = {"easy": range(10, 100), "medium": range(100, 1_000), "hard": range(1_000, 10_000)}

# Work counts the successors generated and the characters drawn. These limits are for one scenario.
_MOST_WORK = 1_000_000
_MOST_DRAWS = 200
_PATIENCE_ONCE_REACHED = 10  # times as much, when the band is known to be within reach
_MOST_SUCCESSORS_PER_NODE = 100  # of the band's top

Draw = Callable[[int, int, Mapping[str, object]], Any]  # from a number, an attempt, and options to change


def best_score(planning: Planning | None, problem: Any) -> Score | None:
    """None if there is no plan, or if A* would expand more nodes than a hard scenario takes."""
    assert planning is not None
    try:
        claim = planning.methods[0].solve(task_of(planning, problem), Options(), _Meter(BANDS["hard"]))
    except _PastTheBandError:
        return None
    return claim.score if claim.outcome is Outcome.OPTIMAL else None


class BandedDraws:
    def __init__(self, planning: Planning, effort: Effort, difficulty: str, given: Collection[str]) -> None:
        self._planning, self._effort, self._difficulty = planning, effort, difficulty
        self._band = BANDS[difficulty]
        self._presets = {name: n for name, n in effort.presets[difficulty].items() if name not in given}
        self._seen: set[bytes] = set()
        self._found = 0

    def problems(self, draw: Draw, text_of: Callable[[Any], str], count: int) -> Iterator[Any]:
        for number in range(1, count + 1):
            yield self._problem(draw, text_of, number)
            self._found += 1

    def _problem(self, draw: Draw, text_of: Callable[[Any], str], number: int) -> Any:
        options, work = dict(self._presets), 0
        patience = _PATIENCE_ONCE_REACHED if self._found else 1
        misses: list[float] = []
        refusals: list[ScenarioError] = []
        for attempt in range(_MOST_DRAWS * patience):
            try:
                problem = draw(number, attempt, options)
            except ScenarioError as refusal:  # perhaps of a map too crowded
                refusals.append(refusal)
                self._turn_dial(options, -1)
                continue
            text = text_of(problem).encode()
            work += len(text)
            if (key := hashlib.sha256(text).digest()) in self._seen:
                self._turn_dial(options, +1)  # to where there are more to choose from
            else:
                self._seen.add(key)
                meter = _Meter(self._band)
                nodes = self._nodes(problem, meter)
                if self._band.start <= nodes < self._band.stop:
                    return problem
                misses.append(nodes)
                work += meter.work
                self._turn_dial(options, +1 if nodes < self._band.start else -1)
            if work > _MOST_WORK * patience:
                break
        raise self._out_of_reach(misses) if self._seen else refusals[-1]

    def _nodes(self, problem: Any, meter: "_Meter") -> float:
        """Infinite if the search had to be cut short."""
        a_star, options = self._planning.methods[0], Options(heuristic=self._effort.heuristic)
        try:
            claim = a_star.solve(task_of(self._planning, problem), options, meter)
        except _PastTheBandError:
            return math.inf
        return (claim.expanded or 0) if claim.outcome is Outcome.OPTIMAL else math.inf

    def _turn_dial(self, options: dict[str, int], direction: int) -> None:
        name, values = self._effort.dial, self._effort.dial_values
        if name in options and options[name] + direction * values.step in values:
            options[name] += direction * values.step

    def _out_of_reach(self, misses: list[float]) -> ScenarioError:
        band = f"{self._band.start:,} to {self._band[-1]:,} nodes with {self._effort.heuristic}"
        if self._found:
            return ScenarioError(
                f"there are too few distinct {self._difficulty} scenarios ({band}) with these options: "
                f"{self._found:,} found; ask for fewer, or change {self._effort.levers}"
            )
        below = [nodes for nodes in misses if nodes < self._band.start]
        if len(below) == len(misses):
            why = f"the hardest of {len(misses):,} drawn took {max(below):,}; raise"
        else:
            why = f"{len(misses) - len(below):,} of {len(misses):,} drawn took too much search; lower"
        return ScenarioError(
            f"these options gave no {self._difficulty} scenario ({band}): {why} {self._effort.levers}"
        )


class _PastTheBandError(Exception):
    """Not an OutOfBudgetError, after which a solver would go on to make some plan."""


class _Meter(Budget):
    """Stops a search that has passed the band. A* checks its budget once for each successor."""

    def __init__(self, band: range) -> None:
        super().__init__()
        self._most_nodes = band.stop
        self._expanded = 0
        self.work = 0

    def report(self, progress: Progress) -> None:
        self._expanded = progress.expanded or 0

    def check(self) -> None:
        self.work += 1
        if self._expanded >= self._most_nodes or self.work > self._most_nodes * _MOST_SUCCESSORS_PER_NODE:
            raise _PastTheBandError
