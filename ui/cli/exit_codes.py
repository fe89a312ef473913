"""What the process tells a script."""

from collections.abc import Collection
from enum import IntEnum
from typing import TYPE_CHECKING

from ...core.results import PROVED_IMPOSSIBLE, CheckResult, Result, Verdict

if TYPE_CHECKING:
    from ...core.grades import VerifyResult


class ExitCode(IntEnum):
    OK = 0
    FAULT = 1
    BAD_INPUT = 2
    NO_PLAN = 3
    UNDECIDED = 4
    INTERRUPTED = 130  # after SIGTERM, the process turns this into 143
    CLOSED_PIPE = 141


_OF_VERDICT = {
    Verdict.AGREE: ExitCode.OK,
    Verdict.CERTIFIED: ExitCode.OK,
    Verdict.SKIPPED: ExitCode.OK,
    Verdict.DISAGREE: ExitCode.FAULT,
    Verdict.ERROR: ExitCode.FAULT,
    Verdict.INCONCLUSIVE: ExitCode.UNDECIDED,
}
_OF_FINDING = {
    "misstated": ExitCode.FAULT,
    "illegal": ExitCode.FAULT,
    "unreadable": ExitCode.BAD_INPUT,
    "missing": ExitCode.BAD_INPUT,
    "undecided": ExitCode.UNDECIDED,
}
_GRAVEST_FIRST = (ExitCode.INTERRUPTED, ExitCode.FAULT, ExitCode.BAD_INPUT, ExitCode.UNDECIDED)


def of_result(result: Result) -> ExitCode:
    if result.plan is not None:
        return ExitCode.OK
    return ExitCode.NO_PLAN if result.status in PROVED_IMPOSSIBLE else ExitCode.UNDECIDED


def of_check(checked: CheckResult) -> ExitCode:
    no_solver_ran = checked.verdict is Verdict.ERROR and not checked.results
    return ExitCode.BAD_INPUT if no_solver_ran else _OF_VERDICT[checked.verdict]


def of_grade(grade: "VerifyResult", require_optimal: bool) -> ExitCode:
    if require_optimal and grade.verdict == "legal":
        return ExitCode.UNDECIDED if grade.optimal_cost is None else ExitCode.FAULT
    return _OF_FINDING.get(grade.verdict, ExitCode.OK)


def gravest(codes: Collection[ExitCode]) -> ExitCode:
    return next((code for code in _GRAVEST_FIRST if code in codes), ExitCode.OK)
