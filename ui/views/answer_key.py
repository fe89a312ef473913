"""The rows of `check --csv`."""

import json

from ...core.results import CheckResult, Verdict, best_of

_OF_THE_ANSWER = ("status", "lost", "cost", "cost_exact", "length", "horizon")
COLUMNS = ("name", "path", "verdict", *_OF_THE_ANSWER, "plan", "reason")


def key_row(checked: CheckResult) -> list[object]:
    """A key holds an answer only where the solvers agree on it, or its certificate passes."""
    is_sure = checked.verdict in (Verdict.AGREE, Verdict.CERTIFIED)
    answer = best_of(checked.results).to_dict() if is_sure else {}
    plan = None if answer.get("plan") is None else json.dumps(answer["plan"])
    figures = map(answer.get, _OF_THE_ANSWER)
    return [
        checked.name,
        checked.path,
        checked.verdict.value,
        *figures,
        plan,
        checked.reason or answer.get("reason"),
    ]
