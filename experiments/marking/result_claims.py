"""Holds what a handed-in result says of itself against its plan, and against the best plan that we know."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from ...checking.reasons import cost_in_full, score_in_full
from ...core.claims import Score
from ...core.results import PROVED_BEST, PROVED_IMPOSSIBLE, Result, Status, score_of
from ...domains.answers.statements import Stated


def contradictions(
    claims: Mapping[str, Any], score: Score | None, best: Result, *, is_ranked: bool = True
) -> Iterator[str]:
    """`score` is the referee's, or None for a result with no plan. `best` may be no rival of it."""
    kind, status = claims.get("kind"), str(claims.get("status")).lower()
    if kind is not None and str(kind).lower() != best.kind:
        yield f"it is a result for the kind {str(kind)!r:.40}, not {best.kind}"
    if status in set(Status) and (status in {*PROVED_IMPOSSIBLE, Status.UNKNOWN}) == (score is not None):
        yield f"its status is {status}, but it has {'a' if score else 'no'} plan"
    if score is None:
        yield from ("it states a cost, but has no plan" for _ in _figures(claims, "cost")[:1])
        return
    for cost in _figures(claims, "cost"):
        if claims.get("cost_exact") not in (None, cost.text) and not cost.fits(score.cost):
            yield f"it states the cost {cost.text}, not {cost_in_full(score.cost, best)}"
    for lost in _figures(claims, "lost"):
        if not lost.fits(score.lost):
            yield f"it states that it loses {lost.text}, not {score.lost}"
    yield from _false_bounds(claims, status, score, best if is_ranked else replace(best, cost=None))


def _false_bounds(claims: Mapping[str, Any], status: str, score: Score, best: Result) -> Iterator[str]:
    horizon, known = claims.get("horizon"), score_of(best) or score
    if isinstance(horizon, int):
        if score.length > horizon:
            yield f"it states the horizon {horizon}, but its plan has length {score.length}"
        if known.length > horizon:
            known = score
    elif status == Status.OPTIMAL_WITHIN_HORIZON and best.horizon is None:
        known = score  # it does not say which plans it is the best of
    known = min(known, score)
    if status in PROVED_BEST and known < score and not claims.get("changes"):  # else best of another model
        yield f"its status is {status}, but there is a plan of {score_in_full(known, best)}"
    least = min(known.cost, score.cost)
    for bound in _figures(claims, "lower_bound"):
        if bound.value - bound.tolerance > least:
            yield f"it states the lower bound {bound.text}, but a plan costs {cost_in_full(least, best)}"
            break
    for bound in _figures(claims, "lost_bound"):
        if bound.value > known.lost:
            yield f"it states that {bound.text} must be lost, but a plan loses {known.lost}"


def _figures(claims: Mapping[str, Any], key: str) -> list[Stated]:
    """A result gives some figures twice, as a fraction and as a number."""
    values = (claims.get(name) for name in (f"{key}_exact", key))
    return [
        Stated.read(f"{Decimal(repr(value)):f}" if isinstance(value, float) else str(value))
        for value in values
        if value is not None
    ]
