"""A* for crew routes. docs/routes.md gives the admissibility argument."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from ...core.budget import Budget, OutOfBudgetError, Progress
from ...core.claims import Claim, Options, Outcome, Score
from ...core.terrain import Cell, Terrain
from ...domains.route.rules import MICRO, Plan, RouteProblem
from ..recording import MAX_EXPANSIONS
from ..taught import prove
from .cells import Cells
from .few_steps import FewSteps
from .grid_search import GridSearch
from .heuristic import HEURISTICS, Heuristic

_STATES_WORTH_RECORDING = 2 * MAX_EXPANSIONS  # the expanded cells, and the open ones around them


def solve(problem: RouteProblem, options: Options, budget: Budget) -> Claim[Plan]:
    heuristic = HEURISTICS[options.heuristic or "terrain"](problem)
    if options.user_heuristic:
        return _by_textbook(problem, heuristic, options, budget)
    if options.search_log is None:
        return _by_buckets(problem, heuristic, options, budget)
    # Buckets keep no order of f, so a record needs the textbook's heap. Past its end only speed matters.
    claim = _by_textbook(problem, heuristic, options, budget, most_states=_STATES_WORTH_RECORDING)
    if claim.outcome is Outcome.UNKNOWN and not budget.stop_reason:
        options.search_log.is_truncated = True
        return _by_buckets(problem, heuristic, options, budget)
    return claim


def _by_textbook(
    problem: RouteProblem,
    heuristic: Heuristic,
    options: Options,
    budget: Budget,
    most_states: int | None = None,
) -> Claim[Plan]:
    def search(horizon: int | None) -> Claim[Plan]:
        space = Cells(problem, partial(heuristic.at, problem), horizon, budget)
        return prove(space, options.user_heuristic, budget, most_states=most_states, log=options.search_log)

    claim = search(None)
    if claim.plan and options.horizon is not None and len(claim.plan) - 1 > options.horizon:
        return search(options.horizon)
    return claim


def _by_buckets(problem: RouteProblem, heuristic: Heuristic, options: Options, budget: Budget) -> Claim[Plan]:
    search, bounded = GridSearch(problem, heuristic, budget), None
    try:
        while not search.is_over:
            budget.check()
            search.advance()
            budget.report(Progress("searching", None, Fraction(search.bound, MICRO), search.expanded))
        found = (search.cost_to(problem.goal), search.route_to(problem.goal)) if search.has_arrived else None
        if found and options.horizon is not None and len(found[1]) - 1 > options.horizon:
            bounded = FewSteps(problem, heuristic, options.horizon, budget)
            found = bounded.run()
        claim = _finished(problem, found)
    except OutOfBudgetError as stop:
        claim = Claim(Outcome.UNKNOWN, lower_bound=Fraction(search.bound, MICRO), reason=str(stop))
    return replace(claim, expanded=search.expanded + (bounded.expanded if bounded else 0))


def _finished(problem: RouteProblem, found: tuple[int, list[Cell]] | None) -> Claim[Plan]:
    if found is None:
        return Claim(Outcome.INFEASIBLE, proof="A* ran out of cells to try.")
    cost, route = Fraction(found[0], MICRO), found[1]
    proof = "A* reached the goal with a consistent heuristic."
    return Claim(Outcome.OPTIMAL, problem.plan_through(route), Score(cost, len(route) - 1), cost, proof=proof)


def warm_up() -> None:
    for precision in (np.float32, np.float64):
        terrain = Terrain(heights=np.zeros((1, 2), precision), cell_widths=np.ones(1), cell_height=1.0)
        trip = RouteProblem(terrain=terrain, closed=np.zeros((1, 2), np.bool_), start=(0, 0), goal=(0, 1))
        solve(trip, Options(), Budget())
