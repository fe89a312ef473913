"""What a page says in place of a plan."""

from ....core.results import Result, Status
from ..text import capitalised

_HEADINGS = {
    Status.INFEASIBLE: "No plan exists",
    Status.INFEASIBLE_WITHIN_HORIZON: "No plan fits the horizon",
}


def no_plan_words(result: Result) -> str:
    """A heading, and on the next line the reason. Empty if there is a plan."""
    if result.plan is not None:
        return ""
    heading = _HEADINGS.get(result.status, "The solver stopped with no plan, though one may exist")
    return f"{heading}\n{capitalised(result.reason)}." if result.reason else heading
