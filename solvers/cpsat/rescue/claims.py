"""What both methods claim when there is no plan, or no model is needed."""

from collections.abc import Callable
from fractions import Fraction
from typing import TypeVar

from ....core.budget import Budget, OutOfBudgetError
from ....core.claims import Claim, ModelSize, Outcome
from ....domains.rescue.task import Paths
from .distances import FAR, DistanceTable

TableT = TypeVar("TableT", bound=DistanceTable)


def infeasible_claim(
    table: DistanceTable, proof: str, horizon: int | None = None, size: ModelSize | None = None
) -> Claim[Paths]:
    reason = None if table.most_turns == FAR else f"no plan fits within {table.most_turns} turn(s)"
    return Claim(Outcome.INFEASIBLE, proof_horizon=horizon, proof=proof, model_size=size, reason=reason)


def claim_from_table(
    build: Callable[[], TableT], prove: Callable[[TableT], Claim[Paths]], budget: Budget
) -> Claim[Paths]:
    """The table's own answer if it rules out every plan, and otherwise the proof's."""
    try:
        table = build()
        return _unreachable_claim(table, budget) if table.rules_out_every_plan else prove(table)
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, lower_bound=Fraction(0), lost_bound=0, reason=str(stop))


def _unreachable_claim(table: DistanceTable, budget: Budget) -> Claim[Paths]:
    """For a table that rules out every plan."""
    unlimited = table if table.most_turns == FAR else DistanceTable(table.task, None, budget)
    if unlimited.rules_out_every_plan:
        proof = "No truck can fetch some person and get out, or some truck is trapped, so no horizon helps."
        return infeasible_claim(unlimited, proof)
    needed = unlimited.least_length(() if table.task.may_leave_behind else table.people)
    return infeasible_claim(
        table, f"Driving distances alone call for at least {max(needed, table.most_turns + 1)} turn(s)."
    )
