"""Costs as they are written in the reason for a verdict or a grade."""

from fractions import Fraction

from ..core.claims import Score
from ..core.results import Result
from ..kinds import KINDS


def cost_in_full(cost: Fraction, result: Result) -> str:
    """A cost or bound in the scenario that `result` answers, exactly, so that no two read alike."""
    planning = KINDS[result.kind].planning
    if not (planning and planning.costs_are_measured):
        return str(cost)
    millionths = f"{float(cost):.6f}"
    return f"{millionths} {result.route['cost_unit']}" if result.route else millionths


def score_in_full(score: Score, result: Result) -> str:
    lost = f"lost {score.lost}, " if score.lost else ""
    return f"{lost}cost {cost_in_full(score.cost, result)} and length {score.length}"
