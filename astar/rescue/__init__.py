"""A* for forest-fire rescue. docs/rescue-astar.md gives the states and the admissibility arguments."""

from ...problems.budget import Budget, OutOfBudgetError
from ...problems.claims import Claim, Options, Outcome
from ...problems.rescue.rules import Plan, RescueProblem
from . import joint_moves
from .roads import FAR, Roads
from .timetables import TimetableSearch


def solve(problem: RescueProblem, options: Options, budget: Budget) -> Claim[Plan]:
    try:
        roads = Roads(problem, budget)
        if roads.least_length() > (FAR - 1 if options.horizon is None else options.horizon):
            return Claim(Outcome.INFEASIBLE, expanded=0, proof="Driving distances alone rule out every plan.")
        roads.measure_from_people(budget)
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, expanded=0, reason=str(stop))
    if options.heuristic in joint_moves.HEURISTICS:
        return joint_moves.solve(roads, options.heuristic, options.horizon, budget)
    return TimetableSearch(roads, options, budget).run()
