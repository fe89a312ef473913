"""The method `a-star` for rescue. docs/rescue-astar.md gives the states and the admissibility arguments."""

from collections.abc import Callable

import numpy as np

from ...core.budget import Budget, OutOfBudgetError
from ...core.claims import Claim, Options, Outcome
from ...domains.pickups import NEVER, CostCurve, Person
from ...domains.rescue.task import Paths, RescueTask
from .choice_of_tours import tours_for
from .guided import GuidedMoves, Heuristic
from .moves import Moves
from .nearest import nearest
from .priced_tours import PricedTours
from .size import fits

__all__ = ["fits", "solve", "warm_up"]

_HEURISTICS: dict[str, Callable[[Moves], Heuristic]] = {
    "tours": tours_for,
    "nearest": nearest,
    "zero": lambda moves: lambda state: 0,
}
_ASK_FOR_HORIZON = (
    "; if a constraint's memory never repeats, the search cannot end without a horizon, so give one"
)


def solve(task: RescueTask, options: Options, budget: Budget) -> Claim[Paths]:
    try:
        moves = Moves(task, options.horizon, budget)
        if _is_out_of_reach(moves):
            return Claim(Outcome.INFEASIBLE, expanded=0, proof="Driving distances alone rule out every plan.")
        space = GuidedMoves(moves, options.user_heuristic or _HEURISTICS[options.heuristic or "tours"](moves))
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, expanded=0, reason=str(stop))
    return _search(moves, space, options)


def _search(moves: Moves, space: GuidedMoves, options: Options) -> Claim[Paths]:
    search, is_on_trust = space.search(log=options.search_log), options.user_heuristic is not None
    try:
        states = search.run()
        paths = None if states is None else moves.paths_along(states, space.is_by_truck)
    except OutOfBudgetError as stop:
        constraints = moves.task.constraints
        is_endless = constraints is not None and not constraints.is_surely_finite and moves.horizon is None
        return Claim(
            Outcome.UNKNOWN,
            lower_bound=None if is_on_trust else space.least_cost(search.bound),
            lost_bound=0 if is_on_trust else moves.costs.score(search.bound).lost,
            expanded=search.expanded,
            reason=str(stop) + _ASK_FOR_HORIZON * (is_endless and not moves.budget.is_interrupted),
        )
    if paths is None and is_on_trust and space.has_pruned:
        reason = "the search ran out of states, but only your heuristic says that the others have no plan"
        return Claim(Outcome.UNKNOWN, expanded=search.expanded, reason=reason)
    if paths is None:
        return Claim(Outcome.INFEASIBLE, expanded=search.expanded, proof="A* ran out of states.")
    if is_on_trust:
        reason = "the search ran to its end, but the plan is best only if your heuristic is admissible"
        return Claim(Outcome.FEASIBLE, paths, expanded=search.expanded, reason=reason, best_on_trust=True)
    score = moves.costs.score(search.bound) if paths else moves.task.score(paths)
    proof = "A* reached a goal with an admissible heuristic."
    return Claim(Outcome.OPTIMAL, paths, score, score.cost, search.expanded, score.lost, proof=proof)


def _is_out_of_reach(moves: Moves) -> bool:
    """Whether a truck cannot get out in time, or nobody can fetch a person who must be fetched."""
    task, earliest = moves.task, moves.distances.from_starts
    return any(moves.safe_until[start] < 0 for start in task.starts) or any(
        earliest[person.place] > min(person.last_turn, moves.safe_until[person.place], task.places)
        for person in task.people
        if not task.may_leave_behind
    )


def warm_up() -> None:
    person = Person(place=1, weight=1, last_turn=NEVER, cost=CostCurve((1,), (0,), (1,)))
    tiny = RescueTask(
        successors=np.array([[1], [0]], np.int32),
        exits=np.array([True, False]),
        closes=np.array([9, NEVER]),
        starts=(0,),
        people=(person,),
        scale=1,
        may_leave_behind=False,
        may_follow=True,
    )
    solve(tiny, Options(), Budget())
    moves = Moves(tiny, None, Budget())
    PricedTours(moves)(moves.start)
