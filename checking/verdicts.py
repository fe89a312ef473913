"""Holds refereed answers against each other."""

from itertools import permutations

from ..core.results import PROVED_BEST, PROVED_IMPOSSIBLE, Result, Verdict, is_proved, score_of
from .reasons import cost_in_full, score_in_full
from .refereeing import Attempt


def give_verdict(*runs: Attempt) -> tuple[Verdict, str | None]:
    """The verdict, and the reason for any but agreement."""
    if crashes := [str(run.result.reason) for run in runs if run.crash]:
        return Verdict.ERROR, "; ".join(crashes)
    conflicts = [run.fault for run in runs]
    for run, witness in permutations(runs, 2):
        conflicts += (_refutation(run.result, witness.result), _misplaced_trust(run, witness.result))
    if any(conflicts):
        return Verdict.DISAGREE, "; ".join(filter(None, conflicts))
    # Giving up is the only way in which a search that can prove nothing says that there is no plan.
    is_impossible = any(run.result.status in PROVED_IMPOSSIBLE for run in runs)
    unproved = [
        f"{run.result.method}: {run.result.reason or 'stopped without a proof'}"
        for run in runs
        if not (is_proved(run.result) or run.best_on_trust or (run.gave_up and is_impossible))
    ]
    return (Verdict.INCONCLUSIVE, "; ".join(unproved)) if unproved else (Verdict.AGREE, None)


def _misplaced_trust(run: Attempt, witness: Result) -> str | None:
    found, better = score_of(run.result), score_of(witness)
    if not (run.best_on_trust and found and better and better < found):
        return None
    return (
        f"the heuristic is not admissible: {run.result.method} ended on {score_in_full(found, witness)}, "
        f"but {witness.method} has a legal plan of {score_in_full(better, witness)}"
    )


def _refutation(claim: Result, witness: Result) -> str | None:
    """How the witness's plan, which the referee has passed, shows the claim to be false."""
    found = score_of(witness)
    if found is None:
        return None
    evidence = f"but {witness.method} has a legal plan"
    cost = cost_in_full(found.cost, witness)
    if claim.status in PROVED_IMPOSSIBLE:
        return f"{claim.method} claims that there is no plan, {evidence} of cost {cost}"
    if found.lost < (claim.lost_bound or 0):
        return (
            f"{claim.method} claims that {claim.lost_bound} must be lost, {evidence} that loses {found.lost}"
        )
    if found.lost > (claim.lost or claim.lost_bound or 0):
        return None  # the bound on cost says nothing of such plans
    if claim.lower_bound is not None and found.cost < claim.lower_bound:
        bound = "optimum" if claim.status in PROVED_BEST else "lower bound"
        claimed = cost_in_full(claim.lower_bound, witness)
        return f"{claim.method} claims the {bound} {claimed}, {evidence} of cost {cost}"
    if claim.status in PROVED_BEST and found.cost == claim.cost and found.length < (claim.length or 0):
        return (
            f"{claim.method} claims the least length {claim.length}, "
            f"{evidence} of the same cost and length {found.length}"
        )
    return None
