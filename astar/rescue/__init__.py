"""A* for forest-fire rescue. docs/rescue-astar.md gives the states and the admissibility arguments."""

from ...core.budget import Budget, OutOfBudgetError
from ...core.claims import Claim, Options, Outcome
from ...domains.rescue.rules import Plan, RescueProblem
from ...solvers.branch_and_price.timetables import TimetableSearch
from ..taught import prove
from .joint_moves import JointMoves, NearestTruck
from .roads import FAR, Roads

_JOINT_MOVE_SPACES = {"zero": JointMoves, "nearest": NearestTruck}


def solve(problem: RescueProblem, options: Options, budget: Budget) -> Claim[Plan]:
    try:
        roads = Roads(problem, budget)
        if roads.least_length() > (FAR - 1 if options.horizon is None else options.horizon):
            return Claim(Outcome.INFEASIBLE, expanded=0, proof="Driving distances alone rule out every plan.")
        roads.measure_from_people(budget)
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, expanded=0, reason=str(stop))
    if options.user_heuristic or options.heuristic in _JOINT_MOVE_SPACES:
        space = _JOINT_MOVE_SPACES[options.heuristic or "zero"](roads, options.horizon, budget)
        return prove(space, options.user_heuristic, budget)
    return TimetableSearch(roads, options, budget).run()
