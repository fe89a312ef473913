"""What the process tells a script."""

from collections.abc import Collection
from enum import IntEnum

from ...core.results import PROVED_IMPOSSIBLE, CheckResult, Result, Verdict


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
    Verdict.SKIPPED: ExitCode.OK,
    Verdict.DISAGREE: ExitCode.FAULT,
    Verdict.ERROR: ExitCode.FAULT,
    Verdict.INCONCLUSIVE: ExitCode.UNDECIDED,
}
_GRAVEST_FIRST = (ExitCode.INTERRUPTED, ExitCode.FAULT, ExitCode.BAD_INPUT, ExitCode.UNDECIDED)


def of_result(result: Result) -> ExitCode:
    if result.plan is not None:
        return ExitCode.OK
    return ExitCode.NO_PLAN if result.status in PROVED_IMPOSSIBLE else ExitCode.UNDECIDED


def of_check(checked: CheckResult) -> ExitCode:
    no_solver_ran = checked.verdict is Verdict.ERROR and not checked.results
    return ExitCode.BAD_INPUT if no_solver_ran else _OF_VERDICT[checked.verdict]


def gravest(codes: Collection[ExitCode]) -> ExitCode:
    return next((code for code in _GRAVEST_FIRST if code in codes), ExitCode.OK)
