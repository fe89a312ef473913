"""A* for truck sorting. docs/puzzles.md gives the admissibility arguments."""

from dataclasses import replace
from fractions import Fraction
from itertools import accumulate

from ...core.budget import Budget
from ...core.claims import Claim, Options, Outcome, Score
from ...domains.convoy.rules import ConvoyProblem, Estimates, Plan
from ..taught import prove
from .boards import UNREACHABLE, Boards, can_reach_goal, moved
from .heuristics import HEURISTICS
from .line_by_line import LineByLine

_MOST_CELLS_WITHOUT_TABLES = 9
_STATES_BEFORE_TABLES = 2_000  # a nearly sorted compound should not wait for them
_BOUND_ONLY = "only of the bound. The plan is not A*'s: it sorts one row or column at a time."


def solve(problem: ConvoyProblem, options: Options, budget: Budget) -> Claim[Plan]:
    if not can_reach_goal(problem):
        return UNREACHABLE
    leaves_it_to_tables = options.has_successor and len(problem.start) > _MOST_CELLS_WITHOUT_TABLES
    name = options.heuristic if options.heuristic in HEURISTICS else "linear-conflict"
    space = Boards(problem, HEURISTICS[name](problem), budget)
    most_states = _STATES_BEFORE_TABLES if leaves_it_to_tables else None
    claim = prove(
        space,
        options.user_heuristic,
        budget,
        most_cost=options.horizon,
        most_states=most_states,
        log=options.search_log,
    )

    if claim.outcome is Outcome.UNKNOWN and options.user_heuristic is None and not options.has_successor:
        sorter = LineByLine(problem)
        plan = sorter.plan()
        if options.horizon is None or len(plan) <= options.horizon:
            score, expanded = Score(Fraction(len(plan)), len(plan)), (claim.expanded or 0) + sorter.expanded
            claim = replace(
                claim, proof=_BOUND_ONLY, outcome=Outcome.FEASIBLE, plan=plan, score=score, expanded=expanded
            )
    if not options.trace or claim.plan is None:
        return claim
    boards = list(accumulate(claim.plan, moved, initial=problem.start))
    if own := options.user_heuristic:
        return replace(
            claim, trace=Estimates("your own", tuple(space.rounded(own, board) for board in boards))
        )
    return replace(claim, trace=Estimates(name, tuple(map(space.moves_left, boards))))
