"""Holds the answers of somebody's own solver against both of ours."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from pathlib import Path
from typing import Any

from ...adapters.scenarios.sources import STDIN
from ...adapters.submissions.answer_files import Answer
from ...checking.loading import load
from ...checking.reasons import cost_in_full
from ...core.errors import IllegalPlanError, ScenarioError
from ...core.results import PROVED_BEST, PROVED_IMPOSSIBLE, CheckResult, Result, Verdict
from ...domains.answers.statements import Stated
from ...kinds import KINDS
from .answer_matching import AnswerIndex


class Finding(StrEnum):
    MATCH = auto()
    MISMATCH = auto()
    UNDECIDED = auto()
    MISSING = auto()


@dataclass(frozen=True)
class Comparison:
    finding: Finding
    answer: Answer | None = None
    reason: str | None = None

    def applied_to(self, checked: CheckResult) -> CheckResult:
        """The row with the verdict of all three answers."""
        if checked.verdict in (Verdict.ERROR, Verdict.SKIPPED) or self.reason is None:
            return checked
        conflict = self.finding is Finding.MISMATCH or checked.verdict is Verdict.DISAGREE
        return replace(
            checked,
            verdict=Verdict.DISAGREE if conflict else Verdict.INCONCLUSIVE,
            reason="; ".join(filter(None, (checked.reason, self.reason))),
        )

    def to_dict(self) -> dict[str, Any]:
        answer = self.answer
        return {
            "finding": self.finding.value,
            "reason": self.reason,
            "line": answer and answer.line,
            "cost": answer and answer.cost_text,
            "length": answer and answer.length,
            "lost": answer and answer.lost,
        }


class OutsideAnswers:
    def __init__(self, file: Path, paths: Sequence[str]) -> None:
        self._file = file
        self._index = AnswerIndex(file, paths)

    @property
    def unused_names(self) -> list[str]:
        return self._index.unused_names

    def compare(self, checked: CheckResult) -> Comparison:
        answer = self._index.take(checked)
        if answer is None:
            return Comparison(Finding.MISSING, reason=f"{self._file} has no answer for it")
        lost = _least_lost(checked.results) if answer.lost is None else answer.lost
        if conflict := next(filter(None, (_conflict(answer, lost, ours) for ours in checked.results)), None):
            if hint := _hint_at_cost(answer, checked):
                conflict += f"; {hint}"
            return Comparison(Finding.MISMATCH, answer, f"{self._file}, line {answer.line}, {conflict}")
        proved = any(ours.status in PROVED_BEST | PROVED_IMPOSSIBLE for ours in checked.results)
        return Comparison(Finding.MATCH if proved else Finding.UNDECIDED, answer)


def _hint_at_cost(answer: Answer, checked: CheckResult) -> str | None:
    """Why the answer's cost may differ from the optimum. The scenario is read again, so a pipe gets none."""
    best = next((ours for ours in checked.results if ours.status in PROVED_BEST), None)
    is_pipe = checked.path == STDIN or (os.path.exists(checked.path) and not os.path.isfile(checked.path))
    if is_pipe or best is None or best.cost is None or answer.cost is None:
        return None
    if answer.lost not in (None, best.lost):
        return None
    stated = Stated(answer.cost_text or "", answer.cost, answer.tolerance)
    planning = KINDS[best.kind].planning
    if stated.fits(best.cost) or planning is None or planning.load_plan_reader is None:
        return None
    for charge_pickup_turn in (False, True):  # the rule in force is the one that gives our cost
        with suppress(ScenarioError, IllegalPlanError):
            problem = load(checked.path, charge_pickup_turn=charge_pickup_turn).problem
            if planning.referee(problem, best.plan, best.horizon).cost == best.cost:
                return planning.load_plan_reader().hint_at_cost(problem, best.plan, stated)
    return None


def _least_lost(results: Sequence[Result]) -> int | None:
    """What an optimum loses, unless our plans and bounds leave that open."""
    bound = max((ours.lost_bound or 0 for ours in results), default=0)
    least = min((ours.lost or 0 for ours in results if ours.cost is not None), default=0)
    return least if least <= bound else None


def _conflict(answer: Answer, lost: int | None, ours: Result) -> str | None:
    """Costs are compared only at equal `lost`."""
    if answer.cost is None:
        if ours.cost is None:
            return None
        return (
            f"says that there is no plan, but {ours.solver} has one of cost {cost_in_full(ours.cost, ours)}"
        )
    claim = f"gives cost {answer.cost_text}"
    if ours.status in PROVED_IMPOSSIBLE:
        return f"{claim}, but {ours.solver} proves that there is no plan"
    if answer.lost is not None and ours.lost is not None and answer.lost > ours.lost:
        return f"gives lost {lost}, which is too high: {ours.solver} has a legal plan that loses {ours.lost}"
    if answer.lost is not None and answer.lost < (ours.lost_bound or 0):
        proof = f"{ours.solver} proves that every plan loses {ours.lost_bound} or more"
        return f"gives lost {lost}, which is too low: {proof}"
    if lost != (ours.lost or ours.lost_bound or 0):
        return None
    if ours.cost is not None and answer.cost - answer.tolerance > ours.cost:
        cost = cost_in_full(ours.cost, ours)
        return f"{claim}, which is too high: {ours.solver} has a legal plan of cost {cost}"
    if ours.lower_bound is not None and answer.cost + answer.tolerance < ours.lower_bound:
        bound = cost_in_full(ours.lower_bound, ours)
        return f"{claim}, which is too low: {ours.solver} proves that no plan costs under {bound}"
    if ours.status in PROVED_BEST and ours.length is not None and answer.length not in (None, ours.length):
        return (
            f"gives length {answer.length}, but {ours.solver} proves the least for that cost is {ours.length}"
        )
    return None
