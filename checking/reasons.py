"""Costs as they are written in the reason for a verdict or a grade."""

from fractions import Fraction

from ..core.results import Result


def cost_in_full(cost: Fraction, result: Result) -> str:
    """A cost or bound in the scenario that `result` answers, exactly, so that no two read alike."""
    if result.kind != "route":
        return str(cost)
    millionths = f"{float(cost):.6f}"
    return f"{millionths} {result.route['cost_unit']}" if result.route else millionths
