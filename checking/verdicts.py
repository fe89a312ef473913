"""Holds two refereed answers against each other."""

from ..core.results import PROVED_BEST, PROVED_IMPOSSIBLE, Result, Verdict
from .reasons import cost_in_full
from .refereeing import Attempt


def give_verdict(first: Attempt, second: Attempt) -> tuple[Verdict, str | None]:
    """The verdict, and the reason for any but agreement."""
    if crashes := [str(run.result.reason) for run in (first, second) if run.crash]:
        return Verdict.ERROR, "; ".join(crashes)
    conflicts = (
        first.fault,
        second.fault,
        _refutation(first.result, second.result),
        _refutation(second.result, first.result),
        _misplaced_trust(first, second.result),
    )
    if any(conflicts):
        return Verdict.DISAGREE, "; ".join(filter(None, conflicts))
    if first.gave_up and second.result.status in PROVED_IMPOSSIBLE:
        return Verdict.AGREE, None  # giving up is the only way that such a search can say so
    unproved = [
        f"{run.result.solver}: {run.result.reason or 'stopped without a proof'}"
        for run in (first, second)
        if run.result.status not in PROVED_BEST | PROVED_IMPOSSIBLE and not run.best_on_trust
    ]
    return (Verdict.INCONCLUSIVE, "; ".join(unproved)) if unproved else (Verdict.AGREE, None)


def _misplaced_trust(run: Attempt, witness: Result) -> str | None:
    found = run.result
    if not run.best_on_trust or found.cost is None or witness.cost is None:
        return None
    if (witness.cost, witness.length or 0) >= (found.cost, found.length or 0):
        return None
    return (
        f"the heuristic is not admissible: {found.solver} ended on cost {cost_in_full(found.cost, found)} "
        f"and length {found.length}, but {witness.solver} has a legal plan "
        f"of cost {cost_in_full(witness.cost, witness)} and length {witness.length}"
    )


def _refutation(claim: Result, witness: Result) -> str | None:
    """How the witness's plan, which the referee has passed, shows the claim to be false."""
    if witness.cost is None:
        return None
    evidence = f"but {witness.solver} has a legal plan"
    cost = cost_in_full(witness.cost, witness)
    if claim.status in PROVED_IMPOSSIBLE:
        return f"{claim.solver} claims that there is no plan, {evidence} of cost {cost}"
    if claim.lower_bound is not None and witness.cost < claim.lower_bound:
        bound = "optimum" if claim.status in PROVED_BEST else "lower bound"
        claimed = cost_in_full(claim.lower_bound, witness)
        return f"{claim.solver} claims the {bound} {claimed}, {evidence} of cost {cost}"
    shorter = (witness.length or 0) < (claim.length or 0)
    if claim.status in PROVED_BEST and witness.cost == claim.cost and shorter:
        return (
            f"{claim.solver} claims the least length {claim.length}, "
            f"{evidence} of the same cost and length {witness.length}"
        )
    return None
