"""The default for larger compounds: IDA* with pattern databases, and a legal plan in case time runs out.

When stopped, its bound is the number of moves that it was trying. Its count of nodes sums all its searches,
but not the building of tables.
"""

from fractions import Fraction
from itertools import accumulate

from ...core.budget import Budget, OutOfBudgetError, Progress
from ...core.claims import Claim, Options, Outcome, Score
from ...domains.convoy.rules import ConvoyProblem, Estimates, Plan
from .beam import Beam
from .boards import UNREACHABLE, can_reach_goal, moved
from .heuristics import HEURISTICS
from .ida_star import Pass
from .line_by_line import LineByLine
from .patterns import Frame, Patterns

# A long search pauses for a beam of this width, once it has expanded this many nodes.
_BEAMS = ((5_000_000, 2_000), (50_000_000, 40_000))


def solve(problem: ConvoyProblem, options: Options, budget: Budget) -> Claim[Plan]:
    return _Deepening(problem, options, budget).run() if can_reach_goal(problem) else UNREACHABLE


def warm_up() -> None:
    solve(ConvoyProblem(2, 2, (1, 2, 0, 3), (1, 2, 3, 0)), Options(), Budget())


class _Deepening:
    def __init__(self, problem: ConvoyProblem, options: Options, budget: Budget) -> None:
        self._problem, self._options, self._budget = problem, options, budget
        self._frame = Frame(problem)
        self._start = self._frame.board(problem.start)
        self._patterns: Patterns | None = None
        self._beams = list(_BEAMS)
        self._best: Plan | None = None
        self._bound = HEURISTICS["linear-conflict"](problem)(problem.start)  # until there are tables
        self._expanded = 0

    def run(self) -> Claim[Plan]:
        try:
            self._deepen()
        except OutOfBudgetError as stop:
            self._any_plan()
            return self._claim(str(stop))
        return self._claim(None)

    def _deepen(self) -> None:
        patterns = self._patterns = Patterns.of(self._frame, self._budget)
        self._bound = max(self._bound, patterns.estimate(self._start))
        while self._is_open():
            search = Pass(patterns, self._start, self._bound)
            while not search.is_over:
                if not self._is_open():
                    return
                self._budget.check()
                self._expanded += search.advance(self._budget)
                cost = None if self._best is None else Fraction(len(self._best))
                self._budget.report(Progress("deepening", cost, Fraction(self._bound), self._expanded))
                if not search.is_over and self._beams and self._expanded >= self._beams[0][0]:
                    self._try_beam(patterns, self._beams.pop(0)[1])
            if search.plan is None:
                self._bound += 2  # all plans, and all these estimates, have the same parity
            else:
                self._best = self._with_real_names(search.plan)

    def _is_open(self) -> bool:
        """Whether a plan of `bound` moves would be both allowed and the best so far."""
        horizon = self._options.horizon
        return (horizon is None or self._bound <= horizon) and (
            self._best is None or self._bound < len(self._best)
        )

    def _any_plan(self) -> Plan:
        if self._best is None:
            sorter = LineByLine(self._problem)
            self._best = sorter.plan()
            self._expanded += sorter.expanded
        return self._best

    def _try_beam(self, patterns: Patterns, width: int) -> None:
        beam = Beam(patterns, self._budget)
        try:
            if shorter := beam.plan(self._start, width, len(self._any_plan()) - 1):
                self._best = self._with_real_names(shorter)
        finally:
            self._expanded += beam.expanded

    def _with_real_names(self, plan: list[int]) -> Plan:
        return tuple(self._frame.trucks[truck] for truck in plan)

    def _claim(self, reason: str | None) -> Claim[Plan]:
        """`reason` says why the search stopped short of a proof."""
        plan, horizon, bound = self._best, self._options.horizon, Fraction(self._bound)
        proof = (
            None if reason else f"IDA* with additive pattern databases rules out fewer than {bound} moves."
        )
        if plan is None or (horizon is not None and len(plan) > horizon):
            outcome = Outcome.UNKNOWN if reason else Outcome.INFEASIBLE
            return Claim(outcome, lower_bound=bound, expanded=self._expanded, proof=proof, reason=reason)
        outcome = Outcome.FEASIBLE if reason else Outcome.OPTIMAL
        score = Score(Fraction(len(plan)), len(plan))
        return Claim(
            outcome, plan, score, bound, self._expanded, proof=proof, reason=reason, trace=self._trace(plan)
        )

    def _trace(self, plan: Plan) -> Estimates | None:
        if not self._options.trace or self._patterns is None:
            return None
        boards = map(self._frame.board, accumulate(plan, moved, initial=self._problem.start))
        return Estimates("pattern databases", tuple(map(self._patterns.estimate, boards)))
