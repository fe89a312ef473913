"""The space that A* searches: the moves, and a heuristic. Built-in ones and users' both come through here."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from ...core.budget import Progress
from ...core.errors import ScenarioError
from ...core.search_log import SearchLog, Worth
from ...domains.rescue.state import State
from ..recording import Recorder
from ..search import MAX_STATES, AStar
from ..taught import STEPS, in_units, one_number, whole_grains
from .moves import Moves

# It gives the distress to come if nobody more is lost, or else (lost, distress, turns).
Heuristic = Callable[[State], Any]

_MEMORY = 1_300_000_000
_BYTES_PER_STATE = 520
_BYTES_PER_TRUCK = 16


class GuidedMoves:
    """A heuristic that gives three numbers can judge half a turn, so with it a step is one truck's move."""

    def __init__(self, moves: Moves, heuristic: Heuristic) -> None:
        self.start, self.is_goal = moves.start, moves.is_goal
        self._moves, self._costs, self._heuristic = moves, moves.costs, heuristic
        self.is_by_truck = bool(self.start.to_move) and isinstance(heuristic(self.start), tuple)
        self._steps = moves.of_one_truck if self.is_by_truck else moves.of_all_trucks
        self.has_pruned = False
        self._all_weight = sum(person.weight for person in moves.task.people)
        self._no_plan = (self._all_weight + 2) * self._costs.loss

    def search(self, most_states: int = MAX_STATES, log: SearchLog | None = None) -> AStar[State]:
        room = _MEMORY // (_BYTES_PER_STATE + _BYTES_PER_TRUCK * len(self.start.to_move))
        parts = len(self.start.to_move) + len(self._moves.task.people)
        if log:
            log.estimates_turns = self.is_by_truck
        recorder = Recorder(log, self._worth, parts) if log else None
        return AStar(
            self, self._moves.budget, min(most_states, room), lambda g, f: f >= self._no_plan, recorder
        )

    def successors(self, state: State) -> Iterator[tuple[State, int]]:
        return ((following, cost) for _, following, cost in self._steps(state))

    def estimate(self, state: State) -> int:
        if not state.to_move:
            return 0
        estimate = self._heuristic(state)
        if not self.is_by_truck:
            return self._distress(max(one_number(estimate), 0.0))
        if not isinstance(estimate, tuple):
            raise ScenarioError(f"your heuristic gave three numbers at the start, but later {estimate!r:.60}")
        if math.inf in estimate:
            self.has_pruned = True
            return self._no_plan
        lost, distress, turns = estimate
        lost = min(whole_grains(max(lost, 0), 1), self._all_weight)
        # The turn that is under way counts as one, less the ticks that it has taken.
        ticks = whole_grains(max(turns, 1), 1) * self._costs.ticks_per_turn - len(state.moved)
        return lost * self._costs.loss + self._distress(distress if lost else max(distress, 0)) + ticks

    def report(self, bound: int, expanded: int) -> None:
        if expanded % 16 == 1:
            self._moves.budget.report(Progress("searching states", None, self.least_cost(bound), expanded))

    def least_cost(self, bound: int) -> Fraction | None:
        """Of any plan. One that loses more than the bound does may well have less distress."""
        return None if self._moves.task.may_leave_behind else self._costs.score(bound).cost

    def _worth(self, g: int, f: int) -> Worth:
        costs, scale = self._costs, self._moves.task.scale
        lost, so_far = divmod(g, costs.loss)
        # The distress to come is negative where a refund is due, so the loss is the nearest whole one.
        more_lost = (f - g + costs.loss // 2) // costs.loss
        g_grains, h_grains = so_far // STEPS, (f - g - more_lost * costs.loss) // STEPS
        to_come, in_all = in_units(h_grains, scale), in_units(g_grains + h_grains, scale)
        if h_grains >= costs.most_grains:
            to_come = in_all = math.inf
        turns = in_units(f % STEPS, costs.ticks_per_turn)
        return Worth(in_units(g_grains, scale), to_come, in_all, lost + more_lost, turns)

    def _distress(self, estimate: float | Fraction) -> int:
        """No distress, not even an infinite one, outweighs a loss."""
        most = self._costs.most_grains
        if estimate in (math.inf, -math.inf):
            return (most if estimate > 0 else -most) * STEPS
        return max(-most, min(whole_grains(estimate, self._moves.task.scale), most)) * STEPS
